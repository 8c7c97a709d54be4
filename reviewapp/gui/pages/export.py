"""Choosing what to export, with a preview."""

from functools import partial
from pathlib import Path

import pyarrow as pa
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QListWidget, QSizePolicy

from reviewapp.errors import ReviewAppError
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import Choice, button, check_box, paragraph
from reviewapp.gui.widgets.layouts import STRETCH, form, holder, row, scrolling
from reviewapp.gui.widgets.panels import Banner, Card, page_heading
from reviewapp.gui.widgets.table import Table
from reviewapp.workflow import export
from reviewapp.workflow.documents_mentions import has_documents
from reviewapp.workflow.export import ExportSummary
from reviewapp.workflow.export_options import (
    DESCRIPTIONS,
    DOCUMENT_KINDS,
    ExportKind,
    ExportOptions,
    MergeRule,
    Rows,
    Sides,
)
from reviewapp.workflow.team_masking import masked_columns

PREVIEW_ROWS = 30
MASKED = "This project masks some columns, so there is no preview. The exported file holds their values."
FORMATS = {"Excel": ".xlsx", "CSV": ".csv", "Tab-separated": ".tsv", "Parquet": ".parquet", "SQLite": ".sqlite"}
MERGE_RULES = {
    "The most common value": MergeRule.MOST_COMMON,
    "The longest value": MergeRule.LONGEST,
    "The most recent value": MergeRule.MOST_RECENT,
    "The first file's value": MergeRule.LEFT,
    "The second file's value": MergeRule.RIGHT,
}


class ExportPage(Page):
    undoes_answers = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        workspace = desk.workspace
        self._column_rules: dict[str, MergeRule] = {}
        self._columns = list(dict.fromkeys([*workspace.left.columns, *workspace.right.columns]))
        self.kinds = QListWidget()
        self.kinds.setAccessibleName("What to export")
        self._kinds = [kind for kind in DESCRIPTIONS if kind not in DOCUMENT_KINDS or has_documents(workspace)]
        self.kinds.addItems([DESCRIPTIONS[kind][0] for kind in self._kinds])
        self.kinds.setCurrentRow(0)
        self.kinds.setSizeAdjustPolicy(QListWidget.SizeAdjustPolicy.AdjustToContents)
        self.kinds.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Ignored)
        self.meaning = paragraph()
        self._build_options()
        self.preview = Table("Preview", empty="Preparing the preview…")
        self.summary, self.result = Banner("What the export holds"), Banner("Result")
        self.format = Choice("Format", FORMATS)
        self.save = button("Export…", self._export, "primary")
        options = row(self.rows, self.side, self.rule, self.date_column, self.by_column, STRETCH)
        detail = Card(
            "",
            self.meaning,
            options,
            self.best_guess,
            self.summary,
            (self.preview, 1),
            self.result,
            row(STRETCH, self.format, self.save),
        )
        self.lay_out(
            page_heading("Export", "Values come out as they went in, and each link says how it was made."),
            (row((Card("", self.kinds, margin=6), 1), (detail, 5), gap=10), 1),
        )
        self.kinds.currentRowChanged.connect(self.refresh)
        self.best_guess.clicked.connect(self.refresh)
        for choice in (self.rows, self.side, self.rule, self.date_column):
            choice.on_choice(self.refresh)
        self.setFocusProxy(self.kinds)

    def refresh(self) -> None:
        kind, two_files = self._kind(), not self.desk.workspace.one_file
        self.meaning.setText(DESCRIPTIONS[kind][1])
        self.rows.setVisible(kind in (ExportKind.LINKED, ExportKind.CROSSWALK))
        self.side.setVisible(two_files and kind in (ExportKind.UNMATCHED, ExportKind.ENTITIES))
        for each in (self.rule, self.by_column):
            each.setVisible(kind is ExportKind.MERGED)
        by_date = MergeRule.MOST_RECENT in (self.rule.value(), *self._column_rules.values())
        self.date_column.setVisible(kind is ExportKind.MERGED and by_date)
        self.best_guess.setVisible(kind is not ExportKind.DECISIONS)
        self.result.say("")
        self._show_no_rows("Preparing the preview…")
        callbacks = {"done": self._show_preview, "failed": self._show_problem}
        self.desk.run("Preparing the preview", export.preview, self.options(), PREVIEW_ROWS, key="preview", **callbacks)

    def options(self) -> ExportOptions:
        return ExportOptions(
            kind=self._kind(),
            rows=self.rows.value(),
            side=self.side.value(),
            best_guess=self.best_guess.isChecked(),
            rule=self.rule.value(),
            rules=self._column_rules,
            date_column=self.date_column.value(),
        )

    def _build_options(self) -> None:
        workspace = self.desk.workspace
        left, right = workspace.left.name, workspace.right.name
        rows = {"Linked records only": Rows.MATCHED, f"All of {left}": Rows.LEFT, "All of both files": Rows.ALL}
        self.rows = Choice(
            "Rows", {"All records": Rows.ALL, "Duplicates only": Rows.MATCHED} if workspace.one_file else rows
        )
        self.side = Choice(
            "Side", {"Both files": Sides.BOTH, f"First: {left}": Sides.LEFT, f"Second: {right}": Sides.RIGHT}
        )
        self._rules = dict(list(MERGE_RULES.items())[: 3 if workspace.one_file else None])
        self.rule = Choice("Value to keep", self._rules)
        self.date_column = Choice(
            "Most recent by", {"Choose the date…": None} | {f"By “{name}”": name for name in self._columns}
        )
        self.by_column = button("Rules by column…", self._ask_rules, "quiet")
        self.best_guess = check_box("Let the model settle the possible links that nobody has reviewed")

    def _kind(self) -> ExportKind:
        return self._kinds[self.kinds.currentRow()]

    def _ask_rules(self) -> None:
        options = {"As the other columns": None} | self._rules
        choices = {name: Choice(name, options, self._column_rules.get(name)) for name in self._columns}

        def accept() -> None:
            self._column_rules = {name: choice.value() for name, choice in choices.items() if choice.value()}
            self.refresh()

        dialogs.Dialog(
            self,
            "Which value to keep",
            (scrolling(holder(form(choices))), 1),
            accept="Use these rules",
            on_accept=accept,
        ).open()

    def _show_no_rows(self, why: str) -> None:
        self.preview.empty_text = why
        self.preview.set_rows([])

    def _show_preview(self, result: tuple[pa.Table, ExportSummary]) -> None:
        table, summary = result
        self._show_no_rows(MASKED if table.num_rows else "This table has no rows.")
        if not masked_columns(self.desk.workspace):
            self.preview.set_arrow(table)
        self.summary.say(summary.describe(), "warning" if summary.possible_links_left else "info")

    def _show_problem(self, error: Exception) -> None:
        if not isinstance(error, ReviewAppError):
            raise error
        self._show_no_rows("")
        self.summary.say(str(error), "warning")

    def _export(self) -> None:
        project, suffix = self.desk.workspace.path, self.format.value()
        suggestion = project.with_name(f"{project.stem} {self._kind()}{suffix}")
        if path := dialogs.ask_save_path(self, "Export", suggestion, f"{self.format.currentText()} (*{suffix})"):
            self.desk.run(
                "Exporting", export.export, path, self.options(), done=partial(self._exported, path), blocking=True
            )

    def _exported(self, path: Path, summary: ExportSummary) -> None:
        show_folder = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path.parent))
        self.summary.say(summary.describe(), "warning" if summary.possible_links_left else "info")
        self.result.say(f"Saved {path.name}.", "good", {"Show the folder": show_folder})
