"""A cheap first look that drops the candidates which agree in little beyond the key that proposed them."""

from collections.abc import Sequence

import numpy as np

from reviewapp.matching.arrays import chunks, in_parallel
from reviewapp.matching.candidates import STAGE
from reviewapp.matching.results import split_keys
from reviewapp.matching.roles import Roles
from reviewapp.matching.values import Sides, Values
from reviewapp.progress import Progress

_FEW_PAIRS = 1_000_000  # so few are all compared in full
_FIELDS = 8  # the most telling ones; a record's signatures then fill one cache line
_UNRELATED = 0.4  # share of their character pairs that unrelated values may have in common
_DISAGREEMENT = 5.0  # nats against a pair that differs in a field that names it
_SLACK = 2.0  # nats


def sieve(keys: np.ndarray, values: Sequence[Values], roles: Roles, sides: Sides, progress: Progress) -> np.ndarray:
    """Keep the pairs whose agreement is more surprising than a record's best partner by chance would show."""
    if len(keys) <= _FEW_PAIRS:
        return keys
    telling = sorted(range(len(values)), key=lambda i: values[i].filled * np.log(values[i].chance))[:_FIELDS]
    found = in_parallel(_of_records, [values[i] for i in telling], progress.part(0, 0.3), STAGE)
    signatures, surprises = (np.column_stack(each) for each in zip(*found, strict=True))
    sizes = np.maximum(np.bitwise_count(signatures), 1)
    against = np.isin(telling, roles.identity) * np.float32(_DISAGREEMENT)
    enough = np.log(sides.pairs / sides.records) - _SLACK

    def kept(chunk: slice) -> np.ndarray:
        first, second = split_keys(keys[chunk])
        shared = np.bitwise_count(signatures.take(first, 0) & signatures.take(second, 0)).astype(np.float32)
        shared /= np.minimum(sizes.take(first, 0), sizes.take(second, 0))
        credit = np.maximum(shared - _UNRELATED, 0) / (1 - _UNRELATED)
        surprise = np.minimum(surprises.take(first, 0), surprises.take(second, 0))
        return keys[chunk][
            np.einsum("ij,ij->i", credit, surprise) - ((credit == 0) & (surprise > 0)) @ against >= enough
        ]

    return np.concatenate(in_parallel(kept, chunks(len(keys), 1 << 14), progress.part(0.3, 1), STAGE))


def _of_records(values: Values) -> tuple[np.ndarray, np.ndarray]:
    """Each record's character pairs, over all its values; and how surprising agreement with its main value is."""
    signature = np.bitwise_or.reduce(np.append(values.spelling.bigrams, np.uint64(0))[values.codes])
    surprise = np.minimum(np.log(max(values.counts.sum(), 1) / values.counts), 1 - np.log(values.chance))
    return signature, np.append(surprise, 0).astype(np.float32)[values.codes[0]]
