"""Strings as sparse vectors of words or character n-grams, with no Python loop over the values.

Matrices are float32 CSR with a row for each string and sorted indices. Columns are in the order of their terms, so
that a result does not depend on the order of the rows. Arrow's `to_numpy` is avoided because it imports pandas.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from reviewapp.tables.strings import string_bytes

_CHUNK_ENTRIES = 1_000_000


def word_counts(values: pa.Array) -> tuple[csr_array, pa.Array]:
    """How often each string holds each word, and the words. Words are parted by white space."""
    split = pc.ascii_split_whitespace(values)
    words = split.flatten()
    is_word = pc.binary_length(words).cast(pa.bool_())
    rows = np.from_dlpack(pc.list_parent_indices(split).filter(is_word)).view(np.int64)
    return _count(words.filter(is_word), np.bincount(rows, minlength=len(values)))


def ngram_counts(values: pa.Array, size: int = 3, *, padded: bool = True) -> csr_array:
    """How often each string holds each run of `size` (at most 8) characters.

    `padded` puts a space at both ends, so that first and last letters count as such. An empty string has no n-grams.
    """
    characters, offsets = string_bytes(values)
    lengths = np.diff(offsets)
    if padded:
        characters = np.insert(characters, np.repeat(offsets, 2)[1:-1], ord(" "))
        offsets = offsets + 2 * np.arange(len(offsets))
    grams = np.where(lengths > 0, np.maximum(np.diff(offsets) - size + 1, 0), 0)
    windows = max(len(characters) - size + 1, 0)
    codes: np.ndarray = np.zeros(windows, np.uint32 if size <= 4 else np.uint64)
    for shift in range(size):
        codes <<= 8
        codes |= characters[shift : shift + windows]
    codes = codes[ranges(offsets[:-1], grams)]
    terms = pa.Array.from_buffers(pa.from_numpy_dtype(codes.dtype), len(codes), [None, pa.py_buffer(codes)])
    return _count(terms, grams)[0]


def document_frequencies(counts: csr_array, repeats: np.ndarray | None = None) -> np.ndarray:
    """(terms,): the records that hold each term, where row i stands for `repeats[i]` records."""
    weights = None if repeats is None else np.repeat(repeats, np.diff(counts.indptr))
    return np.bincount(counts.indices, weights, counts.shape[1])


def tf_idf(counts: csr_array, repeats: np.ndarray | None = None) -> csr_array:
    """Unit rows of log(TF + 1) * log(IDF), as in Bilenko et al. (2003); an empty row stays empty.

    IDF counts one record more than there are, so that a term which every record holds keeps a little weight.
    """
    records = counts.shape[0] if repeats is None else repeats.sum()
    rarity = np.log((records + 1) / np.maximum(document_frequencies(counts, repeats), 1)).astype(np.float32)
    weights = np.log1p(counts.data) * rarity[counts.indices]
    return unit_rows(csr_array((weights, counts.indices.copy(), counts.indptr.copy()), counts.shape))


def unit_rows(matrix: csr_array) -> csr_array:
    """Scale each row to length 1, in place."""
    squares = csr_array((np.square(matrix.data), matrix.indices, matrix.indptr), matrix.shape)
    norms = np.sqrt(squares @ np.ones(matrix.shape[1], matrix.dtype))
    matrix.data /= np.repeat(np.where(norms > 0, norms, 1), np.diff(matrix.indptr))
    return matrix


def row_dots(first: csr_array, left: np.ndarray, second: csr_array, right: np.ndarray) -> np.ndarray:
    """(pairs,) float32: the dot product of `first[left[k]]` and `second[right[k]]`, in bounded memory."""
    dots = np.empty(len(left), np.float32)
    ones = np.ones(first.shape[1], np.float32)
    entries = first.indptr[left + 1] - first.indptr[left] + second.indptr[right + 1] - second.indptr[right]
    for chunk in chunks(entries):
        dots[chunk] = first[left[chunk]].multiply(second[right[chunk]]) @ ones
    return dots


def chunks(costs: np.ndarray, budget: int = _CHUNK_ENTRIES) -> Iterator[slice]:
    """Consecutive slices, none empty, each of which costs about `budget`, or one item more."""
    spent = np.cumsum(costs + 1, dtype=np.int64)
    ends = np.searchsorted(spent, np.arange(0, spent[-1] if len(spent) else 0, budget), side="right")
    return (slice(start, end) for start, end in pairwise(np.unique(np.append(ends, len(costs))).tolist()))


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`arange(start, start + length)` for each start and length, end to end."""
    positions = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


def _count(terms: pa.Array, terms_per_row: np.ndarray) -> tuple[csr_array, pa.Array]:
    if not len(terms):
        return csr_array((len(terms_per_row), 0), dtype=np.float32), terms
    encoded = terms.dictionary_encode()
    order = pc.sort_indices(encoded.dictionary)
    column = np.argsort(np.from_dlpack(order)).astype(np.int32)
    starts = np.append(0, np.cumsum(terms_per_row)).astype(np.int32)
    entries = (np.ones(len(terms), np.float32), column[np.from_dlpack(encoded.indices).view(np.int32)], starts)
    counts = csr_array(entries, (len(terms_per_row), len(order)))
    counts.sum_duplicates()
    return counts, encoded.dictionary.take(order)
