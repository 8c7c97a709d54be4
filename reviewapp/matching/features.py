"""What the learned models see of a pair, beyond its levels."""

from collections.abc import Sequence
from dataclasses import dataclass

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
    names: tuple[str, ...]
    matrix: np.ndarray  # (pairs, features) float32, each about 1 in size

    @classmethod
    def of(cls, columns: Columns) -> "Features":
        return cls(tuple(columns), np.array(list(columns.values()), np.float32).T)


def field_features(comparisons: Comparisons, compared: Compared, weights: Sequence[np.ndarray], two: bool) -> Columns:
    """`weights` are the Fellegi-Sunter weights of each field; `two` says that the pairs have a left and a right."""

    def of_field(field: int) -> Columns:
        values, levels = comparisons.values[field], compared.levels[field]
        present = levels != MISSING_LEVEL
        columns = {
            "weight": weights[field] / 8,
            "similarity": present * (compared.similarity[field] / np.float32(255) - 0.5),
            "same": (levels == SAME_LEVEL) * np.float32(0.5),
            "missing": ~present * np.float32(0.5),
        }
        index = np.flatnonzero(present)
        for name, found in _by_kind(values, *comparisons.codes(field, compared, index), two).items():
            columns[name] = np.zeros(len(compared), np.float32)
            columns[name][index] = found
        return {f"{values.field.name}: {name}": column for name, column in columns.items()}

    return {name: each for found in in_parallel(of_field, range(len(weights))) for name, each in found.items()}


def is_wordy(values: Values) -> bool:
    if values.kind not in _WORDED:
        return False
    return np.diff(values.words[0].indptr) @ values.counts > max(1.8 * values.counts.sum(), 0.5 * values.codes.shape[1])


def _by_kind(values: Values, ours: np.ndarray, theirs: np.ndarray, two: bool) -> Columns:
    if values.kind is Kind.DATE and two:
        days = day_numbers(values.numbers)
        return {"later on the right": np.nan_to_num(np.sign(days[theirs] - days[ours])) / 2}
    return word_features(values, ours, theirs) if is_wordy(values) and values.is_telling else {}


def word_features(values: Values, ours: np.ndarray, theirs: np.ndarray) -> Columns:
    """How much of each value the other covers, by rarity; for all words, and for those with digits."""
    counts, words = values.words
    rarity = np.log((values.counts.sum() + 1) / np.maximum(document_frequencies(counts, values.counts), 1))
    holds = csr_array(counts.sign())
    shared = holds[ours].multiply(holds[theirs])
    digits = matches(words, r"\d")
    weights = np.column_stack([rarity**2, digits, digits * rarity, rarity]).astype(np.float32)
    both, each = shared @ weights, holds @ weights
    least, most = np.minimum(each[ours], each[theirs]), np.maximum(each[ours], each[theirs])
    return {
        "shorter covered": both[:, 0] / np.maximum(least[:, 0], 1e-6) - 0.5,
        "longer covered": both[:, 0] / np.maximum(most[:, 0], 1e-6) - 0.5,
        "words unshared": np.log1p(np.maximum(least[:, 3] - both[:, 3], 0)) / 4,
        "words shared": np.log1p(both[:, 3]) / 4,
        "numbers shared": np.log1p(both[:, 2]) / 3,
        "numbers conflict": (least[:, 1] > both[:, 1]) * 0.5,
        "numbers on one side": (most[:, 1] > both[:, 1]) * 0.5,
    }
