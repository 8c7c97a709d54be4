"""Link rates by subgroup, and linked against unlinked records, with small counts suppressed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError
from reviewapp.matching.arrays import components, distinct
from reviewapp.matching.links import Pairs
from reviewapp.matching.pairing import column_uses
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.store.sides import Side, SideName
from reviewapp.tables.dates import parse_dates
from reviewapp.tables.findings import Use
from reviewapp.tables.kinds import Kind
from reviewapp.tables.placeholders import find_placeholders
from reviewapp.tables.strings import among
from reviewapp.workflow.report_layout import Block, Grid, Paragraph, Section, decimal, percent
from reviewapp.workflow.team_masking import masked_columns
from reviewapp.workflow.workspace import Workspace

SMALLEST_COUNT = 5
MOST_GROUPS = 12
SUPPRESSED = "*"
_BLANK, _OTHERS = "(blank)", "(all others)"


@dataclass(frozen=True)
class Group:
    label: str
    linked: int
    unlinked: int
    suppressed: bool = False

    @property
    def records(self) -> int:
        return self.linked + self.unlinked


@dataclass(frozen=True, eq=False)
class _Outcome:
    """What became of each record of one side."""

    side: Side
    linked: np.ndarray  # (records,) bool
    individual: np.ndarray  # (records,) the same number for records that are linked together


def subgroup_sections(workspace: Workspace, links: Pairs, chosen: Sequence[str] | None) -> list[Section]:
    """`chosen` are the columns to group by; None: the usual ones."""
    chosen = usual_subgroups(workspace) if chosen is None else chosen
    for name in chosen:
        if name not in (known := dict.fromkeys([*workspace.left.columns, *workspace.right.columns])):
            raise InputError(f"There is no column “{name}” to group by. Choose from: {', '.join(known)}.")
    rates: list[Block] = [
        Paragraph(
            "A group that links less often than the rest is under-represented in the linked data. Counts under "
            f"{SMALLEST_COUNT} are suppressed ({SUPPRESSED}), and so are those from which they could be worked out."
        )
    ]
    comparisons: list[Block] = [
        Paragraph(
            "Each row gives the share of the linked and of the unlinked records that have a trait. A standardised "
            "difference beyond ±0.1 is commonly read as an imbalance. Suppressed groups are left out."
        )
    ]
    for which, outcome in _outcomes(workspace, links).items():
        groupings = {
            title: count_groups(values, outcome.linked, outcome.individual)
            for title, values in _groupings(workspace, which, chosen).items()
        }
        rates.append(_rates(outcome, groupings))
        comparisons.append(_comparison(outcome, groupings))
    return [Section("Link rates by subgroup", rates), Section("Linked against unlinked records", comparisons)]


def usual_subgroups(workspace: Workspace) -> list[str]:
    """The compared columns that hold categories or dates, unless they are masked."""
    uses = column_uses(workspace.fields, "left") | column_uses(workspace.fields, "right")
    shown = {*workspace.left.columns, *workspace.right.columns} - masked_columns(workspace)
    return [name for name, use in uses.items() if use.kind in (Kind.CATEGORY, Kind.DATE) and name in shown]


def count_groups(values: pa.DictionaryArray, linked: np.ndarray, individual: np.ndarray) -> list[Group]:
    """Only a value that several individuals share is named. The rest are pooled, in a pool that is not small."""
    codes, size = np.asarray(values.indices), len(values.dictionary)
    individuals = np.bincount(split_keys(distinct(pair_keys(codes, individual)))[0], minlength=size)
    records, links = np.bincount(codes, minlength=size), np.bincount(codes[linked], minlength=size)
    named = [code for code in np.argsort(-records, kind="stable")[:MOST_GROUPS] if individuals[code] >= SMALLEST_COUNT]
    if 0 < len(codes) - records[named].sum() < SMALLEST_COUNT:
        named = named[:-1]
    groups = [
        Group(values.dictionary[code].as_py().strip() or _BLANK, int(links[code]), int(records[code] - links[code]))
        for code in named
    ]
    groups.sort(key=lambda group: (group.label == _BLANK, group.label))
    if pooled := len(codes) - int(records[named].sum()):
        pooled_links = int(linked.sum() - links[named].sum())
        groups.append(Group(_OTHERS, pooled_links, pooled - pooled_links))
    return suppress(groups)


def suppress(groups: list[Group]) -> list[Group]:
    """Hide the groups with a small count, then more until subtraction from the totals gives no small count away."""

    def is_small(some: list[Group]) -> bool:
        return min(sum(each.linked for each in some), sum(each.unlinked for each in some)) < SMALLEST_COUNT

    hidden = [group for group in groups if is_small([group])]
    if hidden and is_small(hidden):
        hidden += sorted((group for group in groups if group not in hidden), key=lambda group: group.records)[:1]
    return [replace(group, suppressed=group in hidden) for group in groups]


def _outcomes(workspace: Workspace, links: Pairs) -> dict[SideName, _Outcome]:
    start = 0 if workspace.one_file else len(workspace.left)
    individual = components(links[0], links[1] + start, start + len(workspace.right))
    linked = np.bincount(individual)[individual] > 1
    left = _Outcome(workspace.left, linked[: len(workspace.left)], individual[: len(workspace.left)])
    right = _Outcome(workspace.right, linked[start:], individual[start:])
    return {"left": left} if workspace.one_file else {"left": left, "right": right}


def _groupings(workspace: Workspace, which: SideName, chosen: Sequence[str]) -> dict[str, pa.DictionaryArray]:
    """For each way to group the records, its title and each record's group."""
    side, uses, groupings = workspace.side(which), column_uses(workspace.fields, which), {}
    for name in (each for each in chosen if each in side.columns):
        values = _first_values(side, name).dictionary_encode()
        if name in uses and uses[name].kind is Kind.DATE:
            groupings[f"{name}, by decade"] = _decades(values, uses[name])
        else:
            groupings[name] = values
    return groupings


