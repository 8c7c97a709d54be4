"""Below the passage: the mention's entries in order, and the other mentions that the answer can cover."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from reviewapp.gui.desk import Desk
from reviewapp.gui.pages.review.related import HOUSEHOLD, PICK_KEYS, RIVALS, RelatedPanel
from reviewapp.gui.widgets.controls import ElidedLabel, tip
from reviewapp.gui.widgets.layouts import column, holder
from reviewapp.gui.wording import standing
from reviewapp.workflow.deciding import candidates_of
from reviewapp.workflow.documents_groups import Companion, companions
from reviewapp.workflow.documents_mentions import from_mention_on
from reviewapp.workflow.showing import PairRow, scored_rows
from reviewapp.workflow.team_masking import masked_columns

_LISTED = 500
_COVERS = "Every answer covers the ticked mentions in this document. “None of these” also covers those in others."


class EntriesPanel(RelatedPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._companions: list[Companion] = []
        self._choices: dict[str, bool] = {}  # the user's own ticks, by mention id, which a retrain must not undo
        self.tabs.setTabVisible(HOUSEHOLD, False)
        self.side.hide()  # an entry's other mentions are not this mention's business
        self.rivals.setAccessibleName("Entries")
        self.caption = ElidedLabel(role="strong")
        self.others = QListWidget()
        self.others.setAccessibleName("Other mentions that the answer covers")
        self.others.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.others.itemChanged.connect(self._remember)
        self.beside = holder(column(self.caption, (self.others, 1), gap=4, margin=4))
        self.beside.setToolTip(tip(_COVERS))

    def show_around(self, pair_row: PairRow, hide_scores: bool) -> None:
        if self._row is None or pair_row.left_id != self._row.left_id:
            self._choices = {}
            self.search.clear()
            self.found.show_candidates([], pair_row.pair, hide_scores)
            self.tabs.setCurrentIndex(RIVALS)
        self._row, self._hide_scores = pair_row, hide_scores
        self._show_entries(pair_row)
        self._show_companions(pair_row.pair[0])
        self._enable_pick()

    def ticked(self, anywhere: bool) -> list[int]:
        """The other mentions that an answer covers: in this document only, unless `anywhere`."""
        ids = self._desk.workspace.left.id_of
        chosen = (each for each in self._companions if self._choices.get(ids(each.number), not each.is_settled))
        return [each.number for each in chosen if anywhere or each.same_chain]

    def _show_household(self) -> None:
        """Mentions have no addresses."""

    def _show_entries(self, pair_row: PairRow) -> None:
        workspace = self._desk.workspace
        entries = scored_rows(workspace, candidates_of(workspace, left=pair_row.pair[0]))
        if self._hide_scores:
            entries.sort(key=lambda each: each.right_text)
        self.rivals.pairs = [each.pair for each in entries]
        rows = (
            [place if place <= PICK_KEYS else "", standing(each, self._hide_scores), each.right_id, each.right_text]
            for place, each in enumerate(entries, 1)
        )
        self.rivals.set_rows(rows, ["Key", "Chance", "Id", "Entry"])
        if pair_row.pair in self.rivals.pairs:
            self.rivals.selectRow(self.rivals.pairs.index(pair_row.pair))
        self.tabs.setTabText(RIVALS, f"Entries ({len(entries)})")

    def _show_companions(self, number: int) -> None:
        workspace = self._desk.workspace
        self._companions = [] if masked_columns(workspace) else companions(workspace, number)[:_LISTED]
        ticked = set(self.ticked(anywhere=True))
        self.others.clear()
        for each in self._companions:
            passage = workspace.left.table["passage"][each.number].as_py()
            where = "Here" if each.same_chain else each.mention.document
            item = QListWidgetItem(f"{where}: {from_mention_on(passage)}")
            item.setToolTip(tip(passage))
            item.setData(Qt.ItemDataRole.UserRole, workspace.left.id_of(each.number))
            item.setCheckState(Qt.CheckState.Checked if each.number in ticked else Qt.CheckState.Unchecked)
            self.others.addItem(item)
        here = sum(each.same_chain for each in self._companions)
        elsewhere = len(self._companions) - here
        covered = [f"Also answers {here} here."] * bool(here) + [f"Key 0 adds {elsewhere} elsewhere."] * bool(elsewhere)
        self.caption.setText(" ".join(covered))
        self.beside.setVisible(bool(self._companions))

    def _remember(self, item: QListWidgetItem) -> None:
        self._choices[item.data(Qt.ItemDataRole.UserRole)] = item.checkState() == Qt.CheckState.Checked
