"""How much an answer about each pair would teach."""

import numpy as np
from scipy.special import expit

from reviewapp.matching.arrays import rank_within, scramble
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.learning import MISTAKES
from reviewapp.matching.settings import LinkType
from reviewapp.matching.stakes import Stakes
from reviewapp.matching.values import Sides

_DOUBT = 3.0  # the model is surer than it has a right to be, so doubt falls off this much more slowly
_LEAST_DOUBT = 0.01  # so that two large clusters which are at all alike get a look
_VARIETY = 0.1  # what is lost each time the pairs of one pattern ahead in the queue double
_ROUND = 10  # answers
_PROBE_EVERY = 8
_QUEUE = 20_000  # the pairs that are ranked with care; the rest follow by doubt alone
_PROBES = 200


def priorities(
    pairs: Compared,
    odds: np.ndarray,
    is_open: np.ndarray,
    answered: np.ndarray,
    stakes: Stakes | None,
    link_type: LinkType,
    sides: Sides,
) -> np.ndarray:
    """Doubt, times what hangs on the answer, less for a kind of pair that is already in the queue; and some probes.

    `answered` are the indexes of the answered pairs, oldest first. Those of the present round count as ahead in the
    queue, so that it keeps its variety and its probes when it is ranked again after every answer.
    """
    priority = (expit(-np.abs(odds) / _DOUBT) * is_open).astype(np.float32)
    queue = np.flatnonzero(priority > (np.partition(priority, -_QUEUE)[-_QUEUE] if len(odds) > _QUEUE else 0))
    best = pairs.best_of_records(odds, sides.records)
    if stakes:
        worth = _of_merges(*stakes.of(queue, sides.records))
    else:
        # A slip would take a record from its partner, so a rival less likely than a slip waits for the other pairs.
        is_taken = (best[pairs.first[queue]] > 0) & link_type.left_has_one_partner
        is_taken |= (best[pairs.second[queue]] > 0) & link_type.right_has_one_partner
        worth = priority[queue].astype(np.float64) - (is_taken & (expit(odds[queue]) < MISTAKES))
    recent = answered[len(answered) - len(answered) % _ROUND :]
    pattern = _patterns(pairs, queue)
    ahead = rank_within(pattern, worth) + (pattern[:, None] == _patterns(pairs, recent)).sum(1)
    queue = queue[np.argsort(-worth / (1 + _VARIETY * np.log2(1 + ahead)), kind="stable")]
    priority[queue] = 1 + len(queue) - np.arange(len(queue))
    probes = _probes(pairs, odds, is_open, best)
    place = (_PROBE_EVERY - 1) * np.arange(len(probes)) + (_PROBE_EVERY - 1 - len(recent)) % _PROBE_EVERY
    priority[probes] = np.maximum(priority[probes], 1.5 + len(queue) - place)
    return priority


def _patterns(pairs: Compared, index: np.ndarray) -> np.ndarray:
    """A number that is equal for pairs with equal levels."""
    pattern = scramble(np.zeros(len(index)))
    for levels in pairs.levels[:, index]:
        pattern = scramble(pattern + levels)
    return (pattern >> np.uint64(34)).astype(np.int32)


def _of_merges(settled: np.ndarray, at_risk: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """The pairs that an answer may mend, less those that it may spoil. So among sure merges the small come first."""
    worth = np.maximum(expit(-np.abs(odds) / _DOUBT), _LEAST_DOUBT) * settled - MISTAKES * at_risk
    return np.where(settled > 0, worth, -np.inf)


def _probes(pairs: Compared, odds: np.ndarray, is_open: np.ndarray, best: np.ndarray) -> np.ndarray:
    """Pairs that the model rejects although they look alike and have no partners: what it may be missing."""
    alone = (best[pairs.first] < 0) & (best[pairs.second] < 0)
    index = np.flatnonzero(is_open & (odds < -3) & alone)
    likeness = pairs.similarity[:, index].sum(0, dtype=np.float32) / (1 + (pairs.levels[:, index] > 0).sum(0))
    return index[np.argsort(-likeness, kind="stable")[:_PROBES]]
