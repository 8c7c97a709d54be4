"""A read-only table of text."""

from collections.abc import Callable, Iterable, Sequence

import pyarrow as pa
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from reviewapp.gui import theme
from reviewapp.gui.widgets.controls import tip

LONGEST_CELL = 400  # characters
CELL_PADDING = 18
WIDEST_COLUMN = 48  # characters


class Table(QTableWidget):
    """For up to some hundreds of rows. Its cells live in Qt, so painting it runs no Python."""

    def __init__(self, name: str, headers: Sequence[str] = (), empty: str = "Nothing here yet.") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.empty_text = empty
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self._headers = list(headers)
        self.rows: list[list[str]] = []
        self.set_rows([])

    def set_rows(self, rows: Iterable[Sequence[object]], headers: Sequence[str] | None = None) -> None:
        self.rows = [[" ".join(str(value)[:LONGEST_CELL].split()) for value in values] for values in rows]
        if headers is not None:
            self._headers = list(headers)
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

    def set_arrow(self, table: pa.Table) -> None:
        columns = [["" if value is None else value for value in each.to_pylist()] for each in table.columns]
        self.set_rows(zip(*columns, strict=True), table.column_names)

    def mark(self, row: int, column: int) -> None:
        """Draw the eye to a cell, by colour and by underline."""
        if (item := self.item(row, column)) is not None:
            font = self.font()
            font.setUnderline(True)
            item.setFont(font)
            item.setForeground(theme.colour("warning"))

    def selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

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
            self.setColumnWidth(column, width + CELL_PADDING)


def paint_empty_text(view: QAbstractItemView, text: str) -> None:
    with QPainter(view.viewport()) as painter:
        painter.setPen(theme.colour("muted"))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(view.viewport().rect().adjusted(12, 0, -12, 0), flags, text)
