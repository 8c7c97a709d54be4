"""Many documents as one flat run of words, so that taggers can work on whole arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reviewapp.text.tokens import Tokens


class Span(NamedTuple):
    """A name: the words `start` to `end`, exclusive, of a corpus."""

    start: int
    end: int
    type: str


@dataclass(frozen=True)
class Corpus:
    """`sentence` and `document` give each word a number that never falls."""

    words: Sequence[str]
    sentence: np.ndarray
    document: np.ndarray

    @classmethod
    def from_starts(cls, words: Sequence[str], sentences: Sequence[int], documents: Sequence[int]) -> Corpus:
        """From the index of each sentence's and each document's first word."""
        positions = np.arange(len(words))
        return cls(
            words, np.searchsorted(sentences, positions, "right"), np.searchsorted(documents, positions, "right")
        )

    @classmethod
    def from_tokens(cls, documents: Sequence[Tokens]) -> Corpus:
        words: list[str] = []
        sentence_starts: list[int] = []
        document_starts = []
        for tokens in documents:
            document_starts.append(len(words))
            sentence_starts.extend(len(words) + start for start in tokens.sentence_starts)
            words.extend(tokens.words)
        return cls.from_starts(words, sentence_starts, document_starts)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def vocabulary(self) -> list[str]:
        return list(dict.fromkeys(self.words))

    @cached_property
    def codes(self) -> np.ndarray:
        """Each word's place in `vocabulary`."""
        code = {word: index for index, word in enumerate(self.vocabulary)}
        return np.fromiter(map(code.__getitem__, self.words), np.intp, len(self))

    @cached_property
    def opens_sentence(self) -> np.ndarray:
        return np.diff(self.sentence, prepend=-1) != 0

    def select(self, indexes: np.ndarray) -> Corpus:
        return Corpus([self.words[index] for index in indexes.tolist()], self.sentence[indexes], self.document[indexes])

    def parts(self, size: int) -> Iterator[slice]:
        """Runs of at most `size` words, cut between documents where possible, or else between sentences."""
        start = 0
        while start + size < len(self):
            cuts = (int(np.searchsorted(unit, unit[start + size])) for unit in (self.document, self.sentence))
            end = next((cut for cut in cuts if cut > start), start + size)
            yield slice(start, end)
            start = end
        if start < len(self):
            yield slice(start, len(self))

    def shifted(self, values: np.ndarray, offset: int) -> np.ndarray:
        """For each word, the value of the word `offset` places on; 0 beyond the sentence."""
        result = np.roll(values, -offset, axis=0)
        target = np.arange(len(self)) + offset
        outside = (target < 0) | (target >= len(self)) | (np.roll(self.sentence, -offset) != self.sentence)
        result[outside] = 0
        return result
