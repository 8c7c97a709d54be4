"""The lead's overrides of the method: link type, scoring, blocking passes and rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from reviewapp.gui.pages.data.field_dialog import AUTOMATIC, TickList
from reviewapp.gui.widgets.controls import Choice, button, check_box, paragraph
from reviewapp.gui.widgets.dialogs import Dialog
from reviewapp.gui.widgets.layouts import STRETCH, column, form, row
from reviewapp.gui.widgets.panels import Card
from reviewapp.gui.widgets.table import Table
from reviewapp.matching.settings import BlockingPass, Field, LinkType, Rule, Settings
from reviewapp.workflow.workspace import Workspace

LINK_TYPES = {
    AUTOMATIC: None,
    "One to one: each record has at most one partner": LinkType.ONE_TO_ONE,
    "Many to one: each record of the first file has at most one": LinkType.MANY_TO_ONE,
    "One to many: each record of the second file has at most one": LinkType.ONE_TO_MANY,
    "Many to many": LinkType.MANY_TO_MANY,
}
COMBINATIONS = {
    "Learn how much each field counts (SVM)": "svm",
    "Average the fields": "average",
    "Compare each record as one text": "single-string",
}
PASSES = {
    "exact": "Exactly the same",
    "token": "A word in common",
    "4-gram": "Four letters in common",
    "sorted-neighbourhood": "Neighbours when sorted",
    "canopy": "Similar text (canopy)",
}
ACTIONS = {"never-link": "Never link", "always-review": "Always review"}
RELATIONS = {"differs": "differs from", "equals": "equals", "before": "is before", "after": "is after"}


def _choice(name: str, words: dict[str, str]) -> Choice:
    return Choice(name, {text: value for value, text in words.items()})


class MethodEditor(QWidget):
    def __init__(self, workspace: Workspace, change: Callable[[Settings], object]) -> None:
        super().__init__()
        self._workspace, self._use = workspace, change
        self._field_names: list[str] = []
        self.link_type = Choice("Partners", {"Groups of any size": None} if workspace.one_file else LINK_TYPES)
        self.link_type.on_choice(lambda: self._change(link_type=self.link_type.value()))
        self.combination = Choice("Scoring", COMBINATIONS)
        self.combination.on_choice(lambda: self._change(combination=self.combination.value()))
        self.learned = check_box("Learn which spelling differences are usual in each field")
        self.learned.clicked.connect(lambda on: self._change(learned_distance=on))
        self.automatic = check_box("Also choose passes automatically")
        self.automatic.clicked.connect(lambda on: self._change(automatic_blocking=on))
        self.passes = Table("Blocking passes", ["Pairs with", "In"], "No passes of your own.")
        self.rules = Table("Rules", ["Action", "When"], "No rules.")
        method = Card("Method", form({"Partners": self.link_type, "Scoring": self.combination}), self.learned)
        passes = Card(
            "Which pairs are compared",
            paragraph("Each blocking pass proposes pairs to compare. Add one if true matches are never proposed."),
            self.automatic,
            (self.passes, 1),
            row(button("Add a pass…", self._add_pass), button("Remove the pass", self._remove_pass), STRETCH),
        )
        rules = Card(
            "Rules",
            paragraph(
                "Rules outrank the model, but not a reviewer. For example: never link when death is before diagnosis."
            ),
            (self.rules, 1),
            row(button("Add a rule…", self._add_rule), button("Remove the rule", self._remove_rule), STRETCH),
        )
        self.setLayout(column(method, (row((passes, 1), (rules, 1), gap=10), 1), gap=10))

    def show_settings(self, fields: Sequence[Field]) -> None:
        settings = self._workspace.settings
        self._field_names = [field.name for field in fields]
        self.link_type.set_value(settings.link_type)
        if self._workspace.scoring and settings.link_type is None and not self._workspace.one_file:
            self.link_type.setItemText(0, f"{AUTOMATIC} (last used: {self._workspace.link_type})")
        self.combination.set_value(settings.combination)
        self.learned.setChecked(settings.learned_distance)
        self.automatic.setChecked(settings.automatic_blocking)
        self.passes.set_rows((PASSES[each.method], ", ".join(each.fields)) for each in settings.blocking)
        self.rules.set_rows(
            (ACTIONS[rule.action], f"“{rule.left_column}” {RELATIONS[rule.relation]} “{rule.right_column}”")
            for rule in settings.rules
        )

    def _change(self, **changes: Any) -> None:
        self._use(replace(self._workspace.settings, **changes))

    def _add_pass(self) -> None:
        method, fields = _choice("Pairs with", PASSES), TickList("In these fields", self._field_names)

        def accept() -> None:
            self._change(blocking=(*self._workspace.settings.blocking, BlockingPass(method.value(), fields.ticked())))

        layout = form({"Pairs with": method, "In these fields": fields})
        Dialog(self, "Add a blocking pass", layout, accept="Add the pass", on_accept=accept).open()

    def _add_rule(self) -> None:
        action, relation = _choice("Action", ACTIONS), _choice("Relation", RELATIONS)
        left = Choice("Column of the first record", self._workspace.left.columns)
        right = Choice("Column of the second record", self._workspace.right.columns)

        def accept() -> None:
            rule = Rule(action.value(), left.value(), relation.value(), right.value())
            self._change(rules=(*self._workspace.settings.rules, rule))

        layout = form({"Action": action, "when the first record's": left, "": relation, "the second record's": right})
        Dialog(self, "Add a rule", layout, accept="Add the rule", on_accept=accept).open()

    def _remove_pass(self) -> None:
        self._change(blocking=self.passes.without_selected(self._workspace.settings.blocking))

    def _remove_rule(self) -> None:
        self._change(rules=self.rules.without_selected(self._workspace.settings.rules))
