"""The Documents page: each text with its names, what could not be read, and what the table's columns are for."""

from functools import partial

from PySide6.QtWidgets import QListWidget, QSpinBox

from reviewapp.gui.commands import Handlers
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.pages.documents.correcting import CorrectionBar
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
from reviewapp.workflow.documents_correcting import retag, unlearned_corrections
from reviewapp.workflow.documents_mentions import LONGEST_MENTION, collection_of, mentions_between
from reviewapp.workflow.documents_table import column_roles, set_roles
from reviewapp.workflow.team_masking import masked_columns
from reviewapp.workflow.wording import counted

_PART = 50_000  # characters shown at a time
_MASKED = Document("", "This project masks some columns, so its documents are not shown.")


class DocumentsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._ids = document_ids(desk.workspace.database)
        self.summary, self.notice = paragraph(), Banner("Notice")
        self.documents = QListWidget()
        self.documents.setUniformItemSizes(True)
        self.documents.setAccessibleName("Documents")
        self.documents.addItems(self._ids)
        self.documents.setCurrentRow(0)
        self.passage = Passage("The document")
        self.part = QSpinBox(prefix="Part ", minimum=1)
        self.part.setAccessibleName("Part of the document")
        self.corrections = CorrectionBar(desk, self.passage)
        skipped = collection_of(desk.workspace).skipped
        self.skipped = Table("Not read", ["Document", "Why it was not read"])
        self.skipped.set_rows(skipped.items())
        unread = Card(f"Not read ({len(skipped):,})", (self.skipped, 1))
        text = Card("", (self.passage, 1), row((self.corrections, 1), self.part), margin=8)
        texts = splitter((Card("", self.documents, margin=6), 25), (text, 75))
        roles = [] if desk.workspace.one_file else [button("The table's columns…", self._ask_roles)]
        body = splitter((texts, 70), (unread, 30), vertical=True) if skipped else texts
        self.lay_out(page_heading("Documents", self.summary, *roles), self.notice, (body, 1))
        self.documents.currentRowChanged.connect(self._show_document)
        self.part.valueChanged.connect(self._show_document)
        self.setFocusProxy(self.documents)

    def refresh(self) -> None:
        workspace = self.desk.workspace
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

    def _show_document(self) -> None:
        workspace = self.desk.workspace
        masked = bool(masked_columns(workspace))
        document = _MASKED if masked else read_document(workspace.database, self._ids[self.documents.currentRow()])
        self.corrections.setHidden(masked)
        self.part.setMaximum(-(-len(document.text) // _PART))
        self.part.setVisible(self.part.maximum() > 1)
        start = (self.part.value() - 1) * _PART
        stretch = start, start + _PART + LONGEST_MENTION
        self.passage.show_text(document, *stretch, mentions_between(workspace.left, document.id, *stretch))

    def _ask_roles(self) -> None:
        options = {role.capitalize(): str(role) for role in Role}
        roles = column_roles(self.desk.workspace)
        choices = {name: Choice(name, options, str(role)) for name, role in roles.items()}

        def accept() -> None:
            chosen = {name: choice.value() for name, choice in choices.items()}
            self.desk.change_records("Linking the names again", set_roles, chosen)

        fields = scrolling(holder(form(choices)))
        dialogs.Dialog(self, "What each column holds", (fields, 1), accept="Link again", on_accept=accept).open()
