"""A stretch of a document with its mentions highlighted, from which the user can select."""

import re
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit

from reviewapp.gui.theme import colour
from reviewapp.text.mentions import Document, Mention
from reviewapp.text.references import resolve_references

# Qt makes one line break of "\r\n", and takes U+FDD0 and U+FDD1 for marks of its own, so offsets would shift.
# Tabs, and the breaks of lines that were wrapped for another width, only make a passage harder to read.
_AS_SPACE = re.compile(r"[\r\t\ufdd0\ufdd1]|(?<=[^\n]{60})\n(?=\w)")


class Passage(QPlainTextEdit):
    """Offsets here are the document's. Qt's own count a character beyond U+FFFF as two."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document_id = ""
        self.mentions: Sequence[Mention] = ()
        self._start, self._text = 0, ""
        self._current: Mention | None = None
        self._references: list[tuple[int, int]] = []

    def show_text(
        self, document: Document, start: int, end: int, mentions: Sequence[Mention], current: Mention | None = None
    ) -> None:
        """A selection stays while the text and the current mention do."""
        text = document.text[start:end]
        moved = (document.id, start, text, current) != (self.document_id, self._start, self._text, self._current)
        self.document_id, self._start, self._text, self._current = document.id, start, text, current
        if moved or mentions != self.mentions:
            self.mentions = mentions
            self._references = self._find_references()
        if moved:
            self.setPlainText(_AS_SPACE.sub(" ", text))
            self._centre()
        self._highlight()

    def selected_span(self) -> tuple[int, int]:
        """Without blanks at its ends; empty, at the caret, if nothing is selected."""
        start, end = (
            self._offset(place) for place in (self.textCursor().selectionStart(), self.textCursor().selectionEnd())
        )
        text = self._text[start - self._start : end - self._start]
        start += len(text) - len(text.lstrip())
        return start, start + len(text.strip())

    def cursor_over(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._place(start))
        cursor.setPosition(self._place(end), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self.textCursor().hasSelection():
            self._centre()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.toPlainText():
            self._highlight()

    def _centre(self) -> None:
        if self._current:
            self.setTextCursor(self.cursor_over(self._current.start, self._current.start))
            self.centerCursor()

    def _highlight(self) -> None:
        marks = []
        for mention in self.mentions:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self.cursor_over(mention.start, mention.end)
            mark.format.setBackground(colour("mark" if mention == self._current else "accent_soft"))
            mark.format.setFontUnderline(mention == self._current)
            marks.append(mark)
        for span in self._references:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self.cursor_over(*span)
            mark.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
            mark.format.setForeground(colour("accent"))
            marks.append(mark)
        self.setExtraSelections(marks)

    def _find_references(self) -> list[tuple[int, int]]:
        """The pronouns and descriptions that seem to mean the current mention or, without one, any."""
        shift = self._start
        names = [replace(each, start=each.start - shift, end=each.end - shift) for each in self.mentions]
        return [
            (each.start + shift, each.end + shift)
            for each, name in resolve_references(Document(self.document_id, self._text), names)
            if self._current is None or name.start + shift == self._current.start
        ]

    def _place(self, offset: int) -> int:
        return len(self._text[: offset - self._start].encode("utf-16-le")) // 2

    def _offset(self, place: int) -> int:
        return self._start + len(self._text.encode("utf-16-le")[: 2 * place].decode("utf-16-le", "ignore"))
