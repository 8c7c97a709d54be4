"""The compiled loop of the recursive longest common substring, apart so that numba loads only when it is needed."""

import numpy as np
from numba import njit

SHORTEST = 2


@njit(cache=True, nogil=True)
def common_lengths(characters: np.ndarray, offsets: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """(pairs,): the characters taken by removing the longest common substring until none of `SHORTEST` is left."""
    totals = np.zeros(len(left), np.int32)
    for pair in range(len(left)):
        first = characters[offsets[left[pair]] : offsets[left[pair] + 1]].copy()
        second = characters[offsets[right[pair]] : offsets[right[pair] + 1]].copy()
        length, first_end, second_end = _longest(first, second)
        while length >= SHORTEST:
            totals[pair] += length
            first, second = _without(first, first_end, length), _without(second, second_end, length)
            length, first_end, second_end = _longest(first, second)
    return totals


@njit(cache=True, nogil=True)
def _longest(first: np.ndarray, second: np.ndarray) -> tuple[int, int, int]:
    """The longest common substring's length, and its end in each string."""
    best = (0, 0, 0)
    runs = np.zeros(len(second) + 1, np.int64)
    for row in range(len(first)):
        for column in range(len(second), 0, -1):
            runs[column] = runs[column - 1] + 1 if first[row] == second[column - 1] else 0
            if runs[column] > best[0]:
                best = (runs[column], row + 1, column)
    return best


@njit(cache=True, nogil=True)
def _without(string: np.ndarray, end: int, length: int) -> np.ndarray:
    for place in range(end, len(string)):
        string[place - length] = string[place]
    return string[: len(string) - length]
