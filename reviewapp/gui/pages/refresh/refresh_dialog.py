"""The dialog that says what a newer file would change, before anything does."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from reviewapp.errors import ReviewAppError
from reviewapp.gui.desk import Desk
from reviewapp.gui.read_options import ask_read_options
from reviewapp.gui.widgets.controls import button, check_box, line_edit, paragraph
from reviewapp.gui.widgets.dialogs import Dialog
from reviewapp.gui.widgets.layouts import STRETCH, row
from reviewapp.gui.widgets.panels import Banner, Figure
from reviewapp.workflow.identifying import RepeatedIdsError
from reviewapp.workflow.refresh import RefreshRequest, preview_refresh, saved_options, side_to_change
from reviewapp.workflow.refresh_preview import RefreshPreview

_FIGURES = ("Unchanged", "Changed", "Added", "Removed")


class RefreshDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        request: RefreshRequest,
        apply: Callable[[RefreshRequest, RefreshPreview], object],
    ) -> None:
        _, side = side_to_change(desk.workspace, request.side)
        reading = paragraph()
        figures = {name: Figure(name) for name in _FIGURES}
        decisions = paragraph()
        warnings = Banner("Warnings")
        trust_ids = check_box("An id always means the same record, however much its values differ")
        agreed = check_box("I have read the warnings, and this is the right file")
        id_column = line_edit("Id column", "Its id column, if that has a new name")
        super().__init__(
            parent,
            f"Add records to {side.name}" if request.add else f"Replace {side.name}",
            row((reading, 1), id_column, button("Reading options…", lambda: self._ask_options(), "quiet")),
            row(*((figure, 1) for figure in figures.values())),
            decisions,
            warnings,
            trust_ids,
            agreed,
            STRETCH,
            accept="Add and match again" if request.add else "Replace and match again",
            on_accept=lambda: self.preview and apply(self._request, self.preview),
            width=40,
        )
        self._desk, self._request = desk, replace(request, options=saved_options(side))
        self._reading, self._id_column, self._has_ids = reading, id_column, side.id_column is not None
        self.figures, self.decisions, self.warnings = figures, decisions, warnings
        self.trust_ids, self.agreed = trust_ids, agreed
        self.preview: RefreshPreview | None = None
        self._is_open = True
        self.finished.connect(self._closed)
        agreed.toggled.connect(self._allow)
        trust_ids.toggled.connect(lambda on: self._look(replace(self._request, trust_ids=on)))
        id_column.editingFinished.connect(self._use_id_column)
        trust_ids.hide()
        id_column.hide()
        self._look(self._request)

    def _look(self, request: RefreshRequest) -> None:
        self._request = request
        self._show(None, "Reading and comparing…")
        self._desk.run(
            "Comparing", preview_refresh, request, done=self._show_preview, failed=self._show_problem, key="refresh"
        )

    def _ask_options(self) -> None:
        assert self._request.options is not None
        detected = self.preview.detected if self.preview else None
        ask_read_options(
            self, self._request.options, detected, lambda options: self._look(replace(self._request, options=options))
        )

    def _use_id_column(self) -> None:
        if (name := self._id_column.text().strip() or None) != self._request.id_column:
            self._look(replace(self._request, id_column=name))

    def _show_preview(self, preview: RefreshPreview) -> None:
        if self._is_open:
            self._show(preview, f"{preview.file} · {preview.detected.describe()}")

    def _show_problem(self, error: Exception) -> None:
        if not isinstance(error, ReviewAppError):
            raise error
        if self._is_open:
            self._show(None, "")
            merge = {"One record each": lambda: self._look(replace(self._request, merge_repeated_ids=True))}
            self.problem.say(str(error), "bad", merge if isinstance(error, RepeatedIdsError) else None)
            self._id_column.setVisible(self._has_ids)
            self.trust_ids.setVisible(self._has_ids and self._request.add)

    def _show(self, preview: RefreshPreview | None, reading: str) -> None:
        self.preview = preview
        self._reading.setText(reading)
        self.problem.say("")
        for name, figure in self.figures.items():
            figure.set(f"{getattr(preview, name.lower()):,}" if preview else "–")
        self.decisions.setText(" ".join([preview.decisions, *preview.notes]) if preview else "")
        self.warnings.say("\n".join([*preview.guessed_encodings, *preview.warnings]) if preview else "", "warning")
        self.agreed.setChecked(False)
        self.agreed.setVisible(bool(preview and preview.warnings))
        if preview and preview.reused_ids:
            self.trust_ids.show()
        self._allow()
        self.adjustSize()

    def _allow(self) -> None:
        self.accept_button.setEnabled(
            self.preview is not None and (not self.preview.warnings or self.agreed.isChecked())
        )

    def _closed(self) -> None:
        self._is_open = False
