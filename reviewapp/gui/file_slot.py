"""One side of a new project on the start page: its files, a first look at them, and its id column."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedLayout

from reviewapp.errors import Cancelled, ReviewAppError
from reviewapp.gui.jobs import Jobs
from reviewapp.gui.read_options import ask_read_options
from reviewapp.gui.theme import Tone
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import Choice, ElidedLabel, button, label, paragraph, restyle
from reviewapp.gui.widgets.layouts import STRETCH, column, holder, row
from reviewapp.gui.widgets.panels import Banner, EmptyState
from reviewapp.gui.widgets.table import Table
from reviewapp.tables.reading import SUFFIXES, ReadOptions
from reviewapp.workflow.creating import Source
from reviewapp.workflow.glancing import Glance, glance
from reviewapp.workflow.wording import counted

TABLE_FILES = f"Tables ({' '.join('*' + suffix for suffix in SUFFIXES)});;All files (*)"


class FileSlot(QFrame):
    changed = Signal()

    def __init__(
        self, jobs: Jobs, title: str, hint: str, offers: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        super().__init__()
        self._jobs, self._title = jobs, title
        self.setAccessibleName(title)
        self.paths: list[Path] = []
        self.options = ReadOptions()
        self.glance: Glance | None = None
        self._name = ElidedLabel(role="heading")
        self._summary = paragraph()
        self.problem = Banner("Problem with the file")
        self.preview = Table(f"First records of the {title.lower()}", empty="")
        self.id_column = Choice(f"Id column of the {title.lower()}")
        options = button("Reading options…", self._ask_options, "quiet")
        self.table_choices = holder(row(label("Ids"), self.id_column, STRETCH, options))
        self._chosen = column(
            row((self._name, 1), button("Remove", self.clear, "quiet")),
            self._summary,
            self.problem,
            (self.preview, 1),
            self.table_choices,
            gap=4,
            margin=12,
        )
        self._states = QStackedLayout(self)
        offers = {f"Choose the {title.lower()}…": self._ask_files, **(offers or {})}
        self._states.addWidget(EmptyState("data", title, hint, offers, ""))
        self._states.addWidget(holder(self._chosen))
        self.clear()

    @property
    def is_ready(self) -> bool:
        return self.glance is not None

    def source(self) -> Source:
        return Source(self.paths, self.id_column.value(), self.options)

    def choose(self, paths: list[Path], options: ReadOptions | None = None) -> None:
        """Several files are stacked as one table."""
        self.paths, self.options = paths, options or ReadOptions()
        self._name.setText(" + ".join(path.name for path in paths))
        self._show(None, "Reading…")
        if paths:
            self._jobs.submit(
                "Reading",
                glance,
                paths,
                self.options,
                key=self._title,
                done=self._show_glance,
                failed=self._show_problem,
            )

    def clear(self) -> None:
        self.choose([])

    def _ask_files(self) -> None:
        if paths := dialogs.ask_open_paths(self, f"Choose the {self._title.lower()}", TABLE_FILES):
            self.choose(paths)

    def _ask_options(self) -> None:
        detected = self.glance.detected if self.glance else None
        ask_read_options(self, self.options, detected, lambda options: self.choose(self.paths, options))

    def _show_glance(self, seen: Glance) -> None:
        if self.paths:
            self._show(seen, f"{counted(seen.rows, 'record')} · {seen.detected.describe()}")
            tone: Tone = "warning" if seen.encoding_notices and seen.detected.guesses else "info"
            self.problem.say(" ".join([*seen.encoding_notices, *seen.detected.notes]), tone)

    def _show_problem(self, error: Exception) -> None:
        if not isinstance(error, ReviewAppError):
            raise error
        self._show(None, "")
        self.problem.say("The file was not read." if isinstance(error, Cancelled) else str(error), "bad")

    def _show(self, seen: Glance | None, summary: str) -> None:
        self.glance = seen
        self._summary.setText(summary)
        self.problem.say("")
        if seen:
            self.preview.set_arrow(seen.preview)
        else:
            self.preview.set_rows([])
        columns = {f"Column “{name}”": name for name in seen.preview.column_names} if seen else {}
        self.id_column.set_options({"Row numbers": None} | columns, seen and seen.id_column)
        self._states.setCurrentIndex(bool(self.paths))
        restyle(self, "role", "card" if self.paths else "drop")
        self.changed.emit()
