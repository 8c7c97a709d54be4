"""Each pair's odds once its rivals are counted, where a record can have only one partner.

Belief propagation over the candidate graph with a "no partner" option, after Williams and Lau (2014),
"Approximate evaluation of marginal association probabilities with belief propagation". Odds are natural logs.
"""

import numpy as np
from scipy.special import expit

from reviewapp.matching.arrays import group_max
from reviewapp.matching.results import pair_keys
from reviewapp.matching.settings import LinkType
from reviewapp.matching.values import Sides

ROUNDS = 12
_NEGLIGIBLE = -9.0  # a pair with lower odds is too weak to matter to its rivals
_FEWEST_UNMATCHED = 0.03  # share of a side; no file is trusted to hold everybody
_SECOND_PARTNERS = 0.08  # share of the surest records that have one, above which a side has real duplicates


class Rivals:
    """The pairs (first, second), and which of their records can have only one partner."""

    leverage = 1.0  # how far a pair's posterior moves with its evidence

    def __init__(self, first: np.ndarray, second: np.ndarray, sides: Sides, link_type: LinkType) -> None:
        self._first, self._second, self._sides, self._link_type = first, second, sides, link_type

    def posterior(self, evidence: np.ndarray, matches: float, rounds: int = ROUNDS) -> np.ndarray:
        """`evidence` is each pair's log odds taken alone, and `matches` the expected number of true pairs."""
        one_left, one_right = self._link_type.left_has_one_partner, self._link_type.right_has_one_partner
        # A pair competes with both its records staying single, which is unlikely where most have a partner.
        unmatched = np.maximum(1 - matches / (np.array([self._sides.left, self._sides.right]) + 2), _FEWEST_UNMATCHED)
        evidence = evidence - float(np.log(unmatched) @ [one_left, one_right])
        if not (one_left or one_right):
            return evidence
        live = np.flatnonzero(evidence > _NEGLIGIBLE)
        first, second = self._first[live].astype(np.intp), self._second[live].astype(np.intp)
        odds, records = np.exp(np.minimum(evidence[live], 300), dtype=np.float64), self._sides.records
        from_left = from_right = np.ones(len(live))
        left_total = right_total = np.zeros(records)
        for _ in range(rounds if one_left and one_right else 1):
            if one_left:
                from_left, left_total = _others(first, odds / from_right, records)
            if one_right:
                from_right, right_total = _others(second, odds / from_left, records)
        # Narrow totals are likelier to be in the processor's cache.
        left_loss, right_loss = (np.log1p(each).astype(np.float32) for each in (left_total, right_total))
        posterior = (evidence - left_loss[self._first] - right_loss[self._second]).astype(np.float64)
        posterior[live] = evidence[live] - np.log(from_left) - np.log(from_right)
        if one_left and one_right:
            posterior[live] = _tempered(first, second, evidence[live], posterior[live], records)
        return posterior


def detect_link_type(
    first: np.ndarray, second: np.ndarray, evidence: np.ndarray, same_name: np.ndarray, sides: Sides
) -> LinkType:
    """A side's records may have several partners if many have two that are as good as a usual match.

    Look-alikes, such as a product's variants, also come as second partners. So these count only if they have
    the `same_name`, or are far more frequent on one side than on the other, or are the rule.
    """
    likely = np.flatnonzero(evidence > 0)
    first, second, evidence, same_name = first[likely], second[likely], evidence[likely], same_name[likely]
    best = [group_max(side, evidence, sides.records) for side in (first, second)]
    sure = evidence[(evidence == best[0][first]) & (evidence == best[1][second])]
    if not len(sure):
        return LinkType.ONE_TO_ONE
    strong = evidence >= np.quantile(sure, 0.25)

    def with_several(records: np.ndarray) -> float:
        partners = np.bincount(records)
        return float(((partners > 1).sum() - 1) / max(int((partners > 0).sum()), 1))

    shares = [with_several(side[strong]) for side in (first, second)]
    left, right = (
        with_several(side[strong & same_name]) > _SECOND_PARTNERS or share > min(max(_SECOND_PARTNERS, 3 * other), 0.4)
        for side, share, other in zip((first, second), shares, reversed(shares), strict=True)
    )
    if left:
        return LinkType.MANY_TO_MANY if right else LinkType.ONE_TO_MANY
    return LinkType.MANY_TO_ONE if right else LinkType.ONE_TO_ONE


def _others(record: np.ndarray, odds: np.ndarray, records: int) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, one plus the odds of its record's other pairs; and each record's total."""
    total = np.bincount(record, odds, records)
    # Taking a dominant pair from the total would leave only rounding error, so the rest are summed apart.
    shared = total[record]
    dominant = odds > 0.6 * shared
    rest = np.bincount(record, odds * ~dominant, records)
    return 1 + np.where(dominant, rest[record], shared - odds), total


def _tempered(
    first: np.ndarray, second: np.ndarray, evidence: np.ndarray, posterior: np.ndarray, records: int
) -> np.ndarray:
    """No link is surer than its margin over exchanging partners with another link.

    Belief propagation counts evidence again each time round a loop, and would be certain of a near tie.
    """
    link = np.full(records, -1)
    chosen = np.flatnonzero(expit(posterior) > 0.5 + 1e-6)
    link[first[chosen]] = link[second[chosen]] = chosen
    ours, theirs = link[first], link[second]
    rival = np.flatnonzero((ours >= 0) & (theirs >= 0) & (ours != theirs))
    ours, theirs = ours[rival], theirs[rival]
    # The opposite of a rival is a rival too, and names the same two links in the other order.
    keys = pair_keys(np.minimum(ours, theirs), np.maximum(ours, theirs))
    order = np.argsort(keys)
    twice = np.flatnonzero(np.diff(keys[order]) == 0)
    one, other = np.concatenate([order[twice], order[twice + 1]]), np.concatenate([order[twice + 1], order[twice]])
    rival, ours, theirs, opposite = rival[one], ours[one], theirs[one], rival[other]
    margin = np.maximum(evidence[ours] + evidence[theirs] - evidence[rival] - evidence[opposite], 0)
    np.minimum.at(posterior, ours, margin)
    posterior[rival] = np.maximum(posterior[rival], -margin)
    return posterior
