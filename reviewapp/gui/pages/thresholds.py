"""Where the two lines go, and what they cost in errors and in hours."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDoubleSpinBox

from reviewapp.gui.commands import Command, Handlers
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.widgets.controls import ElidedLabel, button, check_box, label, tip
from reviewapp.gui.widgets.histogram import Histogram
from reviewapp.gui.widgets.layouts import STRETCH, row
from reviewapp.gui.widgets.pair_table import PairTable
from reviewapp.gui.widgets.panels import Card, Figure, page_heading
from reviewapp.gui.wording import duration, model_view
from reviewapp.matching.settings import Tolerance
from reviewapp.matching.zones import Thresholds
from reviewapp.workflow.settings import set_tolerance
from reviewapp.workflow.thresholds import ThresholdEditor

PURPOSE = (
    "Drag the lines, or type the errors that you can accept. Pairs between the lines are left for people to review."
)


class Percentage(QDoubleSpinBox):
    def __init__(self, name: str) -> None:
        super().__init__(suffix="%", decimals=2, minimum=0.01, maximum=50, singleStep=0.1)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)

    def show_share(self, share: float) -> None:
        self.blockSignals(True)
        self.setValue(100 * share)
        self.blockSignals(False)


class ThresholdsPage(Page):
    undoes_answers = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._earlier: list[Tolerance] = []  # for undo
        self.histogram = Histogram()
        self.histogram.setToolTip(tip("← and → move a line; ↑ and ↓ switch to the other."))
        self.histogram.moved.connect(self._show_lines)
        self.histogram.settled.connect(self._fix_lines)
        self.nonlinks, self.possible, self.links = Figure("Non-links"), Figure("Possible links"), Figure("Links")
        self.missed, self.false = Percentage("Missed matches accepted"), Percentage("False links accepted")
        self.missed.valueChanged.connect(lambda value: self._change(missed_links=value / 100, lower=None))
        self.false.valueChanged.connect(lambda value: self._change(false_links=value / 100, upper=None))
        self.automatic = check_box("Link automatically")
        self.automatic.clicked.connect(lambda on: self._change(automatic_links=on))
        self.source = ElidedLabel()
        self.examples = [PairTable(f"Pairs at the {line} line", first_header="Falls in") for line in ("lower", "upper")]
        for table in self.examples:
            table.on_activate(partial(self._open, table))
        typed = row(
            label("Miss at most"),
            self.missed,
            label("of the matches."),
            label("At most"),
            self.false,
            label("of the links may be false."),
            STRETCH,
        )
        self.lay_out(
            page_heading(
                "Thresholds", PURPOSE, self.automatic, button("Use the usual lines", lambda: self._save(Tolerance()))
            ),
            (Card("", (self.histogram, 1), self.source, typed), 3),
            row((self.nonlinks, 1), (self.possible, 1), (self.links, 1), gap=10),
            (row(*((Card(table.accessibleName(), table, margin=8), 1) for table in self.examples), gap=10), 2),
        )
        self.setFocusProxy(self.histogram)

    def refresh(self) -> None:
        workspace = self.desk.workspace
        tolerance = workspace.settings.tolerance
        self._editor = ThresholdEditor(workspace)
        self.histogram.set_weights(workspace.scores.weight)
        self.histogram.set_lines(workspace.thresholds.lower, workspace.thresholds.upper)
        self.missed.show_share(tolerance.missed_links)
        self.false.show_share(tolerance.false_links)
        self.automatic.setChecked(tolerance.automatic_links)
        by_hand = tolerance.lower is not None or tolerance.upper is not None
        source = "The lines were set by hand, and stay put." if by_hand else "The lines follow the rates below."
        self.source.setText(f"Number of pairs at each weight: 0 is even odds, and each step up doubles them. {source}")
        self._show_lines()

    def handlers(self) -> Handlers:
        return {Command.UNDO: self._undo} if self._earlier else {}

    def _lines(self) -> Thresholds:
        return Thresholds(*self.histogram.lines)

    def _show_lines(self) -> None:
        lines = self._lines()
        figures = self._editor.figures(lines)
        errors = figures.errors
        missed = _expected(errors.missed_links, errors.matches, "missed matches")
        false = _expected(errors.false_links, errors.links, "false links")
        self.nonlinks.set(f"{errors.nonlinks:,}", f"{missed} · λ = {errors.lambda_:.2g}")
        self.links.set(f"{errors.links:,}", f"{false} · μ = {errors.mu:.2g}")
        work = f"{figures.to_review:,} left to review · {duration(figures.hours * 3600)}"
        self.possible.set(f"{errors.possible:,}", work if figures.to_review else "None left to review")
        for table, weight in zip(self.examples, self.histogram.lines, strict=True):
            pairs = self._editor.examples(weight)
            table.show_pairs(pairs, [f"{_zone_word(pair.weight or 0, lines)} · {model_view(pair)}" for pair in pairs])

    def _fix_lines(self) -> None:
        if self._lines() != self.desk.workspace.thresholds:
            self._save(self._editor.fixed_at(self._lines()))

    def _change(self, **changes: Any) -> None:
        self._save(replace(self.desk.workspace.settings.tolerance, **changes))

    def _save(self, tolerance: Tolerance) -> None:
        before = self.desk.workspace.settings.tolerance
        set_tolerance(self.desk.workspace, tolerance)
        self._earlier.append(before)
        self.desk.say(
            f"The thresholds are saved. Answers already given still stand.  {Command.UNDO.key_text} undoes it."
        )
        self.desk.changed.emit()

    def _undo(self) -> None:
        set_tolerance(self.desk.workspace, self._earlier.pop())
        self.desk.say("The thresholds are as they were.")
        self.desk.changed.emit()

    def _open(self, table: PairTable, place: int) -> None:
        self.desk.show_pair(*table.pairs[place].pair)


def _expected(errors: float, among: float, what: str) -> str:
    return f"Expect {errors:,.{0 if errors >= 10 else 1}f} {what} ({errors / max(among, 1):.2%})"


def _zone_word(weight: float, lines: Thresholds) -> str:
    return "Link" if weight >= lines.upper else "Possible" if weight >= lines.lower else "Non-link"
