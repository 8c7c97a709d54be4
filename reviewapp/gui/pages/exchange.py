"""The Exchange page: scores and labels to and from Splink, dedupe and other programs."""

from collections.abc import Callable
from pathlib import Path

from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import Choice, button, label, line_edit, paragraph
from reviewapp.gui.widgets.layouts import STRETCH, form, row
from reviewapp.gui.widgets.panels import Banner, Card, page_heading
from reviewapp.store.exchange import given_source
from reviewapp.workflow import exchange_labels, exchange_scores
from reviewapp.workflow.exchange_pairs import ImportSummary, PairColumns, dataset_name

_SCALES = {
    "Work it out": None,
    "Probability, 0 to 1": "probability",
    "Percent": "percent",
    "Weight (log2 odds)": "weight",
}
_FORMS = {"A plain table": "table", "Splink's labels table": "splink", "dedupe's training file": "dedupe"}


class ExchangePage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        workspace = desk.workspace
        self.notice = Banner("Notice")
        self.source = label(wrap=True)
        self.scale = Choice("Scale", _SCALES)
        self.form = Choice("Form", _FORMS)
        hints = ("Left id column", "Right id column", "Score or verdict column", "Splink's name for the left file")
        self.hints = {name: line_edit(name, "Work it out") for name in hints}
        self.datasets = [
            line_edit(f"Splink's name for {side.name}", text=dataset_name(side))
            for side in (workspace.left, workspace.right)
        ]
        self.id_name = line_edit("Splink's id column", text=workspace.left.id_column or "unique_id")
        self._forget_button = button("Go back to this program's scores", self._forget)
        heading = page_heading("Exchange", "Work with Splink, dedupe, or any table of pairs.")
        self.lay_out(heading, self.notice, row((self._import_card(), 1), (self._export_card(), 1)), STRETCH)
        self.form.on_choice(self.refresh)

    def refresh(self) -> None:
        source = given_source(self.desk.workspace.database)
        self.source.setText(f"The pairs under review come from {source}." if source else "")
        self.source.setVisible(bool(source))
        self._forget_button.setVisible(bool(source))
        is_splink = self.form.value() == "splink"
        self._export_form.setRowVisible(self.id_name, is_splink)
        for each in self.datasets:
            self._export_form.setRowVisible(each, is_splink and not self.desk.workspace.one_file)

    def _import_card(self) -> Card:
        return Card(
            "Import",
            paragraph(
                "Scores: Splink's predictions, or any table of id, id and score. Those pairs become the ones to "
                "review, and the model learns from your answers on them."
            ),
            paragraph("Labels: a table of id, id and verdict, Splink's labels table, or dedupe's training file."),
            form({**self.hints, "Scale of the scores": self.scale}),
            row(button("Import scores…", self._import_scores), button("Import labels…", self._import_labels), STRETCH),
            self.source,
            row(self._forget_button, STRETCH),
        )

    def _export_card(self) -> Card:
        names = {"Name of the left data set": self.datasets[0], "Name of the right data set": self.datasets[1]}
        self._export_form = form({"Form": self.form, "Name of the id column": self.id_name, **names})
        text = "Splink and dedupe get only the matches and non-matches. dedupe's file holds whole records."
        return Card(
            "Export labels",
            paragraph(text),
            self._export_form,
            row(button("Export labels…", self._export), STRETCH),
            STRETCH,
        )

    def _import_scores(self) -> None:
        if path := dialogs.ask_open_path(self, "Import scores"):
            self._run("Importing scores", exchange_scores.import_scores, path, self._columns(), self.scale.value())

    def _import_labels(self) -> None:
        if path := dialogs.ask_open_path(self, "Import labels"):
            self._run("Importing labels", exchange_labels.import_labels, path, self._columns())

    def _forget(self) -> None:
        self._run("Finding matches", exchange_scores.forget_scores)

    def _columns(self) -> PairColumns:
        return PairColumns(*(each.text().strip() or None for each in self.hints.values()))

    def _run(self, title: str, function: Callable[..., ImportSummary | None], *arguments: object) -> None:
        def show(summary: ImportSummary | None) -> None:
            self.notice.say(summary.describe() if summary else "", "good")
            self.desk.review.move_on_if_settled()
            self.desk.answered()

        self.desk.run(
            title, function, *arguments, done=lambda summary: self.desk.reload(lambda: show(summary)), blocking=True
        )

    def _export(self) -> None:
        def say(count: int) -> None:
            self.notice.say(f"Labels written to {path}: {count:,}.", "good")

        project, chosen = self.desk.workspace.path, self.form.value()
        suggestion: Path = project.with_name(f"{project.stem}-labels.{'json' if chosen == 'dedupe' else 'csv'}")
        if path := dialogs.ask_save_path(self, "Export labels", suggestion):
            datasets = tuple(each.text().strip() for each in self.datasets)
            self.desk.run(
                "Exporting labels",
                exchange_labels.export_labels,
                path,
                chosen,
                datasets,
                self.id_name.text().strip(),
                done=say,
            )
