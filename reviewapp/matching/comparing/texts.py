"""Comparing addresses, organisations and free text, by their words and character trigrams."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from reviewapp.matching.arrays import scramble
from reviewapp.matching.comparing.outcomes import Outcome
from reviewapp.matching.comparing.words import MINOR_WORDS, OwnWords
from reviewapp.matching.results import Agreement
from reviewapp.matching.spelling import Spelling, only_where
from reviewapp.matching.values import Values
from reviewapp.similarity.metrics import METRICS
from reviewapp.similarity.tokens import ngram_counts, row_dots, tf_idf, word_counts
from reviewapp.tables.cleaning import LEGAL_FORMS
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import Words, among, lengths, matches

OTHER_NUMBER = Outcome("is alike, but with another number", 0.03, Agreement.DIFFERENT, loose=True)
SLIPS = Outcome("is a typing slip or two apart", 0.08)
_CONTAINED = Outcome("has extra words on one side", 0.08)
_GRADES = {
    0.85: Outcome("is nearly the same", 0.07, loose=True),
    0.7: Outcome("is much alike", 0.06, loose=True),
    0.55: Outcome("is alike", 0.04, loose=True),
    0.4: Outcome("is partly alike", 0.03, loose=True),
    0.25: Outcome("is a little alike", 0.02, loose=True),
    0.12: Outcome("has little in common", 0.01, Agreement.DIFFERENT, loose=True),
}
_SHORT = 60  # characters, up to which typing slips are counted
_TRIGRAM_LENGTH = 200


class TextComparer:
    def __init__(self, values: Values) -> None:
        self._kind = values.kind
        counts, words = values.words
        text = values.text
        if self._kind is Kind.ORGANISATION:
            text = _without(text, LEGAL_FORMS)
            self._holds = word_counts(text)[0].sign()
        unspaced = pc.utf8_slice_codeunits(pc.replace_substring(text, " ", ""), 0, _TRIGRAM_LENGTH)
        self._spelling = Spelling(unspaced)
        self._words = tf_idf(counts, values.counts)
        self._trigrams = tf_idf(ngram_counts(unspaced), values.counts)
        self._own_words = OwnWords(values)
        self._bag = _bag_hash(counts)
        self._number = _word_bits(counts, matches(words, r"^\d"))
        self._acronym = _acronyms(text, unspaced) if self._kind in (Kind.ORGANISATION, Kind.TEXT) else None
        self.outcomes = (
            Outcome(f"differs only in {'legal form, ' * (self._kind is Kind.ORGANISATION)}spacing or word order", 0.05),
            *([OTHER_NUMBER] if self._kind is Kind.ADDRESS else []),
            SLIPS,
            *([] if self._acronym is None else [Outcome("is an acronym of the other", 0.005)]),
            *([_CONTAINED] if self._kind is Kind.ORGANISATION else []),
            *_GRADES.values(),
        )

    def __call__(self, first: np.ndarray, second: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        spelling = self._spelling
        shorter, longer = spelling.shorter(first, second), spelling.longer(first, second)
        hopeful = (spelling.overlap(first, second) >= 0.4) | (shorter > 20)
        doubtful = (longer - shorter <= 2) & (longer <= _SHORT) & spelling.within_reach(first, second, 2)
        edits = only_where(doubtful & (hopeful | (longer <= 5)), spelling.edits, first, second, 99)
        likeness = only_where(hopeful, self._cosine, first, second)
        slip = (edits == 1) & (longer >= 4) | (edits == 2) & (longer >= 9)
        slip &= only_where(slip & (edits == 2), self._own_words.exchanged, first, second) == 0
        respelled = (edits == 0) | (self._bag[first] == self._bag[second])
        likeness = np.maximum(np.maximum(likeness, respelled), slip * (1 - 2 * edits / longer))
        masks = [respelled, slip]
        if self._kind is Kind.ADDRESS:
            ours, theirs = self._number[first], self._number[second]
            masks.insert(1, (ours & theirs == 0) & (ours > 0) & (theirs > 0) & (likeness >= 0.4))
        if self._acronym is not None:
            masks.append((self._acronym[first] == second) | (self._acronym[second] == first))
            likeness = np.maximum(likeness, 0.7 * masks[-1])
        if self._kind is Kind.ORGANISATION:
            masks.append(only_where(likeness >= 0.5, self._contained, first, second) > 0)
        return masks + [likeness >= grade for grade in _GRADES], likeness

    def _contained(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Whether one name has all the words of the other, as when a parent body or a branch is added."""
        sizes = np.diff(self._holds.indptr)
        return row_dots(self._holds, first, self._holds, second) == np.minimum(sizes[first], sizes[second])

    def _cosine(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Trigrams forgive slips and spacing; words add their rarity, and count only where they help."""
        by_trigrams = row_dots(self._trigrams, first, self._trigrams, second)
        return np.maximum(by_trigrams, (by_trigrams + row_dots(self._words, first, self._words, second)) / 2)


class MetricComparer:
    """The string metric that a lead has chosen for a field."""

    _GRADES = (0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.45, 0.3)

    def __init__(self, values: Values, metric: str) -> None:
        self._compare = METRICS[metric](values.text, values.counts)
        self.outcomes = tuple(Outcome(f"scores at least {grade} by {metric}", 0.2 * grade**4) for grade in self._GRADES)

    def __call__(self, first: np.ndarray, second: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        similarity = self._compare(first, second)
        return [similarity >= grade for grade in self._GRADES], similarity


def _without(text: pa.Array, dropped: frozenset[str] | tuple[str, ...]) -> pa.Array:
    """The values without these words, other than as a first word."""
    words = Words.split(text)
    return words.without(among(words.text, dropped) & ~words.first).joined()


def _bag_hash(counts: csr_array) -> np.ndarray:
    """For each value, a number that is equal for equal sets of words."""
    return np.add.reduceat(scramble(np.arange(counts.shape[1]))[counts.indices], counts.indptr[:-1])


def _word_bits(counts: csr_array, wanted: np.ndarray) -> np.ndarray:
    """Each value's wanted words as bits. Two values with no bit in common share none of them."""
    bits = wanted.astype(np.uint64) << (scramble(np.arange(len(wanted))) >> np.uint64(58))
    return np.bitwise_or.reduceat(bits[counts.indices], counts.indptr[:-1])


def _acronyms(text: pa.Array, unspaced: pa.Array) -> np.ndarray:
    """For each value, the code of the value that its initials spell, or -1."""
    initials = pc.replace_substring_regex(_without(text, MINOR_WORDS), r"(\S)\S* ?", r"\1")
    return np.where(lengths(initials) >= 3, pc.index_in(initials, unspaced).fill_null(-1).to_numpy(), -1)
