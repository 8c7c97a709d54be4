"""Which pair comes next."""

from collections.abc import Collection
from enum import StrEnum

import numpy as np

from reviewapp.matching.questions import next_questions, open_pairs
from reviewapp.matching.results import Answers, Verdict
from reviewapp.matching.settings import LinkType
from reviewapp.matching.zones import Zone
from reviewapp.store.team import assigned
from reviewapp.workflow.deciding import pairs_at
from reviewapp.workflow.workspace import Pair, Workspace

_SHORTLIST = 200


class Order(StrEnum):
    TEACH = "teach"  # what the model would learn most from, in any zone
    CLEAR = "clear"  # the possible links, likeliest first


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

    def head(self) -> Pair | None:
        """Skipped pairs come round again once the others are done."""
        workspace = self._workspace
        if self._listed_for is not workspace.zones:
            self.start_over()
        self._shortlist = still_open(workspace, self._shortlist, self._skipped)
        if not len(self._shortlist):
            self._shortlist = upcoming(workspace, _SHORTLIST, self.order, self._skipped)
        if not len(self._shortlist) and self._skipped:
            self._skipped.clear()
            return self.head()
        return next(iter(pairs_at(workspace, self._shortlist[:1])), None)

    def skip(self, pair: Pair) -> None:
        self._skipped.add(pair)

    def start_over(self) -> None:
        """Call when an answer is taken back, as that may reopen pairs which belong at the front."""
        self._shortlist = self._shortlist[:0]
        self._listed_for = self._workspace.zones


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
