"""The kernels against a list of every alignment."""

import math

import numpy as np
import pytest

from reviewapp.similarity import pair_hmm
from reviewapp.similarity.edit_model import PRIOR

RANDOM = np.random.default_rng(0)
MOVES, PAIRED, GAP = PRIOR.moves(), RANDOM.random((3, 3)), RANDOM.random(3)
CASES = [([], [1]), ([0], []), ([0], [0]), ([0, 1, 2], [0, 2]), ([2, 2], [1, 0, 2, 2]), ([0, 1, 2, 1], [1, 0, 2, 1])]


def alignments(first, second, state=0):
    """Each is a list of (state before, state after, symbols emitted)."""
    if not first and not second:
        yield []
    for after, (i, j) in enumerate([(1, 1), (1, 0), (0, 1)]):
        if len(first) >= i and len(second) >= j:
            for rest in alignments(first[i:], second[j:], after):
                yield [(state, after, (*first[:i], *second[:j])), *rest]


def likelihood(steps):
    return math.prod(MOVES[before, after] * (GAP if after else PAIRED)[emitted] for before, after, emitted in steps)


def arguments(first, second):
    symbols, offsets = np.array(first + second, np.uint8), np.cumsum([0, len(first), len(second)])
    return pair_hmm.Pairs(symbols, offsets, np.array([0]), np.array([1])), pair_hmm.Steps(MOVES, PAIRED, GAP)


@pytest.mark.parametrize(("first", "second"), CASES)
def test_the_forward_sum_covers_every_alignment(first, second):
    totals = np.empty(1)
    pair_hmm.likelihoods(*arguments(first, second), np.full((5, 5, 3), np.nan), totals)
    assert totals[0] == pytest.approx(sum(map(likelihood, alignments(first, second))))


@pytest.mark.parametrize(("first", "second"), CASES)
def test_expected_counts_weigh_every_alignment(first, second):
    weight, unrelated = 0.7, 1e-4
    total = sum(map(likelihood, alignments(first, second))) + unrelated
    moves, paired, gap = np.zeros((3, 3)), np.zeros((3, 3)), np.zeros(3)
    for steps in alignments(first, second):
        for before, after, emitted in steps:
            moves[before, after] += weight * likelihood(steps) / total
            (gap if after else paired)[emitted] += weight * likelihood(steps) / total

    found = pair_hmm.Steps(np.zeros((3, 3)), np.zeros((3, 3)), np.zeros(3))
    mixture = np.array([weight]), np.array([unrelated])
    pair_hmm.add_expected_counts(*arguments(first, second), *mixture, *np.full((2, 5, 5, 3), np.nan), found)
    for each, expected in zip(found, (moves, paired, gap), strict=True):
        np.testing.assert_allclose(each, expected)
