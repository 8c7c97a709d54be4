"""The approximate name comparisons of McNamee et al., "Processing Named Entities in Text".

Each takes distinct, cleaned ASCII strings, and gives a function from two arrays of indexes to (pairs,) float32
similarities between 0 and 1, as the metrics of `metrics.py` do.
"""

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from reviewapp.similarity.batches import Compare, in_chunks
from reviewapp.similarity.tokens import ngram_counts, ranges, row_dots
from reviewapp.tables.strings import string_bytes
lazy from reviewapp.similarity.substring_kernel import common_lengths


def dice(counts: csr_array, right_counts: csr_array | None = None) -> Compare:
    """Twice the terms that two rows share, over the terms of both. The right rows may be another matrix's."""
    first = counts.sign()
    second = first if right_counts is None else right_counts.sign()
    first_sizes, second_sizes = (np.diff(each.indptr).astype(np.float32) for each in (first, second))

    def compare(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return 2 * row_dots(first, left, second, right) / np.maximum(first_sizes[left] + second_sizes[right], 1)

    return compare


def ngram_dice(values: pa.Array, _repeats: np.ndarray | None = None, *, size: int) -> Compare:
    return dice(ngram_counts(values, size))


def skip_bigram_dice(values: pa.Array, _repeats: np.ndarray | None = None) -> Compare:
    """Dice on pairs of characters with one between them, which a wrong letter in the middle leaves intact."""
    characters, offsets = string_bytes(values)
    grams = np.maximum(np.diff(offsets) - 2, 0)
    first = ranges(offsets[:-1], grams)
    codes = characters[first].astype(np.int32) << 8 | characters[first + 2]
    counts = csr_array((np.ones(len(codes), np.float32), codes, np.append(0, np.cumsum(grams))), (len(values), 1 << 16))
    counts.sum_duplicates()
    return dice(counts)


def hamming(values: pa.Array, _repeats: np.ndarray | None = None, *, from_right: bool = False) -> Compare:
    """The share of the longer string's characters that agree when the starts, or the ends, are aligned."""
    characters, offsets = string_bytes(values)
    lengths = np.diff(offsets)

    def compare_chunk(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        overlap = np.minimum(lengths[left], lengths[right])
        first, second = (offsets[side + 1] - overlap if from_right else offsets[side] for side in (left, right))
        same = characters[ranges(first, overlap)] == characters[ranges(second, overlap)]
        agreed = np.bincount(np.repeat(np.arange(len(left)), overlap), same, len(left))
        return agreed / np.maximum(lengths[left], lengths[right]).clip(1)

    return in_chunks(compare_chunk, lambda left, right: lengths[left] + lengths[right])


def subsequence(values: pa.Array, _repeats: np.ndarray | None = None) -> Compare:
    """The share of the shorter string that is found, in order, in the longer: all of "univ maryland", say."""
    strings = np.array(values.to_pylist(), object)
    lengths = np.diff(string_bytes(values)[1])

    def compare_chunk(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        found = cpdist(strings[left].tolist(), strings[right].tolist(), scorer=LCSseq.similarity)
        return found / np.minimum(lengths[left], lengths[right]).clip(1)

    return in_chunks(compare_chunk, lambda left, right: lengths[left] + lengths[right])


def common_substrings(values: pa.Array, _repeats: np.ndarray | None = None) -> Compare:
    """The recursive longest common substring, over the shorter length. It forgives missing and reordered words."""
    characters, offsets = string_bytes(values)
    lengths = np.diff(offsets)
    place = np.argsort(np.argsort(values.to_pylist()))

    def compare_chunk(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        # Ties between substrings go to the first string, so a fixed order makes the result symmetric.
        swap = place[left] > place[right]
        first, second = np.where(swap, right, left).astype(np.int64), np.where(swap, left, right).astype(np.int64)
        return common_lengths(characters, offsets, first, second) / np.minimum(lengths[left], lengths[right]).clip(1)

    return in_chunks(compare_chunk, lambda left, right: lengths[left] + lengths[right])
