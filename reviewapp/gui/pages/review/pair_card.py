"""The question on screen: the pair, where it stands, and any warning about it."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from reviewapp.gui.desk import Desk
from reviewapp.gui.widgets.controls import ElidedLabel, button, label, restyle
from reviewapp.gui.widgets.layouts import column, row
from reviewapp.gui.widgets.pair_view import PairView
from reviewapp.gui.widgets.panels import Banner
from reviewapp.gui.wording import VERDICTS, ZONES, model_view
from reviewapp.workflow.pair_detail import PairDetail


def make_pair_view(desk: Desk) -> PairView:
    workspace = desk.workspace
    return PairView() if workspace.one_file else PairView(workspace.left.name, workspace.right.name)


class PairCard(QFrame):
    def __init__(self, desk: Desk, withdraw: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.view = make_pair_view(desk)
        self.zone, self.verdict = label(), label(role="strong")
        self.zone.setAccessibleName("The model's view")
        self.verdict.setAccessibleName("The answer given")
        self.take_back = button("Take back", withdraw, "quiet")
        self.warning = Banner("Warning")
        question = ElidedLabel("Are these the same?", "title")
        heading = row((question, 1), self.take_back, self.verdict, self.zone)
        heading.setContentsMargins(10, 0, 4, 0)
        self.setLayout(column(heading, (self.view, 1), self.warning, gap=6, margin=8))

    def show_pair(self, detail: PairDetail, hide_scores: bool) -> None:
        pair = detail.row
        self.view.show_pair(detail, hide_scores)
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
