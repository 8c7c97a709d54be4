"""The two steps of erasing a record: name it, and then confirm with its values in view."""

from functools import partial

import pyarrow as pa
from PySide6.QtWidgets import QWidget

from reviewapp.gui.desk import Desk
from reviewapp.gui.widgets import dialogs
from reviewapp.gui.widgets.controls import Choice, label, line_edit, paragraph, restyle
from reviewapp.gui.widgets.layouts import form
from reviewapp.gui.widgets.table import Table
from reviewapp.store.sides import SideName
from reviewapp.workflow.erase import Erasure, erase, preview_erasure
from reviewapp.workflow.showing import visible_columns


def ask_erasure(parent: QWidget, desk: Desk, sides: dict[str, SideName]) -> None:
    side = Choice("Source", sides)
    record_id = line_edit("Id of the record")
    dialogs.Dialog(
        parent,
        "Erase a record",
        paragraph("For a request to be forgotten. The record leaves the project with every decision on it."),
        form({"Source": side, "Id": record_id}),
        accept="Find the record",
        on_accept=lambda: _confirm(parent, desk, record_id.text(), side.value()),
    ).open()
    record_id.setFocus()


def _confirm(parent: QWidget, desk: Desk, record_id: str, side: SideName) -> None:
    source = desk.workspace.side(side)
    values = Table("The record", ["Column", "Value"], "A refresh removed this record. Only its history is left.")
    if source.numbers_of_ids(pa.array([record_id]))[0] >= 0:
        record, shown = source.values(source.number_of(record_id)), visible_columns(desk.workspace, side)
        values.set_rows((name, "; ".join(each)) for name, each in record.items() if name in shown)
    confirm_erasure(parent, desk, record_id, side, values)


def confirm_erasure(parent: QWidget, desk: Desk, record_id: str, side: SideName, shown: QWidget) -> None:
    def done(erased: Erasure) -> None:
        desk.reload(partial(dialogs.tell, parent, "Erased", erased.describe()))

    dialog = dialogs.Dialog(
        parent,
        f"Erase {record_id}?",
        shown,
        label(preview_erasure(desk.workspace, record_id, side).warning(), wrap=True),
        accept="Erase for good",
        on_accept=lambda: desk.run("Erasing", erase, record_id, side, done=done, blocking=True),
    )
    restyle(dialog.accept_button, "role", "bad")
    dialog.accept_button.setDefault(False)  # a second press of Enter must not erase anything
    dialog.open()
