"""The New names page: the groups of mentions that have no entry, each to be reviewed once."""

import numpy as np

from reviewapp.errors import InputError
from reviewapp.gui.desk import Desk
from reviewapp.gui.page import Page
from reviewapp.gui.widgets.controls import button, paragraph
from reviewapp.gui.widgets.panels import Card, page_heading
from reviewapp.gui.widgets.table import Table
from reviewapp.workflow.documents_groups import NewEntity, new_entities
from reviewapp.workflow.team_masking import masked_columns
from reviewapp.workflow.wording import counted

_SHOWN = 500


class NewEntitiesPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._entities: list[NewEntity] = []
        self.summary = paragraph()
        headers = ["Id", "Name", "Type", "Mentions", "Documents", "Status", "Also written"]
        self.table = Table("New names", headers, "Every name seems to be in the table.")
        self.table.on_activate(lambda place: self._review([self._entities[place]]))
        review = button("Review each once", self._review_open, "primary")
        self.lay_out(page_heading("New names", self.summary, review), (Card("", (self.table, 1), margin=6), 1))
        self.setFocusProxy(self.table)

    def refresh(self) -> None:
        self._entities = sorted(new_entities(self.desk.workspace), key=lambda each: each.confirmed)
        masked = bool(masked_columns(self.desk.workspace))
        self.table.set_rows(_row(each, masked) for each in self._entities[:_SHOWN])
        confirmed = sum(each.confirmed for each in self._entities)
        found = f"The table seems to lack {counted(len(self._entities), 'name')}; confirmed so far: {confirmed:,}."
        self.summary.setText(found + f" The first {_SHOWN} are listed." * (len(self._entities) > _SHOWN))

    def _review_open(self) -> None:
        if not (waiting := [each for each in self._entities if not each.confirmed]):
            raise InputError("No new name is left to review.")
        self._review(waiting)

    def _review(self, entities: list[NewEntity]) -> None:
        """Each by its first mention and that mention's best entry."""
        scored, best = np.unique(self.desk.workspace.scores.left, return_index=True)
        best_of = dict(zip(scored.tolist(), best.tolist(), strict=True))
        self.desk.review.follow(
            np.array([best_of[each.numbers[0]] for each in entities if each.numbers[0] in best_of], int)
        )
        self.desk.go_to("Review")


def _row(entity: NewEntity, masked: bool) -> list[object]:
    name, *others = ["(masked)"] if masked else entity.names
    status = "✓ Confirmed" if entity.confirmed else "Not reviewed"
    return [entity.id, name, entity.type, len(entity.numbers), entity.documents, status, ", ".join(others)]
