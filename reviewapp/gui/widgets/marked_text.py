"""Wrapped plain text in any script, with some spans highlighted."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QPainter, QTextCharFormat, QTextLayout, QTextOption

from reviewapp.gui.theme import colour
from reviewapp.workflow.differences import Span

LINE_SEPARATOR = "\u2028"


class MarkedText:
    """Laid out once for a width, then painted as often as needed."""

    def __init__(
        self, text: str, font: QFont, width: float, ink: str = "text", marks: Sequence[Span] = (), paper: str = "mark"
    ) -> None:
        self._ink = ink
        self._layout = QTextLayout(text.replace("\r", " ").replace("\n", LINE_SEPARATOR), font)
        option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        if marks:
            self._layout.setFormats(_formats(text, marks, paper))
        self.height = 0.0
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, self.height))
            self.height += line.height()
        self._layout.endLayout()
        self.ascent = self._layout.lineAt(0).ascent()

    def paint(self, painter: QPainter, x: float, y: float) -> None:
        painter.setPen(colour(self._ink))
        self._layout.draw(painter, QPointF(x, y))


def _formats(text: str, marks: Sequence[Span], paper: str) -> list[QTextLayout.FormatRange]:
    look = QTextCharFormat()
    look.setBackground(colour(paper))
    look.setFontUnderline(True)  # so that the mark does not rest on colour alone
    ranges = []
    for start, end in marks:
        each = QTextLayout.FormatRange()
        each.start, each.length, each.format = _utf16_length(text[:start]), _utf16_length(text[start:end]), look
        ranges.append(each)
    return ranges


def _utf16_length(text: str) -> int:
    """Qt counts UTF-16 units where Python counts characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
