"""Filtering the list by answer, by weight, and by which fields agree."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from reviewapp.gui.widgets.controls import Choice, button, label
from reviewapp.gui.widgets.dialogs import Dialog
from reviewapp.gui.widgets.layouts import STRETCH, form, holder, row, scrolling
from reviewapp.matching.results import Agreement
from reviewapp.workflow.ranked_list import Query
from reviewapp.workflow.workspace import Workspace

ANY = "Any"
WEIGHT_LIMIT = 200.0
ANSWERS = {
    ANY: None,
    "Still to answer": "open",
    "Answered": "answered",
    "Match": "match",
    "Non-match": "nonmatch",
    "Unsure": "unsure",
    "Disputed": "disputed",
    "Answered before a record changed": "changed",
}
AGREEMENTS = {
    ANY: None,
    "= Agrees": Agreement.SAME,
    "≈ Is similar": Agreement.SIMILAR,
    "≠ Differs": Agreement.DIFFERENT,
    "– Is missing": Agreement.MISSING,
}


class WeightBound(QDoubleSpinBox):
    """A weight, or "Any"."""

    def __init__(self, name: str, weight: float | None) -> None:
        super().__init__(minimum=-WEIGHT_LIMIT, maximum=WEIGHT_LIMIT, decimals=1)
        self.setSpecialValueText(ANY)
        self.setAccessibleName(name)
        self.setValue(-WEIGHT_LIMIT if weight is None else weight)

    def weight(self) -> float | None:
        return None if self.value() == -WEIGHT_LIMIT else self.value()

    def stepBy(self, steps: int) -> None:
        self.setValue(0 if self.weight() is None else self.value() + steps)


def count_filters(query: Query) -> int:
    return len(query.agreement) + sum(each is not None for each in (query.verdict, query.min_weight, query.max_weight))


def ask_filters(parent: QWidget, workspace: Workspace, query: Query, use: Callable[[Query], object]) -> None:
    answer = Choice("Answer", ANSWERS, query.verdict)
    lowest, highest = WeightBound("Lowest weight", query.min_weight), WeightBound("Highest weight", query.max_weight)
    wanted = dict(query.agreement)
    fields = {each.name: Choice(each.name, AGREEMENTS, wanted.get(each.name)) for each in workspace.model.fields}

    def accept() -> None:
        agreement = tuple((name, choice.value()) for name, choice in fields.items() if choice.value())
        use(
            replace(
                query,
                verdict=answer.value(),
                min_weight=lowest.weight(),
                max_weight=highest.weight(),
                agreement=agreement,
            )
        )

    def clear() -> None:
        use(replace(query, verdict=None, min_weight=None, max_weight=None, agreement=()))
        dialog.reject()

    dialog = Dialog(
        parent,
        "Filter the list",
        form({"Answer": answer, "Weight from": row((lowest, 1), label("to"), (highest, 1))}),
        label("Fields", "heading"),
        (scrolling(holder(form(fields))), 1),
        row(button("Clear all filters", clear, "quiet"), STRETCH),
        accept="Filter",
        on_accept=accept,
    )
    dialog.open()
