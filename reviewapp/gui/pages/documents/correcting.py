"""The controls with which a user adds, fixes or deletes a mention in a passage."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from reviewapp.errors import InputError
from reviewapp.gui.commands import Command, Handlers, command_button
from reviewapp.gui.desk import Desk
from reviewapp.gui.widgets.controls import Choice
from reviewapp.gui.widgets.layouts import STRETCH, row
from reviewapp.gui.widgets.passage import Passage
from reviewapp.text.mentions import ORGANISATION, PERSON, PLACE, Correction, Mention
from reviewapp.workflow.documents_correcting import correct
from reviewapp.workflow.documents_mentions import mention_id

_TYPES = {"Type: not said": "", "Person": PERSON, "Organisation": ORGANISATION, "Place": PLACE}


class CorrectionBar(QWidget):
    """Acts on the selection or, with none, on the mention at the caret."""

    marked = Signal(str)  # the new mention's id

    def __init__(self, desk: Desk, *passages: Passage) -> None:
        super().__init__()
        self._desk, self._passages = desk, passages
        self.type = Choice("Type of name", _TYPES)
        self.handlers: Handlers = {Command.MARK_NAME: self._mark, Command.NOT_A_NAME: self._delete}
        mark, delete = (command_button(command, act, "quiet") for command, act in self.handlers.items())
        self.setLayout(row(mark, self.type, delete, STRETCH, gap=4))

    def _mark(self) -> None:
        passage = self._passage()
        start, end = passage.selected_span()
        touched = touched_mentions(passage)
        if start == end and not (touched and self.type.value()):
            raise InputError("Select the whole name in the text first.")
        if start == end:
            start, end = touched[0].start, touched[0].end
        name_type = self.type.value() or next((each.type for each in touched), "")
        self._correct([Correction(passage.document_id, start, end, name_type)], "Marked as a name.")

    def _delete(self) -> None:
        if not (touched := touched_mentions(self._passage())):
            raise InputError("Click on a highlighted name first.")
        corrections = [Correction(each.document, each.start, each.end, None) for each in touched]
        self._correct(corrections, "No longer a name.")

    def _passage(self) -> Passage:
        return max(self._passages, key=lambda each: (each.textCursor().hasSelection(), each.hasFocus()))

    def _correct(self, corrections: list[Correction], done: str) -> None:
        def finish() -> None:
            self._desk.say(f"{done}  {Command.UNDO.key_text} undoes it.")
            if corrections[0].type is not None:
                self.marked.emit(mention_id(corrections[0]))

        self.type.setCurrentIndex(0)
        self._desk.change_mentions("Correcting the names", correct, corrections, then=finish)


def touched_mentions(passage: Passage) -> list[Mention]:
    start, end = passage.selected_span()
    if start == end:
        return [each for each in passage.mentions if each.start <= start <= each.end][-1:]
    return [each for each in passage.mentions if each.start < end and start < each.end]
