"""Which pairs to ask about next."""

from collections.abc import Sequence

import numpy as np

from reviewapp.matching.arrays import components, positions
from reviewapp.matching.links import answered, record_count
from reviewapp.matching.results import Answers, Flag, Scores, Verdict, pair_keys
from reviewapp.matching.settings import LinkType

QUIET_RETRAINS = 3
QUIET_CHANGE = 0.002


def open_pairs(scores: Scores, answers: Answers, link_type: LinkType) -> np.ndarray:
    """A mask of the pairs that no answer or rule settles, directly or by implication."""
    settled = answered(scores.left, scores.right, answers, slice(None)) | (scores.flags & np.uint8(Flag.NEVER_LINK) > 0)
    confirmed = answers.verdict == Verdict.MATCH
    if link_type.left_has_one_partner:
        settled |= np.isin(scores.left, answers.left[confirmed], kind="table")
    if link_type.right_has_one_partner:
        settled |= np.isin(scores.right, answers.right[confirmed], kind="table")
    if link_type is LinkType.CLUSTERS and confirmed.any():
        settled |= _implied_by_groups(scores, answers)
    return ~settled


def next_questions(scores: Scores, answers: Answers, link_type: LinkType, count: int) -> np.ndarray:
    """Indexes of the `count` open pairs that teach most.

    Pairs that share a record with a better question come last, since its answer may settle them.
    """
    candidates = np.flatnonzero(open_pairs(scores, answers, link_type))
    pool = 20 * count
    if len(candidates) > pool > 0:
        priority = scores.priority[candidates]
        candidates = candidates[priority >= np.partition(priority, -pool)[-pool]]
    candidates = candidates[np.argsort(-scores.priority[candidates], kind="stable")[:pool]]
    right_side = 0 if link_type is LinkType.CLUSTERS else 1
    seen: set[tuple[int, int]] = set()
    fresh: list[int] = []
    repeats: list[int] = []
    for index in candidates.tolist():
        records = {(0, int(scores.left[index])), (right_side, int(scores.right[index]))}
        if seen.isdisjoint(records):
            seen |= records
            fresh.append(index)
            if len(fresh) == count:
                break
        else:
            repeats.append(index)
    return np.array((fresh + repeats)[:count], np.intp)


def has_levelled_off(changes: Sequence[float]) -> bool:
    """Whether more answers have stopped teaching, given the share of unanswered links that each retrain changed."""
    return len(changes) >= QUIET_RETRAINS and max(changes[-QUIET_RETRAINS:]) <= QUIET_CHANGE


def _implied_by_groups(scores: Scores, answers: Answers) -> np.ndarray:
    """Pairs inside a confirmed group, or between two groups with a "no" between them."""
    confirmed, refused = answers.verdict == Verdict.MATCH, answers.verdict == Verdict.NONMATCH
    group = components(answers.left[confirmed], answers.right[confirmed], record_count(scores, answers))

    def between(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return pair_keys(np.minimum(group[left], group[right]), np.maximum(group[left], group[right]))

    known = np.concatenate([answers.left, answers.right])
    implied = np.isin(scores.left, known, kind="table") & np.isin(scores.right, known, kind="table")
    left, right = scores.left[implied], scores.right[implied]
    apart = np.sort(between(answers.left[refused], answers.right[refused]))
    implied[implied] = (group[left] == group[right]) | (positions(apart, between(left, right)) >= 0)
    return implied
