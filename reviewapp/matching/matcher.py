"""Scores the pairs of two tables, or of one, with whatever answers there are."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from reviewapp.errors import InputError
from reviewapp.matching import self_training
from reviewapp.matching.arrays import group_max, positions
from reviewapp.matching.clusters import CERTAIN
from reviewapp.matching.explanation import field_models, ranked_scores
from reviewapp.matching.learning import EditDistances, fit_correction
from reviewapp.matching.pairing import pair_columns
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.priority import priorities
from reviewapp.matching.results import Answers, Flag, Model, Records, Result, Verdict, pair_keys
from reviewapp.matching.safeguards import Rules, relatives
from reviewapp.matching.saved_model import Learned
from reviewapp.matching.self_training import self_train, weighted_sample
from reviewapp.matching.settings import LinkType, Settings
from reviewapp.matching.shortlist import Described, Given, Shortlist
from reviewapp.progress import SILENT, Progress

_AT_MOST_POSSIBLE = float(np.log(0.85 / 0.15))
_AT_LEAST_POSSIBLE = float(np.log(0.12 / 0.88))
_IN_DOUBT = 40_000  # pairs that the SVM scores again, or a tenth of all if that is more


class Matcher:
    """An `Engine` for tables. `start` is a model saved from other files; `given` are pairs scored elsewhere."""

    def __init__(
        self,
        left: Records,
        right: Records | None,
        settings: Settings,
        *,
        start: Model | None = None,
        given: Given | None = None,
    ) -> None:
        self._sources = [left] if right is None else [left, right]
        self._fields = settings.fields or pair_columns(left.table, None if right is None else right.table)
        if not self._fields:
            raise InputError("The tables have no columns that can be compared.")
        self._settings, self._given = settings, given
        self._saved = Learned.from_parameters(start.parameters) if start else Learned()
        self._run: _Run | None = None

    def score(self, answers: Answers, progress: Progress = SILENT) -> Result:
        if self._run is None:
            prepared = Prepared(self._sources, self._fields, progress.part(0, 0.2))
            self._run = _Run(prepared, self._settings, self._given, progress.part(0.2, 0.9))
            progress = progress.part(0.9, 1)
        return self._run.score(answers, self._saved, progress)


class _Run:
    """The no-label model, which is fitted once and is where every retrain starts."""

    def __init__(self, prepared: Prepared, settings: Settings, given: Given | None, progress: Progress) -> None:
        self._prepared, self._settings = prepared, settings
        self._rules = Rules(prepared, settings.rules)
        self._shortlist = Shortlist(prepared, settings, given, progress.part(0, 0.85))
        self._link_type = self._shortlist.baseline.link_type
        self._distances = EditDistances(prepared)
        pairs = self._shortlist.pairs
        self._keys = pair_keys(pairs.compared.first, pairs.compared.second)
        rounds = 0 if given else int(np.clip(2_000_000 // max(len(self._keys), 1), 2, self_training.ROUNDS))
        context = self._shortlist.context(pairs.compared, self._link_type)
        coefficients = self_train(pairs.start, pairs.features.matrix, context, rounds, progress.part(0.85, 1))
        self._coefficients = coefficients.astype(np.float32)

    def score(self, answers: Answers, saved: Learned, progress: Progress) -> Result:
        prepared = self._prepared
        pairs, answered = self._including(answers)
        compared, context = pairs.compared, self._shortlist.context(pairs.compared, self._link_type)
        flags, could_be_family = relatives(prepared, compared)
        flags |= self._rules.flags(compared)
        decided = np.where(flags & np.uint8(Flag.NEVER_LINK), -CERTAIN, 0).astype(np.float32)
        trains = answers.verdict != Verdict.HELD
        taught, is_match = answered[trains], answers.verdict[trains] == Verdict.MATCH
        decided[taught] = np.where(is_match, CERTAIN, -CERTAIN)

        def in_context(evidence: np.ndarray) -> np.ndarray:
            """An answered pair gets the model's own view, though the others are scored in the light of its answer."""
            if self._link_type is LinkType.CLUSTERS:
                evidence = np.where(could_be_family, np.minimum(evidence, 0), evidence)
            matches = float(expit(context.posterior(evidence, 0, 3)).sum()) if prepared.sides.right else 0
            odds = context.posterior(np.where(decided, decided, evidence), matches)
            odds[taught] = evidence[taught] + (odds[taught] - decided[taught] if prepared.sides.right else 0)
            return odds

        evidence = pairs.start + pairs.features.matrix @ self._coefficients
        odds, learned, cheap_edits = in_context(evidence), saved, {}
        if len(taught) or saved.coefficients:
            progress.step("Learning from the answers", 0.1)
            self.plain = (
                context.posterior(evidence, float(expit(odds).sum())) if PLAIN and prepared.sides.right else odds
            )
            correction, learned, cheap_edits = self._learn(pairs, odds, taught, is_match, saved)
            progress.step("Scoring the pairs again", 0.6)
            evidence = evidence + correction
            odds = in_context(evidence)
        tied = self._ties(pairs, evidence, odds)
        flags[tied] |= np.uint8(Flag.TIE)
        odds[tied] = np.clip(odds[tied], _AT_LEAST_POSSIBLE, _AT_MOST_POSSIBLE)
        odds[could_be_family] = np.minimum(odds[could_be_family], _AT_MOST_POSSIBLE)
        odds = np.clip(odds, -60, 60)
        is_open = decided == 0
        is_open[answered] = False
        priority = priorities(compared, odds, evidence, is_open, prepared.sides)
        baseline, sides = self._shortlist.baseline, prepared.sides
        model = Model(
            field_models(prepared, baseline.model, cheap_edits),
            self._link_type,
            baseline.method,
            float(np.log2(baseline.model.matches / max(sides.pairs - baseline.model.matches, 1))),
            (sides.left, sides.right),
            self._shortlist.candidates,
            len(taught),
            learned.to_parameters(),
        )
        fields = tuple(each.field for each in prepared.values)
        return Result(ranked_scores(prepared, pairs, odds, priority, flags), model, fields)

    def _including(self, answers: Answers) -> tuple[Described, np.ndarray]:
        """The shortlist with any answered pairs that it lacks, and the index of each answer's pair."""
        first, second = self._prepared.inner(answers.left, answers.right)
        index, pairs = positions(self._keys, pair_keys(first, second)), self._shortlist.pairs
        new = index < 0
        if new.any():
            index[new] = len(self._keys) + np.arange(new.sum())
            pairs = pairs.with_more(
                self._shortlist.describe(self._prepared.comparisons.compare(first[new], second[new]))
            )
        return pairs, index

    def _learn(self, pairs, odds, taught, is_match, saved):
        doubt = np.abs(odds).astype(np.float32)
        doubt[taught] = -1
        size = max(_IN_DOUBT, len(doubt) // 10)
        live = np.flatnonzero(doubt <= np.partition(doubt, size)[size]) if len(doubt) > size else np.arange(len(doubt))
        names, features = pairs.features.names, pairs.features.matrix[live]
        models, cheap_edits = saved.edit_models, {}
        if self._settings.learned_distance and self._settings.combination == "svm":
            if len(taught):
                sure = np.setdiff1d(np.flatnonzero(odds > 3), taught)
                sure = sure[weighted_sample(np.ones(len(sure)), 300)[0]]
                weights = np.concatenate([np.ones(is_match.sum()), np.full(len(sure), 0.3)])
                fitted = self._distances.fit(pairs.compared.take(np.concatenate([taught[is_match], sure])), weights)
                models = {name: each[0] for name, each in fitted.items()}
                cheap_edits = {name: each[1] for name, each in fitted.items()}
            columns = self._distances.features(models, pairs.compared.take(live))
            names, features = names + tuple(columns), np.column_stack([features, *columns.values()])
        coefficients = saved.vector(names)
        if len(taught):
            base = self.plain[live] + features @ coefficients
            coefficients += fit_correction(features, base, positions(live, taught), is_match)
        correction = np.zeros(len(doubt), np.float32)
        correction[live] = features @ coefficients.astype(np.float32)
        return correction, Learned(dict(zip(names, coefficients.tolist(), strict=True)), models), cheap_edits

    def _ties(self, pairs: Described, evidence: np.ndarray, odds: np.ndarray) -> np.ndarray:
        """Likely pairs that stand level with a rival for a record that can have only one partner."""
        tied, records = np.zeros(len(odds), bool), self._prepared.sides.records
        single = (self._link_type.left_has_one_partner, self._link_type.right_has_one_partner)
        for side, limited in zip((pairs.compared.first, pairs.compared.second), single, strict=True):
            if limited:
                top = (evidence > 3) & (odds >= group_max(side, odds, records)[side] - 1e-4) & (odds > -8)
                tied |= top & (np.bincount(side[top], minlength=records)[side] > 1)
        return tied


PLAIN = True
