"""The static string metrics by name: the ten of Bilenko et al. (2003), then those of `name_metrics`.

    compare = METRICS["jaro"](values)  # distinct, cleaned ASCII strings
    compare(left, right)  # indexes into `values` -> (pairs,) float32

Every metric is symmetric and runs from 0 to 1. An empty string agrees with nothing, not even with itself.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Jaro, JaroWinkler, Levenshtein, SmithWaterman
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from reviewapp.similarity.alignment import AFFINE_GAP, MONGE_ELKAN, NEEDLEMAN_WUNSCH
from reviewapp.similarity.batches import Compare, in_chunks
from reviewapp.similarity.name_metrics import common_substrings, ngram_dice, skip_bigram_dice, subsequence
from reviewapp.similarity.tokens import ranges, row_dots, tf_idf, word_counts

CLOSE_WORDS = 0.9  # SoftTF-IDF's theta
_RAPIDFUZZ_COST = 20  # keeps batches short, as rapidfuzz holds the GIL while it prepares one


@dataclass(frozen=True)
class Metric:
    prepare: Callable[[pa.Array, np.ndarray | None], Compare]
    max_length: int = 256  # later characters are ignored, which bounds the cost of a pair

    def __call__(self, values: pa.Array, repeats: np.ndarray | None = None) -> Compare:
        """`repeats`, the records that hold each value, tells the TF-IDF metrics how common a word is."""
        values = pc.utf8_slice_codeunits(values, 0, self.max_length)
        present = np.from_dlpack(pc.binary_length(values)) > 0
        compare = self.prepare(values, repeats)

        def compare_present(left: np.ndarray, right: np.ndarray) -> np.ndarray:
            similarity = np.zeros(len(left), np.float32)
            both = present[left] & present[right]
            similarity[both] = compare(left[both], right[both])
            return similarity.clip(0, 1)

        return compare_present


def _rapidfuzz(scorer: Callable[..., float], values: pa.Array, _repeats: np.ndarray | None = None) -> Compare:
    strings = np.array(values.to_pylist(), object)
    return in_chunks(
        lambda left, right: cpdist(strings[left].tolist(), strings[right].tolist(), scorer=scorer),
        lambda left, _right: np.full(len(left), _RAPIDFUZZ_COST),
    )


def _jaccard(values: pa.Array, _repeats: np.ndarray | None) -> Compare:
    holds = word_counts(values)[0].sign()
    sizes = np.diff(holds.indptr)

    def compare(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        shared = row_dots(holds, left, holds, right)
        return shared / np.maximum(sizes[left] + sizes[right] - shared, 1)

    return compare


def _tf_idf(values: pa.Array, repeats: np.ndarray | None) -> Compare:
    vectors = tf_idf(word_counts(values)[0], repeats)
    return lambda left, right: row_dots(vectors, left, vectors, right)


def _soft_tf_idf(values: pa.Array, repeats: np.ndarray | None) -> Compare:
    counts, words = word_counts(values)
    vectors = tf_idf(counts, repeats)
    sizes = np.diff(vectors.indptr)
    compare_words = _rapidfuzz(JaroWinkler.normalized_similarity, words)
    return in_chunks(
        lambda left, right: _soft_dots(vectors[left], vectors[right], compare_words),
        lambda left, right: sizes[left] * sizes[right],
    )


def _soft_dots(first: csr_array, second: csr_array, compare_words: Compare) -> np.ndarray:
    """Row by row, each word's weight times its closest partner's and their likeness; the mean of both directions."""
    row = np.repeat(np.arange(first.shape[0]), np.diff(first.indptr))
    partners = np.diff(second.indptr)[row]
    first_word, second_word = np.repeat(np.arange(first.nnz), partners), ranges(second.indptr[row], partners)
    likeness = compare_words(first.indices[first_word], second.indices[second_word])
    close = likeness > CLOSE_WORDS
    first_word, second_word, likeness = first_word[close], second_word[close], likeness[close]
    terms = first.data[first_word] * second.data[second_word] * likeness
    best_first = np.lexsort((-terms, -likeness))
    closest = np.concatenate(
        [best_first[np.unique(word[best_first], return_index=True)[1]] for word in (first_word, second_word)]
    )
    return np.bincount(row[first_word[closest]], terms[closest], first.shape[0]) / 2


METRICS: Mapping[str, Metric] = {
    "levenshtein": Metric(partial(_rapidfuzz, Levenshtein.normalized_similarity)),
    "needleman-wunsch": Metric(NEEDLEMAN_WUNSCH.prepare),
    "smith-waterman": Metric(partial(_rapidfuzz, SmithWaterman.normalized_similarity)),
    "affine-gap": Metric(AFFINE_GAP.prepare),
    "monge-elkan": Metric(MONGE_ELKAN.prepare),
    "jaro": Metric(partial(_rapidfuzz, Jaro.normalized_similarity)),
    "jaro-winkler": Metric(partial(_rapidfuzz, JaroWinkler.normalized_similarity)),
    "jaccard": Metric(_jaccard, max_length=2048),
    "tf-idf": Metric(_tf_idf, max_length=2048),
    "soft-tf-idf": Metric(_soft_tf_idf),
    "bigram-dice": Metric(partial(ngram_dice, size=2)),
    "trigram-dice": Metric(partial(ngram_dice, size=3)),
    "skip-bigram-dice": Metric(skip_bigram_dice),
    "common-substrings": Metric(common_substrings, max_length=96),
    "subsequence": Metric(subsequence),
}
