"""The Review page for documents: the same queue and keys, with passages, ranked entries and corrections."""

from PySide6.QtWidgets import QBoxLayout

from reviewapp.gui.commands import Handlers
from reviewapp.gui.desk import Desk
from reviewapp.gui.pages.documents.correcting import CorrectionBar
from reviewapp.gui.pages.documents.entries_panel import EntriesPanel
from reviewapp.gui.pages.documents.mention_view import MentionView
from reviewapp.gui.pages.review.page import ReviewPage
from reviewapp.gui.pages.review.related import RelatedPanel
from reviewapp.gui.widgets.layouts import holder, row
from reviewapp.workflow.deciding import candidates_of, pairs_at
from reviewapp.workflow.documents_groups import NEW_ENTITY
from reviewapp.workflow.team_masking import masked_columns
from reviewapp.workflow.wording import counted


class MentionReviewPage(ReviewPage):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        view, card = self.card.view, self.card.layout()
        assert isinstance(view, MentionView) and isinstance(card, QBoxLayout)
        self.corrections = CorrectionBar(desk, *(pane.passage for pane in (view.mention, view.other) if pane))
        self.corrections.marked.connect(self._ask_about)
        card.addWidget(self.corrections)
        if isinstance(self.related, EntriesPanel):
            self._work.addWidget(holder(row((self.related, 5), (self.related.beside, 3), gap=4)))
            self._work.setSizes([6600, 3400])

    def refresh(self) -> None:
        super().refresh()
        self.corrections.setHidden(bool(masked_columns(self.desk.workspace)))

    def handlers(self) -> Handlers:
        can_correct = self.detail and not self.corrections.isHidden()
        return {**super().handlers(), **(self.corrections.handlers if can_correct else {})}

    def _ask_about(self, mention_id: str) -> None:
        workspace = self.desk.workspace
        for pair in pairs_at(workspace, candidates_of(workspace, left=workspace.left.number_of(mention_id))[:1]):
            self._open(pair)

    def _make_related(self) -> RelatedPanel:
        return super()._make_related() if self.desk.workspace.one_file else EntriesPanel(self.desk)

    def _also(self) -> list[int]:
        return self.related.ticked(anywhere=False) if isinstance(self.related, EntriesPanel) else []

    def _none_of_these(self) -> None:
        if not isinstance(self.related, EntriesPanel):
            super()._none_of_these()
            return
        others = self.related.ticked(anywhere=True)
        self.review.none_of_these("left", *self.answers.remarks(), also=others, action=NEW_ENTITY)
        self._after(None, f"✕ Not in the table: a new entity with {counted(len(others) + 1, 'mention')}.")
