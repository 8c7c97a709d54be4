"""Character-level likeness of short strings, by rapidfuzz."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import OSA, JaroWinkler, Postfix, Prefix
from rapidfuzz.process import cpdist

from reviewapp.matching.arrays import chunks, scramble
from reviewapp.tables.strings import string_bytes

_BATCH = 30_000  # rapidfuzz holds the GIL while it prepares a batch


class Spelling:
    """Measures on pairs of indexes into an array of non-empty ASCII strings."""

    def __init__(self, text: pa.Array) -> None:
        self.text = text
        characters, offsets = string_bytes(text)
        self.lengths = np.diff(offsets).astype(np.int32)
        self.initials = characters[offsets[:-1]]
        self._characters, self._starts = characters, offsets[:-1]

    @cached_property
    def _strings(self) -> np.ndarray:
        return self.text.to_numpy(zero_copy_only=False)

    @cached_property
    def bigrams(self) -> np.ndarray:
        """Each string's character pairs, hashed into a set of 64 bits. The first pair starts with a blank."""
        previous = np.roll(self._characters, 1).astype(np.uint16)
        previous[self._starts] = 0
        bit = np.uint64(1) << (scramble(np.arange(1 << 16)) >> np.uint64(58))
        return np.bitwise_or.reduceat(bit[previous << 8 | self._characters], self._starts)

    @cached_property
    def _letters(self) -> np.ndarray:
        return np.bitwise_or.reduceat(np.uint32(1) << (self._characters & 31), self._starts)

    def within_reach(self, first: np.ndarray, second: np.ndarray, edits: int) -> np.ndarray:
        """False only where more than `edits` are surely needed: an edit removes at most three character pairs."""
        ours, theirs = self.bigrams[first], self.bigrams[second]
        return np.maximum(np.bitwise_count(ours & ~theirs), np.bitwise_count(theirs & ~ours)) <= 3 * edits

    def overlap(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Roughly, the share of the shorter string's character pairs that the other has. Far cheaper than the rest."""
        return _share(self.bigrams[first], self.bigrams[second])

    def letters_shared(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The share of the shorter string's different letters that the other has."""
        return _share(self._letters[first], self._letters[second])

    def edits(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Insertions, deletions, substitutions and transpositions."""
        return self._measure(OSA.distance, first, second)

    def jaro_winkler(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self._measure(JaroWinkler.similarity, first, second)

    def common_start(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self._measure(Prefix.similarity, first, second)

    def common_end(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self._measure(Postfix.similarity, first, second)

    def shorter(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.minimum(self.lengths[first], self.lengths[second])

    def longer(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.maximum(self.lengths[first], self.lengths[second])

    def _measure(self, scorer: Callable[..., float], first: np.ndarray, second: np.ndarray) -> np.ndarray:
        result = np.empty(len(first), np.float32)
        for batch in chunks(len(first), _BATCH):
            ours, theirs = self._strings[first[batch]].tolist(), self._strings[second[batch]].tolist()
            result[batch] = cpdist(ours, theirs, scorer=scorer, dtype=np.float32)
        return result


def _share(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    fewer = np.minimum(np.bitwise_count(ours), np.bitwise_count(theirs))
    return np.bitwise_count(ours & theirs) / fewer.astype(np.float32)


def only_where(
    wanted: np.ndarray,
    measure: Callable[[np.ndarray, np.ndarray], np.ndarray],
    first: np.ndarray,
    second: np.ndarray,
    otherwise: float = 0.0,
) -> np.ndarray:
    """Take a costly measure only on the pairs that a cheap test has left in doubt."""
    result = np.full(len(first), otherwise, np.float32)
    index = np.flatnonzero(wanted)
    if len(index):
        result[index] = measure(first[index], second[index])
    return result
