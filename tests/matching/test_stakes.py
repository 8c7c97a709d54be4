from itertools import combinations, product

import numpy as np

from reviewapp.matching.clusters import ClusterSupport, Members
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.constraints import Constrained
from reviewapp.matching.priority import priorities
from reviewapp.matching.settings import LinkType
from reviewapp.matching.stakes import Stakes
from reviewapp.matching.values import Sides

# Clusters 0-3 and 4-7, with 3 a stray member; and two single records.
EVIDENCE = {pair: 1 if 3 in pair else 9 for part in (range(4), range(4, 8)) for pair in combinations(part, 2)}
EVIDENCE |= dict.fromkeys(product((0, 1, 3), (4, 5)), 0) | {(8, 9): -1}


def queue(answers, evidence=EVIDENCE):
    """The pairs in the order that they would be asked, and those that stand for the merge of the two clusters."""
    first, second = np.array(list(evidence), np.int32).T
    pairs = Compared(first, second, *np.ones((3, 1, len(first)), np.uint8))
    decided, odds = np.array([answers.get(pair, 0) for pair in evidence]), np.array(list(evidence.values()), float)
    context = Constrained(ClusterSupport(first, second, Members(np.ones(10), np.ones(10))), decided, -np.inf, np.inf)
    posterior, meetings = context.outlook(odds, 0)
    stakes = Stakes(pairs, meetings, odds, decided)
    priority = priorities(
        pairs, posterior, decided == 0, np.flatnonzero(decided), stakes, LinkType.CLUSTERS, Sides(10, 0)
    )
    settled = stakes.of(np.flatnonzero(decided == 0), 10)[0]
    open_pairs = [pair for pair in evidence if pair not in answers]
    between = [pair for pair, count in zip(open_pairs, settled, strict=True) if count >= 12]
    return [list(evidence)[i] for i in np.argsort(-priority)], between


def test_a_large_merge_is_asked_first_once_and_of_typical_records():
    order, between = queue({})
    assert between == order[:1] == [(0, 4)]


def test_a_yes_to_a_merge_is_checked_once_on_other_records():
    assert queue({(0, 4): 1})[1] == [(1, 5)]
    assert queue({(0, 4): 1, (1, 5): 1})[1] == []


def test_a_no_settles_a_merge():
    assert queue({(0, 4): -1})[1] == []


def test_among_sure_merges_the_smallest_is_asked_first():
    order, _ = queue({}, {pair: 15 if odds >= 1 else -25 for pair, odds in EVIDENCE.items()})
    assert order.index((8, 9)) < order.index((0, 4))
