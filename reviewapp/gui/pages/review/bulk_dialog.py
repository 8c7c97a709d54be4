"""One answer for every listed pair, with a preview of what it would do."""

from typing import cast

import numpy as np
from PySide6.QtWidgets import QWidget

from reviewapp.gui.desk import MOST_DECIDED_IN_THE_WINDOW, Desk
from reviewapp.gui.pages.review.filter_dialog import count_filters
from reviewapp.gui.widgets.controls import Choice, line_edit, paragraph
from reviewapp.gui.widgets.dialogs import Dialog
from reviewapp.gui.widgets.layouts import form
from reviewapp.gui.widgets.pair_table import PairTable
from reviewapp.gui.widgets.panels import Banner
from reviewapp.matching.zones import Zone
from reviewapp.workflow import bulk, ranked_list, showing
from reviewapp.workflow.ranked_list import Query
from reviewapp.workflow.wording import counted

EXAMPLES = 20
ZONES = {Zone.LINK: "the links", Zone.POSSIBLE: "the possible links", Zone.NONLINK: "the non-links", None: "all pairs"}
ANSWERS = {"Choose…": None, "Match": "match", "Non-match": "nonmatch", "Unsure": "unsure"}


class BulkDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, query: Query) -> None:
        self._desk, self._query = desk, query
        self.answer = Choice("Answer", ANSWERS)
        self.note = line_edit("Note", "Saved with each answer")
        self.summary = Banner("What this would do")
        self.examples = PairTable("Examples", "Choose an answer to see what it would do.")
        self.examples.setMinimumHeight(220)
        super().__init__(
            parent,
            "Decide all listed pairs",
            paragraph(f"Listed now: {_listed(query)}."),
            form({"Answer": self.answer, "Note": self.note}),
            self.summary,
            (self.examples, 1),
            paragraph("The examples are those where this answer is least certain. One undo takes it all back."),
            accept="Decide",
            on_accept=self._apply,
            width=52,
        )
        self.accept_button.setEnabled(False)
        self.answer.on_choice(self._preview)

    def _preview(self) -> None:
        workspace, verdict = self._desk.workspace, self.answer.value()
        if verdict is None:
            self.accept_button.setEnabled(False)
            return
        self._plan = plan = bulk.preview(workspace, ranked_list.select(workspace, self._query), verdict)
        riskiest: np.ndarray = plan.indexes[::-1] if verdict == "match" else plan.indexes
        self.examples.show_pairs(showing.scored_rows(workspace, riskiest[:EXAMPLES]))
        left_alone = {
            "already answered": plan.answered,
            "settled by other answers": plan.settled,
            "in conflict with another": plan.conflicting,
        }
        sentences = [f"{counted(len(plan), 'pair')} will be answered “{self.answer.currentText().lower()}”."]
        if reasons := [f"{count:,} {why}" for why, count in left_alone.items() if count]:
            sentences.append(f"Left alone: {', '.join(reasons)}.")
        if wrong := round(plan.expected_wrong):
            sentences.append(f"The model expects about {wrong:,} of these answers to be wrong.")
        self.summary.say(" ".join(sentences), "warning" if wrong else "info")
        self.make_room()
        self.accept_button.setText(f"Decide {counted(len(plan), 'pair')}")
        self.accept_button.setEnabled(len(plan) > 0)

    def _apply(self) -> None:
        desk, plan, note = self._desk, self._plan, self.note.text().strip()

        def finish(count: int) -> None:
            desk.review.move_on_if_settled()
            desk.say(f"Decided {counted(count, 'pair')}. One undo takes them all back.")
            desk.answered()

        if len(plan) <= MOST_DECIDED_IN_THE_WINDOW:
            finish(bulk.apply(desk.workspace, plan, note))
        else:
            desk.run("Saving the answers", bulk.apply, plan, note, done=finish, blocking=True)


def _listed(query: Query) -> str:
    """The list itself may be hidden."""
    limits = [f"hold “{query.text}”"] * bool(query.text) + ["pass the filter"] * bool(count_filters(query))
    return ZONES[cast(Zone | None, query.zone)] + f" that {' and '.join(limits)}" * bool(limits)
