"""Cards, figures, inline messages and empty states."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QWidget

from reviewapp.gui import theme
from reviewapp.gui.widgets.controls import ButtonRole, button, label, paragraph, restyle
from reviewapp.gui.widgets.layouts import STRETCH, Item, clear, column, row

Offers = Mapping[str, Callable[[], object]]

# A tone is never told by its colour alone.
TONE_SIGNS: dict[theme.Tone, str] = {"info": "ℹ", "good": "✓", "warning": "⚠", "bad": "✕"}


def page_heading(title: str, purpose: str | QLabel, *controls: Item) -> QHBoxLayout:
    words = column(label(title, "title"), paragraph(purpose) if isinstance(purpose, str) else purpose, gap=0)
    return row((words, 1), *controls)


class Card(QFrame):
    def __init__(self, title: str, *items: Item, margin: int = 12) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(title)
        heading = [label(title, "heading")] if title else []
        self.setLayout(column(*heading, *items, margin=margin))


class Figure(QFrame):
    """One large number under its name, with a line that explains it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(name)
        self.value = label("–", "figure")
        self.detail = paragraph()
        self.setLayout(column(label(name, "strong"), self.value, self.detail, STRETCH, gap=0, margin=10))

    def set(self, value: str, detail: str = "") -> None:
        self.value.setText(value)
        self.detail.setText(detail)


class Banner(QFrame):
    """An inline message, hidden until it has something to say, with buttons for what can be done about it."""

    def __init__(self, name: str = "Message") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._said: object = None
        self._sign = label(role="strong")
        self._message = label(wrap=True)
        self._offers = row()
        layout = row(self._sign, (self._message, 1), self._offers)
        layout.setContentsMargins(10, 5, 8, 5)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, tone: theme.Tone = "info", offers: Offers | None = None) -> None:
        """Show `text`; empty text hides the banner."""
        self._acts = dict(offers or {})
        if (said := (text, tone, list(self._acts))) == self._said:
            return
        self._said = said
        restyle(self, "tone", tone)
        self._sign.setText(TONE_SIGNS[tone])
        self._message.setText(text)
        self.setAccessibleDescription(text)
        clear(self._offers)
        for name in self._acts:
            self._offers.addWidget(button(name, partial(self._take_up, name)))
        self.setVisible(bool(text))

    def _take_up(self, offer: str) -> None:
        self._acts[offer]()

    def text(self) -> str:
        return self._message.text()


class EmptyState(QWidget):
    """Stands in for content that is absent or finished: why, and what to do next."""

    def __init__(
        self, icon: str, title: str = "", text: str = "", offers: Offers | None = None, first: ButtonRole = "primary"
    ) -> None:
        super().__init__()
        self._first = first
        picture = QLabel()
        picture.setPixmap(theme.icon(icon, "faint").pixmap(48, 48))
        self.title = label(role="title", wrap=True)
        self.text = paragraph()
        for each in (picture, self.title, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._offers = row()
        middle = column(STRETCH, picture, self.title, self.text, row(STRETCH, self._offers, STRETCH), STRETCH, gap=12)
        self.setLayout(row(STRETCH, (middle, 4), STRETCH))
        self.say(title, text, offers)

    def say(self, title: str, text: str, offers: Offers | None = None) -> None:
        self.title.setText(title)
        self.text.setText(text)
        clear(self._offers)
        for place, (name, act) in enumerate((offers or {}).items()):
            self._offers.addWidget(button(name, act, "" if place else self._first))
