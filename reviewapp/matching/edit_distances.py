"""The learned affine-gap distances of Bilenko et al. (2003), one for each text field, as features for the SVM."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from reviewapp.matching.arrays import in_parallel
from reviewapp.matching.comparing.pairs import Compared, Comparisons
from reviewapp.matching.features import Columns
from reviewapp.similarity.edit_model import EditModel
from reviewapp.tables.kinds import Kind
lazy from reviewapp.similarity.learned_distance import LearnedDistance

_MOST_FIELDS = 8
_LENGTH = 48  # characters compared; the cost of a pair is the square
_NOT_TEXT = (Kind.DATE, Kind.NUMBER, Kind.CATEGORY, Kind.LONG_TEXT)


class EditDistances:
    def __init__(self, comparisons: Comparisons) -> None:
        self._comparisons = comparisons
        values = comparisons.values
        fields = [i for i, each in enumerate(values) if each.kind not in _NOT_TEXT and len(each.text)]
        self._fields = {values[i].field.name: i for i in sorted(fields, key=lambda i: -values[i].filled)[:_MOST_FIELDS]}

    @cached_property
    def _distances(self) -> dict[str, LearnedDistance]:
        return {name: LearnedDistance(self._comparisons.values[i].text, _LENGTH) for name, i in self._fields.items()}

    def fit(self, matches: Compared, weights: np.ndarray) -> tuple[dict[str, EditModel], dict[str, tuple[str, ...]]]:
        """By field name: its model, and the edits that are cheap in it."""

        def fit(name: str) -> tuple[EditModel, tuple[str, ...]]:
            both, ours, theirs = self._values(name, matches)
            return self._distances[name].fit(ours, theirs, weights[both])

        fitted = dict(zip(self._distances, in_parallel(fit, self._distances), strict=True))
        return {name: each[0] for name, each in fitted.items()}, {name: each[1] for name, each in fitted.items()}

    def features(self, models: Mapping[str, EditModel], pairs: Compared) -> Columns:
        def measure(name: str) -> np.ndarray:
            both, ours, theirs = self._values(name, pairs)
            column = np.zeros(len(pairs), np.float32)
            column[both] = self._distances[name].similarity(models[name], ours, theirs) - 0.5
            return column

        names = [name for name in models if name in self._distances]
        return dict(zip((f"{name}: learned distance" for name in names), in_parallel(measure, names), strict=True))

    def _values(self, name: str, pairs: Compared) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        ours, theirs = self._comparisons.codes(self._fields[name], pairs)
        both = (ours >= 0) & (theirs >= 0)
        return both, ours[both], theirs[both]
