"""The comparison vector of Fellegi and Sunter: for each pair of records, a level of agreement in each field."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from itertools import combinations, product
from typing import Self

import numpy as np

from reviewapp.matching.arrays import chunks, coded, group_max, in_parallel
from reviewapp.matching.comparing.names import NameComparer, WholeNameComparer
from reviewapp.matching.comparing.outcomes import DIFFERENT, MISSING, SAME, SWAPPED, Comparer, Outcome, first_true
from reviewapp.matching.comparing.quantities import AmountComparer, CodeComparer, DateComparer
from reviewapp.matching.comparing.texts import MetricComparer, TextComparer
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.matching.spelling import Spelling
from reviewapp.matching.values import Values, in_one_vocabulary
from reviewapp.memory import require_memory
from reviewapp.progress import SILENT, Progress
from reviewapp.tables.kinds import PERSONAL_KINDS, Kind

MISSING_LEVEL, SAME_LEVEL, SWAPPED_LEVEL = range(3)


@dataclass(frozen=True)
class Compared:
    """Pairs of records, and how each field compares. The pairs are the last axis of every array."""

    first: np.ndarray  # (pairs,) int32 record numbers; first < second
    second: np.ndarray
    levels: np.ndarray  # (fields, pairs) uint8
    similarity: np.ndarray  # (fields, pairs) uint8, 255 for the same value
    slots: np.ndarray  # (fields, pairs) uint8: which of each record's values agree best, four bits each

    def __len__(self) -> int:
        return len(self.first)

    def take(self, index: np.ndarray) -> Self:
        return type(self)(*(getattr(self, each.name).take(index, axis=-1) for each in fields(self)))

    def best_of_records(self, odds: np.ndarray, records: int) -> np.ndarray:
        """(records,): the highest odds among each record's pairs; -inf if it has none."""
        return np.maximum(group_max(self.first, odds, records), group_max(self.second, odds, records))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts], axis=-1) for each in fields(cls)))


