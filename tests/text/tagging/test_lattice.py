from itertools import pairwise, product

import numpy as np
import pytest

from reviewapp.text.tagging import lattice
from reviewapp.text.tagging.corpus import Corpus, Span
from reviewapp.text.tagging.transformer import label_tags


def best_by_trying_all(scores, transitions):
    moves = transitions + lattice.legal_transitions(len(transitions))

    def total(tags):
        return scores[range(len(tags)), tags].sum() + sum(moves[step] for step in pairwise((0, *tags, 0)))

    return max(product(range(len(transitions)), repeat=len(scores)), key=total)


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_agrees_with_trying_every_path(seed):
    random = np.random.default_rng(seed)
    starts = [0, 3, 4, 6]
    scores, transitions = random.normal(size=(9, 9)), random.normal(size=(9, 9))
    expected = [tag for part in np.split(scores, starts[1:]) for tag in best_by_trying_all(part, transitions)]
    assert lattice.best_path(scores, transitions, np.isin(range(9), starts)).tolist() == expected


def test_touching_spans_survive_as_tags():
    spans, types = [Span(0, 1, "A"), Span(1, 4, "A"), Span(5, 7, "B")], ("A", "B")
    assert lattice.to_spans(lattice.to_tags(spans, types, 7), types) == spans


def test_a_corpus_is_cut_at_documents_then_sentences_then_anywhere():
    corpus = Corpus.from_starts(["w"] * 12, sentences=[0, 2, 3, 5], documents=[0, 2])
    assert [(part.start, part.stop) for part in corpus.parts(4)] == [(0, 2), (2, 5), (5, 9), (9, 12)]


@pytest.mark.parametrize(
    ("labels", "predicted", "expected"),
    [
        (["O", "B-PER", "I-PER", "B-MISC"], [1, 2, 1, 3, 0], [Span(0, 2, "PER"), Span(2, 3, "PER")]),
        (["O", "I-PERSON"], [0, 1, 0], [Span(1, 2, "PER")]),
    ],
)
def test_a_transformers_labels_become_spans(labels, predicted, expected):
    scores = np.log(label_tags(labels, ("PER",))[predicted] + 1e-5)
    tags = lattice.best_path(scores, np.zeros((5, 5)), np.arange(len(predicted)) == 0)
    assert lattice.to_spans(tags, ("PER",)) == expected
