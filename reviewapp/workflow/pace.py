"""How far the review has come, and how long the rest will take."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from reviewapp.matching.arrays import distinct
from reviewapp.matching.zones import Zone
from reviewapp.workflow.documents_mentions import has_documents
from reviewapp.workflow.queue import still_open
from reviewapp.workflow.workspace import Workspace

ASSUMED_SECONDS = 10.0  # an answer, until a few have been timed
_RECENT = 200
_FEWEST_TIMED = 5


@dataclass(frozen=True)
class ReviewProgress:
    answered: int  # pairs with a standing verdict
    left: int  # possible links that no answer settles; in a packet, unanswered pairs
    total: int  # possible links; in a packet, all pairs
    seconds_left: float
    unit: str = "possible link"  # what `left` and `total` count

    @property
    def fraction(self) -> float:
        return 1 - self.left / self.total if self.total else 1.0


def review_progress(workspace: Workspace) -> ReviewProgress:
    wanted = np.flatnonzero((workspace.zones == np.int8(Zone.POSSIBLE)) | workspace.is_packet)
    counted = [
        workspace.answers.left,
        *(workspace.scores.left[each] for each in (still_open(workspace, wanted), wanted)),
    ]
    unit = "pair" if workspace.is_packet else "possible link"
    if has_documents(workspace) and not workspace.one_file:  # one choice settles all of a mention's pairs
        counted, unit = [distinct(each) for each in counted], "mention"
    answered, left, total = map(len, counted)
    return ReviewProgress(answered, left, total, left * seconds_per_answer(workspace), unit)


def seconds_per_answer(workspace: Workspace) -> float:
    """The median of recent answers, so that a lunch break does not count."""
    timed = [each.seconds for each in workspace.ledger.decisions[-_RECENT:] if each.seconds is not None]
    return median(timed) if len(timed) >= _FEWEST_TIMED else ASSUMED_SECONDS
