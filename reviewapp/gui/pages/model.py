"""What the model has learned, what the last retrain changed, and the way back to an earlier model."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from reviewapp.gui.commands import Command, command_button
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.theme import colour
from reviewapp.gui.widgets.controls import button, check_box, paragraph
from reviewapp.gui.widgets.layouts import STRETCH, column, row, tabs
from reviewapp.gui.widgets.line_chart import LineChart
from reviewapp.gui.widgets.pair_table import PairTable
from reviewapp.gui.widgets.panels import Banner, Card, page_heading
from reviewapp.gui.widgets.table import ModelIndex, Table
from reviewapp.gui.wording import local_time, signed
from reviewapp.matching.results import Model
from reviewapp.store.runs import Run
from reviewapp.workflow import models, showing
from reviewapp.workflow.wording import counted

MOST_CHANGES_SHOWN = 30
MOST_MODELS_SHOWN = 200
WEIGHT_COLUMN = 3
LEVELLED_OFF = "The last few retrains changed almost nothing: more answers have stopped teaching the model."


class WeightBars(QStyledItemDelegate):
    """A bar from the middle of the cell: to the right for a match, to the left against."""

    weights: tuple[float, ...] = ()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        super().paint(painter, option, index)
        area, weight = option.rect, self.weights[index.row()]
        length = round(weight / max(1.0, *map(abs, self.weights)) * (area.width() / 2 - 4))
        middle, third = area.center().x(), area.height() // 3
        painter.fillRect(middle, area.top(), 1, area.height(), colour("edge"))
        ink = colour("good" if weight > 0 else "bad")
        painter.fillRect(middle + min(length, 0), area.top() + third, abs(length), area.height() - 2 * third, ink)


class ModelPage(Page):
    undoes_answers = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._runs: list[Run] = []
        self.method = paragraph()
        self.notice = Banner("Notice")
        self.learning = check_box("Keep learning during review")
        self.learning.clicked.connect(desk.set_learning)
        self.weights = Table("Field weights", ["Field", "When it", "Weight", "Against · for"])
        self._bars = WeightBars(self)
        self.weights.setItemDelegateForColumn(WEIGHT_COLUMN, self._bars)
        self.edits = Table(
            "Usual spelling differences",
            ["Field", "Costs little"],
            "Answer some pairs as matches, and the model learns which differences are usual.",
        )
        self.curve = LineChart(
            "Learning curve", "answers", "The curve appears once the model has learned from some answers."
        )
        self.changed = paragraph()
        self.changes = PairTable("Pairs that the last retrain moved", "No unanswered pair changed sides.", "Now")
        self.changes.on_activate(lambda place: desk.show_pair(*self.changes.pairs[place].pair))
        self.models = Table("Models", ["Model", "Made", "Answers", "Links", "Possible", "Foresaw"])
        self.go_back = button("Go back to this model", self._restore)
        self.models.itemSelectionChanged.connect(self._enable_going_back)
        learned = tabs({"Field weights": column(self.weights), "Spelling": column(self.edits)})
        history = tabs(
            {
                "The last retrain": column(self.changed, (self.changes, 1)),
                "Earlier models": column((self.models, 1), row(STRETCH, self.go_back)),
            }
        )
        curve = Card(
            "Learning curve",
            paragraph("False and missed links that the model expects, if review stopped there."),
            (self.curve, 1),
        )
        retrain = command_button(Command.RETRAIN, desk.rescore, text="Learn now")
        self.lay_out(
            page_heading("Model", self.method, self.learning, retrain),
            self.notice,
            (
                row(
                    (Card("", learned, margin=8), 1),
                    (column((curve, 2), (Card("", history, margin=8), 3), gap=10), 1),
                    gap=10,
                ),
                1,
            ),
        )
        self.setFocusProxy(self.weights)

    def refresh(self) -> None:
        workspace = self.desk.workspace
        model, runs = workspace.model, models.history(workspace)
        self.method.setText(
            f"{model.method} {counted(model.candidates, 'pair')} compared; "
            f"learned from {counted(model.answers, 'answer')}.".strip()
        )
        self.notice.say(LEVELLED_OFF if models.has_levelled_off(workspace) else "", "good")
        self.learning.setChecked(self.desk.learning)
        self._show_learned(model)
        errors = {run.summary.answers: round(run.summary.expected_errors) for run in runs}
        self.curve.set_points(sorted(errors.items()))
        self._runs = runs[::-1][: MOST_MODELS_SHOWN - 1] + runs[:1] * (len(runs) >= MOST_MODELS_SHOWN)
        self.models.set_rows(_run_cells(run, run is runs[-1]) for run in self._runs)
        self._enable_going_back()
        self.changed.setText(_change_in_words(runs))
        changes = models.last_changes(workspace)[:MOST_CHANGES_SHOWN]
        pairs = showing.pair_rows(workspace, (change.pair for change in changes))
        self.changes.show_pairs(pairs, ["↑ Likely" if change.gained else "↓ Unlikely" for change in changes])

    def _show_learned(self, model: Model) -> None:
        rows, weights = [], []
        for field in model.fields:
            for place, level in enumerate(models.levels_in_order(field)):
                rows.append(("" if place else field.name, level.label, signed(level.weight), ""))
                weights.append(level.weight)
        self._bars.weights = tuple(weights)
        self.weights.set_rows(rows)
        self.edits.set_rows((field.name, edit) for field in model.fields for edit in field.cheap_edits)

    def _enable_going_back(self) -> None:
        self.go_back.setEnabled(any(self.models.selected_rows()))

    def _restore(self) -> None:
        self.desk.restore(self._runs[self.models.selected_rows()[0]].number)
        self.desk.say("Learning is paused, so that this model stays. No answer is lost.")


def _run_cells(run: Run, in_use: bool) -> tuple[str, ...]:
    summary = run.summary
    remarks = [f"as {run.restores}"] * bool(run.restores) + ["in use"] * in_use
    return (
        f"{run.number} ({', '.join(remarks)})" if remarks else str(run.number),
        local_time(run.time),
        *(f"{count:,}" for count in (summary.answers, summary.links, summary.possible)),
        f"{summary.foreseen} of {summary.tested}" if summary.tested else "",
    )


def _change_in_words(runs: list[Run]) -> str:
    if len(runs) < 2:
        return "The model has not been retrained yet."
    before, now = runs[-2].summary, runs[-1].summary
    foresight = f" The model before it foresaw {now.foreseen} of the {now.tested} new answers." if now.tested else ""
    return (
        f"{counted(now.gained, 'pair')} became likely and {now.lost:,} unlikely. "
        f"Possible links went from {before.possible:,} to {now.possible:,}.{foresight}"
    )
