"""A mention in its passage, beside the entry or the other mention that it may be."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QStackedLayout, QWidget

from reviewapp.gui.widgets.controls import ElidedLabel, label, paragraph
from reviewapp.gui.widgets.layouts import STRETCH, column, holder, row, scrolling
from reviewapp.gui.widgets.pair_view import PairView
from reviewapp.gui.widgets.passage import Passage
from reviewapp.gui.wording import signed
from reviewapp.store.documents import read_document
from reviewapp.workflow.documents_mentions import mentions_between, mentions_of
from reviewapp.workflow.pair_detail import PairDetail
from reviewapp.workflow.team_masking import masked_columns
from reviewapp.workflow.workspace import Workspace

_REACH = 3000  # characters on either side
_LONGEST_VALUE = 2000
_TELLING = 0.5  # the weight from which a kind of evidence is worth naming
_REASONS = 4


class MentionPane(QWidget):
    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__()
        self._workspace = workspace
        self.title, self.source = ElidedLabel(role="heading"), ElidedLabel()
        self.passage = Passage(name)
        self.setLayout(column(self.title, self.source, (self.passage, 1), gap=2))

    def show_mention(self, number: int) -> None:
        side = self._workspace.left
        [mention] = mentions_of(side, [number])
        self.title.setText(" ".join(mention.text.split()))
        self.source.setText(f"in {mention.document}")
        stretch = max(mention.start - _REACH, 0), mention.end + _REACH
        document = read_document(self._workspace.database, mention.document)
        self.passage.show_text(document, *stretch, mentions_between(side, document.id, *stretch), mention)


class MentionView(QWidget):
    """Stands in for `PairView`. Where columns are masked it shows one, since a document's text cannot be masked."""

    reveal_wanted = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._detail: PairDetail | None = None
        self.mention = MentionPane(workspace, "The passage")
        self.other = MentionPane(workspace, "The other passage") if workspace.one_file else None
        self.entry_name, self.entry_id = ElidedLabel(role="heading"), ElidedLabel()
        self.entry_values, self.evidence = label(wrap=True), paragraph()
        self.entry_values.setAccessibleName("The entry")
        self.evidence.setAccessibleName("The evidence")
        values = scrolling(holder(column(self.entry_values, STRETCH, margin=4)))
        second = self.other or holder(column(self.entry_name, self.entry_id, (values, 1), gap=2))
        sides = row((self.mention, 1 if self.other else 3), (second, 1 if self.other else 2), gap=14)
        sides.setContentsMargins(10, 0, 4, 0)
        self.evidence.setIndent(10)
        self._masked = PairView(workspace.left.name, workspace.right.name)
        self._masked.reveal_wanted.connect(self.reveal_wanted)
        self._states = QStackedLayout(self)
        self._states.addWidget(holder(column((sides, 1), self.evidence, gap=4)))
        self._states.addWidget(self._masked)
        self.setFocusProxy(self.mention.passage)

    def show_pair(self, detail: PairDetail, blind: bool = False) -> None:
        """`blind` leaves out all that the model thinks."""
        self._detail = detail
        self._states.setCurrentIndex(bool(masked_columns(self._workspace)))
        if self._states.currentIndex():
            self._masked.show_pair(detail, blind)
            return
        left, right = detail.row.pair
        self.mention.show_mention(left)
        if self.other:
            self.other.show_mention(right)
        else:
            self._show_entry(detail)
        self.evidence.setText("" if blind else _evidence(detail))

    def copy(self) -> None:
        if self._detail:
            QApplication.clipboard().setText(f"{self._detail.row.left_text}\n{self._detail.row.right_text}")

    def _show_entry(self, detail: PairDetail) -> None:
        self.entry_name.setText(detail.fields[0].right.replace("\n", " · "))
        self.entry_id.setText(f"{detail.row.right_id} in {self._workspace.right.name}")
        lines = (f"{each.name}: {each.right[:_LONGEST_VALUE]}" for each in detail.others if each.right)
        self.entry_values.setText("\n".join(lines))


def _evidence(detail: PairDetail) -> str:
    weights = sorted(((each.weight or 0, each.name) for each in detail.fields), key=lambda each: -abs(each[0]))
    parts = []
    for heading, sign in (("For", 1), ("Against", -1)):
        if reasons := [f"{name} {signed(weight)}" for weight, name in weights if sign * weight >= _TELLING]:
            parts.append(f"{heading}: {', '.join(reasons[:_REASONS])}.")
    return "  ".join(parts)
