"""Scores the pairs of two tables, or of one, with whatever answers there are."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from threadpoolctl import threadpool_limits

from reviewapp.errors import InputError
from reviewapp.matching.arrays import distinct, positions
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.constraints import Constrained
from reviewapp.matching.edit_distances import EditDistances
from reviewapp.matching.explanation import describe_model, ranked_scores
from reviewapp.matching.learning import Lesson, Taught, learn
from reviewapp.matching.opinions import Given
from reviewapp.matching.pairing import pair_columns
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.priority import priorities
from reviewapp.matching.results import Answers, Flag, Model, Records, Result, Verdict, pair_keys, split_keys
from reviewapp.matching.rules import Rules
from reviewapp.matching.safeguards import LEAST_POSSIBLE, MOST_POSSIBLE, Safeguards, ties
from reviewapp.matching.saved_model import Learned
from reviewapp.matching.second_look import missed_pairs
from reviewapp.matching.self_training import self_train
from reviewapp.matching.settings import Settings
from reviewapp.matching.shortlist import Described, Shortlist
from reviewapp.matching.stakes import Stakes
from reviewapp.progress import SILENT, Progress

_MOST_ROUNDS = 10  # of self-training
_MOST_ROUNDS_IN_ONE_FILE = 3  # with no rivals to learn from, later rounds only make the model surer
_ROUNDS_BUDGET = 400_000  # pairs times rounds: a large table teaches as much in fewer
_HALF_TAUGHT = 40  # answers at which the pairs that they settle teach half as much as they could
_SUREST = 60.0  # log odds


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
        # The matrices are narrow, and BLAS's own threads would only spin on the cores that ours need.
        with threadpool_limits(1):
            if self._run is None:
                prepared = Prepared(self._sources, self._fields, progress.part(0, 0.2))
                self._run = _Run(prepared, self._settings, self._given, progress.part(0.2, 0.9))
                progress = progress.part(0.9, 1)
            return self._run.score(answers, self._saved, progress)

    def prepare_to_learn(self) -> None:
        """Do now, if the pairs have been scored, the work that the first answer would otherwise wait for."""
        if self._run:
            self._run.prepare_to_learn()


class _Run:
    """The no-label model, which is fitted once and is where every retrain starts."""

    def __init__(self, prepared: Prepared, settings: Settings, given: Given | None, progress: Progress) -> None:
        self._prepared, self._imported = prepared, given is not None
        self._automatic_blocking = settings.automatic_blocking
        self._rules = Rules(prepared, settings.rules)
        self._shortlist = Shortlist(prepared, settings, given, progress.part(0, 0.85))
        learns = settings.combination == "svm"
        self._distances = EditDistances(prepared.comparisons) if learns and settings.learned_distance else None
        pairs = self._shortlist.pairs
        self._guards = self._guard(pairs.compared)
        most = _MOST_ROUNDS if prepared.sides.right else _MOST_ROUNDS_IN_ONE_FILE
        rounds = int(np.clip(_ROUNDS_BUDGET // (len(pairs.start) + 1), 1, most)) if learns and given is None else 0
        context = self._shortlist.context(pairs.compared)
        self._coefficients, self._matches = self_train(
            pairs.start, pairs.features, context, rounds, progress.part(0.85, 1)
        )

    def score(self, answers: Answers, saved: Learned, progress: Progress) -> Result:
        prepared, link_type = self._prepared, self._shortlist.baseline.link_type
        progress.step("Ranking the pairs", 0)
        pairs, guards, answered = self._including(answers)
        trains = answers.verdict != Verdict.HELD
        taught = Taught(answered[trains], answers.verdict[trains] == Verdict.MATCH)
        decided = -(guards.flags & np.uint8(Flag.NEVER_LINK) > 0).astype(np.int8)
        decided[taught.index] = np.where(taught.is_match, 1, -1)
        context = Constrained(self._shortlist.context(pairs.compared), decided, guards.floor, guards.ceiling)
        no_label = pairs.start + pairs.features.dot(self._coefficients)
        evidence = np.minimum(no_label, guards.untaught_ceiling)
        flags = guards.flags | guards.reason * (evidence < no_label)
        evidence, lesson = self._taught(pairs, evidence, context, taught, saved, progress)
        outlook = partial(context.outlook, evidence, self._matches)
        odds, meetings = progress.part(0.7, 0.85).wait_for("Ranking the pairs", outlook, len(evidence) / 3e6)
        odds = np.clip(odds, -_SUREST, _SUREST)
        tied = ties(pairs.compared, evidence, odds, link_type, prepared.sides)
        flags[tied] |= np.uint8(Flag.TIE)
        odds[tied] = np.maximum(odds[tied], LEAST_POSSIBLE)
        unsupported = guards.unsupported(meetings) & (odds > MOST_POSSIBLE)
        flags[unsupported] |= np.uint8(Flag.SIBLINGS)
        held = tied | guards.is_held | unsupported
        odds[held] = np.minimum(odds[held], MOST_POSSIBLE)
        is_open = decided == 0
        is_open[answered] = False
        stakes = Stakes(pairs.compared, meetings, evidence, decided) if meetings else None
        priority = priorities(pairs.compared, odds, is_open, answered, stakes, link_type, prepared.sides)
        model = describe_model(prepared, self._shortlist, lesson, len(taught.index))
        fields = tuple(each.field for each in prepared.values)
        return Result(ranked_scores(prepared, pairs, odds, priority, flags, progress.part(0.9, 1)), model, fields)

    def prepare_to_learn(self) -> None:
        compared = self._shortlist.pairs.compared
        _ = self._second_look
        if self._distances:  # a fit to one pair encodes the values and loads the kernels
            one = compared.take(np.arange(len(compared))[:1])
            self._distances.features(self._distances.fit(one, np.ones(len(one)))[0], one)

    def _guard(self, pairs: Compared) -> Safeguards:
        """Imported scores stay as they came, but the lead's rules hold for them too."""
        twins = self._shortlist.baseline.model.odds_against_twins
        guards = Safeguards.of(self._prepared, pairs, twins, only_flags=self._imported)
        return replace(guards, flags=guards.flags | self._rules.flags(pairs))

    def _taught(
        self,
        pairs: Described,
        evidence: np.ndarray,
        context: Constrained,
        taught: Taught,
        saved: Learned,
        progress: Progress,
    ) -> tuple[np.ndarray, Lesson]:
        """The no-label `evidence`, corrected by all that has been taught."""
        if not len(taught.index) and not saved.coefficients:
            return evidence, Lesson(np.zeros(0), saved, {})
        progress.step("Learning from the answers", 0.1)
        odds = context.context.posterior(evidence, self._matches)
        lesson = learn(pairs, odds, context.context, taught, self._distances, saved)
        evidence = evidence + lesson.correction
        if len(taught.index) and not self._prepared.sides.right and not self._imported:
            # One answer settles every pair between two clusters, and those teach too.
            evidence += (
                len(taught.index)
                / (len(taught.index) + _HALF_TAUGHT)
                * pairs.features.dot(self_train(evidence, pairs.features, context, 1, progress.part(0.4, 0.7))[0])
            )
        return evidence, lesson

    def _including(self, answers: Answers) -> tuple[Described, Safeguards, np.ndarray]:
        """The shortlist with any answered pairs that it lacks, and the index of each answer's pair."""
        pairs, guards = self._shortlist.pairs, self._guards
        if not len(answers):
            return pairs, guards, np.empty(0, np.intp)
        wanted = pair_keys(*self._prepared.inner(answers.left, answers.right))
        listed = pair_keys(pairs.compared.first, pairs.compared.second)
        added = distinct(np.concatenate([wanted, self._second_look]))
        added = added[positions(listed, added) < 0]
        if len(added):
            compared = self._prepared.comparisons.compare(*split_keys(added))
            pairs = Described.join([pairs, self._shortlist.describe(compared)])
            guards = guards.with_more(self._guard(compared))
        index = positions(listed, wanted)
        return pairs, guards, np.where(index >= 0, index, len(listed) + positions(added, wanted))

    @cached_property
    def _second_look(self) -> np.ndarray:
        """Once review has begun, probe for matches that no key found. A search by text has already done so."""
        if self._imported or not self._automatic_blocking or self._prepared.text:
            return np.empty(0, np.int64)
        pairs, records = self._shortlist.pairs, self._prepared.sides.records
        return missed_pairs(self._prepared, np.flatnonzero(pairs.compared.best_of_records(pairs.start, records) < 0))