class Comparisons:
    """The comparisons of all fields."""

    def __init__(self, values: Sequence[Values], values_recur: bool, progress: Progress = SILENT) -> None:
        """`values_recur` says that many pairs hold the same two values, as in the clusters of one file."""
        self.values, self._values_recur = values, values_recur
        self._comparers = in_parallel(_comparer, values, progress, "Cleaning the values")
        self.outcomes: list[tuple[Outcome, ...]] = [
            (MISSING, SAME, SWAPPED, *comparer.outcomes, DIFFERENT) for comparer in self._comparers
        ]
        families = [
            [i for i, each in enumerate(values) if each.kind in kinds] for kinds in (PERSONAL_KINDS, [Kind.ADDRESS])
        ]
        self._swaps = [_Swap(i, j, values[i], values[j]) for family in families for i, j in combinations(family[:3], 2)]

    def compare(self, first: np.ndarray, second: np.ndarray, progress: Progress = SILENT) -> Compared:
        # The chunks, and the whole that is made of them.
        require_memory(2 * (8 + 3 * len(self.values)) * len(first), f"Comparing {len(first):,} pairs")

        def work(chunk: slice) -> Compared:
            return self.compare_chunk(first[chunk], second[chunk])

        return Compared.join(in_parallel(work, chunks(len(first)), progress, "Comparing pairs"))

    def compare_chunk(self, first: np.ndarray, second: np.ndarray) -> Compared:
        shape = (3, len(self.values), len(first))
        compared = Compared(first, second, *np.zeros(shape, np.uint8))
        for field in range(len(self.values)):
            self._compare_field(field, compared)
        for swap in self._swaps:
            swap.mark(compared)
        return compared

    def codes(
        self, field: int, compared: Compared, index: np.ndarray | slice = slice(None)
    ) -> tuple[np.ndarray, np.ndarray]:
        """The two values that gave each of these pairs its level in this field; -1 where missing."""
        codes, first, second = self.values[field].codes, compared.first[index], compared.second[index]
        if len(codes) == 1:
            return codes[0][first], codes[0][second]
        slots = compared.slots[field, index]
        return codes[slots >> 4, first], codes[slots & 15, second]

    def where(self, field: int, compared: Compared, test: Callable[[Outcome], bool]) -> np.ndarray:
        """A mask of the pairs whose outcome in this field passes the test."""
        return np.array([test(outcome) for outcome in self.outcomes[field]])[compared.levels[field]]

    def _compare_field(self, field: int, compared: Compared) -> None:
        """Of a record's several values, the one that agrees best counts."""
        codes, levels = self.values[field].codes, compared.levels[field]
        for (our_slot, our_codes), (their_slot, their_codes) in product(enumerate(codes), repeat=2):
            ours, theirs = our_codes[compared.first], their_codes[compared.second]
            index = np.flatnonzero((ours >= 0) & (theirs >= 0) & (levels != SAME_LEVEL))
            level, similarity = self._compare_values(field, ours[index], theirs[index])
            if our_slot or their_slot:
                better = level < levels[index]
                index, level, similarity = index[better], level[better], similarity[better]
                compared.slots[field, index] = our_slot << 4 | their_slot
            levels[index], compared.similarity[field, index] = level, similarity

    def _compare_values(self, field: int, ours: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        level, similarity = np.full(len(ours), SAME_LEVEL, np.uint8), np.full(len(ours), 255, np.uint8)
        unequal = np.flatnonzero(ours != theirs)
        if len(unequal):
            keys = pair_keys(ours[unequal], theirs[unequal])
            keys, index = coded(keys) if self._values_recur else (keys, slice(None))
            masks, likeness = self._comparers[field](*split_keys(keys))
            level[unequal] = (SWAPPED_LEVEL + 1 + first_true(masks))[index]
            similarity[unequal] = (254 * np.minimum(likeness, 1))[index]
        return level, similarity


def _comparer(values: Values) -> Comparer:
    if values.field.metric:
        return MetricComparer(values, values.field.metric)
    match values.kind:
        case Kind.GIVEN_NAME | Kind.SURNAME:
            return NameComparer(values.spelling, nicknames=values.kind is Kind.GIVEN_NAME)
        case Kind.NAME if values.words[0].nnz < 1.3 * len(values.text):
            return NameComparer(values.spelling, nicknames=True)
        case Kind.NAME:
            return WholeNameComparer(values.text)
        case Kind.DATE:
            return DateComparer(values)
        case Kind.NUMBER:
            return AmountComparer(values)
        case Kind.CODE:
            return CodeComparer(values)
    return TextComparer(values)


class _Swap:
    """Finds the pairs in which two fields have changed places: one value is the same, and the other is close."""

    def __init__(self, one: int, other: int, one_values: Values, other_values: Values) -> None:
        self._fields = [one, other]
        text, self._one, self._other = in_one_vocabulary(one_values, other_values)
        self._spelling = Spelling(text)

    def mark(self, compared: Compared) -> None:
        unlike = (compared.similarity[self._fields] < 200).all(0)
        for one, other in ((self._one, self._other), (self._other, self._one)):
            ours = one[compared.first]
            index = np.flatnonzero(unlike & (ours >= 0) & (ours == other[compared.second]))
            ours, theirs = other[compared.first[index]], one[compared.second[index]]
            both = (ours >= 0) & (theirs >= 0)
            index, alone, ours, theirs = index[both], index[~both], ours[both], theirs[both]
            initial = (self._spelling.shorter(ours, theirs) == 1) & (self._spelling.common_start(ours, theirs) == 1)
            crossed = index[initial | (self._spelling.jaro_winkler(ours, theirs) >= 0.8)]
            for field in self._fields:
                where = np.concatenate([crossed, alone[compared.levels[field, alone] != MISSING_LEVEL]])
                compared.levels[field, where], compared.similarity[field, where] = SWAPPED_LEVEL, 230
