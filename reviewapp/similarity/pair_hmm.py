"""The forward and backward algorithms of a pair hidden Markov model with affine gaps (Durbin et al., chapter 4).

The states are 0: a character from each string, 1: a character from the first only, 2: from the second only.
An alignment starts from state 0 and may end in any state.
The caller scales the emissions so that no product overflows, which keeps logarithms and rescaling out of the loops.
"""

from typing import NamedTuple

import numpy as np
from numba import njit


class Pairs(NamedTuple):
    """String k is `symbols[offsets[k] : offsets[k + 1]]`."""

    symbols: np.ndarray
    offsets: np.ndarray
    left: np.ndarray
    right: np.ndarray


class Steps(NamedTuple):
    """A number for each step of an alignment: its probability, or how often it is taken."""

    moves: np.ndarray  # (3, 3) from state to state
    paired: np.ndarray  # (symbols, symbols) emitted in state 0
    gap: np.ndarray  # (symbols,) emitted in state 1 or 2


@njit(nogil=True, cache=True)
def _strings(pairs: Pairs, pair: int) -> tuple[np.ndarray, np.ndarray]:
    symbols, offsets, left, right = pairs
    first, second = left[pair], right[pair]
    return symbols[offsets[first] : offsets[first + 1]], symbols[offsets[second] : offsets[second + 1]]


@njit(nogil=True, cache=True, fastmath={"contract"})
def _forward(first: np.ndarray, second: np.ndarray, model: Steps, table: np.ndarray) -> float:
    """Fill `table[i, j, state]` with the sum over the alignments of two prefixes, and return the total."""
    moves, paired, gap = model
    stay, start, close, extend, switch = moves[0, 0], moves[0, 1], moves[1, 0], moves[1, 1], moves[1, 2]
    both, only_first, only_second = 1.0, 0.0, 0.0
    for i in range(len(first) + 1):
        row, above = table[i], table[i - 1]
        symbol = first[i - 1] if i else 0
        for j in range(len(second) + 1):
            only_second = gap[second[j - 1]] * (start * both + switch * only_first + extend * only_second) if j else 0.0
            if i:
                only_first = gap[symbol] * (start * above[j, 0] + extend * above[j, 1] + switch * above[j, 2])
            if i and j:
                before = stay * above[j - 1, 0] + close * (above[j - 1, 1] + above[j - 1, 2])
                both = paired[symbol, second[j - 1]] * before
            elif i or j:
                both = 0.0
            row[j, 0], row[j, 1], row[j, 2] = both, only_first, only_second
    return both + only_first + only_second


@njit(nogil=True, cache=True)
def likelihoods(pairs: Pairs, model: Steps, table: np.ndarray, totals: np.ndarray) -> None:
    """Fill `totals` with each pair's sum over all alignments. `table` is room for the longest pair."""
    for pair in range(len(totals)):
        first, second = _strings(pairs, pair)
        totals[pair] = _forward(first, second, model, table)


@njit(nogil=True, cache=True, fastmath={"contract"})
def add_expected_counts(
    pairs: Pairs,
    model: Steps,
    weights: np.ndarray,
    unrelated: np.ndarray,
    table: np.ndarray,
    backward: np.ndarray,
    counts: Steps,
) -> None:
    """Baum-Welch's E step, in a mixture with a rival model that gives each pair the likelihood `unrelated`."""
    moves, paired, gap = model
    move_counts, paired_counts, gap_counts = counts
    for pair in range(len(weights)):
        first, second = _strings(pairs, pair)
        share = weights[pair] / (_forward(first, second, model, table) + unrelated[pair])
        for i in range(len(first), -1, -1):
            for j in range(len(second), -1, -1):
                more_first, more_second = i < len(first), j < len(second)
                # All the ways to finish, by the state entered next.
                both = paired[first[i], second[j]] * backward[i + 1, j + 1, 0] if more_first and more_second else 0.0
                only_first = gap[first[i]] * backward[i + 1, j, 1] if more_first else 0.0
                only_second = gap[second[j]] * backward[i, j + 1, 2] if more_second else 0.0
                finished = 0.0 if more_first or more_second else 1.0
                for state in range(3):
                    ways = moves[state, 0] * both, moves[state, 1] * only_first, moves[state, 2] * only_second
                    backward[i, j, state] = finished + ways[0] + ways[1] + ways[2]
                    move_counts[state, 0] += table[i, j, state] * ways[0] * share
                    move_counts[state, 1] += table[i, j, state] * ways[1] * share
                    move_counts[state, 2] += table[i, j, state] * ways[2] * share
                if i and j:
                    paired_counts[first[i - 1], second[j - 1]] += table[i, j, 0] * backward[i, j, 0] * share
                if i:
                    gap_counts[first[i - 1]] += table[i, j, 1] * backward[i, j, 1] * share
                if j:
                    gap_counts[second[j - 1]] += table[i, j, 2] * backward[i, j, 2] * share
