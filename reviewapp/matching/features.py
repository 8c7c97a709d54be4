"""What the learned models see of a pair, beyond its levels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from reviewapp.matching.arrays import in_parallel
from reviewapp.matching.comparing.pairs import MISSING_LEVEL, SAME_LEVEL, Compared, Comparisons
from reviewapp.matching.comparing.quantities import day_numbers
from reviewapp.matching.values import Values
from reviewapp.similarity.tokens import document_frequencies
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import matches

Columns = dict[str, np.ndarray]

_WORDED = (Kind.NAME, Kind.ORGANISATION, Kind.ADDRESS, Kind.TEXT, Kind.LONG_TEXT)


@dataclass(frozen=True)
class Features:
    """A matrix with a row for each pair, kept in blocks of pairs so that it is made on all cores and never copied."""

    names: tuple[str, ...]
    blocks: tuple[np.ndarray, ...]  # each (features, pairs) float32, about 1 in size

    @classmethod
    def of(cls, columns: Columns) -> Self:
        return cls(tuple(columns), (np.array(list(columns.values()), np.float32),))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(parts[0].names, tuple(block for part in parts for block in part.blocks))

    def rows(self, index: np.ndarray) -> np.ndarray:
        """(len(index), features), for a sorted index."""
        starts = np.cumsum([0, *(block.shape[1] for block in self.blocks[:-1])])
        parts = zip(self.blocks, starts, np.split(index, np.searchsorted(index, starts[1:])), strict=True)
        return np.concatenate([block.take(part - start, axis=1) for block, start, part in parts], axis=1).T

    def dot(self, coefficients: np.ndarray) -> np.ndarray:
        return np.concatenate(in_parallel(lambda block: coefficients @ block, self.blocks))


class FieldFeatures:
    """`two` says that the pairs have a left and a right."""

    def __init__(self, comparisons: Comparisons, two: bool) -> None:
        self._comparisons = comparisons
        self._by_kind = in_parallel(lambda values: _by_kind(values, two), comparisons.values)

    def __call__(self, compared: Compared, weights: Sequence[np.ndarray]) -> Columns:
        """`weights` are the Fellegi-Sunter weights of each field."""
        found = {}
        for field, values in enumerate(self._comparisons.values):
            for name, column in self._of_field(field, compared, weights[field]).items():
                found[f"{values.field.name}: {name}"] = column
        return found

    def _of_field(self, field: int, compared: Compared, weights: np.ndarray) -> Columns:
        present = compared.levels[field] != MISSING_LEVEL
        columns = {
            "weight": weights / 8,
            "similarity": present * (compared.similarity[field] / np.float32(255) - 0.5),
            "same": (compared.levels[field] == SAME_LEVEL) * np.float32(0.5),
            "missing": ~present * np.float32(0.5),
        }
        if measure := self._by_kind[field]:
            index = np.flatnonzero(present)
            for name, found in measure(*self._comparisons.codes(field, compared, index)).items():
                columns[name] = np.zeros(len(compared), np.float32)
                columns[name][index] = found
        return columns


def is_wordy(values: Values) -> bool:
    if values.kind not in _WORDED:
        return False
    return np.diff(values.words[0].indptr) @ values.counts > max(1.8 * values.counts.sum(), 0.5 * values.codes.shape[1])


def _by_kind(values: Values, two: bool) -> Callable[[np.ndarray, np.ndarray], Columns] | None:
    if values.kind is Kind.DATE and two:
        days = day_numbers(values.numbers)
        return lambda ours, theirs: {"later on the right": np.nan_to_num(np.sign(days[theirs] - days[ours])) / 2}
    return WordFeatures(values) if is_wordy(values) and values.is_telling else None


class WordFeatures:
    """How much of each value the other covers, by rarity; for all words, and for those with digits."""

    def __init__(self, values: Values) -> None:
        counts, words = values.words
        rarity = np.log((values.counts.sum() + 1) / np.maximum(document_frequencies(counts, values.counts), 1))
        digits = matches(words, r"\d")
        self._holds = csr_array(counts.sign())
        self._weights = np.column_stack([rarity**2, digits, digits * rarity, rarity]).astype(np.float32)
        self._totals = self._holds @ self._weights

    def __call__(self, ours: np.ndarray, theirs: np.ndarray) -> Columns:
        totals = self._totals.take(ours, 0), self._totals.take(theirs, 0)
        least, most = np.minimum(*totals), np.maximum(*totals)
        both, unequal = least.copy(), np.flatnonzero(ours != theirs)
        both[unequal] = self._holds[ours[unequal]].multiply(self._holds[theirs[unequal]]) @ self._weights
        return {
            "shorter covered": both[:, 0] / np.maximum(least[:, 0], 1e-6) - 0.5,
            "longer covered": both[:, 0] / np.maximum(most[:, 0], 1e-6) - 0.5,
            "words unshared": np.log1p(np.maximum(least[:, 3] - both[:, 3], 0)) / 4,
            "words shared": np.log1p(both[:, 3]) / 4,
            "numbers shared": np.log1p(both[:, 2]) / 3,
            "numbers conflict": (least[:, 1] > both[:, 1]) * np.float32(0.5),
            "numbers on one side": (most[:, 1] > both[:, 1]) * np.float32(0.5),
        }
