"""What can be exported, and the choices that shape it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from reviewapp.errors import InputError
from reviewapp.workflow.options import check_switch, check_type


class _Choice(StrEnum):
    @classmethod
    def parse(cls, text: str) -> Self:
        if not isinstance(text, str) or text not in list(cls):
            raise InputError(f"“{text}” is not one of: {', '.join(cls)}.")
        return cls(text)


class ExportKind(_Choice):
    MENTIONS = "mentions"
    REFERENCES = "references"
    NEW_ENTRIES = "new-entries"
    LINKED = "linked"
    CROSSWALK = "crosswalk"
    UNMATCHED = "unmatched"
    ENTITIES = "entities"
    MERGED = "merged"
    PAIRS = "pairs"
    DECISIONS = "decisions"
    CHANGES = "changes"
    ID_MAP = "id-map"


# Only for a project made from documents.
DOCUMENT_KINDS = (ExportKind.MENTIONS, ExportKind.REFERENCES, ExportKind.NEW_ENTRIES)

# For each kind: its title, and what one row is.
DESCRIPTIONS = {
    ExportKind.MENTIONS: ("Mentions", "Every name in the documents, with its place and its entry."),
    ExportKind.REFERENCES: ("Pronouns and descriptions", "Each “she” or “the firm”, with the name it seems to mean."),
    ExportKind.NEW_ENTRIES: ("New entries", "A row for each person, organisation or place that the table lacks."),
    ExportKind.LINKED: ("Linked table", "Linked records together, with how each link was made."),
    ExportKind.CROSSWALK: ("Id crosswalk", "The ids that belong together, without the records' values."),
    ExportKind.UNMATCHED: ("Unmatched records", "The records that are linked to no other."),
    ExportKind.ENTITIES: ("Source with entity ids", "The source rows in their own order, each with its entity's id."),
    ExportKind.MERGED: ("Merged records", "One row for each entity, with the best value of each column."),
    ExportKind.PAIRS: ("Scored pairs", "Every pair that was kept, with its weight, zone and verdict."),
    ExportKind.DECISIONS: ("Decision log", "Every answer, change of mind and undo, in order."),
    ExportKind.CHANGES: ("Changed links", "The links that are new, lost or changed since the last refresh."),
    ExportKind.ID_MAP: ("Old-to-new entity ids", "Where the entities of earlier exports went after merges and splits."),
}


class Rows(_Choice):
    MATCHED = "matched"
    LEFT = "left"  # all of the left
    ALL = "all"


class Sides(_Choice):
    BOTH = "both"
    LEFT = "left"
    RIGHT = "right"


class MergeRule(_Choice):
    MOST_COMMON = "most-common"
    LEFT = "left"
    RIGHT = "right"
    LONGEST = "longest"
    MOST_RECENT = "most-recent"


@dataclass(frozen=True)
class ExportOptions:
    """Each choice may be given as its text, such as `kind="crosswalk"`."""

    kind: ExportKind = ExportKind.LINKED
    rows: Rows | None = None  # linked and crosswalk; None: matched rows with two files, all rows with one
    side: Sides = Sides.BOTH  # unmatched and entities
    best_guess: bool = False  # let the model settle the possible links that nobody has reviewed
    rule: MergeRule = MergeRule.MOST_COMMON  # merged: for the columns that `rules` does not name
    rules: Mapping[str, MergeRule] = field(default_factory=dict)
    date_column: str | None = None  # merged: what "most recent" goes by

    def __post_init__(self) -> None:
        check_switch("best_guess", self.best_guess)
        check_type("rules", self.rules, Mapping, f"a dict from column names to one of {', '.join(MergeRule)}")
        check_type("date_column", self.date_column, str | None, "a column's name")
        parsed = {
            "kind": ExportKind.parse(self.kind),
            "rows": None if self.rows is None else Rows.parse(self.rows),
            "side": Sides.parse(self.side),
            "rule": MergeRule.parse(self.rule),
            "rules": {column: MergeRule.parse(rule) for column, rule in self.rules.items()},
        }
        for name, value in parsed.items():
            object.__setattr__(self, name, value)
