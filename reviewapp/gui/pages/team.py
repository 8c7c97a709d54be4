"""The Team page: work packets, how the reviewers compare, and the disputes to settle."""

from pathlib import Path

from PySide6.QtWidgets import QStackedWidget

from reviewapp.errors import InputError
from reviewapp.gui.commands import Handlers
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.pages.team_dialogs import MaskDialog, PacketDialog, show_reveals
from reviewapp.gui.pages.team_question import BlindQuestion
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import button, paragraph
from reviewapp.gui.widgets.layouts import STRETCH, Item, column, holder, row
from reviewapp.gui.widgets.panels import Banner, Card, page_heading
from reviewapp.gui.widgets.table import Table
from reviewapp.store.decisions import Answer
from reviewapp.workflow import report_quality, team_masking, team_merging, team_review
from reviewapp.workflow.team_packets import PacketPlan, make_packets
from reviewapp.workflow.wording import counted
from reviewapp.workflow.workspace import Pair


class TeamPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.notice, self.disputed, self.concerns = Banner("Notice"), Banner("Disputes"), Banner("Concerns")
        self.packets = Table(
            "Work packets", empty="No packet has been made. A reviewer opens one in this program, offline."
        )
        self.reviewers = Table("Reviewers", empty="No one has answered a pair yet.")
        self.agreement, self.masks = paragraph(), paragraph()
        self.question = BlindQuestion(desk, self._adjudicate)
        self._back = button("Back to the team", lambda: self._settle(False))
        self._is_settling = False
        self._overview = holder(column(self.notice, self.disputed, *self._cards()))
        self._states = QStackedWidget()
        self._states.addWidget(self._overview)
        self._states.addWidget(self.question)
        heading = page_heading(
            "Team", "Share out the review, see how well reviewers agree, and settle their disputes.", self._back
        )
        self.lay_out(heading, (self._states, 1))

    def refresh(self) -> None:
        disputes = {each.pair: each for each in team_review.disputes(self.desk.workspace)}
        self._is_settling &= bool(disputes)
        self._back.setVisible(self._is_settling)
        self._states.setCurrentWidget(self.question if self._is_settling else self._overview)
        if self._is_settling:
            self.question.ask(list(disputes))
            self.question.caption.setText(
                f"{counted(len(disputes), 'dispute')} left. {disputes[self.question.pair].describe()}"
            )
        else:
            text = f"Reviewers disagree on {counted(len(disputes), 'pair')}, not linked or learned from until settled."
            self.disputed.say(text if disputes else "", "warning", {"Settle the disputes": lambda: self._settle(True)})
            self._show_overview()

    def handlers(self) -> Handlers:
        return self.question.handlers() if self._is_settling else {}

    def _cards(self) -> list[Item]:
        packet_buttons = row(
            button("Make packets…", lambda: PacketDialog(self, self.desk.workspace, self._make).open(), "primary"),
            button("Merge packets…", self._merge),
            button("Recall", self._recall),
            STRETCH,
        )
        masking = row(
            (self.masks, 1),
            button("Choose columns…", lambda: MaskDialog(self, self.desk).open()),
            button("Log of reveals", lambda: show_reveals(self, self.desk.workspace)),
        )
        packets = Card("Work packets", (self.packets, 1), packet_buttons)
        reviewers = Card("Reviewers", self.agreement, self.concerns, (self.reviewers, 1))
        return [
            (row((packets, 2), (reviewers, 3)), 1),
            Card("Masked review", masking),
        ]

    def _show_overview(self) -> None:
        workspace = self.desk.workspace
        figures = team_review.figures(workspace)
        packets = report_quality.packet_grid(team_merging.packet_statuses(workspace))
        reviewers = report_quality.reviewer_grid(figures)
        self.packets.set_rows(packets.rows, packets.header)
        self.reviewers.set_rows(reviewers.rows, reviewers.header)
        self.agreement.setText(report_quality.agreement_summary(figures))
        self.concerns.say(" ".join(report_quality.concerns(figures)), "warning")
        masked = ", ".join(sorted(team_masking.masked_columns(workspace)))
        self.masks.setText(
            f"Masked: {masked}." if masked else "No column is masked. A masked one shows only where two values differ."
        )

    def _make(self, folder: Path, plan: PacketPlan) -> None:
        def made(paths: list[Path]) -> None:
            self.desk.review.move_on_if_settled()
            self.notice.say(
                f"Made {counted(len(paths), 'packet')} in {folder}. Send each reviewer their own file.", "good"
            )
            self.desk.changed.emit()

        self.desk.run("Making packets", make_packets, folder, plan, done=made, blocking=True)

    def _merge(self) -> None:
        def merged(summary: team_merging.MergeSummary) -> None:
            self.notice.say(summary.describe(), "good")
            self.desk.answered()

        if paths := dialogs.ask_open_paths(self, "Merge work packets", "Work packets (*.review)"):
            self.desk.run("Merging packets", team_merging.merge_packets, paths, done=merged, blocking=True)

    def _recall(self) -> None:
        if not (selected := self.packets.selected_rows()):
            raise InputError("Select a packet first.")
        team_merging.recall_packet(self.desk.workspace, int(self.packets.rows[selected[0]][0]))
        self.notice.say("That packet's unanswered pairs are back in the queue.", "good")
        self.desk.changed.emit()

    def _settle(self, is_settling: bool) -> None:
        self._is_settling = is_settling
        self.notice.say("")
        self.desk.changed.emit()
        (self.question if is_settling else self.packets).setFocus()

    def _adjudicate(self, pair: Pair, verdict: Answer, note: str, reason: str) -> None:
        team_review.adjudicate(self.desk.workspace, pair, verdict, note, reason)
        self.desk.answered()
