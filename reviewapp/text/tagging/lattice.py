"""The lattice of McNamee, Mayfield and Piatko's Figure 1: a row for each tag, a column for each word.

Tag 0 is outside any name. Each type then has four: the first, an inner and the last word of a name, and a name of
one word.
"""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from reviewapp.errors import InputError
from reviewapp.matching.arrays import chunks
from reviewapp.text.tagging.corpus import Corpus, Span

OUTSIDE = 0
FIRST, INNER, LAST, ONLY = range(4)
PLACES = 4
IMPOSSIBLE = -1e6
BATCH_WORDS = 60_000
BATCH_SENTENCES = 2_000
MAX_TYPES = 30


class Tagger(Protocol):
    @property
    def types(self) -> tuple[str, ...]:
        """The types of name that it finds."""

    @property
    def transitions(self) -> np.ndarray:
        """(tags, tags) log-scale scores of one tag following another."""

    def scores(self, corpus: Corpus) -> np.ndarray:
        """(words, tags) log-scale scores."""


class Average:
    """Two taggers with the same types, as one."""

    def __init__(self, one: Tagger, other: Tagger) -> None:
        self._one, self._other = one, other
        self.types, self.transitions = one.types, (one.transitions + other.transitions) / 2

    def scores(self, corpus: Corpus) -> np.ndarray:
        return (self._one.scores(corpus) + self._other.scores(corpus)) / 2


def types_of(spans: Iterable[Span]) -> tuple[str, ...]:
    """The types that a tagger trained on `spans` will have."""
    types = tuple(sorted({span.type for span in spans}))
    if not types:
        raise InputError("The training text has no tagged names.")
    if len(types) > MAX_TYPES:
        raise InputError(f"The training text has {len(types):,} types of name, and the limit is {MAX_TYPES}.")
    return types


def tag_count(types: Sequence[str]) -> int:
    return 1 + PLACES * len(types)


def places(count: int) -> np.ndarray:
    """Each of `count` tags' place in a name. Outside counts as ONLY: it too neither continues nor is continued."""
    return np.concatenate([[ONLY], np.arange(count - 1) % PLACES])


def type_numbers(count: int) -> np.ndarray:
    """Each of `count` tags' type, from 1; outside is 0."""
    return (np.arange(count) + PLACES - 1) // PLACES


def span_places(length: int) -> list[int]:
    return [ONLY] if length == 1 else [FIRST, *[INNER] * (length - 2), LAST]


def legal_transitions(count: int) -> np.ndarray:
    """(tags, tags): 0 where the second tag may follow the first, else IMPOSSIBLE."""
    place, number = places(count), type_numbers(count)
    unfinished, continues = np.isin(place, (FIRST, INNER)), np.isin(place, (INNER, LAST))
    legal = np.where(unfinished[:, None], continues & (number[:, None] == number), ~continues)
    return np.where(legal, 0, IMPOSSIBLE).astype(np.float32)


def transition_logs(tags: np.ndarray, count: int, opens_sentence: np.ndarray) -> np.ndarray:
    """(tags, tags) log p(tag | previous tag), counted in `tags` with add-one smoothing."""
    counts = np.ones((count, count))
    np.add.at(counts, (np.where(opens_sentence, OUTSIDE, np.roll(tags, 1)), tags), 1)
    return np.log(counts / counts.sum(axis=1, keepdims=True))


def to_tags(spans: Iterable[Span], types: Sequence[str], length: int) -> np.ndarray:
    tags = np.zeros(length, np.intp)
    for start, end, name_type in spans:
        tags[start:end] = np.add(span_places(end - start), 1 + PLACES * types.index(name_type))
    return tags


def to_spans(tags: np.ndarray, types: Sequence[str]) -> list[Span]:
    number, place = np.divmod(tags - 1, PLACES)
    starts = np.flatnonzero((tags != OUTSIDE) & np.isin(place, (FIRST, ONLY)))
    ends = np.flatnonzero((tags != OUTSIDE) & np.isin(place, (LAST, ONLY))) + 1
    return [Span(start, end, types[number[start]]) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def best_path(scores: np.ndarray, transitions: np.ndarray, opens_sentence: np.ndarray) -> np.ndarray:
    """Viterbi's algorithm on all sentences at once: the best legal tag for each word."""
    legal = legal_transitions(scores.shape[1])
    moves = (transitions + legal).T.astype(np.float32)
    starts = np.flatnonzero(opens_sentence)
    lengths = np.diff(starts, append=len(scores))
    columns = [starts[lengths > step] + step for step in range(lengths.max(initial=0))]

    # A sentence is entered from, and left for, the outside tag.
    best = scores.astype(np.float32)
    best[starts] += moves[:, OUTSIDE]
    came_from = np.zeros(scores.shape, np.int16)
    for words in (column[part] for column in columns[1:] for part in chunks(len(column), BATCH_SENTENCES)):
        options = best[words - 1, None, :] + moves
        came_from[words] = choice = options.argmax(axis=2)
        best[words] += np.take_along_axis(options, choice[:, :, None], axis=2)[:, :, 0]

    tags = (best + moves[OUTSIDE]).argmax(axis=1)
    for words in reversed(columns[1:]):
        tags[words - 1] = came_from[words, tags[words]]
    return tags


def find_spans(tagger: Tagger, corpus: Corpus) -> list[Span]:
    tags = np.zeros(len(corpus), np.intp)
    for part in corpus.parts(BATCH_WORDS):
        batch = corpus.select(np.arange(part.start, part.stop))
        tags[part] = best_path(tagger.scores(batch), tagger.transitions, batch.opens_sentence)
    return to_spans(tags, tagger.types)
