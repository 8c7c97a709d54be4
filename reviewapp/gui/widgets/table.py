"""A read-only table of text."""

from collections.abc import Callable, Iterable, Sequence

import pyarrow as pa
from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from reviewapp.errors import InputError
from reviewapp.gui import theme
from reviewapp.gui.widgets.controls import tip
from reviewapp.gui.widgets.marked_text import MarkedText
from reviewapp.workflow.differences import differences

LONGEST_CELL = 400  # characters
CELL_PADDING = 18
TEXT_INSET = 3  # as the style has it in the other cells
WIDEST_COLUMN = 48  # characters

ModelIndex = QModelIndex | QPersistentModelIndex


class _DifferenceDelegate(QStyledItemDelegate):
    """Works out a cell's marks only when it is painted."""

    def __init__(self, parent: QWidget, compared_with: dict[tuple[int, int], str]) -> None:
        super().__init__(parent)
        self._compared_with = compared_with

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        other = self._compared_with.get((index.row(), index.column()))
        if other is None:
            return super().paint(painter, option, index)
        text, area = index.data(), option.rect
        marks = differences(text, other)[0]
        shown = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width() - 2 * TEXT_INSET)
        line = MarkedText(shown, option.font, 2 * area.width(), marks=marks, paper="warning_soft")
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme.colour("accent_soft"))
        line.paint(painter, area.left() + TEXT_INSET, area.top() + (area.height() - line.height) / 2)


class Table(QTableWidget):
    """For up to some hundreds of rows; `LongList` is for more."""

    def __init__(self, name: str, headers: Sequence[str] = (), empty: str = "Nothing here yet.") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.empty_text = empty
        show_as_rows(self)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self._compared_with: dict[tuple[int, int], str] = {}
        self._marker = _DifferenceDelegate(self, self._compared_with)
        self._headers = list(headers)
        self.rows: list[list[str]] = []
        self.set_rows([])

    def set_rows(self, rows: Iterable[Sequence[object]], headers: Sequence[str] | None = None) -> None:
        self.rows = [[" ".join(str(value)[:LONGEST_CELL].split()) for value in values] for values in rows]
        if headers is not None:
            self._headers = list(headers)
        self._compared_with.clear()
        self.setRowCount(0)
        self.setColumnCount(len(self._headers))
        self.setHorizontalHeaderLabels(self._headers)
        self.horizontalHeader().setVisible(bool(self.rows))
        self.setRowCount(len(self.rows))
        for row, texts in enumerate(self.rows):
            for column, text in enumerate(texts):
                item = QTableWidgetItem(text)
                if len(text) > WIDEST_COLUMN:
                    item.setToolTip(tip(text))
                self.setItem(row, column, item)
        self._fit()

    def stretch(self, *columns: int) -> None:
        """These columns share the width that the others leave."""
        self.horizontalHeader().setStretchLastSection(False)
        for column in columns:
            self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def set_arrow(self, table: pa.Table) -> None:
        columns = [["" if value is None else value for value in each.to_pylist()] for each in table.columns]
        self.set_rows(zip(*columns, strict=True), table.column_names)

    def mark_differences(self, row: int, column: int, other: str) -> None:
        """Highlight what a cell has that `other` lacks."""
        self._compared_with[row, column] = other
        self.setItemDelegateForColumn(column, self._marker)

    def selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def without_selected[T](self, things: Sequence[T]) -> tuple[T, ...]:
        """`things`, which the rows stand for, less the selected ones."""
        selected = self.selected_rows()
        if not selected:
            raise InputError("Select a row first.")
        return tuple(thing for row, thing in enumerate(things) if row not in selected)

    def on_activate(self, callback: Callable[[int], object]) -> None:
        """Call back with the row on Enter or a double click."""
        self.activated.connect(lambda index: callback(index.row()))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            paint_empty_text(self, self.empty_text)

    def _fit(self) -> None:
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 8)
        for column, texts in enumerate(zip(self._headers, *self.rows, strict=True)):
            longest = sorted(texts, key=len)[-3:]
            width = max(metrics.horizontalAdvance(text[:WIDEST_COLUMN]) for text in longest)
            self.setColumnWidth(column, width + CELL_PADDING if self.rows else 0)


def show_as_rows(view: QTableView) -> None:
    """Read-only rows of one height, which Tab passes over."""
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    view.setTabKeyNavigation(False)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.verticalHeader().hide()
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.horizontalHeader().setStretchLastSection(True)


def paint_empty_text(view: QAbstractItemView, text: str) -> None:
    with QPainter(view.viewport()) as painter:
        painter.setPen(theme.colour("muted"))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(view.viewport().rect().adjusted(12, 0, -12, 0), flags, text)
