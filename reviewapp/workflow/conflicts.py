"""Answers that cannot all be right: a second partner where one is allowed, or A=B, B=C and A≠C."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reviewapp.matching.arrays import components
from reviewapp.matching.results import Verdict
from reviewapp.workflow.deciding import Entry
from reviewapp.workflow.workspace import Pair, Workspace

_MOST_LISTED = 200


@dataclass(frozen=True)
class Conflict:
    kind: Literal["second partner", "contradiction"]
    pairs: tuple[Pair, ...]  # the standing answers at odds with `entry`, or with each other
    entry: Entry | None = None  # the new answer, not yet written

    @property
    def message(self) -> str:
        if self.kind == "contradiction":
            return (
                "These answers cannot all be right: a chain of matches joins two records that are said to differ. "
                "Choose the answer to take back."
            )
        ending = "Move the link to this pair?" if self.entry else "Choose the link to take back."
        return f"A record can have only one partner in this project, and another has been confirmed. {ending}"


def conflict_with(workspace: Workspace, entry: Entry) -> Conflict | None:
    """What would be wrong if `entry` were written."""
    if workspace.is_packet or entry.verdict not in ("match", "nonmatch"):
        return None
    if workspace.one_file:
        pairs = _contradicted(workspace, entry)
        return Conflict("contradiction", tuple(pairs), entry) if pairs else None
    pairs = _other_partners(workspace, entry.pair) if entry.verdict == "match" else []
    return Conflict("second partner", tuple(pairs), entry) if pairs else None


def standing_conflicts(workspace: Workspace) -> list[Conflict]:
    """Those among the answers already written, as by a script or by merged packets."""
    if workspace.is_packet:
        return []
    found = _contradictions(workspace) if workspace.one_file else _second_partners(workspace)
    return [conflict for conflict, _ in zip(found, range(_MOST_LISTED), strict=False)]


def _answered(workspace: Workspace, verdict: Verdict, but: Pair = (-1, -1)) -> np.ndarray:
    """(pairs, 2) record numbers."""
    answers = workspace.answers
    keep = (answers.verdict == verdict) & ((answers.left != but[0]) | (answers.right != but[1]))
    return np.column_stack([answers.left[keep], answers.right[keep]])


def _limited_sides(workspace: Workspace) -> list[int]:
    link_type = workspace.link_type
    return [side for side, one in enumerate((link_type.left_has_one_partner, link_type.right_has_one_partner)) if one]


def _other_partners(workspace: Workspace, pair: Pair) -> list[Pair]:
    matches = _answered(workspace, Verdict.MATCH, but=pair)
    return [each for side in _limited_sides(workspace) for each in _pairs(matches[matches[:, side] == pair[side]])]


def _second_partners(workspace: Workspace) -> Iterator[Conflict]:
    matches = _answered(workspace, Verdict.MATCH)
    for side in _limited_sides(workspace):
        for record in np.flatnonzero(np.bincount(matches[:, side]) > 1):
            yield Conflict("second partner", tuple(_pairs(matches[matches[:, side] == record])))


def _contradicted(workspace: Workspace, entry: Entry) -> list[Pair]:
    first, second = pair = workspace.ordered(entry.pair)
    matches = _answered(workspace, Verdict.MATCH, but=pair)
    from_first = _ways_back(matches, first)
    if entry.verdict == "nonmatch":
        return _chain(from_first, second)
    if second in from_first:
        return []
    from_second = _ways_back(matches, second)
    refusals = _answered(workspace, Verdict.NONMATCH, but=pair)
    for refusal in _pairs(refusals[np.isin(refusals, list(from_first)).any(axis=1)]):
        for near, far in (refusal, refusal[::-1]):
            if near in from_first and far in from_second:
                return [*_chain(from_first, near), refusal, *_chain(from_second, far)]
    return []


def _contradictions(workspace: Workspace) -> Iterator[Conflict]:
    matches, refusals = _answered(workspace, Verdict.MATCH), _answered(workspace, Verdict.NONMATCH)
    if len(matches) and len(refusals):
        group = components(matches[:, 0], matches[:, 1], len(workspace.left))
        for first, second in _pairs(refusals[group[refusals[:, 0]] == group[refusals[:, 1]]]):
            yield Conflict("contradiction", (*_chain(_ways_back(matches, first), second), (first, second)))


def _ways_back(matches: np.ndarray, start: int) -> dict[int, int]:
    """Breadth-first search: for each record that matches join to `start`, the next one on the shortest way back."""
    previous, frontier = {start: start}, [start]
    while frontier:
        neighbours = defaultdict(list)
        for first, second in _pairs(matches[np.isin(matches, frontier).any(axis=1)]):
            neighbours[first].append(second)
            neighbours[second].append(first)
        reached = {other: record for record in frontier for other in neighbours[record] if other not in previous}
        previous |= reached
        frontier = list(reached)
    return previous


def _chain(previous: dict[int, int], record: int) -> list[Pair]:
    chain = []
    while previous.get(record, record) != record:
        chain.append((min(record, previous[record]), max(record, previous[record])))
        record = previous[record]
    return chain


def _pairs(rows: np.ndarray) -> list[Pair]:
    return [(first, second) for first, second in rows.tolist()]
