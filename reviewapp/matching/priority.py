"""How much an answer about each pair would teach."""

import numpy as np
from scipy.special import expit

from reviewapp.matching.arrays import rank_within, scramble
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.values import Sides

_DOUBT = 3.0  # the model is surer than it has a right to be, so doubt falls off this much more slowly
_VARIETY = 0.1  # what is lost each time the pairs of one pattern ahead in the queue double
_PROBE_EVERY = 8
_QUEUE = 20_000  # the pairs that are ranked with care; the rest follow by doubt alone
_PROBES = 200


def priorities(
    pairs: Compared, odds: np.ndarray, evidence: np.ndarray, is_open: np.ndarray, sides: Sides
) -> np.ndarray:
    """Doubt, times what hangs on the answer, less for a kind of pair that is already in the queue; and some probes."""
    priority = (expit(-np.abs(odds) / _DOUBT) * is_open).astype(np.float32)
    queue = np.flatnonzero(priority > (np.partition(priority, -_QUEUE)[-_QUEUE] if len(odds) > _QUEUE else 0))
    worth = priority[queue].astype(np.float64)
    if not sides.right:
        worth *= _merge_stakes(odds[queue], evidence[queue], (pairs.levels[:, queue] > 0).sum(0))
    pattern = scramble(np.zeros(len(queue)))
    for levels in pairs.levels[:, queue]:
        pattern = scramble(pattern + levels)
    worth /= 1 + _VARIETY * np.log2(1 + rank_within((pattern >> np.uint64(34)).astype(np.int32), worth))
    queue = queue[np.argsort(-worth, kind="stable")]
    place = np.arange(len(queue), dtype=np.float64)
    priority[queue] = 1 + len(queue) - place
    probes = _probes(pairs, odds, is_open, sides)
    priority[probes] = np.maximum(
        priority[probes], 1.5 + len(queue) - (_PROBE_EVERY - 1) * (1 + np.arange(len(probes)))
    )
    return priority


def _merge_stakes(odds: np.ndarray, evidence: np.ndarray, filled: np.ndarray) -> np.ndarray:
    """The pairs between two clusters share one weight, and one answer decides them all: that on its fullest pair."""
    _, merge, pairs = np.unique(odds, return_inverse=True, return_counts=True)
    return np.where(rank_within(merge, filled - 0.01 * np.abs(evidence)) == 0, pairs[merge], 0.01)


def _probes(pairs: Compared, odds: np.ndarray, is_open: np.ndarray, sides: Sides) -> np.ndarray:
    """Pairs that the model rejects although they look alike and a record has no partner: what it may be missing."""
    best = pairs.best_of_records(odds, sides.records)
    alone = (best[pairs.first] < 0, best[pairs.second] < 0)
    index = np.flatnonzero(is_open & (odds < -3) & (alone[0] & alone[1] if sides.right else alone[0] | alone[1]))
    likeness = pairs.similarity[:, index].sum(0, dtype=np.float32) / (1 + (pairs.levels[:, index] > 0).sum(0))
    return index[np.argsort(-likeness, kind="stable")[:_PROBES]]
