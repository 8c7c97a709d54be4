"""Two records side by side, with their differences marked, the evidence in words and its waterfall."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from reviewapp.gui.theme import colour
from reviewapp.gui.widgets.pair_sheet import PairSheet
from reviewapp.workflow.pair_detail import PairDetail

SCROLL_BAR_ROOM = 12  # always left free, so that columns stay put from one pair to the next


class PairView(QAbstractScrollArea):
    """Painted in one piece: a widget for each cell could not be rebuilt between two quick key presses."""

    reveal_wanted = Signal(str)  # the name of a masked field

    def __init__(self, left_name: str = "", right_name: str = "") -> None:
        super().__init__()
        self.setAccessibleName("The two records")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.detail: PairDetail | None = None
        self.sheet: PairSheet | None = None
        self._names, self._blind = (left_name, right_name), False

    def show_pair(self, detail: PairDetail | None, blind: bool = False) -> None:
        """`blind` leaves out all that the model thinks."""
        if (detail, blind) == (self.detail, self._blind):
            return
        if not (detail and self.detail and detail.row.pair == self.detail.row.pair):
            self.verticalScrollBar().setValue(0)
        self.detail, self._blind = detail, blind
        self._lay_out()
        self.setAccessibleDescription(self.sheet.as_text(", ") if self.sheet else "")

    def copy(self) -> None:
        if self.sheet:
            QApplication.clipboard().setText(self.sheet.as_text(" | "))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.sheet and self.sheet.width != self.width() - SCROLL_BAR_ROOM:
            self._lay_out()
        self._fit_scroll_bar()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self._lay_out()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.sheet and (
            field := self.sheet.masked_field_at(event.position().y() + self.verticalScrollBar().value())
        ):
            self.reveal_wanted.emit(field)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour("surface"))
            if self.sheet:
                top = self.verticalScrollBar().value()
                painter.translate(QPointF(0, -top))
                self.sheet.paint(painter, top, top + self.viewport().height())

    def _lay_out(self) -> None:
        width = self.width() - SCROLL_BAR_ROOM
        self.sheet = PairSheet(self.detail, self._names, self.font(), width, self._blind) if self.detail else None
        self._fit_scroll_bar()
        self.viewport().update()

    def _fit_scroll_bar(self) -> None:
        bar, room = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, round(self.sheet.height) - room if self.sheet else 0)
        bar.setPageStep(room)
        bar.setSingleStep(3 * self.fontMetrics().height())
