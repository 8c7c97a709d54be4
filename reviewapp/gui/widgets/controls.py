"""Labels, buttons and inputs. Each shows its text as plain text and has a name for screen readers."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QLineEdit, QPushButton, QSizePolicy, QWidget

TYPING_PAUSE_MS = 60

LabelRole = Literal["", "title", "heading", "figure", "strong", "muted", "key"]
ButtonRole = Literal["", "primary", "quiet", "segment", "good", "bad", "warning"]


def label(text: str = "", role: LabelRole = "", *, wrap: bool = False) -> QLabel:
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    widget.setProperty("role", role)
    return widget


def paragraph(text: str = "") -> QLabel:
    """Quiet, wrapped text that explains what stands next to it."""
    return label(text, "muted", wrap=True)


def button(text: str, on_click: Callable[[], object], role: ButtonRole = "") -> QPushButton:
    widget = QPushButton(literal(text), autoDefault=True)  # Enter presses the focused button
    widget.setProperty("role", role)
    # A click must not take the keyboard away from the work.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: on_click())
    return widget


def line_edit(name: str, placeholder: str = "", text: str = "") -> QLineEdit:
    widget = QLineEdit(text, placeholderText=placeholder)
    widget.setAccessibleName(name)
    return widget


def on_typing_pause(edit: QLineEdit, callback: Callable[[], object]) -> None:
    """Call back when the user stops typing for a moment, or at once on Enter."""
    timer = QTimer(edit, singleShot=True, interval=TYPING_PAUSE_MS)
    timer.timeout.connect(callback)
    edit.textEdited.connect(lambda: timer.start())
    edit.returnPressed.connect(timer.stop)
    edit.returnPressed.connect(callback)


def check_box(text: str, checked: bool = False) -> QCheckBox:
    widget = QCheckBox(literal(text))
    widget.setChecked(checked)
    return widget


def literal(text: str) -> str:
    """Text for a button, tab or menu, where a single ampersand would vanish."""
    return text.replace("&", "&&")


def tip(text: str) -> str:
    """Text for a tooltip, which would otherwise be guessed to be markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def restyle(widget: QWidget, name: str, value: str) -> None:
    """Change a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


class Choice(QComboBox):
    """A drop-down list of {text: value}. Values stay Python objects: Qt would turn enums and tuples into others."""

    def __init__(self, name: str, options: Mapping[str, Any] | Iterable[str] = (), value: Any = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(16)
        self._values: list[Any] = []
        self.set_options(options, value)

    def set_options(self, options: Mapping[str, Any] | Iterable[str], value: Any = None) -> None:
        named = dict(options) if isinstance(options, Mapping) else {text: text for text in options}
        self._values = list(named.values())
        self.clear()
        self.addItems(list(named))
        self.set_value(value)

    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None

    def set_value(self, value: Any) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    def on_choice(self, callback: Callable[[], object]) -> None:
        """Call back when the user, not the program, chooses."""
        self.activated.connect(lambda _: callback())

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        return QSize(min(hint.width(), 6 * self.fontMetrics().height()), hint.height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a page must not change the settings that pass under the pointer.
        event.ignore()


class ElidedLabel(QLabel):
    """One line that gives way, with an ellipsis, and never widens the window."""

    def __init__(self, text: str = "", role: LabelRole = "muted") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, self.alignment(), text)
