"""Reading a matcher's result."""

from reviewapp.matching.links import links
from reviewapp.matching.results import Answers
from reviewapp.matching.settings import Tolerance
from reviewapp.matching.zones import thresholds


def pairs_of(left, right):
    return list(zip(left.tolist(), right.tolist(), strict=True))


def linked(result, best_guess=True):
    lines = thresholds(result.scores.weight, Tolerance())
    return set(pairs_of(*links(result.scores, lines, Answers(), result.model.link_type, best_guess)))
