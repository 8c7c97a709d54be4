"""One verdict on many pairs, seen first in a preview, and taken back by one undo."""

from dataclasses import dataclass, replace

import numpy as np

from reviewapp.errors import ProjectError
from reviewapp.matching import links
from reviewapp.matching.results import Scores
from reviewapp.matching.zones import Thresholds
from reviewapp.store.decisions import Answer
from reviewapp.workflow import deciding
from reviewapp.workflow.deciding import Reversal
from reviewapp.workflow.linking import answer_places, places
from reviewapp.workflow.queue import still_open
from reviewapp.workflow.workspace import Workspace

_EVERY_PAIR = Thresholds(-np.inf, -np.inf)


@dataclass(frozen=True)
class BulkPreview:
    verdict: Answer
    pairs: Scores  # those that will get the verdict, best first; they stay the same if the model is retrained
    indexes: np.ndarray  # where they were in the scores, for showing examples
    answered: int  # left alone: they have an answer
    settled: int  # left alone: another answer or a rule settles them, or they are out with a colleague
    conflicting: int  # left alone: they would give a record a second partner, or contradict an answer
    generation: int

    def __len__(self) -> int:
        return len(self.indexes)

    @property
    def expected_wrong(self) -> float:
        """How many of the verdicts the model expects to be mistakes."""
        matches = float(self.pairs.probability.sum())
        return {"match": len(self) - matches, "nonmatch": matches}.get(self.verdict, 0.0)

    def describe(self) -> str:
        kept = {"already answered": self.answered, "settled otherwise": self.settled, "in conflict": self.conflicting}
        left_alone = ", ".join(f"{count:,} {why}" for why, count in kept.items() if count)
        return (
            f"Pairs to be marked {self.verdict}: {len(self):,}."
            + f" The model expects {self.expected_wrong:,.1f} of those to be wrong." * (self.verdict != "unsure")
            + f" Left alone: {left_alone}." * bool(left_alone)
        )


def preview(workspace: Workspace, indexes: np.ndarray, verdict: Answer) -> BulkPreview:
    unanswered = np.sort(indexes[answer_places(workspace)[indexes] < 0])
    unsettled = still_open(workspace, unanswered)
    chosen = unsettled[_compatible(workspace, workspace.scores.take(unsettled))] if verdict == "match" else unsettled
    return BulkPreview(
        verdict=verdict,
        pairs=workspace.scores.take(chosen),
        indexes=chosen,
        answered=len(indexes) - len(unanswered),
        settled=len(unanswered) - len(unsettled),
        conflicting=len(unsettled) - len(chosen),
        generation=workspace.generation,
    )


def apply(workspace: Workspace, plan: BulkPreview, note: str = "", reason: str = "") -> int:
    """Write what was previewed, but for any pair answered since. Returns the number of pairs decided."""
    if plan.generation != workspace.generation:
        raise ProjectError("The records have changed since this preview. Select the pairs again.")
    pairs = zip(plan.pairs.left.tolist(), plan.pairs.right.tolist(), strict=True)
    entries = (deciding.Entry(pair, plan.verdict, note, reason) for pair in pairs if not workspace.standing(pair))
    return len(deciding.decide(workspace, entries, "bulk"))


def revert(workspace: Workspace, action: Reversal) -> int:
    """Undo or redo, for another process, which wants only the number of decisions."""
    return len(deciding.revert(workspace, action))


def _compatible(workspace: Workspace, pairs: Scores) -> np.ndarray:
    """The pairs that can all be matches, along with the standing answers; of two rivals, the likelier."""
    pairs = replace(pairs, flags=np.zeros_like(pairs.flags))  # an always-review rule holds back the model, not a person
    if workspace.one_file:
        label = links.clusters(pairs, _EVERY_PAIR, workspace.answers, len(workspace.left))
        return label[pairs.left] == label[pairs.right]
    return (
        places(pairs.left, pairs.right, *links.links(pairs, _EVERY_PAIR, workspace.answers, workspace.link_type)) >= 0
    )
