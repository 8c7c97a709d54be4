"""The question on screen: the pair, where it stands, and any warning about it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QFrame

from reviewapp.gui.desk import Desk
from reviewapp.gui.pages.documents.mention_view import MentionView
from reviewapp.gui.widgets.controls import ElidedLabel, button, label, restyle
from reviewapp.gui.widgets.layouts import column, row
from reviewapp.gui.widgets.pair_view import PairView
from reviewapp.gui.widgets.panels import Banner
from reviewapp.gui.wording import VERDICTS, ZONES, model_view
from reviewapp.workflow.documents_mentions import has_documents
from reviewapp.workflow.pair_detail import FieldRow, PairDetail, reveal


def make_pair_view(desk: Desk) -> PairView | MentionView:
    workspace = desk.workspace
    if has_documents(workspace):
        return MentionView(workspace)
    return PairView() if workspace.one_file else PairView(workspace.left.name, workspace.right.name)


class PairCard(QFrame):
    def __init__(self, desk: Desk, withdraw: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._desk = desk
        self._shown: tuple[PairDetail, bool] | None = None
        self._revealed: dict[str, FieldRow] = {}
        self.view = make_pair_view(desk)
        self.view.reveal_wanted.connect(self.reveal)
        self.zone, self.verdict = label(), label(role="strong")
        self.zone.setAccessibleName("The model's view")
        self.verdict.setAccessibleName("The answer given")
        for pill in (self.zone, self.verdict):
            pill.setContentsMargins(10, 3, 10, 3)
        self.take_back = button("Take back", withdraw, "quiet")
        self.warning = Banner("Warning")
        question = ElidedLabel("Are these the same?", "title")
        heading = row((question, 1), self.take_back, self.verdict, self.zone)
        heading.setContentsMargins(10, 0, 4, 0)
        self.setLayout(column(heading, (self.view, 1), self.warning, gap=6, margin=8))

    def show_pair(self, detail: PairDetail, hide_scores: bool) -> None:
        if self._shown is None or self._shown[0].row.pair != detail.row.pair:
            self._revealed.clear()
        self._shown = detail, hide_scores
        fields, others = (tuple(map(self._unmasked, rows)) for rows in (detail.fields, detail.others))
        self.view.show_pair(replace(detail, fields=fields, others=others), hide_scores)
        self._show_standing(detail, hide_scores)
        # The reviewer can start reading while the lists around the pair are being filled.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        QCoreApplication.sendPostedEvents(self.window(), QEvent.Type.UpdateRequest)

    def reveal(self, name: str | None = None) -> None:
        """Show one masked field, or all, until the next pair."""
        assert self._shown is not None
        seen = reveal(self._desk.workspace, self._shown[0].row.pair, None if name is None else [name])
        self._revealed |= {each.name: each for each in (*seen.fields, *seen.others) if not each.masked}
        self._desk.say("Revealed. Each look behind a mask is logged.")
        self.show_pair(*self._shown)

    def _unmasked(self, field: FieldRow) -> FieldRow:
        seen = self._revealed.get(field.name)
        return replace(field, left=seen.left, right=seen.right, masked=False) if seen else field

    def _show_standing(self, detail: PairDetail, hide_scores: bool) -> None:
        pair = detail.row
        self.warning.say(" ".join(detail.warnings), "warning")
        zone, tone = ("", "info") if pair.zone is None else ZONES[pair.zone]
        self.zone.setText(f"{zone} · {model_view(pair)}" if zone else "Never proposed")
        restyle(self.zone, "tone", tone)
        self.zone.setHidden(hide_scores)
        for each in (self.verdict, self.take_back):
            each.setVisible(pair.verdict is not None)
        if pair.verdict and detail.decision:
            verdict, tone = VERDICTS[pair.verdict]
            self.verdict.setText(verdict if pair.verdict == "disputed" else f"{verdict}, by {detail.decision.reviewer}")
            restyle(self.verdict, "tone", tone)
