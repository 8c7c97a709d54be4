from collections import Counter

import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.similarity.tokens import chunks, ngram_counts, row_dots, tf_idf, word_counts

STRINGS = st.lists(st.text("ab c", max_size=9), max_size=8)
quick = settings(derandomize=True, deadline=None, max_examples=60)


def sliced(strings):
    return pa.array(["not this", *strings, "nor this"], pa.string())[1:-1]


def dense(counters):
    terms = sorted(set().union(*counters))
    return [[counter[term] for term in terms] for counter in counters], terms


@quick
@given(STRINGS)
def test_words_are_counted(strings):
    counts, words = word_counts(sliced(strings))
    assert (counts.toarray().tolist(), words.to_pylist()) == dense([Counter(text.split()) for text in strings])


@quick
@given(STRINGS, st.integers(1, 6), st.booleans())
def test_ngrams_are_counted(strings, size, padded):
    texts = [f" {text} " if text and padded else text for text in strings]
    expected, _ = dense([Counter(text[at : at + size] for at in range(len(text) - size + 1)) for text in texts])
    assert ngram_counts(sliced(strings), size, padded=padded).toarray().tolist() == expected


def test_repeats_weigh_like_repeated_rows():
    distinct = tf_idf(word_counts(pa.array(["ray mooney", "ray charles", ""]))[0], np.array([1, 3, 1]))
    repeated = tf_idf(word_counts(pa.array(["ray mooney", "ray charles", "", "ray charles", "ray charles"]))[0])
    np.testing.assert_allclose(distinct.toarray(), repeated.toarray()[:3])
    np.testing.assert_allclose(np.linalg.norm(distinct.toarray(), axis=1), [1, 1, 0], rtol=1e-6)


def test_row_dots_agree_with_dense_products_across_chunks():
    vectors = tf_idf(ngram_counts(pa.array(["william", "willlaim", "", "bill clinton"])))
    left, right = np.random.default_rng(0).integers(4, size=(2, 150_000))
    expected = (vectors @ vectors.T).toarray()[left, right]
    np.testing.assert_allclose(row_dots(vectors, left, vectors, right), expected, atol=1e-6)


@quick
@given(st.lists(st.integers(0, 30), max_size=20))
def test_chunks_cover_everything_within_the_budget(costs):
    parts = [costs[chunk] for chunk in chunks(np.array(costs, int), budget=10)]
    assert [cost for part in parts for cost in part] == costs
    assert all(part and sum(part[1:]) <= 10 for part in parts)
