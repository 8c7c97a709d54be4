"""The two ways to combine fields without learning, from Bilenko et al. (2003): as one string, or as an average.

`columns` holds an array of cleaned strings for each field, with a row for each record of both sides, and `left` and
`right` index those rows. Both functions give a (pairs,) float32 similarity from 0 to 1.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.similarity.metrics import METRICS


def joined(columns: Sequence[pa.Array]) -> pa.Array:
    """Each record's fields in one string, with single spaces between those that are not empty."""
    spaced = pc.binary_join_element_wise(*(column.cast(pa.string()) for column in columns), " ")
    return pc.ascii_trim(pc.replace_substring_regex(spaced, "  +", " "), " ")


def field_similarity(column: pa.Array, metric: str, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """One field's similarity; NaN where either value is empty."""
    encoded = column.dictionary_encode()
    value = encoded.indices.to_numpy()
    similarity = METRICS[metric](encoded.dictionary, np.bincount(value))(value[left], value[right])
    missing = pc.binary_length(column).to_numpy() == 0
    similarity[missing[left] | missing[right]] = np.nan
    return similarity


def single_string(columns: Sequence[pa.Array], metric: str, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.nan_to_num(field_similarity(joined(columns), metric, left, right))


def average(columns: Sequence[pa.Array], metrics: Sequence[str], left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The mean over the fields, each by its own metric.

    A missing field counts as a half. Leaving it out would make two records with only a town in common a perfect match.
    """
    total = np.zeros(len(left), np.float32)
    for column, metric in zip(columns, metrics, strict=True):
        total += np.nan_to_num(field_similarity(column, metric, left, right), nan=0.5)
    return total / len(columns)
