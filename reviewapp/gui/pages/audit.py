"""The Audit page: draw a blind sample, answer it, and read precision and recall."""

from PySide6.QtWidgets import QSpinBox, QStackedWidget, QWidget

from reviewapp.gui.commands import Command, Handlers
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.pages.team_question import BlindQuestion
from reviewapp.gui.widgets.controls import Choice, button, label, paragraph
from reviewapp.gui.widgets.dialogs import Dialog, ask_open_path
from reviewapp.gui.widgets.layouts import column, form, holder, row
from reviewapp.gui.widgets.panels import Banner, Card, EmptyState, Figure, page_heading
from reviewapp.gui.widgets.table import Table
from reviewapp.store.decisions import Answer
from reviewapp.workflow import audit_running, deciding
from reviewapp.workflow.audit_estimates import Estimate
from reviewapp.workflow.evaluating import Evaluation, evaluate
from reviewapp.workflow.report_layout import percent
from reviewapp.workflow.report_quality import sample_grid
from reviewapp.workflow.wording import counted
from reviewapp.workflow.workspace import Pair

_MARGINS = {f"±{points:g}%": points / 100 for points in (5, 3, 2, 1, 0.5, 0.25)}


class AuditPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.start = EmptyState(
            "audit",
            "How good is the linkage?",
            "Answer a random sample of pairs without seeing what the model thinks. Do it once the review is finished: "
            "a retrain or new thresholds make an audit stale.",
            {"Draw a sample…": self._ask_size},
        )
        self.question = BlindQuestion(desk, self._answer)
        self.warning, self.errors = Banner("Warning"), Banner("Errors found")
        self.precision, self.recall = Figure("Precision"), Figure("Recall")
        self.sample = Table("The sample")
        self.margin = Choice("Margin wanted", _MARGINS, 0.01)
        self.measure = Choice("Measure", ("precision", "recall"))
        self.advice = label(wrap=True)
        self._extend_button = button("Add them to the sample", self._extend)
        self._switch = button("", self._switch_view)
        self._redraw = button("New sample…", self._ask_size)
        self._wants_figures = False
        self._results = self._lay_out_results()
        self._states = QStackedWidget()
        for state in (self.start, self.question, self._results):
            self._states.addWidget(state)
        purpose = (
            "Measure precision and recall on a blind sample. Its answers change no link and teach the model nothing."
        )
        known = button("Known matches…", self._ask_known_matches)
        self.lay_out(page_heading("Audit", purpose, known, self._switch, self._redraw), self.warning, (self._states, 1))
        self.margin.on_choice(self.refresh)
        self.measure.on_choice(self.refresh)

    def refresh(self) -> None:
        workspace = self.desk.workspace
        has_sample = audit_running.has_sample(workspace)
        waiting = audit_running.unanswered(workspace) if has_sample else []
        self._redraw.setVisible(has_sample)
        self._switch.setVisible(bool(waiting))
        self._switch.setText("Go on answering" if self._wants_figures else "Figures so far")
        if not has_sample:
            self._states.setCurrentWidget(self.start)
        elif waiting and not self._wants_figures:
            self.warning.say(audit_running.stale_notice(audit_running.staleness(workspace)), "warning")
            self.question.ask(waiting)
            self.question.caption.setText(f"Are these the same? {counted(len(waiting), 'pair')} left.")
            self._states.setCurrentWidget(self.question)
        else:
            self._show_results(audit_running.result(workspace))

    def handlers(self) -> Handlers:
        asking = self.question.handlers() if self._states.currentWidget() is self.question else {}
        return {**asking, Command.UNDO: self._undo}

    def _lay_out_results(self) -> QWidget:
        more = row(
            label("Margin wanted"), self.margin, label("on"), self.measure, (self.advice, 1), self._extend_button
        )
        figures = row((self.precision, 1), (self.recall, 1))
        sample = Card("The sample", (self.sample, 1), more)
        return holder(column(figures, paragraph(audit_running.BLIND_SPOT), self.errors, (sample, 1)))

    def _show_results(self, result: audit_running.AuditResult) -> None:
        self.warning.say(" ".join(result.warnings()), "warning")
        _show(self.precision, result.precision, "The share of links that are true matches.")
        _show(self.recall, result.recall, "The share of true matches that are linked.")
        grid = sample_grid(result)
        self.sample.set_rows(grid.rows, grid.header)
        self.advice.setText(result.advice(self.margin.value(), self.measure.value()))
        self._extend_button.setVisible(not result.stale and self._shortfall(result) > 0)
        errors = len(audit_running.corrections(self.desk.workspace))
        text = f"The audit found {counted(errors, 'error')} that can be corrected. The model will learn from that."
        self.errors.say(text if errors else "", "info", {"Correct the errors": self._correct})
        self._states.setCurrentWidget(self._results)

    def _shortfall(self, result: audit_running.AuditResult) -> int:
        return (result.answers_needed(self.margin.value(), self.measure.value()) or 0) - (result.size - result.answered)

    def _ask_size(self) -> None:
        size = QSpinBox(
            minimum=audit_running.SMALLEST_SIZE, maximum=audit_running.LARGEST_SIZE, value=audit_running.DEFAULT_SIZE
        )

        def draw() -> None:
            self.desk.run(
                "Drawing a sample",
                audit_running.draw_sample,
                size.value(),
                done=lambda _: self._resume(),
                blocking=True,
            )

        text = paragraph(
            "It takes the place of any earlier audit. You can add pairs later, if the margins are too wide."
        )
        Dialog(self, "Draw a sample", text, form({"Pairs": size}), accept="Draw", on_accept=draw).open()

    def _ask_known_matches(self) -> None:
        if path := ask_open_path(self, "Choose a table of all the true pairs, as left_id and right_id"):
            self.desk.run("Comparing with the known matches", evaluate, path, done=self._show_evaluation, blocking=True)

    def _show_evaluation(self, found: Evaluation) -> None:
        table, rows = Table("Accuracy"), found.table().to_pylist()
        cells = [[percent(each) if isinstance(each, float) else str(each) for each in one.values()] for one in rows]
        table.set_rows(cells, [name.replace("_", " ").capitalize() for name in rows[0]])
        Dialog(self, "Against the known matches", table, paragraph(found.describe()), width=42).open()

    def _extend(self) -> None:
        workspace = self.desk.workspace
        audit_running.extend_sample(workspace, self._shortfall(audit_running.result(workspace)))
        self._resume()

    def _resume(self) -> None:
        self._wants_figures = False
        self.desk.changed.emit()
        self.question.setFocus()

    def _switch_view(self) -> None:
        self._wants_figures = not self._wants_figures
        self.desk.changed.emit()

    def _answer(self, pair: Pair, verdict: Answer, note: str, reason: str) -> None:
        audit_running.answer(self.desk.workspace, pair, verdict, note, reason)
        self.desk.changed.emit()

    def _undo(self) -> None:
        """Not through the review, which would go to the pair and show its score."""
        undone = deciding.undo(self.desk.workspace)
        self.desk.say(f"Undid {counted(len(undone), 'answer')}.")
        self.desk.answered()

    def _correct(self) -> None:
        self.desk.say(f"Corrected {counted(audit_running.correct_errors(self.desk.workspace), 'error')}.")
        self.desk.answered()


def _show(figure: Figure, estimate: Estimate | None, meaning: str) -> None:
    interval = f"95% interval: {percent(estimate.low)} to {percent(estimate.high)}. " if estimate else ""
    figure.set(percent(estimate.value if estimate else None), interval + meaning)
