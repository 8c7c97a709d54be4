"""Gotoh's dynamic programme for alignment with affine gaps. Apart from `alignment` because numba is slow to import."""

import numpy as np
from numba import njit

_IMPOSSIBLE = -(2**30)


@njit(nogil=True, cache=True)
def best_scores(
    characters: np.ndarray,
    offsets: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    points: np.ndarray,
    gap_open: int,
    gap_extend: int,
    local: bool,
) -> np.ndarray:
    """(pairs,): the best alignment's score. String k is `characters[offsets[k] : offsets[k + 1]]`."""
    scores = np.empty(len(left), np.int64)
    longest = 0
    for value in right:
        longest = max(longest, offsets[value + 1] - offsets[value])
    # One row of each table: the best score of two prefixes, and the best that ends by skipping a left character.
    best = np.empty(longest, np.int64)
    skip_left = np.empty(longest, np.int64)
    floor = 0 if local else _IMPOSSIBLE
    for pair in range(len(left)):
        first = characters[offsets[left[pair]] : offsets[left[pair] + 1]]
        second = characters[offsets[right[pair]] : offsets[right[pair] + 1]]
        for j in range(len(second)):
            best[j] = max(floor, gap_open + j * gap_extend)
            skip_left[j] = _IMPOSSIBLE
        peak = margin = cell = 0
        for i in range(len(first)):
            row_points = points[first[i]]
            diagonal = margin
            cell = margin = max(floor, gap_open + i * gap_extend)
            skip_right = _IMPOSSIBLE
            for j in range(len(second)):
                skip_left[j] = max(best[j] + gap_open, skip_left[j] + gap_extend)
                skip_right = max(cell + gap_open, skip_right + gap_extend)
                cell = max(floor, diagonal + row_points[second[j]], skip_left[j], skip_right)
                diagonal, best[j] = best[j], cell
                peak = max(peak, cell)
        scores[pair] = peak if local else cell
    return scores
