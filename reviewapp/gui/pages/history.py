"""Every answer, newest first. Any of them can be opened and changed."""

from reviewapp.errors import InputError
from reviewapp.gui.commands import Command, Handlers
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.widgets.controls import ElidedLabel, button, check_box, line_edit, on_typing_pause
from reviewapp.gui.widgets.layouts import row
from reviewapp.gui.widgets.panels import Card, page_heading
from reviewapp.gui.widgets.table import Table
from reviewapp.gui.wording import VERDICTS, local_time
from reviewapp.workflow import history
from reviewapp.workflow.documents_groups import NEW_ENTITY
from reviewapp.workflow.documents_mentions import has_documents
from reviewapp.workflow.history import HistoryRow

PAGE_LENGTH = 50
HEADERS = ["When", "Reviewer", "Answer", "First record", "Second record", "Remarks"]
ACTIONS = {
    "none-left": "none of these",
    "none-right": "none of these",
    NEW_ENTITY: "none of these",
    "bulk": "in bulk",
    "settle": "settled a conflict",
    "confirm": "whole group",
}


class HistoryPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._start = 0
        self._rows: list[HistoryRow] = []
        record = "name" if has_documents(desk.workspace) else "id"
        self.search = line_edit("Search the history", f"Search by {record}, reviewer, answer, reason or note  ( / )")
        on_typing_pause(self.search, lambda: self._show_from(0))
        self.replaced = check_box("Include answers that were changed or undone")
        self.replaced.toggled.connect(lambda: self._show_from(0))
        self.table = Table(
            "Answers", HEADERS, "No answers here yet. Each one that you give is listed, and can be changed."
        )
        self.table.stretch(3, 4)
        self.table.on_activate(self._open)
        self.search.returnPressed.connect(self.table.setFocus)
        self.count = ElidedLabel()
        self.newer = button("Newer", lambda: self._show_from(self._start - PAGE_LENGTH))
        self.older = button("Older", lambda: self._show_from(self._start + PAGE_LENGTH))
        self.change = button("Open and change", lambda: self._open(self.table.currentRow()), "primary")
        self.lay_out(
            page_heading("History", "Open any pair to change its answer or its note. Nothing is ever overwritten."),
            (
                Card(
                    "",
                    row((self.search, 1), self.replaced),
                    (self.table, 1),
                    row((self.count, 1), self.newer, self.older, self.change),
                ),
                1,
            ),
        )
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        self._show_from(self._start)

    def handlers(self) -> Handlers:
        return {Command.SEARCH: self.search.setFocus}

    def _show_from(self, start: int) -> None:
        found = history.decisions(self.desk.workspace, self.search.text(), live_only=not self.replaced.isChecked())
        self._start = start if start < len(found) else 0
        stop = min(self._start + PAGE_LENGTH, len(found))
        self._rows = history.history_rows(self.desk.workspace, found[self._start : stop])
        selected = max(self.table.currentRow(), 0)
        self.table.set_rows(map(_cells, self._rows))
        self.table.selectRow(min(selected, len(self._rows) - 1))
        self.count.setText(f"{self._start + 1:,} to {stop:,} of {len(found):,}" if found else "")
        self.newer.setEnabled(self._start > 0)
        self.older.setEnabled(stop < len(found))
        self.change.setEnabled(bool(found))

    def _open(self, place: int) -> None:
        if (pair := self._rows[place].pair) is None:
            raise InputError("One of these records is no longer in its file, so the answer has no effect.")
        self.desk.show_pair(*pair)


def _cells(entry: HistoryRow) -> tuple[str, ...]:
    decision = entry.decision
    answer = VERDICTS[decision.verdict][0] if decision.verdict else "Taken back"
    remarks = [
        "a record has changed since" if entry.changed else "",
        "" if decision.action in ("answer", "note") else ACTIONS.get(decision.action, decision.action),
        decision.reason,
        decision.note,
    ]
    return (
        local_time(decision.time),
        decision.reviewer,
        answer if entry.is_live or not decision.verdict else f"{answer} (replaced)",
        entry.left_text,
        entry.right_text,
        " · ".join(filter(None, remarks)),
    )
