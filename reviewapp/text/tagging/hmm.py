"""The paper's baseline: a hidden Markov model that sees only the current word and the previous tag."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewapp.matching.arrays import positions
from reviewapp.text.tagging import lattice
from reviewapp.text.tagging.corpus import Corpus, Span
from reviewapp.text.tagging.words import Words, joined


@dataclass(frozen=True, eq=False)
class HiddenMarkovModel:
    """A word that training did not show is known by its shape, as in Bikel and others' Nymble."""

    types: tuple[str, ...]
    symbols: np.ndarray  # (symbols,) sorted hashes of words and shapes
    emissions: np.ndarray  # (symbols + 1, tags) log p(symbol | tag); the last row is for an unknown shape
    transitions: np.ndarray  # (tags, tags) log p(tag | previous tag)

    def scores(self, corpus: Corpus) -> np.ndarray:
        word, shape = (positions(self.symbols, hashes) for hashes in _symbols(corpus))
        return self.emissions[np.where(word >= 0, word, shape)]


def train_hmm(corpus: Corpus, spans: Sequence[Span]) -> HiddenMarkovModel:
    types = lattice.types_of(spans)
    count, tags = lattice.tag_count(types), lattice.to_tags(spans, types, len(corpus))
    word, shape = _symbols(corpus)
    # Words seen once stand in for those not seen at all.
    once = np.bincount(corpus.codes)[corpus.codes] == 1
    symbols, rows = np.unique(np.concatenate([word, shape[once]]), return_inverse=True)
    counts = np.zeros((len(symbols) + 1, count))
    np.add.at(counts, (rows, np.concatenate([tags, tags[once]])), 1)
    counts += 0.1 * (counts.sum(axis=0) + 1) / counts.sum()
    # A word seen in one place of a name may turn up in another.
    number = lattice.type_numbers(count)
    counts += 0.05 * counts @ (number[:, None] == number)
    emissions = np.log(counts / counts.sum(axis=0)).astype(np.float32)
    return HiddenMarkovModel(types, symbols, emissions, lattice.transition_logs(tags, count, corpus.opens_sentence))


def _symbols(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    words = Words(corpus)
    return words.hashed(corpus.vocabulary), joined(words.shape, corpus.opens_sentence)
