"""The shape that all the metrics share."""

from collections.abc import Callable

import numpy as np

from reviewapp.similarity.tokens import chunks

Compare = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From two arrays of indexes into the values, to a number for each pair."""


def in_chunks(compare_chunk: Compare, cost: Compare) -> Compare:
    """The same comparison as float32, in bounded memory. `cost` gives the array entries that each pair needs."""

    def compare(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        similarity = np.empty(len(left), np.float32)
        for chunk in chunks(cost(left, right)):
            similarity[chunk] = compare_chunk(left[chunk], right[chunk])
        return similarity

    return compare
