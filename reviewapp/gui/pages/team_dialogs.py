"""The Team page's dialogs."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from PySide6.QtWidgets import QScrollArea, QSpinBox, QWidget

from reviewapp.gui.desk import Desk
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import check_box, line_edit, paragraph
from reviewapp.gui.widgets.layouts import STRETCH, column, form, holder, scrolling
from reviewapp.gui.widgets.table import Table
from reviewapp.workflow import team_masking, team_tables
from reviewapp.workflow.pace import review_progress
from reviewapp.workflow.team_packets import PacketPlan, checked_reviewers
from reviewapp.workflow.workspace import Workspace

_USUAL_DOUBLE_REVIEW = 20  # percent
_REVEALS_LISTED = 500


class ColumnPicker:
    def __init__(self, names: Iterable[str], checked: Collection[str] = ()) -> None:
        self.boxes = {name: check_box(name, name in checked) for name in names}
        self.widget: QScrollArea = scrolling(holder(column(*self.boxes.values(), STRETCH, gap=2)))

    def chosen(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]


class PacketDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, make: Callable[[Path, PacketPlan], object]) -> None:
        waiting = review_progress(workspace).left
        self.reviewers = line_edit("Reviewers", "Names, with commas between")
        self.pairs = QSpinBox(minimum=1, maximum=max(len(workspace.scores), 1), value=waiting or 100)
        self.double_review = QSpinBox(maximum=100, value=_USUAL_DOUBLE_REVIEW, suffix="%")
        self.left_out = ColumnPicker(
            dict.fromkeys(workspace.left.table.column_names + workspace.right.table.column_names)
        )
        fields = {
            "Reviewers": self.reviewers,
            "Pairs in all": self.pairs,
            "Given to two reviewers": self.double_review,
            "Leave out": self.left_out.widget,
        }
        super().__init__(
            parent,
            "Make work packets",
            paragraph(
                f"Possible links waiting, which go first: {waiting:,}. A packet holds only the records it needs."
            ),
            form(fields),
            paragraph("The values of a column that is left out, and of those compared with it, are not in the files."),
            accept="Choose a folder…",
            on_accept=self._submit,
        )
        self._workspace, self._make = workspace, make

    def _submit(self) -> None:
        names = [name for name in self.reviewers.text().split(",") if name.strip()]
        share = self.double_review.value() / 100 if len(names) > 1 else 0
        plan = PacketPlan(names, self.pairs.value(), share, self.left_out.chosen())
        checked_reviewers(self._workspace, plan)
        if folder := dialogs.ask_folder(self, "Where to put the packets"):
            self._make(folder, plan)


class MaskDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        workspace = desk.workspace
        names = dict.fromkeys(workspace.left.columns + workspace.right.columns)
        self.columns = ColumnPicker(names, team_masking.masked_columns(workspace))
        text = (
            "A masked column, and any compared with it, shows only whether and where two values differ, here and in "
            "new packets. A reviewer can reveal a value, and each reveal is logged."
        )
        super().__init__(
            parent, "Mask columns", paragraph(text), self.columns.widget, accept="Save", on_accept=self._save
        )
        self._desk = desk

    def _save(self) -> None:
        team_masking.set_masked(self._desk.workspace, self.columns.chosen())
        self._desk.changed.emit()


def show_reveals(parent: QWidget, workspace: Workspace) -> None:
    log = team_tables.reveals_table(workspace)
    table = Table("Reveals", empty="No masked value has been revealed.")
    table.set_rows(
        (
            (time[:19].replace("T", " "), *(cell or "" for cell in rest))
            for time, *rest in map(dict.values, log[::-1][:_REVEALS_LISTED].to_pylist())
        ),
        ("Time (UTC)", "Reviewer", "Field", "Left id", "Right id"),
    )
    dialogs.Dialog(
        parent, "Log of reveals", paragraph(f"Reveals in all: {len(log):,}. The latest are first."), table, width=36
    ).open()
