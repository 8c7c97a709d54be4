"""The pairs that are worth a second look, with all that the learned models see of them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewapp.matching.arrays import distinct, positions, rank_within
from reviewapp.matching.baseline import Baseline, fit_baseline
from reviewapp.matching.blocking_passes import candidate_pairs
from reviewapp.matching.clusters import ClusterSupport, implied_pairs
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.features import Columns, Features, field_features
from reviewapp.matching.fellegi_sunter import cells
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.matching.rivals import Rivals
from reviewapp.matching.settings import LinkType, Settings
from reviewapp.progress import Progress

Given = tuple[np.ndarray, np.ndarray, np.ndarray]  # left, right and log2 odds of pairs scored elsewhere

_HOPELESS = -10.0  # log odds
KEEP = -7
_FEW_RECORDS = 30_000
_RIVALS_SHOWN = 3


@dataclass(frozen=True)
class Described:
    compared: Compared
    start: np.ndarray  # (pairs,) the baseline's log odds
    weights: np.ndarray  # (pairs, fields) float16 Fellegi-Sunter weights, as natural logs
    features: Features

    def with_more(self, more: Self) -> Self:
        return type(self)(
            Compared.join([self.compared, more.compared]),
            np.concatenate([self.start, more.start]),
            np.concatenate([self.weights, more.weights]),
            Features(self.features.names, np.concatenate([self.features.matrix, more.features.matrix])),
        )


class Shortlist:
    def __init__(self, prepared: Prepared, settings: Settings, given: Given | None, progress: Progress) -> None:
        self._prepared, self._settings = prepared, settings
        self._coverage = np.zeros(prepared.sides.records)
        if given:
            compared, self.baseline = self._imported(given, progress)
            self.candidates = len(compared)
        else:
            keys = candidate_pairs(prepared, settings, progress.part(0, 0.25))
            self.candidates = len(keys)
            compared = prepared.comparisons.compare(*split_keys(keys), progress.part(0.25, 0.6))
            self.baseline = fit_baseline(prepared, compared, settings, progress.part(0.6, 0.8))
            if not prepared.sides.right:
                compared = self._with_implied(compared, progress.part(0.8, 0.95))
            compared = compared.take(np.flatnonzero(self._promising(compared)))
        self.pairs = self.describe(compared)

    def describe(self, compared: Compared) -> Described:
        prepared, model = self._prepared, self.baseline.model
        weights = [model.field_weights(i)[cell] for i, cell in enumerate(cells(prepared.comparisons, compared))]
        start = self.baseline.opinion(compared).astype(np.float32)
        columns: Columns = {"start": np.clip(start, -20, 20) / 8, "constant": np.full(len(start), 2, np.float32)}
        if self._settings.combination == "svm":
            columns |= field_features(prepared.comparisons, compared, weights, bool(prepared.sides.right))
            if prepared.text:
                names = ("letters of the record", "words of the record", "words of all its text")
                columns |= dict(
                    zip(names, prepared.text.similarities(compared.first, compared.second) - 0.5, strict=True)
                )
        return Described(compared, start, np.column_stack(weights).astype(np.float16), Features.of(columns))

    def context(self, compared: Compared, link_type: LinkType) -> Rivals | ClusterSupport:
        if link_type is LinkType.CLUSTERS:
            return ClusterSupport(compared.first, compared.second, self._coverage)
        return Rivals(compared.first, compared.second, self._prepared.sides, link_type)

    def _with_implied(self, compared: Compared, progress: Progress) -> Compared:
        """Add the pairs inside loose groups, and fit again now that large clusters show their size."""
        prepared, evidence = self._prepared, self.baseline.evidence
        keys, self._coverage, group = implied_pairs(compared.first, compared.second, evidence, prepared.sides.records)
        keys = keys[positions(pair_keys(compared.first, compared.second), keys) < 0]
        self.candidates += len(keys)
        compared = Compared.join([compared, prepared.comparisons.compare(*split_keys(keys), progress.part(0, 0.6))])
        compared = compared.take(np.argsort(pair_keys(compared.first, compared.second), kind="stable"))
        groups = (group, self._coverage)
        self.baseline = fit_baseline(prepared, compared, self._settings, progress.part(0.6, 1), groups=groups)
        return compared

    def _promising(self, compared: Compared) -> np.ndarray:
        """In a small project each record also keeps its best few, for a reviewer to see."""
        evidence, sides = self.baseline.evidence, self._prepared.sides
        keep = evidence > (_HOPELESS if sides.right else KEEP)
        if sides.records < _FEW_RECORDS:
            for side in (compared.first, compared.second):
                keep |= rank_within(side, evidence) < _RIVALS_SHOWN
        return keep

    def _imported(self, given: Given, progress: Progress) -> tuple[Compared, Baseline]:
        """The pairs keep their scores; any other that a reviewer names starts from even odds."""
        prepared, settings = self._prepared, self._settings
        listed = pair_keys(*prepared.inner(*given[:2]))
        keys = distinct(listed)
        odds = np.zeros(len(keys) + 1, np.float32)
        odds[positions(keys, listed)] = np.clip(given[2] * np.log(2), -100, 100)
        compared = prepared.comparisons.compare(*split_keys(keys), progress.part(0, 0.8))

        def opinion(pairs: Compared) -> np.ndarray:
            return odds[positions(keys, pair_keys(pairs.first, pairs.second))]

        settings = replace(settings, link_type=settings.link_type or LinkType.MANY_TO_MANY)
        method = "Pairs and their scores were imported from another program."
        return compared, fit_baseline(prepared, compared, settings, progress.part(0.8, 1), (opinion, method))
