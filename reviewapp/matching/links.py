"""From scores, thresholds and answers to the final links. A human decision always wins."""

from collections import defaultdict

import numpy as np

from reviewapp.matching.arrays import components, pairs_within, positions
from reviewapp.matching.results import Answers, Flag, Scores, Verdict, pair_keys
from reviewapp.matching.settings import LinkType
from reviewapp.matching.zones import Thresholds, Zone, zones

# Probability 0.4. F1 is highest when the cut is a little under even odds, and an exact tie gets one link.
BEST_GUESS_WEIGHT = float(np.log2(0.4 / 0.6))

Pairs = tuple[np.ndarray, np.ndarray]


def links(scores: Scores, lines: Thresholds, answers: Answers, link_type: LinkType, best_guess: bool = False) -> Pairs:
    """Confirmed and automatic links as (left, right); with one file, every pair inside a cluster."""
    if link_type is LinkType.CLUSTERS:
        return pairs_within(clusters(scores, lines, answers, record_count(scores, answers), best_guess))
    confirmed = answers.verdict == Verdict.MATCH
    left, right = answers.left[confirmed], answers.right[confirmed]
    proposed = _proposed(scores, lines, answers, best_guess)
    limited = [
        (side, taken)
        for side, taken, single in (
            (scores.left, left, link_type.left_has_one_partner),
            (scores.right, right, link_type.right_has_one_partner),
        )
        if single
    ]
    for side, taken in limited:
        proposed = proposed[~np.isin(side[proposed], taken, kind="table")]
    chosen = _greedy(proposed, [side for side, _ in limited])
    return np.concatenate([left, scores.left[chosen]]), np.concatenate([right, scores.right[chosen]])


def clusters(scores: Scores, lines: Thresholds, answers: Answers, records: int, best_guess: bool = False) -> np.ndarray:
    """A cluster number for each record of one file.

    A pair's weight is the height at which average linkage joins its records, so the components above a
    line are that dendrogram's clusters. Only those that an answer contradicts are built again.
    """
    proposed = _proposed(scores, lines, answers, best_guess)
    confirmed = answers.verdict == Verdict.MATCH
    first = np.concatenate([answers.left[confirmed], scores.left[proposed]])
    second = np.concatenate([answers.right[confirmed], scores.right[proposed]])
    label = components(first, second, records)
    refused = answers.verdict == Verdict.NONMATCH
    held = (answers.verdict == Verdict.HELD) & (not best_guess)
    ruled = scores.flags & np.uint8(Flag.NEVER_LINK if best_guess else Flag.NEVER_LINK | Flag.ALWAYS_REVIEW) > 0
    left = np.concatenate([answers.left[refused], answers.left[held], scores.left[ruled]])
    right = np.concatenate([answers.right[refused], answers.right[held], scores.right[ruled]])
    apart = label[left] == label[right]
    if not apart.any():
        return label
    # Doubt or a rule keeps the model from joining two records, but not the reviewers' own chain of matches.
    by_people = components(answers.left[confirmed], answers.right[confirmed], records)
    apart &= (np.arange(len(left)) < refused.sum()) | (by_people[left] != by_people[right])
    keep = ~np.isin(label[first], label[left[apart]], kind="table")
    again = np.flatnonzero(~keep)
    # The model's links of confirmed records come last, so that a disputed "yes" moves one record and not its cluster.
    is_confirmed = np.bincount(by_people)[by_people] > 1
    turn = (again >= confirmed.sum()) * (1 + is_confirmed[first[again]] + is_confirmed[second[again]])
    again = again[np.argsort(turn, kind="stable")]
    keep[again] = _joinable((first[again], second[again]), (left[apart], right[apart]))
    return components(first[keep], second[keep], records)


def record_count(scores: Scores, answers: Answers) -> int:
    """One more than the highest record number in use."""
    return 1 + max(int(side.max(initial=-1)) for side in (scores.left, scores.right, answers.left, answers.right))


def answered(left: np.ndarray, right: np.ndarray, answers: Answers, which: np.ndarray | slice) -> np.ndarray:
    """Whether each pair is among `which` of the answers."""
    found = np.isin(left, answers.left[which], kind="table")
    keys = np.sort(pair_keys(answers.left[which], answers.right[which]))
    found[found] = positions(keys, pair_keys(left[found], right[found])) >= 0
    return found


def _proposed(scores: Scores, lines: Thresholds, answers: Answers, best_guess: bool) -> np.ndarray:
    """Indexes of the pairs that the model would link, best first."""
    zone = zones(scores, lines)
    wanted = zone == Zone.LINK
    if best_guess:
        wanted |= (zone == Zone.POSSIBLE) & (scores.weight >= BEST_GUESS_WEIGHT)
    decided = (answers.verdict != Verdict.HELD) | (not best_guess)
    return np.flatnonzero(wanted & ~answered(scores.left, scores.right, answers, decided))


def _greedy(ranked: np.ndarray, sides: list[np.ndarray]) -> np.ndarray:
    """Take pairs best first, so that no record of the given sides is used twice."""
    contested = np.zeros(len(ranked), bool)
    for side in sides:
        contested |= np.bincount(side[ranked])[side[ranked]] > 1
    keep = ~contested
    used: set[tuple[int, int]] = set()
    places = np.flatnonzero(contested)
    for place, *records in zip(places.tolist(), *(side[ranked[places]].tolist() for side in sides), strict=True):
        if used.isdisjoint(enumerate(records)):
            used.update(enumerate(records))
            keep[place] = True
    return ranked[keep]


def _joinable(edges: Pairs, apart: Pairs) -> list[bool]:
    """Join along the edges in order; false for each that would bring together two records to keep apart."""
    parent: dict[int, int] = {}
    bans: defaultdict[int, set[int]] = defaultdict(set)
    for ban, pair in enumerate(zip(apart[0].tolist(), apart[1].tolist(), strict=True)):
        for record in pair:
            bans[record].add(ban)

    def root(record: int) -> int:
        while record in parent:
            parent[record] = parent.get(parent[record], parent[record])
            record = parent[record]
        return record

    joined = []
    for first, second in zip(edges[0].tolist(), edges[1].tolist(), strict=True):
        small, large = sorted((root(first), root(second)), key=lambda each: len(bans[each]))
        joined.append(small == large or bans[small].isdisjoint(bans[large]))
        if joined[-1] and small != large:
            parent[small] = large
            bans[large] |= bans.pop(small)
    return joined
