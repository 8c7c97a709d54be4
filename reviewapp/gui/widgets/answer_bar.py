"""The answer buttons, and the reason and note that go with an answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from reviewapp.gui.commands import Command, Handlers, command_button
from reviewapp.gui.widgets.controls import ButtonRole, Choice, line_edit
from reviewapp.gui.widgets.layouts import row
from reviewapp.store.decisions import Answer, Decision
from reviewapp.workflow.review import REASONS

_ANSWERS: dict[Command, tuple[Answer, ButtonRole, str]] = {
    Command.MATCH: ("match", "good", "✓ Match"),
    Command.NONMATCH: ("nonmatch", "bad", "✕ Non-match"),
    Command.UNSURE: ("unsure", "warning", "? Unsure"),
}


class AnswerBar(QWidget):
    def __init__(self, answer: Callable[[Answer], object], skip: Callable[[], object]) -> None:
        super().__init__()
        self.reason = Choice("Reason")
        self.note = line_edit("Note", f"Note  ({Command.NOTE.key_text})")
        self.handlers: Handlers = {
            **{command: partial(answer, verdict) for command, (verdict, _, _) in _ANSWERS.items()},
            Command.SKIP: skip,
            Command.NOTE: self.note.setFocus,
            Command.REASON: self._open_reasons,
        }
        buttons = [
            command_button(command, self.handlers[command], role, text) for command, (_, role, text) in _ANSWERS.items()
        ]
        buttons.append(command_button(Command.SKIP, skip, text="Skip"))
        for each in buttons:
            each.setProperty("large", True)
        self.setLayout(row(*buttons, self.reason, (self.note, 1)))
        self.show_remarks(None)

    def remarks(self) -> tuple[str, str]:
        """The note and the reason."""
        return self.note.text().strip(), self.reason.value()

    def show_remarks(self, decision: Decision | None) -> None:
        note, reason = (decision.note, decision.reason) if decision else ("", "")
        reasons = {each.capitalize(): each for each in (*REASONS, reason) if each}
        self.reason.set_options({f"No reason  ({Command.REASON.key_text})": ""} | reasons, reason)
        self.note.setText(note)

    def _open_reasons(self) -> None:
        self.reason.setFocus()
        self.reason.showPopup()
