"""The Documents page: each text with its names, what could not be read, and what the table's columns are for."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListWidget, QSpinBox

from reviewapp.errors import InputError
from reviewapp.gui.commands import Handlers
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.pages.documents.correcting import CorrectionBar, touched_mentions
from reviewapp.gui.pages.refresh.erase_dialog import confirm_erasure
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import Choice, button, paragraph
from reviewapp.gui.widgets.layouts import form, holder, row, scrolling, splitter
from reviewapp.gui.widgets.panels import Banner, Card, page_heading
from reviewapp.gui.widgets.passage import Passage
from reviewapp.gui.widgets.table import Table
from reviewapp.store.documents import document_ids, read_document
from reviewapp.text.linking.roles import Role
from reviewapp.text.mentions import Document
from reviewapp.workflow import scoring
from reviewapp.workflow.documents_adding import add_documents
from reviewapp.workflow.documents_correcting import retag, unlearned_corrections
from reviewapp.workflow.documents_mentions import (
    LONGEST_MENTION,
    collection_of,
    mention_at,
    mention_id,
    mentions_between,
)
from reviewapp.workflow.documents_source import DocumentSource
from reviewapp.workflow.documents_table import column_roles, set_roles
from reviewapp.workflow.team_masking import masked_columns
from reviewapp.workflow.wording import counted

_PART = 50_000  # characters shown at a time
_MASKED = Document("", "This project masks some columns, so its documents are not shown.")


class DocumentsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._ids: list[str] = []
        self.summary, self.notice = paragraph(), Banner("Notice")
        self.documents = QListWidget()
        self.documents.setUniformItemSizes(True)
        self.documents.setAccessibleName("Documents")
        self.passage = Passage("The document")
        self.part = QSpinBox(prefix="Part ", minimum=1)
        self.part.setAccessibleName("Part of the document")
        self.corrections = CorrectionBar(desk, self.passage)
        self.skipped = Table("Not read", ["Document", "Why"])
        self._unread = Card("Not read, or to be checked", (self.skipped, 1))
        self._erase_name = button("Erase the name…", self._ask_erase_name, "quiet")
        erase = button("Erase the document…", self._ask_erase_document, "quiet")
        text = Card("", (self.passage, 1), row((self.corrections, 1), self._erase_name, self.part), margin=8)
        texts = splitter((Card("", (self.documents, 1), erase, margin=6), 25), (text, 75))
        roles = [] if desk.workspace.one_file else [button("The table's columns…", self._ask_roles)]
        body = splitter((texts, 70), (self._unread, 30), vertical=True)
        add = button("Add documents…", self._ask_documents)
        self.lay_out(page_heading("Documents", self.summary, add, *roles), self.notice, (body, 1))
        self.documents.currentRowChanged.connect(self._show_document)
        self.part.valueChanged.connect(self._show_document)
        self.setFocusProxy(self.documents)

    def refresh(self) -> None:
        workspace = self.desk.workspace
        self._list_documents()
        found = f"{counted(len(workspace.left), 'name')} in {counted(len(self._ids), 'document')}."
        self.summary.setText(f"{found} Select a name that was missed or cut short, and mark it.")
        if scoring.needs_match(workspace) and not self.desk.is_scoring:
            offer = {"Link the names": partial(self.desk.rescore, partial(self.desk.go_to, "Review"), blocking=True)}
            self.notice.say("These names have not been linked yet.", "info", offer)
        elif waiting := unlearned_corrections(workspace):
            offer = {"Find the names again": partial(self.desk.change_records, "Finding the names again", retag)}
            self.notice.say(f"The name finder has yet to learn from {counted(waiting, 'correction')}.", "info", offer)
        else:
            self.notice.say("")
        self._show_document()

    def handlers(self) -> Handlers:
        return {} if self.corrections.isHidden() else self.corrections.handlers

    def _list_documents(self) -> None:
        workspace = self.desk.workspace
        self.skipped.set_rows(collection_of(workspace).skipped.items())
        self._unread.setVisible(bool(self.skipped.rows))
        if (ids := document_ids(workspace.database)) != self._ids:
            self._ids, place = ids, self.documents.currentRow()
            with QSignalBlocker(self.documents):
                self.documents.clear()
                self.documents.addItems(ids)
                self.documents.setCurrentRow(min(max(place, 0), len(ids) - 1))

    def _show_document(self) -> None:
        workspace = self.desk.workspace
        masked = bool(masked_columns(workspace))
        document = _MASKED if masked else read_document(workspace.database, self._ids[self.documents.currentRow()])
        self.corrections.setHidden(masked)
        self._erase_name.setHidden(masked)
        self.part.setMaximum(-(-len(document.text) // _PART))
        self.part.setVisible(self.part.maximum() > 1)
        start = (self.part.value() - 1) * _PART
        stretch = start, start + _PART + LONGEST_MENTION
        self.passage.show_text(document, *stretch, mentions_between(workspace.left, document.id, *stretch))

    def _ask_documents(self) -> None:
        def finish() -> None:
            self.desk.say(f"Added {counted(len(document_ids(self.desk.workspace.database)) - before, 'document')}.")

        before = len(self._ids)
        if paths := dialogs.ask_open_paths(self, "Choose the documents to add"):
            self.desk.change_mentions("Adding documents", add_documents, DocumentSource(paths), then=finish)

    def _ask_erase_document(self) -> None:
        what = paragraph("The document leaves the project, with its names and every decision on them.")
        confirm_erasure(self, self.desk, self._ids[self.documents.currentRow()], "left", what)

    def _ask_erase_name(self) -> None:
        """The selection need not have been found as a name."""
        start, end = self.passage.selected_span()
        if start == end:
            if not (touched := touched_mentions(self.passage)):
                raise InputError("Click on a highlighted name, or select the words to erase.")
            start, end = touched[0].start, touched[0].end
        document = read_document(self.desk.workspace.database, self.passage.document_id)
        name = mention_at(document, start, end)
        what = paragraph(f"“{name.text}” is blotted out here. Other places that give the name are not changed.")
        confirm_erasure(self, self.desk, mention_id(name), "left", what)

    def _ask_roles(self) -> None:
        options = {role.capitalize(): str(role) for role in Role}
        roles = column_roles(self.desk.workspace)
        choices = {name: Choice(name, options, str(role)) for name, role in roles.items()}

        def accept() -> None:
            chosen = {name: choice.value() for name, choice in choices.items()}
            self.desk.change_records("Linking the names again", set_roles, chosen)

        fields = scrolling(holder(form(choices)))
        dialogs.Dialog(self, "What each column holds", (fields, 1), accept="Link again", on_accept=accept).open()
