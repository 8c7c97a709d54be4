"""What the Review page tells a reviewer about where the work stands, and what to do next."""

from collections.abc import Callable
from functools import partial

from reviewapp.gui.desk import Desk
from reviewapp.gui.pages.review.conflict_dialog import settle_conflict
from reviewapp.gui.widgets.panels import Banner, EmptyState
from reviewapp.workflow import models
from reviewapp.workflow.conflicts import Conflict, standing_conflicts
from reviewapp.workflow.documents_mentions import awaits_linking, collection_of, has_documents
from reviewapp.workflow.pace import ReviewProgress
from reviewapp.workflow.queue import Order
from reviewapp.workflow.team_merging import packet_statuses
from reviewapp.workflow.wording import counted

SetOrder = Callable[[Order], object]

ALL_CLEAR = "No possible link is left to review"
LEVELLED_OFF = "More answers have stopped teaching the model. It is quicker now to go through the possible links."
NO_PAIRS = "No two records are alike enough to compare. If some should be, check how the columns are paired."


class Notice(Banner):
    def __init__(self, desk: Desk, set_order: SetOrder) -> None:
        super().__init__("Notice")
        self._desk, self._set_order = desk, set_order
        self._conflicts: list[Conflict] = []
        self._unread = len(collection_of(desk.workspace).skipped) if has_documents(desk.workspace) else 0
        self._levelled_off = (0, False)  # as of which run

    def look_for_conflicts(self) -> bool:
        """A reviewer's own answers cannot make one, so this is needed only on arriving from elsewhere."""
        self._conflicts = standing_conflicts(self._desk.workspace)
        return bool(self._conflicts)

    def refresh(self, progress: ReviewProgress) -> None:
        desk = self._desk
        if self._conflicts and self.look_for_conflicts():
            settle = partial(settle_conflict, self, desk, self._conflicts[0])
            self.say(f"The answers hold {counted(len(self._conflicts), 'conflict')}.", "warning", {"Settle…": settle})
        elif awaits_linking(desk.workspace) and desk.is_scoring:
            self.say("You can carry on. New and corrected names join the queue once they have been linked.")
        elif awaits_linking(desk.workspace):
            self.say(
                "The names have changed since they were linked.",
                "warning",
                {"Link the names": partial(desk.rescore, blocking=True)},
            )
        elif self._unread and not progress.answered:
            text = f"{counted(self._unread, 'document')} could not be read in full."
            self.say(text, "warning", {"See why": partial(desk.go_to, "Documents")})
        elif desk.review.current is None or desk.workspace.is_packet:
            self.say("")
        elif not progress.left:
            text = f"{ALL_CLEAR}. You can export now, or check more pairs to teach the model."
            self.say(text, "good", {"Export": partial(desk.go_to, "Export")})
        elif desk.review.order is Order.TEACH and self._has_levelled_off():
            self.say(LEVELLED_OFF, "info", {"Switch to them": partial(self._set_order, Order.CLEAR)})
        else:
            self.say("")

    def _has_levelled_off(self) -> bool:
        workspace = self._desk.workspace
        if self._levelled_off[0] != workspace.scored.run.number:
            self._levelled_off = workspace.scored.run.number, models.has_levelled_off(workspace)
        return self._levelled_off[1]


class Finished(EmptyState):
    def __init__(self, desk: Desk, set_order: SetOrder) -> None:
        super().__init__("done")
        self._desk, self._set_order = desk, set_order

    def refresh(self, progress: ReviewProgress) -> None:
        desk, workspace = self._desk, self._desk.workspace
        saved = f"{counted(progress.answered, 'answer')} saved."
        export = {"Export": partial(desk.go_to, "Export")}
        if out := sum(each.state == "out" for each in packet_statuses(workspace)):
            self.say("Nothing is left for you", f"{saved} Still out with others: {counted(out, 'work packet')}.")
        elif workspace.is_packet:
            self.say("Every pair is answered", f"{saved} Close this window and send the file back.")
        elif not len(workspace.scores) and has_documents(workspace):
            self.say("Nothing to review", "No name seems to be mentioned twice.", export)
        elif not len(workspace.scores):
            self.say("Nothing to review", NO_PAIRS, {"See the data": partial(desk.go_to, "Data")})
        elif desk.review.order is Order.CLEAR:
            self.say(ALL_CLEAR, saved, export | {"Check more pairs": partial(self._set_order, Order.TEACH)})
        else:
            self.say("Every pair is answered", saved, export)
