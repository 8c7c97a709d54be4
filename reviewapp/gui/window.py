"""The main window: it shows the start page, an open project or a job to wait for, and routes the commands."""

import traceback
from pathlib import Path

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from reviewapp.errors import Cancelled, ReviewAppError
from reviewapp.gui import help, preferences, theme
from reviewapp.gui.commands import Command, Commands, Handlers, HeldKeyGuard
from reviewapp.gui.desk import Desk
from reviewapp.gui.jobs import Jobs
from reviewapp.gui.project_view import ProjectView
from reviewapp.gui.start import StartPage
from reviewapp.gui.status import BusyView, StatusBar
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import line_edit, paragraph
from reviewapp.gui.widgets.layouts import scrolling
from reviewapp.workflow.workspace import Workspace

UNEXPECTED = "That step could not be finished. Every answer that you gave before it is saved, and you can carry on."


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.jobs = Jobs(self)
        self.commands = Commands(self)
        self._held_keys = HeldKeyGuard(self)
        self.status = StatusBar(self.jobs)
        self.start = StartPage(self.jobs, self.open_project)
        self.busy = BusyView(self.jobs)
        self.project: ProjectView | None = None
        self._start_area = scrolling(self.start)
        self._views = QStackedWidget()
        self._views.addWidget(self._start_area)
        self._views.addWidget(self.busy)
        self.setCentralWidget(self._views)
        self.setStatusBar(self.status)
        self.jobs.failed.connect(self.report)
        self.jobs.changed.connect(self._show_view)
        self.close_project()

    def open_project(self, path: Path) -> None:
        """The open project stays if the new file is refused."""
        workspace = Workspace.open(path)
        self.close_project()
        try:
            if not workspace.is_packet:
                workspace.reviewer = preferences.REVIEWER.get() or workspace.reviewer
            project = ProjectView(Desk(workspace, self.jobs))
        except BaseException:
            workspace.close()
            raise
        self.project = project
        project.desk.said.connect(self.status.message.setText)
        project.page_refreshed.connect(self._route)
        self._views.addWidget(project)
        preferences.remember_project(path)
        self.setWindowTitle(f"{path.stem} – reviewapp")
        project.desk.say(f"Reviewing as {workspace.reviewer}. Each answer is saved at once. Press ? for the keys.")
        self._show_view()

    def close_project(self) -> None:
        self._let_project_go()
        self.setWindowTitle("reviewapp")
        self.status.message.setText("Your records never leave this computer. Press F1 for the manual.")
        self.start.refresh()
        self._show_view()

    def report(self, error: BaseException) -> None:
        if isinstance(error, Cancelled):
            self.status.message.setText("Stopped. Every answer is saved.")
        elif isinstance(error, ReviewAppError):
            dialogs.tell(self, "That could not be done", str(error))
        elif not self.findChild(dialogs.Dialog, "unexpected"):  # a fault in painting would repeat without end
            details = "".join(traceback.format_exception(error))
            dialogs.tell(self, "Something went wrong", UNEXPECTED, details).setObjectName("unexpected")

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._held_keys)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._let_project_go()
        self.jobs.shut_down()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self.jobs.blocker and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.close_project()
        self.start.take([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def _let_project_go(self) -> None:
        project, self.project = self.project, None
        if project:
            project.desk.close()
            self._views.removeWidget(project)
            project.deleteLater()

    def _show_view(self) -> None:
        view = self.busy if self.jobs.blocker else self.project or self._start_area
        if view is not self._views.currentWidget():
            self._views.setCurrentWidget(view)
            (self.project.page if self.project and view is self.project else self.start).setFocus()
        self._route()

    def _route(self) -> None:
        handlers = dict(self._standing_handlers())
        if self.jobs.shown:
            handlers[Command.STOP] = self.jobs.stop
        if not self.jobs.blocker:
            handlers |= {Command.NEW: self.close_project, Command.OPEN: self.start.ask_project}
            handlers |= (
                self._project_handlers(self.project) if self.project else {Command.SAMPLE: self.start.try_sample}
            )
        self.commands.route(handlers)

    def _standing_handlers(self) -> Handlers:
        return {
            Command.QUIT: self.close,
            Command.THEME: theme.switch,
            Command.LARGER: lambda: theme.resize_text(+1),
            Command.SMALLER: lambda: theme.resize_text(-1),
            Command.USUAL_SIZE: lambda: theme.resize_text(None),
            Command.MANUAL: self._show_manual,
            Command.SHORTCUTS: lambda: help.show_shortcuts(self),
        }

    def _project_handlers(self, project: ProjectView) -> Handlers:
        renaming = {} if project.desk.workspace.is_packet else {Command.REVIEWER: lambda: self._ask_name(project.desk)}
        return {Command.CLOSE: self.close_project, **renaming, **project.handlers()}

    def _show_manual(self) -> None:
        manual = self.findChild(help.Manual) or help.Manual(self)
        manual.show_topic(self.project.entry.topic if self.project else help.FIRST_PAGE)

    def _ask_name(self, desk: Desk) -> None:
        name = line_edit("Reviewer's name", text=desk.workspace.reviewer)

        def rename() -> None:
            preferences.REVIEWER.set(name.text().strip())
            self.open_project(desk.workspace.path)

        hint = paragraph("It is saved with each answer that you give from now on.")
        dialogs.Dialog(self, "Reviewer's name", name, hint, accept="Use this name", on_accept=rename).open()
