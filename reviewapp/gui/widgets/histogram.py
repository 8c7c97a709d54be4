"""The weight histogram, with the two thresholds as lines that move by mouse or keyboard."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from reviewapp.gui.theme import colour
from reviewapp.gui.wording import ZONES, signed

BINS = 80
WIDEST_WEIGHT = 25.0  # heavier pairs are drawn in the end bins: nothing out there is in doubt
NARROWEST_WEIGHT = 10.0
KEY_STEP = 0.25
DRAG_PIXELS = 5
LOWER, UPPER = 0, 1

_CENTRE = Qt.AlignmentFlag.AlignCenter
_STEPS: dict[int, float] = {Qt.Key.Key_Left: -KEY_STEP, Qt.Key.Key_Right: KEY_STEP}
_SWITCH_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space)


class Histogram(QWidget):
    moved = Signal()  # at every step of a drag
    settled = Signal()  # when the mouse or key is let go

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pairs by weight, with the two thresholds")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setMinimumHeight(170)
        self.lines = [0.0, 0.0]
        self._held = UPPER
        self._pressed_at: float | None = None  # until the pointer has moved far enough for a drag
        self.set_weights(np.empty(0))

    def set_weights(self, weights: np.ndarray) -> None:
        low = max(float(weights.min(initial=-NARROWEST_WEIGHT)), -WIDEST_WEIGHT)
        high = min(float(weights.max(initial=NARROWEST_WEIGHT)), WIDEST_WEIGHT)
        self._counts, self._edges = np.histogram(weights.clip(low, high), BINS, (low - 0.5, high + 0.5))
        self.update()

    def set_lines(self, lower: float, upper: float) -> None:
        self.lines = [lower, upper]
        self.setAccessibleDescription(f"Lower line {signed(lower)}, upper line {signed(upper)}")
        self.update()

    def x_of(self, weight: float) -> float:
        plot = self._plot()
        return float(np.interp(weight, self._edges[[0, -1]], (plot.left(), plot.right())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        between = (self.x_of(self.lines[LOWER]) + self.x_of(self.lines[UPPER])) / 2
        self._held = UPPER if event.position().x() >= between else LOWER
        self._pressed_at = event.position().x()
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        plot, x = self._plot(), event.position().x()
        if self._pressed_at is not None and abs(x - self._pressed_at) < DRAG_PIXELS:
            return  # an unsteady click must not move a line across the chart
        self._pressed_at = None
        self._move_to(float(np.interp(x, (plot.left(), plot.right()), self._edges[[0, -1]])))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.settled.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            drawn_at = np.clip(self.lines[self._held], *self._edges[[0, -1]])
            self._move_to(float(drawn_at) + _STEPS[event.key()])
        elif event.key() in _SWITCH_KEYS:
            self._held = 1 - self._held
            self.update()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS and not event.isAutoRepeat():
            self.settled.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_zones(painter)
            self._paint_axes(painter)
            self._paint_bars(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line in (LOWER, UPPER):
                self._paint_line(painter, line)

    def _move_to(self, weight: float) -> None:
        lower, upper = self.lines
        weight = round(weight, 2)
        self.set_lines(*((lower, max(weight, lower)) if self._held == UPPER else (min(weight, upper), upper)))
        self.moved.emit()

    def _plot(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(3.2 * line, 1.4 * line, -line, -1.2 * line)

    def _y_of(self, count: float) -> float:
        """Logarithmic, because the doubtful pairs that matter here are few."""
        plot = self._plot()
        return plot.bottom() - 0.86 * plot.height() * math.log1p(count) / math.log1p(self._counts.max(initial=10))

    def _zones(self) -> list[tuple[QRectF, str, str]]:
        plot = self._plot()
        edges = [plot.left(), *map(self.x_of, self.lines), plot.right()]
        return [
            (QRectF(edges[place], plot.top(), edges[place + 1] - edges[place], plot.height()), f"{name}s", tone)
            for place, (name, tone) in ZONES.items()
        ]

    def _paint_zones(self, painter: QPainter) -> None:
        for area, name, tone in self._zones():
            painter.fillRect(area, colour(f"{tone}_soft"))
            painter.setPen(colour(tone))
            if self.fontMetrics().horizontalAdvance(name) < area.width():
                painter.drawText(area, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop, name)

    def _paint_axes(self, painter: QPainter) -> None:
        plot, line = self._plot(), self.fontMetrics().height()
        painter.setPen(colour("muted"))
        for weight in range(5 * math.ceil(self._edges[0] / 5), math.ceil(self._edges[-1]), 5):
            place = QRectF(self.x_of(weight) - 2 * line, plot.bottom(), 4 * line, 1.2 * line)
            painter.drawText(place, _CENTRE, signed(weight, 0))
        lowest_free = plot.bottom()
        for power in range(len(str(self._counts.max()))):
            if (y := self._y_of(10**power)) < lowest_free:
                place = QRectF(0, y - line / 2, plot.left() - 5, line)
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, f"{10**power:,}")
                lowest_free = y - line

    def _paint_bars(self, painter: QPainter) -> None:
        plot = self._plot()
        width = plot.width() / BINS
        bars = [
            QRectF(
                QPointF(plot.left() + place * width, self._y_of(count)),
                QPointF(plot.left() + (place + 1) * width - 1, plot.bottom()),
            )
            for place, count in enumerate(self._counts.tolist())
        ]
        painter.save()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setOpacity(0.72)
        for area, _, tone in self._zones():
            painter.setClipRect(area)
            painter.setBrush(colour(tone))
            painter.drawRects(bars)
        painter.restore()

    def _paint_line(self, painter: QPainter, line: int) -> None:
        plot, height = self._plot(), 1.2 * self.fontMetrics().height()
        x = self.x_of(self.lines[line])
        held = self.hasFocus() and line == self._held
        text = f"‹ {signed(self.lines[line])} ›" if held else signed(self.lines[line])
        width = self.fontMetrics().horizontalAdvance(text) + height
        # The flags point away from each other, so that they never overlap.
        flag = QRectF(min(x - 1 if line == UPPER else x + 1 - width, self.width() - width - 1), 1, width, height)
        ink = colour("accent" if held else "text")
        painter.setPen(QPen(ink, 2))
        painter.drawLine(QPointF(x, flag.center().y()), QPointF(x, plot.bottom()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        painter.drawRoundedRect(flag, 4, 4)
        painter.setPen(colour("surface"))
        painter.drawText(flag, _CENTRE, text)
