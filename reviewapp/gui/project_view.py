"""An open project: the navigation bar, and the page that it chooses."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QStackedWidget, QToolButton, QWidget

from reviewapp.gui import theme
from reviewapp.gui.commands import Command, Handlers
from reviewapp.gui.desk import MOST_DECIDED_IN_THE_WINDOW, Desk
from reviewapp.gui.page import Page
from reviewapp.gui.page_list import PAGES, PageEntry
from reviewapp.gui.widgets.layouts import STRETCH, column, holder, row, scrolling
from reviewapp.store.correction_steps import Step
from reviewapp.workflow import bulk, deciding
from reviewapp.workflow.documents_undoing import corrected_pair, next_correction, revert_correction
from reviewapp.workflow.wording import counted

_REVERSALS = {"undo": ("Taking the answers back", "Undid"), "redo": ("Giving the answers again", "Redid")}


class NavigationBar(QScrollArea):
    """As wide as its buttons, at any text size."""

    def __init__(self, actions: Iterable[QAction]) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("navigation")
        self.setAccessibleName("Pages")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self._buttons = holder(column(*map(self._button, actions), STRETCH, gap=2, margin=6))
        self.setWidget(self._buttons)

    def sizeHint(self) -> QSize:
        return self._buttons.sizeHint() + QSize(2, 0)

    @staticmethod
    def _button(action: QAction) -> QToolButton:
        button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setDefaultAction(action)
        button.setIconSize(QSize(19, 19))
        button.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        return button


class ProjectView(QWidget):
    page_refreshed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.entries = {entry.title: entry for entry in PAGES if entry.applies(desk.workspace)}
        self._built: dict[str, tuple[Page, QScrollArea]] = {}
        self._stack = QStackedWidget()
        self._group = QActionGroup(self)
        self.tabs = {title: self._add_tab(entry, place) for place, (title, entry) in enumerate(self.entries.items(), 1)}
        self._tint_icons()
        self.setLayout(row(NavigationBar(self.tabs.values()), (self._stack, 1), gap=0))
        desk.changed.connect(self._refresh)
        desk.page_wanted.connect(self.show_page)
        self.show_page("Review" if desk.workspace.scoring else next(iter(self.entries)))

    @property
    def page(self) -> Page:
        return self._built[self.entry.title][0]

    def show_page(self, title: str) -> None:
        if title not in self._built:
            page = self.entries[title].build(self.desk)
            self._built[title] = page, scrolling(page)
            self._stack.addWidget(self._built[title][1])
        self.entry = self.entries[title]
        self.tabs[title].setChecked(True)
        self.desk.hold_learning(self.page.holds_learning)
        self._refresh()
        self._stack.setCurrentWidget(self._built[title][1])
        self.page.setFocus()

    def handlers(self) -> Handlers:
        workspace = self.desk.workspace
        own = {Command.RETRAIN: (self._retrain, workspace.scoring is not None and not workspace.is_packet)}
        if self.page.undoes_answers:
            own[Command.UNDO] = (
                partial(self._revert, "undo"),
                self.desk.review.can_undo or bool(next_correction(workspace, "undo")),
            )
            own[Command.REDO] = (
                partial(self._revert, "redo"),
                self.desk.review.can_redo or bool(next_correction(workspace, "redo")),
            )
        return {**{command: act for command, (act, possible) in own.items() if possible}, **self.page.handlers()}

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._tint_icons()

    def _add_tab(self, entry: PageEntry, place: int) -> QAction:
        action = QAction(entry.title, self._group, checkable=True)
        if place < 10:
            action.setShortcut(f"Ctrl+{place}")
            action.setToolTip(f"{entry.title} (Ctrl+{place})")
        action.triggered.connect(partial(self._on_tab, entry.title))
        self.addAction(action)
        return action

    def _on_tab(self, title: str, _checked: bool = False) -> None:
        self.show_page(title)

    def _tint_icons(self) -> None:
        for title, action in self.tabs.items():
            action.setIcon(theme.icon(self.entries[title].icon))

    def _refresh(self) -> None:
        for title, action in self.tabs.items():
            action.setEnabled(self.desk.workspace.scoring is not None or not self.entries[title].needs_scores)
        self.page.refresh()
        self.page_refreshed.emit()

    def _revert(self, action: deciding.Reversal) -> None:
        desk, review = self.desk, self.desk.review
        title, verb = _REVERSALS[action]

        def finish(count: int) -> None:
            if action == "undo":
                review.return_to(desk.workspace.ledger.decisions[-1])
            else:
                review.move_on_if_settled()
            self._report(verb, count)

        if step := next_correction(desk.workspace, action):
            self._revert_correction(action, step, verb)
        elif deciding.step_size(desk.workspace, action) > MOST_DECIDED_IN_THE_WINDOW:
            desk.run(title, bulk.revert, action, done=finish, blocking=True)
        else:
            self._report(verb, len(review.undo() if action == "undo" else review.redo()))

    def _revert_correction(self, action: deciding.Reversal, step: Step, verb: str) -> None:
        def finish() -> None:
            if pair := corrected_pair(self.desk.workspace, step):
                self.desk.review.go_to(pair)
                self.desk.changed.emit()
            self.desk.say(f"{verb} a correction of the names.")

        self.desk.change_mentions("Correcting the names", revert_correction, action, then=finish)

    def _report(self, verb: str, answers: int) -> None:
        self.desk.say(f"{verb} {counted(answers, 'answer')}.")
        self.desk.answered()

    def _retrain(self) -> None:
        self.desk.rescore(lambda: self.desk.say("The model has learned from every answer so far."))
