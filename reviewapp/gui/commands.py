"""Every menu entry and shortcut. The menus and the shortcut sheet are both made from this list."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QPushButton

from reviewapp.gui.widgets.controls import ButtonRole, button


@dataclass(frozen=True)
class Entry:
    menu: str
    text: str
    keys: tuple[str, ...] = ()
    starts_group: bool = False


class Command(Enum):
    NEW = Entry("File", "New project", ("Ctrl+N",))
    OPEN = Entry("File", "Open a project…", ("Ctrl+O",))
    SAMPLE = Entry("File", "Try the sample")
    REVIEWER = Entry("File", "Reviewer's name…", starts_group=True)
    STOP = Entry("File", "Stop the running job", ("Ctrl+.",))
    CLOSE = Entry("File", "Close the project", ("Ctrl+W",), starts_group=True)
    QUIT = Entry("File", "Quit", ("Ctrl+Q",))

    MATCH = Entry("Decide", "Match", ("Y",))
    NONMATCH = Entry("Decide", "Non-match", ("N",))
    UNSURE = Entry("Decide", "Unsure", ("U",))
    SKIP = Entry("Decide", "Skip for now", ("S",))
    UNDO = Entry("Decide", "Undo", ("Ctrl+Z",), starts_group=True)
    REDO = Entry("Decide", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y"))
    NOTE = Entry("Decide", "Write a note", ("T",), starts_group=True)
    REASON = Entry("Decide", "Give a reason", ("R",))
    BULK = Entry("Decide", "Decide all listed pairs…", ("Ctrl+B",), starts_group=True)
    RETRAIN = Entry("Decide", "Learn from the answers now", ("Ctrl+R",))

    RIVALS = Entry("Records", "Other candidates", ("C",))
    NONE_OF_THESE = Entry("Records", "None of these", ("0",))
    HOUSEHOLD = Entry("Records", "Others at the same address", ("A",))
    FIND_PARTNER = Entry("Records", "Find another record", ("F",))
    SPLIT = Entry("Records", "Split off from the group", ("X",), starts_group=True)
    MOVE = Entry("Records", "Move to another group", ("V",))
    MERGE = Entry("Records", "Merge with another group", ("M",))
    MARK_NAME = Entry("Records", "Mark the selection as a name", ("W",), starts_group=True)
    NOT_A_NAME = Entry("Records", "Not a name", ("D",))
    REVEAL = Entry("Records", "Reveal masked values", ("E",), starts_group=True)
    COPY = Entry("Records", "Copy the pair", ("Ctrl+Shift+C",))

    NEXT = Entry("List", "Next in the list", ("J",))
    PREVIOUS = Entry("List", "Previous in the list", ("K",))
    QUEUE = Entry("List", "Back to the queue", ("Q",))
    SEARCH = Entry("List", "Search", ("Ctrl+F", "/"), starts_group=True)
    FILTER = Entry("List", "Filter…", ("Ctrl+Shift+F",))
    NEXT_ZONE = Entry("List", "Next zone", ("Z",))
    ORDER = Entry("List", "Switch the queue's order", ("O",))
    LIST = Entry("List", "Show or hide the list", ("L",))

    SCORES = Entry("View", "Show or hide scores", ("Ctrl+Shift+H",))
    THEME = Entry("View", "Light or dark", ("Ctrl+D",))
    LARGER = Entry("View", "Larger text", ("Ctrl++", "Ctrl+="), starts_group=True)
    SMALLER = Entry("View", "Smaller text", ("Ctrl+-",))
    USUAL_SIZE = Entry("View", "Usual text size", ("Ctrl+0",))

    MANUAL = Entry("Help", "Manual", ("F1",))
    SHORTCUTS = Entry("Help", "Keyboard shortcuts", ("?", "Ctrl+/"))

    @property
    def key_text(self) -> str:
        return QKeySequence(self.value.keys[0]).toString(QKeySequence.SequenceFormat.NativeText)


Handlers = Mapping[Command, Callable[[], object]]

# A held key may walk through a list, but never decides twice.
_REPEATING = {Command.NEXT, Command.PREVIOUS}
QUICKEST_REPRESS_MS = 5

# Keys that the focused widget handles itself, for the shortcut sheet.
OTHER_KEYS = {
    "Ctrl+1 … 9": "Go to a page",
    "1 … 9": "Pick that candidate",
    "↑ ↓": "Scroll a long pair",
    "Enter": "Open the chosen row",
    "Esc": "Back to the pair",
    "Tab": "Next control",
}


class HeldKeyGuard(QObject):
    """An event filter for the native window, which keeps a held key from triggering its shortcut again.

    X11 repeats a key as a release and a press with one timestamp. Qt marks the press as a repeat only if both have
    arrived when it looks, which on a busy machine they may not have.
    """

    _released = (0, 0)  # key, timestamp

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.isAutoRepeat():
            return False
        if event.type() == QEvent.Type.KeyRelease:
            self._released = event.key(), event.timestamp()
        elif event.type() == QEvent.Type.ShortcutOverride and self._is_repeat(event):
            event.accept()
            return True
        return False

    def _is_repeat(self, event: QKeyEvent) -> bool:
        key, time = self._released
        return event.key() == key and time > 0 and event.timestamp() - time < QUICKEST_REPRESS_MS


class Commands(QObject):
    """The window's actions. One is enabled while the window or the page on screen has a handler for it."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._handlers: Handlers = {}
        names = dict.fromkeys(command.value.menu for command in Command)
        self.menus = {name: window.menuBar().addMenu(f"&{name}") for name in names}
        self.actions = {command: self._add(command) for command in Command}

    def route(self, handlers: Handlers) -> None:
        self._handlers = handlers
        for command, action in self.actions.items():
            action.setEnabled(command in handlers)

    def _add(self, command: Command) -> QAction:
        entry = command.value
        action = QAction(entry.text, self, autoRepeat=command in _REPEATING)
        action.setShortcuts([QKeySequence(key) for key in entry.keys])
        action.triggered.connect(lambda: self._handlers[command]())
        if entry.starts_group:
            self.menus[entry.menu].addSeparator()
        self.menus[entry.menu].addAction(action)
        return action


def command_button(
    command: Command, on_click: Callable[[], object], role: ButtonRole = "", text: str = ""
) -> QPushButton:
    """A button that teaches its shortcut."""
    name = text or command.value.text
    key = f"key {command.key_text}" if command.key_text.isdigit() else command.key_text  # or it reads as a count
    widget = button(f"{name}  ({key})", on_click, role)
    widget.setAccessibleName(name)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    return widget
