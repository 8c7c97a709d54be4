"""A list beside the work that is chosen from it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from reviewapp.gui.commands import Command
from reviewapp.gui.widgets.layouts import GAP, column, splitter

MARGIN = 10
LIST_SHARE = 23  # percent of the width


class ListBeside(QWidget):
    """It fills `page`. With large text or a small screen the list gives way, and the user is told how to see it."""

    def __init__(self, page: QWidget, listing: QWidget, work: QWidget, say: Callable[[str], object]) -> None:
        super().__init__()
        self._page, self._list, self._work, self._say = page, listing, work, say
        self._narrow = False
        self.setLayout(column(splitter((listing, LIST_SHARE), (work, 100 - LIST_SHARE)), margin=MARGIN))
        page.setLayout(column(self))

    def switch_list(self) -> None:
        self._list.setHidden(not self._list.isHidden())

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            QTimer.singleShot(0, self, self._fit)  # once the parts have their new sizes

    def _fit(self) -> None:
        room = (self._page.parentWidget() or self).width()  # the page itself is wider, if it has to be scrolled
        needed = self._list.minimumSizeHint().width() + GAP + self._work.minimumSizeHint().width() + 2 * MARGIN
        if self.isVisible() and (needed > room) != self._narrow:
            self._narrow = not self._narrow
            self._list.setHidden(self._narrow)
            self._say(f"{Command.LIST.key_text} shows or hides the list.")
