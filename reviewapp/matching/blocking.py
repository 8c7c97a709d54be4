"""The classic blocking passes, which a lead can add to the automatic ones.

Each takes one cleaned string a record (`right` is None with one file) and gives sorted, distinct `pair_keys`. An empty
string is in no block. Blocks are taken from the smallest up until they hold `max_pairs`, which bounds time and memory.
The pairs do not depend on the order of the records.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, eye_array

from reviewapp.matching.arrays import distinct
from reviewapp.matching.neighbours import nearest
from reviewapp.matching.results import pair_keys
from reviewapp.similarity.tokens import ngram_counts, row_dots, tf_idf, word_counts

PAIRS_PER_RECORD = 20
MIN_PAIRS = 200_000  # small tables can afford more than their share
WINDOW = 10  # neighbouring distinct values
LOOSE, TIGHT = 0.2, 0.6  # a canopy's two cosine thresholds
_CANOPY_VALUES = 10, 50  # a canopy's pairs grow as its square, so only a small table can afford the larger
_CANOPY_WORK_PER_VALUE = 1000
_CANOPY_MIN_WORK = 20_000_000


def token_pairs(left: pa.Array, right: pa.Array | None, max_pairs: int | None = None) -> np.ndarray:
    """Records that share a word."""
    return _sharing(lambda values: word_counts(values)[0], left, right, max_pairs)


def four_gram_pairs(left: pa.Array, right: pa.Array | None, max_pairs: int | None = None) -> np.ndarray:
    """Records that share four characters in a row. The two ends count as spaces, so that "li" finds "li"."""
    return _sharing(partial(ngram_counts, size=4), left, right, max_pairs)


def canopy_pairs(left: pa.Array, right: pa.Array | None, max_pairs: int | None = None) -> np.ndarray:
    """Records under one canopy (McCallum, Nigam and Ungar, 2000), by the TF-IDF cosine of their 4-grams."""
    return _sharing(_canopies, left, right, max_pairs)


def sorted_neighbourhood_pairs(left: pa.Array, right: pa.Array | None, max_pairs: int | None = None) -> np.ndarray:
    """Records under `WINDOW` places apart in sorted order (Hernández and Stolfo, 1995). Equal values share a place."""
    coded = _Coded.of(left, right)
    count = len(coded.values)
    steps = [step for step in range(0 if right is None else 1 - WINDOW, WINDOW) if abs(step) < count]
    if not steps:
        return np.empty(0, np.int64)
    # A block for each two values, so that a very common value does not take its neighbours' pairs with it.
    first = np.concatenate([np.arange(max(-step, 0), count - max(step, 0), dtype=np.int32) for step in steps])
    second = first + np.repeat(steps, [count - abs(step) for step in steps])
    kept = _affordable(coded.left.sum(axis=0)[first] * coded.right.sum(axis=0)[second], coded.budget(max_pairs))
    neighbours = csr_array((np.ones(kept.sum(), np.float32), (first[kept], second[kept])), (count, count))
    return coded.keys(coded.left @ neighbours @ coded.right.T)


PASSES: Mapping[str, Callable[[pa.Array, pa.Array | None], np.ndarray]] = {
    "token": token_pairs,
    "4-gram": four_gram_pairs,
    "sorted-neighbourhood": sorted_neighbourhood_pairs,
    "canopy": canopy_pairs,
}


@dataclass(frozen=True)
class _Coded:
    values: pa.Array  # distinct, sorted and not empty
    left: csr_array  # (records, values): a 1 at each record's value
    right: csr_array  # `left` itself with one file

    @classmethod
    def of(cls, left: pa.Array, right: pa.Array | None) -> _Coded:
        sides = [side.cast(pa.large_string()) for side in (left, right) if side is not None]
        values = pc.unique(pa.chunked_array(sides)).sort()
        values = values.filter(pc.not_equal(values, ""))
        holds = []
        for side in sides:
            value = pc.index_in(side, values).fill_null(-1).to_numpy()
            present = np.flatnonzero(value >= 0)
            entries = np.ones(len(present)), (present, value[present])
            holds.append(csr_array(entries, (len(side), len(values))))
        return cls(values, holds[0], holds[-1])

    @property
    def one_file(self) -> bool:
        return self.left is self.right

    def budget(self, max_pairs: int | None) -> int:
        records = self.left.shape[0] + (0 if self.one_file else self.right.shape[0])
        return max(MIN_PAIRS, PAIRS_PER_RECORD * records) if max_pairs is None else max_pairs

    def keys(self, linked: csr_array) -> np.ndarray:
        """The pairs at the entries of a (left records, right records) matrix."""
        left, right = linked.tocoo().coords
        if self.one_file:
            left, right = np.minimum(left, right)[left != right], np.maximum(left, right)[left != right]
        return distinct(pair_keys(left, right))


def _sharing(
    blocks_of: Callable[[pa.Array], csr_array], left: pa.Array, right: pa.Array | None, max_pairs: int | None
) -> np.ndarray:
    """The pairs that share a block, where `blocks_of` gives a (values, blocks) matrix."""
    coded = _Coded.of(left, right)
    blocks = blocks_of(coded.values).sign()
    left_sizes, right_sizes = coded.left.sum(axis=0) @ blocks, coded.right.sum(axis=0) @ blocks
    pairs = left_sizes * (left_sizes - 1) / 2 if coded.one_file else left_sizes * right_sizes
    blocks = blocks[:, _affordable(pairs, coded.budget(max_pairs))]
    return coded.keys((coded.left @ blocks) @ (coded.right @ blocks).T)


def _affordable(costs: np.ndarray, budget: int) -> np.ndarray:
    """Which items fit, cheapest first. Items of equal cost stand or fall together."""
    ordered = np.sort(costs)
    fitting = np.searchsorted(np.cumsum(ordered), budget, side="right")
    return costs < (ordered[fitting] if fitting < len(costs) else np.inf)


def _canopies(values: pa.Array) -> csr_array:
    """(values, canopies). Each value in turn starts a canopy, unless it is within `TIGHT` of an earlier centre."""
    near = _near_values(values)
    tight = near >= TIGHT
    covered = np.zeros(len(values), bool)
    for value in np.flatnonzero(np.diff(tight.indptr)).tolist():
        if not covered[value]:
            members = tight.indices[tight.indptr[value] : tight.indptr[value + 1]]
            covered[members[members > value]] = True
    return (near + eye_array(len(values), format="csr"))[~covered].T.tocsr()


def _near_values(values: pa.Array) -> csr_array:
    """(values, values): the cosines of at least `LOOSE` with each value's nearest others, found by rare 4-grams."""
    if not len(values):
        return csr_array((0, 0))
    vectors = tf_idf(ngram_counts(values, 4))
    work = max(_CANOPY_WORK_PER_VALUE, _CANOPY_MIN_WORK // len(values))
    size = int(np.clip(MIN_PAIRS // len(values), *_CANOPY_VALUES))
    first, second, _ = nearest(vectors, vectors, size, work)
    cosine = row_dots(vectors, first, vectors, second)
    kept = (cosine >= LOOSE) & (first != second)
    return csr_array((cosine[kept], (first[kept], second[kept])), (len(values), len(values)))
