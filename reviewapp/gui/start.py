"""The start page: a new project from files, a recent one, or the sample."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QWidget

from reviewapp.gui import new_project, preferences, theme
from reviewapp.gui.documents_slot import FirstSlot, split_documents
from reviewapp.gui.file_slot import FileSlot
from reviewapp.gui.jobs import Jobs
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import ElidedLabel, button, label, paragraph
from reviewapp.gui.widgets.layouts import STRETCH, FoldingRow, column, holder, row
from reviewapp.gui.widgets.panels import Banner, Card
from reviewapp.gui.widgets.table import Table
from reviewapp.workflow.creating import Source
from reviewapp.workflow.demo import sample_project
from reviewapp.workflow.glancing import PROJECT_SUFFIX, free_project_path
from reviewapp.workflow.identifying import RepeatedIds, RepeatedIdsError

PROJECT_FILES = f"Projects and work packets (*{PROJECT_SUFFIX});;All files (*)"


class StartPage(QWidget):
    def __init__(self, jobs: Jobs, open_project: Callable[[Path], None]) -> None:
        super().__init__()
        self._jobs, self._open_project = jobs, open_project
        self._chosen_path: Path | None = None
        self._recent_paths: list[Path] = []
        self.left = FirstSlot(jobs)
        self.right = FileSlot(jobs, "Second file", "Leave this empty to find duplicates in the first.")
        self.problem = Banner("Problem with the new project")
        self.where = ElidedLabel()
        self.elsewhere = button("Save elsewhere…", self._ask_where, "quiet")
        self.create_button = button("", self._create, "primary")
        self.sample_button = button("Try the sample", self.try_sample)
        self.recent = Table("Recent projects", ["Project", "Folder"], "The projects that you open will be listed here.")
        self.recent.on_activate(lambda place: open_project(self._recent_paths[place]))
        logo = QLabel()
        logo.setPixmap(QIcon(str(theme.ICONS / "reviewapp.svg")).pixmap(48, 48))
        tagline = paragraph("Find the records that belong together, and check the doubtful ones yourself.")
        new = Card(
            "New project",
            (row((self.left, 1), (self.right, 1), gap=12), 1),
            self.problem,
            row((self.where, 1), self.elsewhere, self.create_button),
        )
        sample = Card(
            "New here?",
            paragraph("Two made-up lists of people, with typing slips, nicknames and twins to practise on."),
            self.sample_button,
        )
        recent = Card("Carry on", (self.recent, 1), button("Open a project…", self.ask_project))
        heading = row(logo, (column(label("reviewapp", "title"), tagline, gap=0), 1), STRETCH, gap=12)
        body = FoldingRow((new, 5), (holder(column((recent, 1), sample, gap=12)), 2), gap=12)
        self.setLayout(column(heading, (body, 1), gap=16, margin=24))
        self.left.changed.connect(self._show_plan)
        self.right.changed.connect(self._show_plan)
        self._show_plan()

    def refresh(self) -> None:
        self._recent_paths = preferences.recent_projects()
        self.recent.set_rows((path.stem, path.parent) for path in self._recent_paths)
        self.setFocusProxy(self.recent if self._recent_paths else self.sample_button)
        if self._recent_paths:
            self.recent.selectRow(0)

    def take(self, paths: list[Path]) -> None:
        """Dropped files: a project is opened; tables fill the free slots, and any more are stacked on the last."""
        documents, tables = split_documents(paths)
        if paths[0].suffix == PROJECT_SUFFIX:
            self._open_project(paths[0])
        elif documents:
            if tables := tables or self.right.paths or ([] if self.left.holds_files else self.left.paths):
                self.right.choose(tables)
            self.left.choose_documents(documents)
        elif self.left.paths and len(paths) == 1:
            self.right.choose(paths)
        else:
            self.left.choose(paths[:1])
            self.right.choose(paths[1:])

    def ask_project(self) -> None:
        if path := dialogs.ask_open_path(self, "Open a project", PROJECT_FILES):
            self._open_project(path)

    def try_sample(self) -> None:
        self._jobs.submit("Preparing the sample", sample_project, done=self._open_project, blocking=True)

    def _slots(self) -> list[FileSlot]:
        return [slot for slot in (self.left, self.right) if slot.paths]

    def _project_path(self) -> Path:
        first = self._slots()[0].paths[0]
        stem = " and ".join(slot.paths[0].stem for slot in self._slots())
        return self._chosen_path or free_project_path(first.parent, stem)

    def _show_plan(self) -> None:
        slots = self._slots()
        self.problem.say("")
        self.where.setText(f"Will be saved as {self._project_path()}" if slots else "")
        self.elsewhere.setVisible(bool(slots))
        tables = "Look for duplicates" if len(slots) == 1 else "Link these files"
        self.create_button.setText("Find the names" if self.left.has_documents else tables)
        self.create_button.setEnabled(bool(slots) and all(slot.is_ready for slot in slots))
        if self.create_button.isEnabled():
            self.create_button.setFocus()

    def _ask_where(self) -> None:
        if path := dialogs.ask_save_path(self, "Save the project as", self._project_path(), PROJECT_FILES):
            self._chosen_path = path if path.suffix == PROJECT_SUFFIX else path.with_name(path.name + PROJECT_SUFFIX)
            self._show_plan()

    def _create(self, repeated_ids: RepeatedIds = "refuse") -> None:
        sources: list[Source] = [replace(slot.source(), repeated_ids=repeated_ids) for slot in self._slots()]
        self.problem.say("")
        self._jobs.submit(
            "Reading the files",
            new_project.create,
            self._project_path(),
            sources,
            self.left.documents() if self.left.has_documents else None,
            done=self._created,
            failed=self._refused,
            blocking=True,
        )

    def _created(self, path: Path) -> None:
        self._chosen_path = None
        self.left.clear()
        self.right.clear()
        self._open_project(path)

    def _refused(self, error: Exception) -> None:
        if isinstance(error, RepeatedIdsError):
            offers = {
                "One record each": partial(self._create, "merge"),
                "Number the rows": partial(self._create, "number"),
            }
            self.problem.say(str(error), "warning", offers)
        else:
            self._jobs.failed.emit(error)
