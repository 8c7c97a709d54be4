"""Several collections of texts as sparse vectors over one vocabulary of word stems."""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, vstack

from reviewapp.similarity.tokens import chunks, document_frequencies, row_dots, unit_rows, word_counts
from reviewapp.tables.cleaning import clean
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import lengths
from reviewapp.text.linking.general_knowledge import base_word
from reviewapp.text.word_classes import words_of

ALL = 0.99  # a `share_found` above this is the whole, but for rounding
STEM = 6  # a word's first letters stand for its stem, in any language
_BATCH_BYTES = 8_000_000
# Counted as texts that hold no term, so that in a handful of texts a shared word is not taken for a common one.
_UNSEEN_TEXTS = 200


def term_counts(*collections: pa.Array) -> list[csr_array]:
    """For each collection, how often each text holds each stem. Function words and single letters are left out."""
    columns: dict[str, int] = {}
    stop = words_of("function_word")

    def count(texts: pa.Array) -> csr_array:
        counts, words = word_counts(clean(texts, Kind.TEXT))
        listed = words.to_pylist()
        column = np.array([columns.setdefault(base_word(word)[:STEM], len(columns)) for word in listed], np.int32)
        useful = np.array([len(word) > 1 and word not in stop for word in listed], bool)
        entries = (counts.data * useful[counts.indices], column[counts.indices], counts.indptr)
        return csr_array(entries, (len(texts), max(len(columns), 1)))

    parts = [
        [count(texts[chunk]) for chunk in list(chunks(lengths(texts), _BATCH_BYTES)) or [slice(0, 0)]]
        for texts in collections
    ]
    return [_stacked(own, max(len(columns), 1)) for own in parts]


def rarities(*counts: csr_array) -> np.ndarray:
    """(terms,) float32: the inverse document frequency over all these texts."""
    texts = sum(each.shape[0] for each in counts) + _UNSEEN_TEXTS
    holders = np.sum([document_frequencies(each) for each in counts], axis=0)
    return np.log(texts / np.maximum(holders, 1)).astype(np.float32)


def weighted(counts: csr_array, rarity: np.ndarray) -> csr_array:
    """TF-IDF rows of length 1."""
    return unit_rows(with_values(counts, np.log1p(counts.data) * rarity[counts.indices]))


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    return csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape)


def without(counts: csr_array, other: csr_array) -> csr_array:
    """Each row without the terms of the same row of `other`."""
    return counts - counts.multiply(other.sign())


def share_found(vectors: csr_array, rows: np.ndarray, others: csr_array, other_rows: np.ndarray) -> np.ndarray:
    """(pairs,): the share, by weight, of a unit row's terms that the other row holds."""
    squares, ones = with_values(vectors, np.square(vectors.data)), with_values(others, np.sign(others.data))
    return row_dots(squares, rows, ones, other_rows)


def _stacked(parts: list[csr_array], width: int) -> csr_array:
    for part in parts:
        part.resize((part.shape[0], width))
    counts = vstack(parts, format="csr")
    counts.sum_duplicates()
    counts.eliminate_zeros()
    return counts
