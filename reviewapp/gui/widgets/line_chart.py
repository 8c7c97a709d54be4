"""A small line chart."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from reviewapp.gui.theme import colour


class LineChart(QWidget):
    """Points (x, y), with both axes from zero."""

    def __init__(self, name: str, x_name: str, empty: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumHeight(110)
        self._x_name, self._empty = x_name, empty
        self.points: Sequence[tuple[int, int]] = ()

    def set_points(self, points: Sequence[tuple[int, int]]) -> None:
        self.points = points
        self.setAccessibleDescription("; ".join(f"{y} at {x} {self._x_name}" for x, y in points))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(colour("muted"))
            if len(self.points) < 2:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._empty)
            else:
                self._paint_curve(painter)

    def _paint_curve(self, painter: QPainter) -> None:
        line = self.fontMetrics().height()
        most_x, most_y = (max(1, *values) for values in zip(*self.points, strict=True))
        gutter = self.fontMetrics().horizontalAdvance(f"{most_y:,}") + 8
        plot = QRectF(self.rect()).adjusted(gutter, line / 2, -6, -line - 4)
        below = QRectF(plot.left(), plot.bottom() + 4, plot.width(), line)
        painter.drawText(below, Qt.AlignmentFlag.AlignLeft, "0")
        painter.drawText(below, Qt.AlignmentFlag.AlignRight, f"{most_x:,} {self._x_name}")
        for value, y in ((0, plot.bottom()), (most_y, plot.top())):
            painter.setPen(colour("muted"))
            painter.drawText(QRectF(0, y - line / 2, gutter - 8, line), Qt.AlignmentFlag.AlignRight, f"{value:,}")
            painter.setPen(colour("line"))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
        places = [
            QPointF(plot.left() + plot.width() * x / most_x, plot.bottom() - plot.height() * y / most_y)
            for x, y in self.points
        ]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour("accent"), 2))
        painter.setBrush(colour("accent"))
        painter.drawPolyline(places)
        for place in places:
            painter.drawEllipse(place, 2, 2)
