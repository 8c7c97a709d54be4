"""What is known about each word of a corpus, as arrays of hashes.

Text is hashed once for each distinct word; everything after that is arithmetic on arrays. Saved models depend on
these hashes.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property
from zlib import crc32

import numpy as np

from reviewapp.text.tagging.corpus import Corpus
from reviewapp.text.word_classes import fold, word_classes, words_of

BUCKET_BITS = 20
BUCKETS = 1 << BUCKET_BITS
# Two uses of a word further apart than this say nothing about each other.
NEARBY_WORDS = 1500
LONGEST_LISTED_PHRASE = 4

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_REPEATS = re.compile(r"(.)\1+")
_SHAPES = {"Lu": "X", "Ll": "x", "Lo": "o", "Nd": "9", "Mn": ""}


def joined(*columns: np.ndarray) -> np.ndarray:
    """One hash for a combination of values."""
    result = np.ones(len(columns[0]), np.uint64)
    for column in columns:
        result = (result + column.astype(np.uint64)) * _MIXER
        result ^= result >> np.uint64(29)
    return result


def bucket(values: np.ndarray, salt: int = 0) -> np.ndarray:
    return ((values + np.uint64(salt << 32)) * _MIXER >> np.uint64(64 - BUCKET_BITS)).astype(np.int32)


def shape(word: str) -> str:
    """`McDonald's` is `XxXx'x`."""
    return _REPEATS.sub(r"\1", "".join(map(_letter_shape, word[:20])))


@cache
def _letter_shape(letter: str) -> str:
    return _SHAPES.get(unicodedata.category(letter), letter)


class Words:
    """`folded` has an item for each distinct word; the arrays have one for each word of the corpus."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.folded = [fold(word) for word in corpus.vocabulary]
        self.word = self.hashed(self.folded)
        self.shape = self.hashed(map(shape, corpus.vocabulary))
        self.capital = self.where(word != word.lower() for word in corpus.vocabulary)

    def hashed(self, texts: Iterable[str]) -> np.ndarray:
        """Spread a text for each distinct word over the corpus. The empty text is 0."""
        return np.fromiter((crc32(text.encode(errors="replace")) for text in texts), np.uint64)[self.corpus.codes]

    def where(self, truths: Iterable[bool]) -> np.ndarray:
        """Spread a truth about each distinct word over the corpus."""
        return np.fromiter(truths, bool)[self.corpus.codes]

    def among(self, *classes: str) -> np.ndarray:
        """Whether each word is in one of these word classes, alone or as part of a phrase."""
        bits = sum(1 << list(word_classes()).index(name) for name in classes)
        return self.word_class & np.uint64(bits) != 0

    @cached_property
    def word_class(self) -> np.ndarray:
        """A bit for each class that holds the word, or a phrase that it is part of."""
        bits, codes = _class_bits(), self.corpus.codes
        classes = np.fromiter((bits.get(word, 0) for word in self.folded), np.uint64)[codes]
        openers = {phrase.split()[0] for phrase in bits if " " in phrase}
        for start in np.flatnonzero(self.where(word in openers for word in self.folded)).tolist():
            for end in range(start + LONGEST_LISTED_PHRASE, start + 1, -1):
                if found := bits.get(" ".join(self.folded[code] for code in codes[start:end])):
                    classes[start:end] = found
                    break
        return classes

    @cached_property
    def in_run(self) -> np.ndarray:
        """Whether a word is part of a run of capitalised words. A sentence's opening "The" is not."""
        return self.capital & ~(self.corpus.opens_sentence & self.among("function_word"))

    @cached_property
    def run_ends(self) -> tuple[np.ndarray, np.ndarray]:
        """The first and the last word of each word's run; outside a run, the word itself."""
        index, inside = np.arange(len(self.corpus)), self.in_run
        first = np.where(inside & self.corpus.shifted(inside, -1), 0, index)
        last = np.where(inside & self.corpus.shifted(inside, 1), len(index), index)
        return np.maximum.accumulate(first), np.minimum.accumulate(last[::-1])[::-1]

    @cached_property
    def uses(self) -> Uses:
        return Uses(self.word, self.corpus.document)


class Uses:
    """The other nearby uses, in its document, of each word. `previous` and `next` are -1 where there is none."""

    def __init__(self, word: np.ndarray, document: np.ndarray) -> None:
        order = np.lexsort((word, document))
        earlier, later = order[:-1], order[1:]
        same = (word[earlier] == word[later]) & (document[earlier] == document[later])
        same &= later - earlier < NEARBY_WORDS
        self.previous, self.next = np.full((2, len(word)), -1)
        self.previous[later[same]], self.next[earlier[same]] = earlier[same], later[same]
        self._group = np.zeros(len(word), np.intp)
        self._group[later] = np.cumsum(~same)

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each word, the sum of `values` over its other uses."""
        return np.bincount(self._group, values)[self._group] - values


@cache
def _class_bits() -> dict[str, int]:
    plurals = words_of("nationality", "person_noun", "organisation_noun", "place_noun", "work_noun", "title")
    bits: dict[str, int] = {}
    for bit, words in enumerate(word_classes().values()):
        for word in words:
            bits[word] = bits.get(word, 0) | 1 << bit
    return {f"{word}s": bits[word] for word in plurals} | bits
