"""The words that one value has and the other lacks, however spelled."""

import numpy as np
from scipy.sparse import csr_array

from reviewapp.matching.arrays import coded, group_max, positions
from reviewapp.matching.comparing.names import nickname_keys
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.matching.spelling import Spelling, only_where
from reviewapp.matching.values import Values
from reviewapp.similarity.tokens import chunks, document_frequencies, ranges
from reviewapp.tables.cleaning import LEGAL_FORMS
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import among, lengths, matches

MINOR_WORDS = ("of", "for", "the", "and", "de", "la", "du", "des", "der", "fur", "van")
_FEWEST_HOLDERS = 3  # of a name in its own right
_COMMONEST_SLIP = 0.05  # as a share of the holders of the name that it misspells


class OwnWords:
    """Tells "East" for "West", which names another thing, from "Wset" or "W" for "West", which does not."""

    def __init__(self, values: Values) -> None:
        counts, words = values.words
        self._holds = csr_array(counts.sign())
        self._spelling, self._is_number = Spelling(words), matches(words, r"^\d+$")
        self._counts = ~among(words, {*MINOR_WORDS, *(LEGAL_FORMS if values.kind is Kind.ORGANISATION else ())})

    def __call__(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """(2, pairs): how many words of its own each of the two values has."""
        sizes = np.diff(self._holds.indptr)
        parts = [self._own(first[part], second[part]) for part in chunks(sizes[first] * sizes[second])]
        return np.concatenate([np.empty((2, 0), np.intp), *parts], axis=1)

    def exchanged(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.asarray(self(first, second).all(0))

    def _own(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        difference = (self._holds[first] - self._holds[second]).tocoo()
        pair, word = difference.coords
        ours, theirs = np.flatnonzero(difference.data > 0), np.flatnonzero(difference.data < 0)
        sizes = np.bincount(pair[theirs], minlength=len(first))
        starts = np.cumsum(sizes) - sizes
        ours, theirs = np.repeat(ours, sizes[pair[ours]]), theirs[ranges(starts[pair[ours]], sizes[pair[ours]])]
        keys, index = coded(pair_keys(word[ours], word[theirs]))
        respelled = self._respelled(*split_keys(keys))[index]
        is_own = self._counts[word]
        is_own[ours[respelled]] = is_own[theirs[respelled]] = False
        sides = (difference.data > 0, difference.data < 0)
        return np.array([np.bincount(pair[is_own & side], minlength=len(first)) for side in sides])

    def _respelled(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        spelling = self._spelling
        shorter, longer = spelling.shorter(first, second), spelling.longer(first, second)
        same_initial = spelling.initials[first] == spelling.initials[second]
        edits = only_where(same_initial | spelling.within_reach(first, second, 2), spelling.edits, first, second, 99)
        # Opposites tend to differ in their first letter, as "eastern" and "western" do, and slips seldom.
        slip = (edits == 1) & (longer >= 3) | (edits == 2) & (longer >= 6) & same_initial
        # All the shorter word's letters in order: an abbreviation, or a part of words that were run together.
        within = (edits == longer - shorter) & (same_initial | (shorter >= 3))
        return (slip | within) & ~(self._is_number[first] & self._is_number[second])


def are_two_names(values: Values, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Whether each value has a word of its own that is too common to be a slip for the other's, as Mary and Gary."""
    counts, words = values.words
    holders = document_frequencies(counts, values.counts).astype(np.int64) * (lengths(words) > 1)
    difference = (counts[first].sign() - counts[second].sign()).tocoo()
    pair, word = difference.coords
    ranks, sides = holders[word] * len(words) + word, (difference.data > 0, difference.data < 0)
    held, own = np.divmod([group_max(pair[side], ranks[side], len(first), 0) for side in sides], max(len(words), 1))
    are_common = held.min(0) >= np.maximum(_FEWEST_HOLDERS, _COMMONEST_SLIP * held.max(0))
    return are_common & (positions(nickname_keys(words), pair_keys(*own)) < 0)


def expected_namesakes(values: Values) -> np.ndarray:
    """(values,): how many others would have each name, were its words drawn as freely as in the other names."""
    counts, records = values.words[0], values.counts.sum()
    owner = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    others = document_frequencies(counts, values.counts)[counts.indices] - values.counts[owner]
    return records * np.exp(np.bincount(owner, np.log(np.maximum(others, 1e-9) / records), counts.shape[0]))
