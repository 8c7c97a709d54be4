"""A list of any length, two lines an item. Only the items on screen are ever fetched."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from reviewapp.gui.theme import Tone, colour
from reviewapp.gui.widgets.table import ModelIndex, paint_empty_text, show_as_rows

FETCHED_TOGETHER = 8
MOST_KEPT = 2000
PADDING = 5

_ACCESSIBLE_TEXT = Qt.ItemDataRole.AccessibleTextRole.value
_SELECTED = QStyle.StateFlag.State_Selected
_ELIDE = Qt.TextElideMode.ElideRight
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute).value
_NO_PARENT = QModelIndex()


@dataclass(frozen=True)
class Item:
    first: str
    second: str
    badge: str = ""
    tone: Tone | None = None


Fetch = Callable[[int, int], Sequence[Item]]  # from start to stop


class _Items(QAbstractListModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.count = 0
        self.fetch: Fetch = lambda start, stop: ()
        self.kept: dict[int, Item] = {}

    def item(self, row: int) -> Item:
        if row not in self.kept:
            if len(self.kept) > MOST_KEPT:
                self.kept.clear()
            self.kept.update(enumerate(self.fetch(row, min(row + FETCHED_TOGETHER, self.count)), row))
        return self.kept[row]

    def rowCount(self, parent: ModelIndex = _NO_PARENT) -> int:
        return self.count

    def data(self, index: ModelIndex, role: int = 0) -> Any:
        if role != _ACCESSIBLE_TEXT:
            return None
        item = self.item(index.row())
        return f"{item.first}; {item.second}; {item.badge}"


class _Painter(QStyledItemDelegate):
    def __init__(self, parent: QTableView, items: _Items) -> None:
        super().__init__(parent)
        self._items = items

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        item, area, metrics = self._items.item(index.row()), option.rect, option.fontMetrics
        if option.state & _SELECTED:
            painter.fillRect(area, colour("accent_soft"))
            painter.fillRect(area.left(), area.top(), 3, area.height(), colour("accent"))
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, colour("line"))
        line = QRect(area.left() + 2 * PADDING, area.top() + PADDING, area.width() - 3 * PADDING, metrics.height())
        beside_badge = line.width() - metrics.horizontalAdvance(item.badge) - PADDING
        painter.setPen(colour(item.tone or "muted"))
        painter.drawText(line, _RIGHT, item.badge)
        painter.setPen(colour("text"))
        painter.drawText(line, _LEFT, metrics.elidedText(item.first, _ELIDE, beside_badge))
        painter.setPen(colour("muted"))
        painter.drawText(
            line.translated(0, line.height()), _LEFT, metrics.elidedText(item.second, _ELIDE, line.width())
        )


class LongList(QTableView):
    """A table of one column, because a QListView lays out every row."""

    chosen = Signal(int)  # by the user, with mouse or keys

    def __init__(self, name: str, empty: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.empty_text = empty
        self._quiet = False
        self._items = _Items(self)
        self.setModel(self._items)
        self.setItemDelegate(_Painter(self, self._items))
        show_as_rows(self)
        self.horizontalHeader().hide()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().selectionChanged.connect(self._on_selection)
        self._fit_rows()

    @property
    def count(self) -> int:
        return self._items.count

    @property
    def selected(self) -> int | None:
        return self.currentIndex().row() if self.selectionModel().hasSelection() else None

    def item(self, row: int) -> Item:
        return self._items.item(row)

    def set_items(self, count: int, fetch: Fetch) -> None:
        top = self.verticalScrollBar().value()
        self._items.beginResetModel()
        self._items.count, self._items.fetch, self._items.kept = count, fetch, {}
        self._items.endResetModel()
        self.verticalScrollBar().setValue(top)

    def fetch_again(self) -> None:
        self._items.kept.clear()
        top = self.verticalScrollBar().value()
        for row in range(top, min(top + self.verticalScrollBar().pageStep() + 1, self.count)):
            self.item(row)
        self.viewport().update()

    def select(self, row: int | None, scroll: bool = True) -> None:
        """Does not emit `chosen`."""
        self._quiet = True
        self.setAutoScroll(scroll)
        if row is None:
            self.clearSelection()
        else:
            self.setCurrentIndex(self._items.index(row))
        self.setAutoScroll(True)
        self._quiet = False

    def step(self, rows: int) -> None:
        if self.count:
            row = self.rowAt(0) if self.selected is None else self.selected + rows
            self.select(min(max(row, 0), self.count - 1))
            self._on_selection()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_rows()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count:
            paint_empty_text(self, self.empty_text)

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(2 * (self.fontMetrics().height() + PADDING))

    def _on_selection(self) -> None:
        if not self._quiet and (rows := self.selectionModel().selectedIndexes()):
            self.chosen.emit(rows[0].row())
