"""The SVM's features: many simple ones, local and non-local, most of which suit any language.

A feature is a column of hashes, one for each word of the corpus, and 0 where the word lacks it. A saved model depends
on their order: raise `saving.FORMAT` and retrain the shipped model after any change.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy import sparse

from reviewapp.text.tagging.corpus import Corpus
from reviewapp.text.tagging.words import BUCKETS, Words, bucket, joined

Columns = Iterator[np.ndarray]

_COUNT_STEPS = (1, 3, 10)
_PASSAGE_WORDS = 3000
_CAPITALS_RUN = 4
_NAME_CLASSES = ("female_name", "male_name", "surname", "country", "place", "legal_form")


def feature_matrix(words: Words, casing: np.ndarray | None = None) -> sparse.csr_array:
    """(words, BUCKETS) ones. `casing` gives each word's casing in the training text."""
    single = chain(_window(words), _spelling(words), _runs(words), _other_uses(words))
    if casing is not None:
        single = chain(single, _casing(words, casing))
    # The columns of a bag share their weights, so that a value counts the same wherever it stands.
    bags = chain([_trigrams(words), _near_words(words, -1), _near_words(words, 1)], ([column] for column in single))
    columns = [np.where(column, bucket(column, salt), -1) for salt, bag in enumerate(bags) for column in bag]
    buckets = np.stack(columns, axis=1)
    present = buckets >= 0
    row_starts = np.concatenate([[0], np.cumsum(present.sum(axis=1))]).astype(np.int32)
    ones = np.ones(row_starts[-1], np.float32)
    return sparse.csr_array((ones, buckets[present], row_starts), shape=(len(buckets), BUCKETS))


