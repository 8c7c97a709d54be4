from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit

from reviewapp.matching.rivals import Rivals, detect_link_type
from reviewapp.matching.settings import LinkType
from reviewapp.matching.values import Sides

SIDES = Sides(100, 100)


def probabilities(pairs, link_type=LinkType.ONE_TO_ONE, matches=0):
    left, right = np.array(list(pairs)).T
    return expit(Rivals(left, right + 100, SIDES, link_type).posterior(np.array(list(pairs.values()), float), matches))


def by_listing_every_assignment(pairs):
    total, holding = 0.0, dict.fromkeys(pairs, 0.0)
    for size in range(len(pairs) + 1):
        for chosen in combinations(pairs, size):
            if len({left for left, _ in chosen}) == len({right for _, right in chosen}) == size:
                odds = np.exp(sum(pairs[pair] for pair in chosen))
                total += odds
                holding.update({pair: holding[pair] + odds for pair in chosen})
    return [each / total for each in holding.values()]


@pytest.mark.parametrize("seed", range(10))
def test_probabilities_are_exact_where_the_candidates_form_no_loop(seed):
    random = np.random.default_rng(seed)
    pairs = {(0, 0): 1.0}
    for new in range(1, 9):
        left, right = list(pairs)[random.integers(len(pairs))]
        pairs[(new, right) if random.random() < 0.5 else (left, new)] = random.normal(1, 3)
    assert probabilities(pairs) == pytest.approx(by_listing_every_assignment(pairs), abs=0.002)


def test_a_near_tie_between_two_assignments_stays_in_doubt():
    pairs = {(0, 0): 20.5, (0, 1): 20.0, (1, 0): 20.0, (1, 1): 20.5}
    assert probabilities(pairs) == pytest.approx(by_listing_every_assignment(pairs), abs=0.01)


def test_of_two_overwhelming_rivals_the_better_wins():
    assert probabilities({(0, 0): 90, (0, 1): 80}) == pytest.approx([1, 0], abs=1e-3)


def test_only_a_side_with_one_partner_has_rivals():
    pairs = {(0, 0): 9, (1, 0): 9}
    assert probabilities(pairs, LinkType.MANY_TO_ONE).min() > 0.99
    assert probabilities(pairs, LinkType.ONE_TO_MANY) == pytest.approx([0.5, 0.5], abs=0.01)


def test_weak_evidence_goes_further_where_nearly_everybody_has_a_partner():
    assert probabilities({(0, 0): -2}, matches=5)[0] < 0.2 < 0.9 < probabilities({(0, 0): -2}, matches=98)[0]


@pytest.mark.parametrize(
    ("extra", "same_name", "expected"),
    [
        ([], True, LinkType.ONE_TO_ONE),
        ([(60, 0), (61, 1)], True, LinkType.ONE_TO_ONE),
        ([(60 + i, i) for i in range(15)], False, LinkType.MANY_TO_ONE),
        ([(i, 60 + i) for i in range(15)], True, LinkType.ONE_TO_MANY),
        ([(i, i ^ 1) for i in range(12)], True, LinkType.MANY_TO_MANY),
        ([(i, i ^ 1) for i in range(12)], False, LinkType.ONE_TO_ONE),
    ],
)
def test_the_link_type_follows_real_duplicates_and_not_look_alikes(extra, same_name, expected):
    left, right = np.array([(i, i) for i in range(50)] + extra).T
    named = (np.arange(len(left)) < 50) | same_name
    assert detect_link_type(left, right + 100, np.full(len(left), 10.0), named, SIDES) is expected
