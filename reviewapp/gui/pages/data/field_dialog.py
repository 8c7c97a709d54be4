"""Editing one compared field: its columns on each side, its kind, and how its values are read."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from reviewapp.errors import SettingsError
from reviewapp.gui.widgets.controls import Choice, check_box, label, line_edit
from reviewapp.gui.widgets.dialogs import Dialog
from reviewapp.gui.widgets.layouts import column, form, row
from reviewapp.matching.settings import Columns, Field
from reviewapp.store.sides import Side
from reviewapp.tables.kinds import DateOrder, Kind
from reviewapp.workflow.workspace import Workspace

AUTOMATIC = "Automatic"
DATE_ORDERS = {
    "Day first": DateOrder.DAY_FIRST,
    "Month first": DateOrder.MONTH_FIRST,
    "Year first": DateOrder.YEAR_FIRST,
}


class TickList(QListWidget):
    """Names to tick. Those ticked at the start come first, in their order."""

    def __init__(self, name: str, options: Sequence[str], ticked: Sequence[str] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMaximumHeight(6 * self.fontMetrics().height())
        for option in dict.fromkeys([*ticked, *options]):
            item = QListWidgetItem(option, self)
            item.setCheckState(Qt.CheckState.Checked if option in ticked else Qt.CheckState.Unchecked)

    def ticked(self) -> tuple[str, ...]:
        items = map(self.item, range(self.count()))
        return tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)


class ColumnsEditor(QWidget):
    def __init__(self, side: Side, columns: Columns) -> None:
        super().__init__()
        self._side = side
        self.names = TickList(f"Columns of {side.name}", side.columns, columns.names)
        self.aliases = TickList(f"Other values in {side.name}", side.columns, columns.aliases)
        self.separator = line_edit(f"Separator in {side.name}", "Such as ;", columns.separator or "")
        self.date_order = Choice(f"Date order in {side.name}", {AUTOMATIC: None} | DATE_ORDERS, columns.date_order)
        lists = row(
            column(label("Columns, joined", "muted"), self.names, gap=2),
            column(label("Columns with other values", "muted"), self.aliases, gap=2),
        )
        details = form({"Several values in a cell, split at": self.separator, "Date order": self.date_order})
        self.setLayout(column(label(side.name, "heading"), lists, details))

    def columns(self) -> Columns:
        if not self.names.ticked():
            raise SettingsError(f"Tick at least one column of {self._side.name}.")
        separator = self.separator.text() or None
        return Columns(self.names.ticked(), self.aliases.ticked(), separator, self.date_order.value())


def edit_field(
    parent: QWidget, workspace: Workspace, field: Field | None, metrics: Sequence[str], use: Callable[[Field], object]
) -> None:
    """With `field` None, make a new one."""
    start = field or Field("", Kind.TEXT, Columns(()), Columns(()))
    name = line_edit("Name", "That of its first column", start.name)
    kind = Choice("Kind", {each.capitalize(): each for each in Kind}, start.kind)
    metric = Choice("Compare by", {AUTOMATIC: None} | {each: each for each in metrics}, start.metric)
    detect = check_box("Detect", start.placeholders is None)
    placeholders = line_edit(
        "Values that mean missing", "None; or list them, parted by ;", "; ".join(start.placeholders or ())
    )
    placeholders.setDisabled(detect.isChecked())
    detect.toggled.connect(placeholders.setDisabled)
    editors = [ColumnsEditor(workspace.left, start.left)]
    if not workspace.one_file:
        editors.append(ColumnsEditor(workspace.right, start.right))

    def accept() -> None:
        left, right = editors[0].columns(), editors[-1].columns()
        listed = tuple(value for part in placeholders.text().split(";") if (value := part.strip()))
        missing = None if detect.isChecked() else listed
        use(Field(name.text().strip() or left.names[0], kind.value(), left, right, metric.value(), missing))

    general = form(
        {"Name": name, "Kind": kind, "Compare by": metric, "Values that mean missing": row(detect, placeholders)}
    )
    title = "Change a field" if field else "Compare another field"
    Dialog(parent, title, general, row(*editors, gap=24), accept="Use this field", on_accept=accept).open()
