"""Comparing people's names: one part at a time, or whole."""

from functools import cache

import jellyfish
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from nicknames import NickNamer

from reviewapp.matching.arrays import coded, distinct, positions
from reviewapp.matching.comparing.outcomes import PART, SLIP, Outcome, first_true
from reviewapp.matching.results import Agreement, pair_keys, split_keys
from reviewapp.matching.spelling import Spelling, only_where
from reviewapp.tables.strings import Words, lengths

NICKNAME = Outcome("is a nickname of the other", 0.03)
INITIAL = Outcome("is an initial of the other", 0.03)
SOUNDS_ALIKE = Outcome("sounds the same", 0.02)
CLOSE = Outcome("is spelled much alike", 0.04)
FAINT = Outcome("is spelled a little alike", 0.015, loose=True)
ALL_ALIKE = Outcome("is alike in every word", 0.04)
OTHER_PART = Outcome("has a part that differs", 0.03, Agreement.DIFFERENT, loose=True)

_PARTS = 4  # of a whole name: the first three words and the last


class NameComparer:
    """A given name or a surname."""

    outcomes = (SLIP, NICKNAME, INITIAL, PART, SOUNDS_ALIKE, CLOSE, FAINT)

    def __init__(self, spelling: Spelling, nicknames: bool) -> None:
        self._spelling, text = spelling, spelling.text
        self._nicknames = nickname_keys(text) if nicknames else np.empty(0, np.int64)
        self._has_nickname = np.bincount(self._nicknames >> 32, minlength=len(text)) > 0
        sounds = pa.array(map(jellyfish.metaphone, pc.replace_substring(text, " ", "").to_pylist()), pa.string())
        self._sounds = np.where(
            lengths(sounds) > 1, sounds.dictionary_encode().indices.to_numpy(), -1 - np.arange(len(text))
        )
        self._last_word = pc.index_in(pc.replace_substring_regex(text, "^.* ", ""), text).fill_null(-1).to_numpy()

    def __call__(self, first: np.ndarray, second: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        spelling = self._spelling
        shorter, longer = spelling.shorter(first, second), spelling.longer(first, second)
        same_initial = spelling.initials[first] == spelling.initials[second]
        sound_alike = self._sounds[first] == self._sounds[second]
        hopeful = (shorter > 1) & (
            same_initial | sound_alike | (spelling.letters_shared(first, second) >= 0.55) | (longer <= 4)
        )
        likeness = only_where(hopeful, spelling.jaro_winkler, first, second)
        alike = sound_alike | (likeness >= 0.62)
        edits = only_where(alike | hopeful & (longer <= 4), spelling.edits, first, second, 99)
        starts = only_where(same_initial & (edits == longer - shorter), spelling.common_start, first, second) == shorter
        ends = (self._last_word[first] == second) | (self._last_word[second] == first)
        nickname = only_where(self._has_nickname[first] & self._has_nickname[second], self._is_nickname, first, second)
        initial = same_initial & (shorter == 1)
        masks = [
            (edits == 1) & (longer >= 4),
            nickname > 0,
            initial,
            (starts | ends) & (shorter >= 3),
            sound_alike & (edits <= longer / 2),
            (likeness >= 0.87) | (edits <= longer / 3),
            sound_alike | (likeness >= 0.76) | (edits <= longer / 2),
        ]
        similarity = np.maximum(
            (likeness + np.maximum(1 - edits / longer, 0)) / 2, 0.75 * np.maximum(nickname, initial)
        )
        return masks, similarity

    def _is_nickname(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return positions(self._nicknames, pair_keys(first, second)) >= 0


class WholeNameComparer:
    """A name of several words in any order. Each word of the shorter name seeks its closest in the other."""

    outcomes = (
        Outcome("has the same words in another order", 0.08),
        Outcome("lacks a word on one side", 0.08),
        Outcome("has a slip or a nickname", 0.12),
        Outcome("has an initial for a word", 0.04),
        ALL_ALIKE,
        Outcome("is a single word on one side", 0.02),
        FAINT,
        OTHER_PART,
    )
    # For a pair of words: the same, each outcome of NameComparer, and different.
    _CREDIT = np.array([1.0, 0.9, 0.9, 0.7, 0.8, 0.8, 0.8, 0.5, 0.0], np.float32)

    def __init__(self, text: pa.Array) -> None:
        words = Words.split(text)
        encoded = words.text.dictionary_encode()
        self._compare_words = NameComparer(Spelling(encoded.dictionary), nicknames=True)
        self._is_letter = np.append(lengths(encoded.dictionary) == 1, False)
        place = np.arange(len(words.owner)) - np.flatnonzero(words.first)[words.owner]
        kept = (place < _PARTS - 1) | words.last
        self._parts = np.full((len(text), _PARTS), -1, np.int32)
        self._parts[words.owner[kept], np.minimum(place[kept], _PARTS - 1)] = encoded.indices.to_numpy()[kept]
        self._sizes = (self._parts >= 0).sum(1)
        self._spelling = Spelling(pc.replace_substring(text, " ", ""))

    def __call__(self, first: np.ndarray, second: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        flip = self._sizes[first] > self._sizes[second]
        short, long = np.where(flip, second, first), np.where(flip, first, second)
        credit = self._aligned(self._parts[short], self._parts[long])
        held, size = self._parts[short] >= 0, self._sizes[short]
        worst, best, mean = np.where(held, credit, 1).min(1), credit.max(1), credit.sum(1) / size
        several = (size > 1) & ((credit >= 0.8) & ~self._is_letter[self._parts[short]]).any(1)
        edits = only_where(self._spelling.within_reach(first, second, 1), self._spelling.edits, first, second, 99)
        masks = [
            (edits == 0) | (worst == 1) & (size == self._sizes[long]),
            several & (worst == 1),
            (several & (worst >= 0.9) | (edits == 1) & (self._spelling.shorter(first, second) > 4)) & (worst > 0),
            several & (worst > 0.6) & (worst < 0.8),
            several & (worst >= 0.8),
            (size == 1) & (worst >= 0.8),
            (worst > 0) & (best >= 0.8),
            best >= 0.8,
        ]
        return masks, np.maximum(mean * (0.8 + 0.2 * size / self._sizes[long]), 0.95 * (edits <= 1))

    def _aligned(self, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        """(pairs, parts): the credit of each of our words, when the closest words pair off first."""
        pair, our_place, their_place = np.nonzero((ours >= 0)[:, :, None] & (theirs >= 0)[:, None, :])
        keys = pair_keys(ours[pair, our_place], theirs[pair, their_place])
        word_pairs, index = coded(keys)
        first, second = split_keys(word_pairs)
        level = np.where(first == second, 0, 1 + first_true(self._compare_words(first, second)[0]))
        table = np.zeros((len(ours), _PARTS, _PARTS), np.float32)
        table[pair, our_place, their_place] = self._CREDIT[level][index]
        credit, rows = np.zeros(ours.shape, np.float32), np.arange(len(ours))
        for _ in range(_PARTS):
            our_place, their_place = np.divmod(table.reshape(-1, _PARTS**2).argmax(1), _PARTS)
            credit[rows, our_place] += table[rows, our_place, their_place]
            table[rows, our_place, :] = table[rows, :, their_place] = 0
        return credit


@cache
def _known_nicknames() -> tuple[pa.Array, pa.Array]:
    pairs = [(name, short) for name, shorts in NickNamer().nickname_lookup.items() for short in shorts]
    return pa.array([name for name, _ in pairs]), pa.array([short for _, short in pairs])


def nickname_keys(text: pa.Array) -> np.ndarray:
    """Sorted keys of the pairs of values in which one is the other's nickname, both ways round."""
    name, short = (pc.index_in(side, text).fill_null(-1).to_numpy() for side in _known_nicknames())
    name, short = name[(name >= 0) & (short >= 0)], short[(name >= 0) & (short >= 0)]
    return distinct(np.concatenate([pair_keys(name, short), pair_keys(short, name)]))
