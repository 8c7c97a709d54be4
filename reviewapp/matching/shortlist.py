"""The pairs that are worth a second look, with all that the learned models see of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from reviewapp.matching.arrays import chunks, in_parallel, positions, rank_within
from reviewapp.matching.baseline import fit_baseline
from reviewapp.matching.blocking_passes import candidate_pairs
from reviewapp.matching.clusters import ClusterSupport, Members
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.features import Columns, Features, FieldFeatures
from reviewapp.matching.fellegi_sunter import cells
from reviewapp.matching.groups import Groups
from reviewapp.matching.opinions import Given, Likeness, Opinion, fixed_combination, imported, text_opinion
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.matching.rivals import Rivals
from reviewapp.matching.settings import LinkType, Settings
from reviewapp.memory import require_memory
from reviewapp.progress import SILENT, Progress

_HOPELESS = (-12, -8)  # log odds under which a pair is dropped: if there is room to spare, and if not
_FEW_PAIRS = 40_000
_FEW_RECORDS = 30_000
_RIVALS_SHOWN = 3
_BYTES_PER_PAIR, _BYTES_PER_FIELD = 100, 28  # at least, for its features, its context and its scores
_BLOCK = 1 << 15  # pairs whose features fit in the processor's cache


@dataclass(frozen=True)
class Described:
    compared: Compared
    start: np.ndarray  # (pairs,) the baseline's log odds
    weights: np.ndarray  # (pairs, fields) float16 Fellegi-Sunter weights, in log2
    features: Features

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            Compared.join([part.compared for part in parts]),
            np.concatenate([part.start for part in parts]),
            np.concatenate([part.weights for part in parts]),
            Features.join([part.features for part in parts]),
        )


class Shortlist:
    def __init__(self, prepared: Prepared, settings: Settings, given: Given | None, progress: Progress) -> None:
        self._prepared, self._settings = prepared, settings
        self._likeness: Likeness | None = None
        self._groups: Groups | None = None
        link_type = settings.link_type if prepared.sides.right else LinkType.CLUSTERS
        if given:
            keys, opinion = imported(prepared, given)
            compared = prepared.comparisons.compare(*split_keys(keys), progress.part(0, 0.7))
            link_type = link_type or LinkType.MANY_TO_MANY  # which leaves the scores as they came
            self.baseline, _ = fit_baseline(prepared, compared, link_type, opinion, progress.part(0.7, 0.85))
            self.candidates = len(keys)
        else:
            compared = self._search(link_type, progress.part(0, 0.85))
        progress.step("Weighing the evidence", 0.85)
        if prepared.text and not self._likeness:
            self._likeness = Likeness(prepared.text, compared, prepared)
        self._field_features = FieldFeatures(prepared.comparisons, bool(prepared.sides.right))
        self.pairs = self.describe(compared, progress.part(0.88, 1))

    def describe(self, compared: Compared, progress: Progress = SILENT) -> Described:
        per_pair = _BYTES_PER_PAIR + _BYTES_PER_FIELD * len(compared.levels)
        require_memory(per_pair * len(compared), f"Scoring {len(compared):,} pairs")

        def work(chunk: slice) -> Described:
            return self._describe_chunk(compared.take(np.arange(chunk.start, chunk.stop)))

        return Described.join(in_parallel(work, chunks(len(compared), _BLOCK), progress, "Weighing the evidence"))

    def _describe_chunk(self, compared: Compared) -> Described:
        pair_cells = cells(self._prepared.comparisons, compared)
        weights = [self.baseline.model.field_weights(field)[cell] for field, cell in enumerate(pair_cells)]
        start = self.baseline.odds(compared, pair_cells)
        columns: Columns = {"start": np.clip(start, -20, 20) / 8, "constant": np.full(len(start), 2, np.float32)}
        if self._settings.combination == "svm":
            columns |= self._field_features(compared, weights)
            # Where fields tell records apart, look-alikes say only that there is a rival, which is counted later.
            columns |= self._likeness.features(compared, self._prepared.is_text) if self._likeness else {}
        shown = (np.column_stack(weights) / np.float32(np.log(2))).astype(np.float16)
        return Described(compared, start, shown, Features.of(columns))

    def context(self, compared: Compared) -> Rivals | ClusterSupport:
        sides = self._prepared.sides
        if sides.right:
            return Rivals(compared.first, compared.second, sides, self.baseline.link_type)
        coverage = self._groups.coverage if self._groups else np.zeros(sides.records)
        return ClusterSupport(compared.first, compared.second, Members(self._prepared.mass, coverage))

    def _search(self, link_type: LinkType | None, progress: Progress) -> Compared:
        prepared = self._prepared
        first_look = progress.part(0, 1 if prepared.sides.right else 0.6)
        keys = candidate_pairs(prepared, self._settings, first_look.part(0, 0.4))
        pairs = prepared.comparisons.compare(*split_keys(keys), first_look.part(0.4, 0.75))
        opinion = self._opinion(pairs)
        self.baseline, evidence = fit_baseline(prepared, pairs, link_type, opinion, first_look.part(0.75, 1))
        if self._settings.combination != "svm":
            opinion = fixed_combination(prepared, self._settings, pairs, evidence)
            self.baseline, evidence = fit_baseline(prepared, pairs, link_type, opinion, first_look.part(1, 1))
        if not prepared.sides.right:
            # Large clusters show their size only through the pairs inside them, so the model is fitted again.
            self._groups = Groups.find(pairs.first, pairs.second, evidence, prepared.mass, self._odds)
            implied = self._groups.keys[positions(keys, self._groups.keys) < 0]
            pairs = Compared.join([pairs, prepared.comparisons.compare(*split_keys(implied), progress.part(0.6, 0.8))])
            pairs = pairs.take(np.argsort(pair_keys(pairs.first, pairs.second), kind="stable"))
            self.baseline, evidence = fit_baseline(
                prepared,
                pairs,
                link_type,
                opinion,
                progress.part(0.8, 1),
                groups=self._groups,
                earlier=self.baseline.model,
            )
        self.candidates = len(pairs)
        return pairs.take(np.flatnonzero(self._promising(pairs, evidence)))

    def _odds(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        pairs = self._prepared.comparisons.compare(first, second)
        return self.baseline.odds(pairs, cells(self._prepared.comparisons, pairs))

    def _opinion(self, candidates: Compared) -> Opinion | None:
        prepared = self._prepared
        if prepared.text and prepared.is_text:
            self._likeness = Likeness(prepared.text, candidates, prepared)
            return text_opinion(self._likeness)
        return None

    def _promising(self, pairs: Compared, evidence: np.ndarray) -> np.ndarray:
        room = max(_FEW_PAIRS, self._prepared.sides.records // 2)
        cut = np.partition(evidence, -room)[-room] if len(evidence) > room else -np.inf
        keep = evidence > np.clip(cut, *_HOPELESS)
        if self._prepared.sides.records < _FEW_RECORDS:  # each record's best few, for a reviewer to see
            for side in (pairs.first, pairs.second):
                keep |= rank_within(side, evidence) < _RIVALS_SHOWN
        if self._groups and self._settings.rules:  # a rule must hold even between a cluster's least alike records
            keep |= self._groups.label[pairs.first] == self._groups.label[pairs.second]
        return keep
