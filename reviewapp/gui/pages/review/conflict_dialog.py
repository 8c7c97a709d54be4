"""Settling answers that cannot all be right."""

from PySide6.QtWidgets import QWidget

from reviewapp.gui.desk import Desk
from reviewapp.gui.widgets.controls import label
from reviewapp.gui.widgets.dialogs import Dialog
from reviewapp.gui.widgets.pair_table import PairTable
from reviewapp.gui.wording import standing
from reviewapp.workflow.conflicts import Conflict
from reviewapp.workflow.showing import pair_name, pair_rows


def settle_conflict(parent: QWidget, desk: Desk, conflict: Conflict) -> None:
    """Cancelling leaves the earlier answers as they are, and does not write the new one."""
    moving = conflict.kind == "second partner" and conflict.entry is not None
    earlier = PairTable("Earlier answers", first_header="Answer")
    rows = pair_rows(desk.workspace, conflict.pairs)
    earlier.show_pairs(rows, [f"{standing(row)}: {pair_name(desk.workspace, row.pair)}" for row in rows])

    def settle() -> None:
        kept = () if moving else earlier.without_selected(conflict.pairs)
        desk.review.settle(conflict, [pair for pair in conflict.pairs if pair not in kept])
        desk.say("Moved the link. The other record is back in the queue." if moving else "Took that answer back.")
        desk.answered()

    dialog = Dialog(
        parent,
        "This record already has a partner" if moving else "These answers conflict",
        label(conflict.message, wrap=True),
        (earlier, 1),
        accept="Move the link" if moving else "Take back the selected answer",
        on_accept=settle,
        width=52,
    )
    if moving:
        dialog.accept_button.setFocus()
    dialog.open()
