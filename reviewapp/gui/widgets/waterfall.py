"""A waterfall chart, painted a step at a time so that each bar can stand beside the field it comes from."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from reviewapp.gui.theme import colour
from reviewapp.gui.wording import signed

FIGURE_WIDTH = 2.4  # in lines of text
BAR_HEIGHT = 0.6


class Waterfall:
    """Each step starts where the one above ended. One more step than `weights` shows their total, from zero."""

    def __init__(self, weights: Sequence[float]) -> None:
        ends = [0.0, *accumulate(weights)]
        self._steps = [*pairwise(ends), (0.0, ends[-1])]
        self._low, self._high = min(*ends, -1.0), max(*ends, 1.0)

    def paint_step(self, painter: QPainter, step: int, cell: QRectF, text_top: float) -> None:
        line = painter.fontMetrics().height()
        start, end = self._steps[step]
        is_total = step == len(self._steps) - 1
        track = cell.adjusted(FIGURE_WIDTH * line + 8, 0, 0, 0)
        zero, left, right = (self._x(track, weight) for weight in (0.0, start, end))
        bar = QRectF(min(left, right), text_top + (1 - BAR_HEIGHT) / 2 * line, abs(right - left), BAR_HEIGHT * line)

        painter.setPen(QPen(colour("edge"), 1, Qt.PenStyle.DotLine))
        painter.drawLine(QPointF(zero, cell.top()), QPointF(zero, cell.bottom()))
        painter.setPen(colour("faint"))
        if step:
            arrives_at = right if is_total else left
            painter.drawLine(QPointF(arrives_at, cell.top()), QPointF(arrives_at, bar.bottom()))
        if not is_total:
            painter.drawLine(QPointF(right, bar.top()), QPointF(right, cell.bottom()))

        ink = "accent" if is_total else "faint" if step == 0 else "good" if end > start else "bad"
        painter.fillRect(bar, colour(ink))
        painter.setPen(colour("text" if is_total else "muted"))
        figure = QRectF(cell.left(), text_top, FIGURE_WIDTH * line, line)
        painter.drawText(figure, Qt.AlignmentFlag.AlignRight | Qt.TextFlag.TextDontClip, signed(end - start))

    def _x(self, track: QRectF, weight: float) -> float:
        return round(track.left() + track.width() * (weight - self._low) / (self._high - self._low))
