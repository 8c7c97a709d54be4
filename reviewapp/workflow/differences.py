"""Which parts of two values differ: by word, and by character inside words that are nearly the same."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import compress

from rapidfuzz.distance import OSA, Levenshtein
from rapidfuzz.process import extractOne

Span = tuple[int, int]  # start and end, in characters

NEARLY_THE_SAME = 0.65  # similarity from which two words are shown as one word misspelt
MOST_WORDS_ALIGNED = 200  # unmatched words a side; beyond it they are marked whole

_MODEL_NUMBER = r"(?=[\w-]{0,20}\d)(?=[\w-]{0,20}[^\W\d])\w+(?:-\w+)+"  # one word, whatever its hyphens
_SEPARATED = re.compile(_MODEL_NUMBER + r"|[^\s,;:/\\|()\[\]{}\"“”.'’\-–—]+")
_BRIDGED = ("", " ", ", ", "-", "/", ".", "'")  # between two marks, these are marked too, which is calmer to read
_AMOUNT = re.compile(r"-?\d+(\.\d+)?")


@dataclass(frozen=True)
class _Word:
    text: str  # lower case
    places: tuple[int, ...]  # of each of its characters in the value


def differences(left: str, right: str) -> tuple[list[Span], list[Span]]:
    """The spans to mark in each value. Case, punctuation and word order are no difference; nor is a blank."""
    # In an amount, the sign and the decimal point count.
    pattern = _AMOUNT if _AMOUNT.fullmatch(left) and _AMOUNT.fullmatch(right) else _SEPARATED
    left_words, right_words = _words(left, pattern), _words(right, pattern)
    if not left_words or not right_words or _joined(left_words) == _joined(right_words):
        return [], []
    if _are_digits_laid_out_alike(left_words, right_words):
        left_places, right_places = _unequal_in_place(left_words, right_words)
    else:
        left_only, right_only = _without(left_words, right_words), _without(right_words, left_words)
        left_places, right_places = _differing_places(left_only, right_only)
    return _spans(left, left_places), _spans(right, right_places)


def _words(text: str, pattern: re.Pattern[str]) -> list[_Word]:
    words = []
    for found in pattern.finditer(text):
        start, end = found.span()
        places = tuple(place for place in range(start, end) if place == start or text[place] != "-")
        words.append(_Word("".join(text[place].lower()[0] for place in places), places))
    return words


def _joined(words: list[_Word]) -> str:
    return unicodedata.normalize("NFC", "".join(word.text for word in words))


def _are_digits_laid_out_alike(left: list[_Word], right: list[_Word]) -> bool:
    same_lengths = [len(word.text) for word in left] == [len(word.text) for word in right]
    return same_lengths and _joined(left + right).isdigit()


def _unequal_in_place(left: list[_Word], right: list[_Word]) -> tuple[set[int], set[int]]:
    """Order counts between digits: a swapped day and month is a difference."""
    unequal: list[tuple[int, int]] = []
    for one, other in zip(left, right, strict=True):
        digits = list(zip(one.places, other.places, strict=True))
        differing = list(compress(digits, map(str.__ne__, one.text, other.text, strict=False)))
        unequal += differing if 2 * len(differing) <= len(digits) else digits
    return {place for place, _ in unequal}, {place for _, place in unequal}


def _without(words: list[_Word], others: list[_Word]) -> list[_Word]:
    """The words that `others` lack. A word that one side splits in two, as a model number often is, is shared."""
    known = {word.text for word in others} | {_joined(others[place : place + 2]) for place in range(len(others))}
    shared = {place for place, word in enumerate(words) if word.text in known}
    for place in range(len(words) - 1):
        if _joined(words[place : place + 2]) in known:
            shared |= {place, place + 1}
    return [word for place, word in enumerate(words) if place not in shared]


def _differing_places(left: list[_Word], right: list[_Word]) -> tuple[set[int], set[int]]:
    left_places, right_places = _places(left), _places(right)
    if max(len(left), len(right)) > MOST_WORDS_ALIGNED:
        return left_places, right_places
    unused = {place: word.text for place, word in enumerate(right)}
    for word in left:
        best = extractOne(word.text, unused, scorer=OSA.normalized_similarity, score_cutoff=NEARLY_THE_SAME)
        if best is None:
            continue
        partner = right[best[2]]
        del unused[best[2]]
        for block in Levenshtein.editops(word.text, partner.text).as_matching_blocks():
            left_places -= set(word.places[block.a : block.a + block.size])
            right_places -= set(partner.places[block.b : block.b + block.size])
    return left_places, right_places


def _places(words: list[_Word]) -> set[int]:
    return {place for word in words for place in word.places}


def _spans(text: str, places: set[int]) -> list[Span]:
    spans: list[Span] = []
    for place in sorted(places):
        if spans and text[spans[-1][1] : place] in _BRIDGED:
            spans[-1] = spans[-1][0], place + 1
        else:
            spans.append((place, place + 1))
    return spans
