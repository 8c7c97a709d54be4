"""`Project.team`: work packets, double review and masks, with ids in and DataFrames out."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from os import PathLike
from pathlib import Path

import pandas as pd

from reviewapp.workflow import deciding, labelling, pair_detail, team_masking, team_merging, team_review, team_tables
from reviewapp.workflow.creating import FilePath
from reviewapp.workflow.team_agreement import ReviewerFigures, TeamFigures
from reviewapp.workflow.team_merging import MergeSummary, PacketStatus
from reviewapp.workflow.team_packets import PacketPlan, make_packets
from reviewapp.workflow.workspace import Workspace


class Team:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def make_packets(
        self,
        folder: FilePath,
        reviewers: Sequence[str],
        *,
        pairs: int | None = None,
        double_review: float = 0.0,
        leave_out: Sequence[str] = (),
    ) -> list[Path]:
        """Share out the open possible links, or the next `pairs` pairs, as one small project a reviewer.

        `double_review` is the share that two reviewers get. The values of `leave_out` columns stay out of the files.
        """
        return make_packets(self._workspace, folder, PacketPlan(reviewers, pairs, double_review, leave_out))

    def merge(self, packets: FilePath | Iterable[FilePath]) -> MergeSummary:
        """Take in the packets' answers. The order does not matter, nor does merging a packet again."""
        return team_merging.merge_packets(
            self._workspace, [packets] if isinstance(packets, str | PathLike) else packets
        )

    def packets(self) -> pd.DataFrame:
        return _frame(team_merging.packet_statuses(self._workspace), PacketStatus)

    def recall(self, number: int) -> None:
        """Put a packet's unanswered pairs back in the queue."""
        team_merging.recall_packet(self._workspace, number)

    def agreement(self) -> TeamFigures:
        return team_review.figures(self._workspace)

    def reviewers(self) -> pd.DataFrame:
        """Each reviewer's agreement, kappa and speed."""
        return _frame(self.agreement().reviewers, ReviewerFigures)

    def disputes(self) -> pd.DataFrame:
        """The adjudication queue. These pairs neither link nor train."""
        return team_tables.disputes_table(self._workspace).to_pandas()

    def adjudicate(self, left_id: object, right_id: object, verdict: str, *, note: str = "") -> None:
        pair = labelling.pair_with_ids(self._workspace, left_id, right_id)
        team_review.adjudicate(self._workspace, pair, deciding.parse_verdict(verdict), note)

    def mask(self, columns: Iterable[str]) -> None:
        """Mask just these columns, and those compared with them, here and in packets made from now on."""
        team_masking.set_masked(self._workspace, columns)

    @property
    def masked(self) -> list[str]:
        return sorted(team_masking.masked_columns(self._workspace))

    def reveal(self, left_id: object, right_id: object, field: str) -> tuple[str, str]:
        """A masked field's two values. The look is logged."""
        pair = labelling.pair_with_ids(self._workspace, left_id, right_id)
        return pair_detail.reveal_field(self._workspace, pair, field)

    def reveals(self) -> pd.DataFrame:
        return team_tables.reveals_table(self._workspace).to_pandas()


def _frame(rows: Sequence[PacketStatus] | Sequence[ReviewerFigures], kind: type) -> pd.DataFrame:
    return pd.DataFrame([asdict(row) for row in rows], columns=[each.name for each in fields(kind)])