def _first_values(side: Side, column: str) -> pa.Array:
    """One value a record."""
    values = side.table[column].combine_chunks()
    return values if side.owner is None else values.take(side.first_rows(np.arange(len(side))))


def _decades(values: pa.DictionaryArray, use: Use) -> pa.DictionaryArray:
    counts = np.bincount(np.asarray(values.indices))
    missing = (
        find_placeholders(values.dictionary, counts, use.kind)
        if use.placeholders is None
        else among(values.dictionary, use.placeholders)
    )
    dates = np.where(missing, 0, parse_dates(values.dictionary, use.date_order))
    labels = pa.array([f"{date // 100_000}0s" if date else "(no date)" for date in dates.tolist()])
    return labels.dictionary_encode().take(values.indices)


def _rates(outcome: _Outcome, groupings: dict[str, list[Group]]) -> Grid:
    def cells(group: Group) -> tuple[str, ...]:
        records = f"{group.records:,}" if group.records >= SMALLEST_COUNT else SUPPRESSED
        if group.suppressed:
            return records, SUPPRESSED, SUPPRESSED, SUPPRESSED
        return records, f"{group.linked:,}", f"{group.unlinked:,}", percent(group.linked / group.records)

    rows = [("All records", "", *cells(Group("", int(outcome.linked.sum()), int((~outcome.linked).sum()))))]
    for title, groups in groupings.items():
        rows += [("" if place else title, group.label, *cells(group)) for place, group in enumerate(groups)]
    return Grid(outcome.side.name, ("Column", "Group", "Records", "Linked", "Unlinked", "Link rate"), rows, 2)


def _comparison(outcome: _Outcome, groupings: dict[str, list[Group]]) -> Block:
    side, linked = outcome.side, outcome.linked
    traits = []
    for column in side.columns:
        blank = np.asarray(pc.equal(pc.utf8_trim_whitespace(_first_values(side, column)), ""))
        halves = [
            Group(f"{column} is blank", int((part & linked).sum()), int((part & ~linked).sum()))
            for part in (blank, ~blank)
        ]
        traits.append(suppress(halves)[0])
    for title, groups in groupings.items():
        traits += [replace(group, label=f"{title}: {group.label}") for group in groups if group.label != _BLANK]
    rows = []
    for trait in (each for each in traits if not each.suppressed):
        first, second = trait.linked / linked.sum(), trait.unlinked / (~linked).sum()
        spread = np.sqrt((first * (1 - first) + second * (1 - second)) / 2)
        rows.append((trait.label, percent(first), percent(second), decimal((first - second) / spread if spread else 0)))
    if not rows:
        return Paragraph(f"{side.name} has no group with enough linked and unlinked records to compare.")
    return Grid(side.name, ("Trait", "Linked", "Unlinked", "Standardised difference"), rows)
