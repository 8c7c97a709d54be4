"""A cheap first look that drops the candidates which agree in little beyond the key that proposed them."""

from collections.abc import Sequence

import numpy as np

from reviewapp.matching.arrays import chunks, in_parallel
from reviewapp.matching.results import split_keys
from reviewapp.matching.values import Sides, Values

_FEW_PAIRS = 60_000  # so few are all compared in full
_FIELDS = 8  # the most telling ones; a record's signatures then fill one cache line
_UNRELATED = 0.4  # share of their character pairs that unrelated values may have in common
_SURPRISING = 14  # nats beyond what a record's best chance partner shows; such a pair is always kept


def sieve(keys: np.ndarray, values: Sequence[Values], sides: Sides) -> np.ndarray:
    """Keep the pairs whose agreement would be most surprising by chance, about one for each record."""
    budget = max(_FEW_PAIRS, int(BUDGET * sides.records))
    if len(keys) <= budget:
        return keys
    telling = sorted(values, key=lambda each: each.filled * np.log(each.chance))[:_FIELDS]
    signatures, surprises = (np.column_stack(each) for each in zip(*in_parallel(_of_records, telling), strict=True))
    sizes = np.maximum(np.bitwise_count(signatures), 1)

    def surprise(chunk: slice) -> np.ndarray:
        first, second = split_keys(keys[chunk])
        shared = np.bitwise_count(signatures.take(first, 0) & signatures.take(second, 0)).astype(np.float32)
        shared /= np.minimum(sizes.take(first, 0), sizes.take(second, 0))
        credit = np.maximum(shared - _UNRELATED, 0) / (1 - _UNRELATED)
        return np.einsum("ij,ij->i", credit, np.minimum(surprises.take(first, 0), surprises.take(second, 0)))

    score = np.concatenate(in_parallel(surprise, chunks(len(keys), 1 << 14)))
    cut = min(np.partition(score, -budget)[-budget], np.log(sides.pairs / sides.records) + _SURPRISING)
    return keys[score >= cut]


def _of_records(values: Values) -> tuple[np.ndarray, np.ndarray]:
    """Each record's character pairs, over all its values; and how surprising agreement with its main value is."""
    signature = np.bitwise_or.reduce(np.append(values.spelling.bigrams, np.uint64(0))[values.codes])
    surprise = np.minimum(np.log(max(values.counts.sum(), 1) / values.counts), 1 - np.log(values.chance))
    return signature, np.append(surprise, 0).astype(np.float32)[values.codes[0]]


BUDGET = 1.0
