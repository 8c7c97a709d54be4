"""One pair, without the model's view, and the answer keys: what an audit and an adjudication have in common."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QWidget

from reviewapp.gui.commands import Command, Handlers
from reviewapp.gui.desk import Desk
from reviewapp.gui.pages.review.pair_card import make_pair_view
from reviewapp.gui.widgets.answer_bar import AnswerBar
from reviewapp.gui.widgets.controls import label
from reviewapp.gui.widgets.layouts import column
from reviewapp.gui.widgets.panels import Card
from reviewapp.store.decisions import Answer
from reviewapp.workflow import pair_detail
from reviewapp.workflow.workspace import Pair


class BlindQuestion(QWidget):
    def __init__(self, desk: Desk, answer: Callable[[Pair, Answer, str, str], object]) -> None:
        """`answer` gets the pair, the verdict, the note and the reason."""
        super().__init__()
        self._desk, self._write = desk, answer
        self._waiting: list[Pair] = []
        self._revealed: pair_detail.PairDetail | None = None
        self.caption = label(role="strong", wrap=True)
        self.view = make_pair_view(desk)
        self.answers = AnswerBar(self._answer, self._skip)
        self.setLayout(column((Card("", self.caption, (self.view, 1), margin=8), 1), self.answers))
        self.setFocusProxy(self.view)
        self.view.reveal_wanted.connect(self._reveal)
        self.answers.note.returnPressed.connect(self.view.setFocus)
        self.answers.reason.on_choice(self.view.setFocus)
        QShortcut("Esc", self).activated.connect(self.view.setFocus)

    @property
    def pair(self) -> Pair:
        return self._waiting[0]

    def ask(self, pairs: list[Pair]) -> None:
        """Keep the pair on screen while it is among `pairs`. One that has come back, by an undo, goes first."""
        wanted, known = set(pairs), set(self._waiting)
        self._show([pair for pair in pairs if pair not in known] + [pair for pair in self._waiting if pair in wanted])

    def handlers(self) -> Handlers:
        return {**self.answers.handlers, Command.REVEAL: partial(self._reveal, None), Command.COPY: self.view.copy}

    def _show(self, waiting: list[Pair]) -> None:
        if waiting[:1] != self._waiting[:1]:
            self._revealed = None
            self.answers.show_remarks(None)
        self._waiting = waiting
        if waiting:
            self.view.show_pair(self._revealed or pair_detail.pair_detail(self._desk.workspace, self.pair), blind=True)

    def _answer(self, verdict: Answer) -> None:
        self.view.setFocus()
        self._write(self.pair, verdict, *self.answers.remarks())

    def _skip(self) -> None:
        self._show(self._waiting[1:] + self._waiting[:1])
        self._desk.changed.emit()

    def _reveal(self, field: str | None) -> None:
        self._revealed = pair_detail.reveal(self._desk.workspace, self.pair, [field] if field else None)
        self._show(self._waiting)
