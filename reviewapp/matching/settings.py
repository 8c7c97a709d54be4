"""What a lead can override. The defaults leave every choice to the matcher."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from reviewapp.tables.kinds import DateOrder, Kind


class LinkType(StrEnum):
    ONE_TO_ONE = "one-to-one"
    MANY_TO_ONE = "many-to-one"  # a left record has at most one partner
    ONE_TO_MANY = "one-to-many"  # a right record has at most one partner
    MANY_TO_MANY = "many-to-many"
    CLUSTERS = "clusters"  # one file

    @property
    def left_has_one_partner(self) -> bool:
        return self in (LinkType.ONE_TO_ONE, LinkType.MANY_TO_ONE)

    @property
    def right_has_one_partner(self) -> bool:
        return self in (LinkType.ONE_TO_ONE, LinkType.ONE_TO_MANY)


@dataclass(frozen=True)
class Columns:
    """Where one table keeps a field."""

    names: tuple[str, ...]  # joined with spaces when there are several
    aliases: tuple[str, ...] = ()  # columns with other values of the field, such as a maiden name
    separator: str | None = None  # splits a cell that holds several values
    date_order: DateOrder | None = None  # None: settled by the values


@dataclass(frozen=True)
class Field:
    """One thing that is compared. With one file, `left` and `right` are the same."""

    name: str
    kind: Kind
    left: Columns
    right: Columns
    metric: str | None = None  # a name in `similarity.metrics.METRICS`; None: the kind's own comparison
    placeholders: tuple[str, ...] | None = None  # values that mean "missing"; None: detected


@dataclass(frozen=True)
class BlockingPass:
    """One way to propose pairs, on the named fields."""

    method: Literal["exact", "token", "4-gram", "sorted-neighbourhood", "canopy"]
    fields: tuple[str, ...]


@dataclass(frozen=True)
class Rule:
    """Never link, or always review, the pairs whose left value stands in `relation` to the right value."""

    action: Literal["never-link", "always-review"]
    left_column: str
    relation: Literal["differs", "equals", "before", "after"]
    right_column: str


@dataclass(frozen=True)
class Tolerance:
    """How the two thresholds are set: from tolerated errors, unless a weight is given."""

    false_links: float = 0.005  # share of the automatic links
    missed_links: float = 0.002  # share of the true matches
    upper: float | None = None
    lower: float | None = None
    automatic_links: bool = True


@dataclass(frozen=True)
class Settings:
    fields: tuple[Field, ...] | None = None
    link_type: LinkType | None = None
    blocking: tuple[BlockingPass, ...] = ()  # added to the automatic passes
    automatic_blocking: bool = True
    combination: Literal["svm", "average", "single-string"] = "svm"
    learned_distance: bool = True
    rules: tuple[Rule, ...] = ()
    tolerance: Tolerance = Tolerance()
