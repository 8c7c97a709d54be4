"""Help from the names in the user's table: evidence for a span, which the tagger's view of the context can outweigh."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from reviewapp.text.tagging import lattice
from reviewapp.text.tagging.corpus import Corpus, Span
from reviewapp.text.word_classes import fold, words_of

LONGEST_NAME = 12
# Log odds added to each word of a known name. Many common words are also somebody's name, so one word alone, or a
# name in small letters, counts for less.
PHRASE_BONUS, WORD_BONUS, SMALL_BONUS = 5.0, 2.5, 2.0

_PIECES = re.compile(r"[a-z0-9&]+|[,;]")
_QUALIFIER = re.compile(r"\s\(.*\)$")


class KnownNames:
    """From (name, type or "") pairs. Case, accents and most punctuation are ignored, and `Shah, Amy` finds `Amy Shah`.

    A comma in the text parts two names, unless the known name has it too or a legal form follows.
    """

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        self._types: dict[str, str] = {}
        self._longest: dict[str, int] = {}
        for name, name_type in names:
            before, comma, after = _QUALIFIER.sub("", fold(name)).partition(",")
            self._add(f"{before} {after}", name_type)
            if comma:
                self._add(f"{before}, {after}", name_type)
                self._add(f"{after} {before}", name_type)

    def _add(self, name: str, name_type: str) -> None:
        pieces = _PIECES.findall(name)
        if len(pieces) > 1 and pieces[-1] in words_of("legal_form") and pieces[-2] != ",":
            self._add(" ".join([*pieces[:-1], ",", pieces[-1]]), name_type)
        if pieces and pieces[0] not in ",;" and pieces[-1] not in ",;":
            if self._types.setdefault(key := " ".join(pieces), name_type) != name_type:
                self._types[key] = ""
            if len(pieces) > self._longest.get(pieces[0], 0):
                self._longest[pieces[0]] = len(pieces)

    def bonus(self, corpus: Corpus, types: tuple[str, ...]) -> np.ndarray:
        """(words, tags) to add to a tagger's scores."""
        bonus = np.zeros((len(corpus), lattice.tag_count(types)), np.float32)
        for start, end, name_type in self._matches(corpus):
            numbers = [types.index(name_type)] if name_type in types else range(len(types))
            size = _bonus_size(corpus.words[start], corpus.words[end - 1], end - start)
            for number in numbers:
                bonus[np.arange(start, end), np.add(lattice.span_places(end - start), 1 + lattice.PLACES * number)] = (
                    size
                )
        return bonus

    def capitalised(self, corpus: Corpus) -> Corpus:
        """Give known names of several words their capitals, in sentences typed without any."""
        capital = np.array([word != word.lower() for word in corpus.vocabulary])[corpus.codes]
        small = np.flatnonzero(np.bincount(corpus.sentence, capital)[corpus.sentence] == 0)
        words = list(corpus.words)
        for start, end, _ in self._matches(corpus.select(small)):
            for index in small[start:end].tolist() if end - start > 1 else ():
                words[index] = words[index].title()
        return replace(corpus, words=words)

    def _matches(self, corpus: Corpus) -> Iterator[Span]:
        """The longest known name at each place, from left to right."""
        if not self._types or not len(corpus):
            return
        keys = [" ".join(_PIECES.findall(fold(word))) for word in corpus.vocabulary]
        longest = np.array([self._longest.get(key.partition(" ")[0], 0) for key in keys])[corpus.codes]
        sentence_ends = np.searchsorted(corpus.sentence, corpus.sentence, "right")
        free = 0
        for start in np.flatnonzero(longest).tolist():
            if start < free:
                continue
            # Punctuation takes up words, but is no part of a key.
            stop = min(start + min(2 * longest[start] - 1, LONGEST_NAME), sentence_ends[start])
            phrase, found = "", None
            for end, code in enumerate(corpus.codes[start:stop].tolist(), start + 1):
                if keys[code]:
                    phrase = f"{phrase} {keys[code]}".lstrip()
                    if phrase in self._types:
                        found = Span(start, end, self._types[phrase])
            if found:
                free = found.end
                yield found


def _bonus_size(first: str, last: str, length: int) -> float:
    if length == 1:
        return 0 if first.islower() or fold(first) in words_of("function_word", "calendar") else WORD_BONUS
    return SMALL_BONUS if first.islower() or last.islower() else PHRASE_BONUS
