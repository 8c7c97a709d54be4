"""Which pair comes next."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from reviewapp.matching.questions import next_questions, open_pairs
from reviewapp.matching.results import Answers, Scores, Verdict
from reviewapp.matching.settings import LinkType
from reviewapp.matching.zones import Thresholds, Zone, thresholds, zones
from reviewapp.store.team import assigned
from reviewapp.workflow.deciding import pairs_at
from reviewapp.workflow.linking import places
from reviewapp.workflow.workspace import Pair, Workspace

_SHORTLIST = 200


class Order(StrEnum):
    TEACH = "teach"  # what the model would learn most from, in any zone
    CLEAR = "clear"  # the possible links, likeliest first


@dataclass(frozen=True, eq=False)
class Ranking:
    """The head of the queue by a model that is newer than the saved one."""

    indexes: np.ndarray  # into the saved scores
    last_decision: int  # the model learned from the log up to this sequence number
    basis: tuple[int, int, Thresholds, Order]  # it holds as long as these do


def ranking_by(workspace: Workspace, newer: Scores, order: Order) -> Ranking:
    indexes = _teaching_most(workspace, newer) if order is Order.TEACH else _still_possible(workspace, newer)
    return Ranking(indexes, workspace.ledger.last_sequence, _basis(workspace, order))


def upcoming(
    workspace: Workspace, count: int, order: Order = Order.TEACH, skipped: Collection[Pair] = ()
) -> np.ndarray:
    """Indexes into the scores of the next pairs to ask about: never one that is answered or implied."""
    if order is Order.TEACH or workspace.is_packet:
        return next_questions(workspace.scores, _not_to_ask(workspace, skipped), _implying(workspace), count)
    return still_open(workspace, np.flatnonzero(workspace.zones == Zone.POSSIBLE), skipped)[:count]


def still_open(workspace: Workspace, indexes: np.ndarray, skipped: Collection[Pair] = ()) -> np.ndarray:
    return indexes[open_pairs(workspace.scores.take(indexes), _not_to_ask(workspace, skipped), _implying(workspace))]


class Queue:
    """Works from a shortlist, so that the cost of an answer does not grow with the project."""

    def __init__(self, workspace: Workspace, order: Order) -> None:
        self.order = order
        self._workspace = workspace
        self._skipped: set[Pair] = set()
        self._shortlist = np.empty(0, np.intp)
        self._listed_for: np.ndarray | None = None  # the zones, which are new after a retrain or a moved threshold
        self._ranking: Ranking | None = None  # it may arrive before the scores that it refers to

    def head(self) -> Pair | None:
        """Skipped pairs come round again once the others are done."""
        workspace, ranking = self._workspace, self._ranking
        if ranking and ranking.basis == _basis(workspace, self.order):
            self.start_over()
            self._shortlist = ranking.indexes
        elif self._listed_for is not workspace.zones:
            self.start_over()
        self._shortlist = still_open(workspace, self._shortlist, self._skipped)
        if not len(self._shortlist):
            self._shortlist = upcoming(workspace, _SHORTLIST, self.order, self._skipped)
        if not len(self._shortlist) and self._skipped:
            self._skipped.clear()
            return self.head()
        return next(iter(pairs_at(workspace, self._shortlist[:1])), None)

    def rerank(self, ranking: Ranking) -> None:
        self._ranking = ranking

    def skip(self, pair: Pair) -> None:
        self._skipped.add(pair)

    def start_over(self) -> None:
        """Call when an answer is taken back, as that may reopen pairs which belong at the front."""
        self._shortlist = self._shortlist[:0]
        self._listed_for, self._ranking = self._workspace.zones, None


def _teaching_most(workspace: Workspace, newer: Scores) -> np.ndarray:
    wanted = next_questions(newer, _not_to_ask(workspace, ()), workspace.link_type, _SHORTLIST)
    place = places(workspace.scores.left, workspace.scores.right, newer.left[wanted], newer.right[wanted])
    indexes = np.flatnonzero(place >= 0)
    return indexes[np.argsort(place[indexes])]


def _still_possible(workspace: Workspace, newer: Scores) -> np.ndarray:
    """The possible links keep the order of their list, but those that `newer` is sure of wait for the others."""
    saved = workspace.scores
    possible = zones(newer, thresholds(newer.weight, workspace.settings.tolerance)) == Zone.POSSIBLE
    indexes = upcoming(workspace, len(saved), Order.CLEAR)
    place = places(saved.left[indexes], saved.right[indexes], newer.left[possible], newer.right[possible])
    return indexes[place >= 0][:_SHORTLIST]


def _basis(workspace: Workspace, order: Order) -> tuple[int, int, Thresholds, Order]:
    return workspace.generation, workspace.scored.run.number, workspace.thresholds, order


def _implying(workspace: Workspace) -> LinkType:
    """In a packet every pair is to be answered, whatever the other answers imply."""
    return LinkType.MANY_TO_MANY if workspace.is_packet else workspace.link_type


def _not_to_ask(workspace: Workspace, skipped: Collection[Pair]) -> Answers:
    answers = workspace.answers
    out_left, out_right, present = workspace.numbers_of(*assigned(workspace.database))  # those in work packets
    in_packets = np.column_stack([out_left, out_right])[present]
    left, right = np.concatenate([np.array(list(skipped), np.int32).reshape(-1, 2), in_packets]).T
    held = np.full(len(left), Verdict.HELD, np.int8)
    return Answers(np.append(answers.left, left), np.append(answers.right, right), np.append(answers.verdict, held))
