"""Trying out thresholds: what any two lines would mean, quickly enough to follow a drag."""

from dataclasses import dataclass, replace

import numpy as np

from reviewapp.matching.questions import open_pairs
from reviewapp.matching.settings import Tolerance
from reviewapp.matching.zones import ErrorCurve, ExpectedErrors, Thresholds
from reviewapp.workflow.pace import seconds_per_answer
from reviewapp.workflow.showing import PairRow, scored_rows
from reviewapp.workflow.workspace import Workspace


@dataclass(frozen=True)
class ThresholdFigures:
    lines: Thresholds
    errors: ExpectedErrors  # the zones' sizes, expected false and missed links, mu and lambda
    to_review: int  # pairs between the lines that no answer settles
    hours: float


class ThresholdEditor:
    """For the scores and answers as they are now: make another after a retrain. It saves nothing."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._weight = workspace.scores.weight
        left, right = workspace.model.records
        self._curve = ErrorCurve(self._weight, left * right if right else left * (left - 1) // 2)
        is_open = open_pairs(workspace.scores, workspace.answers, workspace.link_type)
        self._open_above = np.concatenate([[0], np.cumsum(is_open)])
        self._seconds = seconds_per_answer(workspace)

    def figures(self, lines: Thresholds) -> ThresholdFigures:
        errors = self._curve.at(lines)
        to_review = int(self._open_above[errors.links + errors.possible] - self._open_above[errors.links])
        return ThresholdFigures(lines, errors, to_review, to_review * self._seconds / 3600)

    def examples(self, weight: float, count: int = 4) -> list[PairRow]:
        """The pairs on either side of a line."""
        above = self._curve.at(Thresholds(weight, weight)).links
        start = max(0, min(above - count // 2, len(self._weight) - count))
        return scored_rows(self._workspace, np.arange(start, min(start + count, len(self._weight))))

    def fixed_at(self, lines: Thresholds) -> Tolerance:
        """What `settings.set_tolerance` takes to keep the lines at these weights."""
        tolerance = self._workspace.settings.tolerance
        lower, upper = (float(line) if np.isfinite(line) else None for line in (lines.lower, lines.upper))
        return replace(tolerance, lower=lower, upper=upper)
