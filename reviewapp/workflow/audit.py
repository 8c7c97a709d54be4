"""`Project.audit`: a blind sample that measures the linkage, with ids in and DataFrames out."""

import pandas as pd

from reviewapp.workflow import audit_running, deciding, labelling, listings
from reviewapp.workflow.audit_running import DEFAULT_SIZE, AuditResult
from reviewapp.workflow.workspace import Workspace


class Audit:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def draw(self, size: int = DEFAULT_SIZE, *, seed: int | None = None) -> None:
        """Start a new audit of the links as they stand."""
        audit_running.draw_sample(self._workspace, size, seed)

    def extend(self, more: int) -> None:
        audit_running.extend_sample(self._workspace, more)

    def next_pairs(self, count: int | None = None) -> pd.DataFrame:
        """The unanswered pairs of the sample, with their values but nothing of the model's view."""
        return listings.records_table(self._workspace, audit_running.unanswered(self._workspace)[:count]).to_pandas()

    def label(self, left_id: object, right_id: object, verdict: str, *, note: str = "") -> None:
        """Answer a pair of the sample. That changes no link and trains no model."""
        pair = labelling.pair_with_ids(self._workspace, left_id, right_id)
        audit_running.answer(self._workspace, pair, deciding.parse_verdict(verdict), note)

    def result(self) -> AuditResult:
        return audit_running.result(self._workspace)

    def correct_errors(self) -> int:
        """Turn the answers that found an error into ordinary decisions, which do link and train."""
        return audit_running.correct_errors(self._workspace)
