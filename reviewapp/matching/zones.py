"""The two thresholds of Fellegi and Sunter (1969), and the three zones that they cut."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from reviewapp.matching.results import Flag, Scores, probability
from reviewapp.matching.settings import Tolerance

# Probability 0.9: unless the lead moves the lines, no pair nearer to even odds is decided automatically.
SURE_WEIGHT = float(np.log2(9))


class Zone(IntEnum):
    NONLINK = 0
    POSSIBLE = 1
    LINK = 2


@dataclass(frozen=True)
class Thresholds:
    """Links have weight >= `upper`; non-links have weight < `lower`."""

    lower: float
    upper: float


@dataclass(frozen=True)
class ExpectedErrors:
    links: int
    possible: int
    nonlinks: int
    false_links: float  # expected non-matches among the links
    missed_links: float  # expected matches among the non-links
    matches: float  # expected matches in all zones
    mu: float  # P(link | non-match)
    lambda_: float  # P(non-link | match)


def thresholds(weight: np.ndarray, tolerance: Tolerance) -> Thresholds:
    """The narrowest possible zone whose expected errors stay within the tolerance."""
    upper, lower = tolerance.upper, tolerance.lower
    if upper is None or lower is None:
        curve = ErrorCurve(weight, len(weight))
        if upper is None:
            upper = max(curve.upper_for(tolerance.false_links), SURE_WEIGHT, -np.inf if lower is None else lower)
        if lower is None:
            lower = min(curve.lower_for(tolerance.missed_links), -SURE_WEIGHT)
    return Thresholds(min(lower, upper), upper if tolerance.automatic_links else np.inf)


def zones(scores: Scores, lines: Thresholds) -> np.ndarray:
    """Each pair's `Zone`, as int8. The lead's rules hold wherever the lines are."""
    zone = (scores.weight >= lines.lower).astype(np.int8) + (scores.weight >= lines.upper)
    zone[(zone == Zone.LINK) & (scores.flags & np.uint8(Flag.ALWAYS_REVIEW) > 0)] = Zone.POSSIBLE
    zone[scores.flags & np.uint8(Flag.NEVER_LINK) > 0] = Zone.NONLINK
    return zone


class ErrorCurve:
    """Expected errors at any thresholds, taking each pair's probability at face value."""

    def __init__(self, weight: np.ndarray, all_pairs: int) -> None:
        self._rising = np.sort(np.asarray(weight, np.float32))
        self._matches_below = np.concatenate([[0.0], np.cumsum(probability(self._rising))])
        self._all_pairs = all_pairs

    def at(self, lines: Thresholds) -> ExpectedErrors:
        low, high = np.searchsorted(self._rising, np.array([lines.lower, lines.upper], np.float32)).tolist()
        matches, missed = float(self._matches_below[-1]), float(self._matches_below[low])
        links = len(self._rising) - high
        false = max(links - (matches - float(self._matches_below[high])), 0.0)
        mu, lambda_ = false / max(self._all_pairs - matches, 1), missed / max(matches, 1e-9)
        return ExpectedErrors(links, high - low, low, false, missed, matches, mu, lambda_)

    def upper_for(self, false_share: float) -> float:
        """The lowest line above which at most this share of the pairs is expected to be false."""
        above = np.arange(len(self._rising), 0, -1)
        false = above - (self._matches_below[-1] - self._matches_below[:-1])
        too_many = np.flatnonzero(false > false_share * above)
        # Just above the last pair that must stay out, and so above all that tie with it.
        return float(np.nextafter(self._rising[too_many[-1]], np.float32(np.inf))) if len(too_many) else -np.inf

    def lower_for(self, missed_share: float) -> float:
        """The highest line below which at most this share of the matches is expected.

        Where matches are very rare that would put thousands of hopeless pairs up for review, so a pair
        with a twentieth of this probability is a non-link in any case.
        """
        below = np.searchsorted(self._matches_below[1:], missed_share * self._matches_below[-1], side="right")
        line = float(self._rising[below]) if below < len(self._rising) else np.inf
        return max(line, float(np.log2(missed_share / 20))) if missed_share else line
