"""Dialogs. They call back and never run an event loop of their own, so background results arrive in order."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QPlainTextEdit, QWidget

from reviewapp.errors import ReviewAppError
from reviewapp.gui.widgets.controls import button, label
from reviewapp.gui.widgets.layouts import STRETCH, Item, column, row
from reviewapp.gui.widgets.panels import Banner


class Dialog(QDialog):
    """A title, `items`, and a button that calls `on_accept`. Show it with `open()`.

    If `on_accept` raises a ReviewAppError, the dialog stays, with its message and all that was typed.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        *items: Item,
        accept: str = "Close",
        on_accept: Callable[[], object] | None = None,
        width: int = 28,
    ) -> None:
        """`width` is in lines of text, so that it follows the text size."""
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._on_accept = on_accept
        self.problem = Banner("Problem")
        self.accept_button = button(accept, self.accept, "primary")
        buttons = [button("Cancel", self.reject)] if on_accept else []
        footer = row(STRETCH, *buttons, self.accept_button)
        self.setLayout(column(label(title, "title", wrap=True), *items, self.problem, footer, gap=12, margin=18))
        self.accept_button.setDefault(True)
        self.setMinimumWidth(min(width * parent.fontMetrics().height(), parent.window().width()))
        if not on_accept:
            self.accept_button.setFocus()

    def make_room(self) -> None:
        """Grow to hold a message that has appeared; Qt does not, where text wraps."""
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def accept(self) -> None:
        try:
            if self._on_accept:
                self._on_accept()
        except ReviewAppError as error:
            self.problem.say(str(error), "bad")
            self.make_room()
        else:
            super().accept()


def confirm(parent: QWidget, title: str, text: str, accept: str, on_accept: Callable[[], object]) -> None:
    dialog = Dialog(parent, title, label(text, wrap=True), accept=accept, on_accept=on_accept)
    dialog.accept_button.setFocus()
    dialog.open()


def tell(parent: QWidget, title: str, text: str, details: str = "") -> Dialog:
    items: list[Item] = [label(text, wrap=True)]
    if details:
        box = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        box.setPlainText(details)
        box.setAccessibleName("Technical details")
        items.append(box)
    dialog = Dialog(parent, title, *items)
    dialog.open()
    return dialog


def ask_open_path(parent: QWidget, title: str, file_types: str = "") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", file_types)
    return Path(name) if name else None


def ask_open_paths(parent: QWidget, title: str, file_types: str = "") -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, "", file_types)[0]]


def ask_save_path(parent: QWidget, title: str, suggestion: Path, file_types: str = "") -> Path | None:
    """A name typed without a suffix gets that of `suggestion`."""
    name, _ = QFileDialog.getSaveFileName(parent, title, str(suggestion), file_types)
    if not name or Path(name).suffix:
        return Path(name) if name else None
    # The dialog asked before replacing the name as typed, but not this one.
    if (path := Path(name + suggestion.suffix)).exists():
        return ask_save_path(parent, title, path, file_types)
    return path


def ask_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None