def learn_casing(words: Words) -> tuple[np.ndarray, np.ndarray]:
    """How often words are written small, and with a capital inside a sentence: by bucket, and for each word.

    A word's own passage is left out of its figure, as it will be for new text.
    """
    buckets = bucket(words.word)
    passage = joined(words.word, words.corpus.document, np.arange(len(buckets)) // _PASSAGE_WORDS)
    own = np.unique(passage, return_inverse=True)[1]
    table, elsewhere = np.zeros(BUCKETS, np.intp), np.zeros(len(buckets), np.intp)
    for written in (~words.capital, words.capital & ~words.corpus.opens_sentence):
        counts = np.bincount(buckets, written, BUCKETS)
        table = 4 * table + np.digitize(counts, _COUNT_STEPS)
        elsewhere = 4 * elsewhere + np.digitize(counts[buckets] - np.bincount(own, written)[own], _COUNT_STEPS)
    return table.astype(np.uint8), elsewhere


def with_usual_casing(corpus: Corpus, casing: np.ndarray) -> Corpus:
    """Rewrite sentences that are all in capitals, where case says nothing, as the training text would have them."""
    upper = np.array([word.isupper() for word in corpus.vocabulary])[corpus.codes]
    mixed = np.array([word != word.upper() for word in corpus.vocabulary])[corpus.codes]
    in_capitals = (np.bincount(corpus.sentence, upper) >= _CAPITALS_RUN) & (np.bincount(corpus.sentence, mixed) == 0)
    changed = np.flatnonzero(in_capitals[corpus.sentence])
    if not len(changed):
        return corpus
    words = Words(corpus.select(changed))
    small, capital = np.divmod(casing[bucket(words.word)], 4)
    common = ((small > 0) & (small >= capital) & ~words.among(*_NAME_CLASSES)) | words.among("function_word")
    rewritten = list(corpus.words)
    for index, lower in zip(changed.tolist(), (common & ~words.corpus.opens_sentence).tolist(), strict=True):
        rewritten[index] = rewritten[index].lower() if lower else rewritten[index].title()
    return replace(corpus, words=rewritten)


def _window(words: Words) -> Columns:
    at, word, shape, capital, kind = words.corpus.shifted, words.word, words.shape, words.capital, words.word_class
    yield np.ones_like(word)
    yield words.hashed(words.corpus.vocabulary)
    for offset in range(-2, 3):
        yield joined(at(word, offset))
        yield joined(at(shape, offset))
        yield joined(at(kind, offset), at(capital, offset), capital)
    yield joined(at(shape, -1), shape, at(shape, 1))
    for side in (-1, 1):
        yield joined(at(word, side), word)
        yield joined(at(word, side), shape)
        yield joined(at(shape, side), word)
        yield joined(at(shape, side), shape)
        yield joined(at(shape, 2 * side), at(shape, side), shape)
        yield joined(at(word, 2 * side), at(word, side), capital)
        yield joined(at(kind, side), at(capital, side), kind, capital)


def _spelling(words: Words) -> Columns:
    for length in range(1, 6):
        yield joined(words.hashed(word[-length:] for word in words.folded), words.capital)
    for length in range(2, 8):
        yield words.hashed(word[:length] if len(word) >= length else "" for word in words.folded)
    yield joined(words.shape, words.hashed(str(min(len(word), 8)) for word in words.folded))
    for part in (slice(-3, None), slice(5)):
        affix = words.hashed(word[part] for word in words.folded)
        yield joined(words.corpus.shifted(affix, -1), words.capital)
        yield joined(words.corpus.shifted(affix, 1), words.capital)


def _trigrams(words: Words) -> Columns:
    for end in range(3, 13):
        yield words.hashed(word[end - 3 : end] if len(word) >= end else "" for word in words.folded) * words.capital


def _near_words(words: Words, side: int) -> Columns:
    for distance in range(1, 5):
        yield words.corpus.shifted(words.word, side * distance) * words.capital


def _runs(words: Words) -> Columns:
    """Each word of a run of capitals sees both ends of the run, and what stands beyond them."""
    at, word, kind, inside = words.corpus.shifted, words.word, words.word_class, words.in_run
    first, last = words.run_ends
    index, length = np.arange(len(word)), np.minimum(last - first, 4)
    for end, side in ((first, -1), (last, 1)):
        yield word[end] * inside
        yield at(word, side)[end] * inside
        yield joined(kind[end], length > 0) * inside
        yield joined(at(kind, side))[end] * inside
        yield joined(at(word, side), at(word, 2 * side))[end] * inside
        yield joined(at(word, side), at(kind, 2 * side))[end] * inside
    yield joined(kind[first], kind[last], length) * inside
    yield joined(at(word, -1)[first], at(word, 1)[last]) * inside
    yield joined(length, index == first, index == last, words.corpus.opens_sentence[first]) * inside


def _other_uses(words: Words) -> Columns:
    """Non-local features: how the rest of the sentence is written, and how the document uses the same word."""
    corpus, at, word, capital, uses = words.corpus, words.corpus.shifted, words.word, words.capital, words.uses
    capital_share = np.bincount(corpus.sentence, capital) / np.maximum(np.bincount(corpus.sentence), 1)
    yield joined(4 * capital_share[corpus.sentence], capital)
    capital_elsewhere = np.minimum(uses.total(capital & ~corpus.opens_sentence), 2)
    yield joined(uses.total(~capital) > 0, capital_elsewhere, capital, corpus.opens_sentence)

    first, last = words.run_ends
    classes = joined(words.word_class[first], words.word_class[last], last > first)
    for other in (uses.previous, uses.next):
        for column in (at(word, -1)[first], at(word, 1)[last], word[last], classes):
            yield column[other] * (words.in_run & (other >= 0) & words.in_run[other])


def _casing(words: Words, casing: np.ndarray) -> Columns:
    at, capital, opens = words.corpus.shifted, words.capital, words.corpus.opens_sentence
    small = casing // 4
    habit, common = joined(casing, capital), joined(small > 0, capital)
    yield joined(habit, opens)
    yield joined(small, words.shape, opens)
    yield joined(at(common, -1), common, at(common, 1))
    yield joined(at(habit, -1), capital)
    yield joined(at(habit, 1), capital)
    yield joined(common, words.word_class, at(common, 1))
    yield joined(common, at(words.word_class, -1), at(common, -1))
