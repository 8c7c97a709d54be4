"""The records around a pair: rival candidates, others at the same address, and any that a search finds."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from reviewapp.matching.settings import Field
from reviewapp.store.sides import Side, SideName
from reviewapp.tables.dates import parse_dates
from reviewapp.tables.headers import meaning
from reviewapp.tables.kinds import Kind
from reviewapp.tables.placeholders import find_placeholders
from reviewapp.tables.strings import among
from reviewapp.workflow.deciding import candidates_of
from reviewapp.workflow.pair_detail import field_text
from reviewapp.workflow.showing import PairRow, pair_rows, record_texts, scored_rows, visible_columns
from reviewapp.workflow.text_index import folded, holding, search_words
from reviewapp.workflow.workspace import Pair, Workspace

SHOWN = 20
GENERATION_YEARS = (16, 55)
_LARGEST_HOUSEHOLD = 100  # beyond it, the value is a street, an institution or a placeholder
_NAME_KINDS = (Kind.GIVEN_NAME, Kind.SURNAME, Kind.NAME)


@dataclass(frozen=True)
class Neighbour:
    side: SideName
    number: int
    id: str
    text: str
    warning: str  # "" unless the record could be mistaken for the one on screen


def rivals(workspace: Workspace, pair: Pair, limit: int = SHOWN) -> list[PairRow]:
    """The other candidates of either record, best first."""
    scores, (left, right) = workspace.scores, workspace.ordered(pair)
    indexes = candidates_of(workspace, left, right)
    return scored_rows(workspace, indexes[(scores.left[indexes] != left) | (scores.right[indexes] != right)][:limit])


def search_partners(workspace: Workspace, which: SideName, number: int, text: str, limit: int = SHOWN) -> list[PairRow]:
    """Pairs of this record with those on the other side that hold every word of `text`."""
    other: SideName = "right" if which == "left" else "left"
    found = [
        each for each in search_records(workspace, other, text, limit + 1) if not workspace.one_file or each != number
    ]
    return pair_rows(workspace, [(number, each) if which == "left" else (each, number) for each in found[:limit]])


def search_records(workspace: Workspace, which: SideName, text: str, limit: int = SHOWN) -> list[int]:
    found = None
    for word in search_words(text):
        found = holding(workspace.side(which), word, visible_columns(workspace, which), found)
    return [] if found is None else np.flatnonzero(found)[:limit].tolist()


def prepare_search(workspace: Workspace) -> None:
    """Do ahead of time, on any thread, the work that would otherwise slow the first search."""
    sides: tuple[SideName, ...] = ("left", "right")
    for which in sides:
        for column in visible_columns(workspace, which):
            folded(workspace.side(which), column)


def neighbours(workspace: Workspace, pair: Pair, limit: int | None = SHOWN) -> list[Neighbour]:
    """Others in each record's own file at its address; those that could be mistaken for it come first."""
    addresses = [field for field in workspace.fields if field.kind is Kind.ADDRESS]
    if not addresses:
        return []
    addresses += [field for field in workspace.fields if meaning(field.name) & {"house", "postcode"}]
    found: dict[tuple[Side, int], Neighbour] = {}
    records: tuple[tuple[SideName, int], ...] = (("left", pair[0]), ("right", pair[1]))
    for which, number in records:
        side = workspace.side(which)
        others = _at_same_address(side, number, [getattr(field, which).names for field in addresses])
        others = [other for other in others if not (workspace.one_file and other in pair)]
        texts, warnings = record_texts(workspace, which, others), _warnings(workspace, which, number, others)
        for other, text, warning in zip(others, texts, warnings, strict=True):
            found.setdefault((side, other), Neighbour(which, other, side.id_of(other), text, warning))
    return sorted(found.values(), key=lambda each: not each.warning)[:limit]


def _at_same_address(side: Side, number: int, fields: list[tuple[str, ...]]) -> list[int]:
    row = side.rows_of(number)[0]
    columns = [name for names in fields for name in names if name in side.columns and side.table[name][row].as_py()]
    if not columns:
        return []
    rows = folded(side, columns[0]).same_as(row)
    for name in columns[1:]:
        rows = folded(side, name).same_as(row, among=rows)
    records = np.setdiff1d(rows if side.owner is None else side.owner[rows], [number])
    return records.tolist() if len(records) <= _LARGEST_HOUSEHOLD else []


def _warnings(workspace: Workspace, which: SideName, number: int, others: list[int]) -> list[str]:
    visible = set(visible_columns(workspace, which))
    fields = [field for field in workspace.fields if visible.issuperset(getattr(field, which).names)]
    born = next((field for field in fields if field.kind is Kind.DATE), None)
    names = [field for field in fields if field.kind in _NAME_KINDS]
    if born is None or not names or not others:
        return [""] * len(others)

    def text(field: Field, record: int) -> str:
        return field_text(workspace.side(which), record, getattr(field, which)).partition("\n")[0].casefold()

    written = pa.array([text(born, record) for record in (number, *others)], pa.string())
    own_date, *dates = _real_dates(written, born, which)
    same_names = [all(text(field, other) == text(field, number) for field in names) for other in others]
    return [_warning(own_date, date, same_name) for date, same_name in zip(dates, same_names, strict=True)]


def _real_dates(written: pa.Array, field: Field, which: SideName) -> list[int]:
    """As yyyymmdd; 0 for a placeholder, which two people may share without being twins."""
    if field.placeholders is None:
        missing = find_placeholders(written, np.ones(len(written), int), Kind.DATE)
    else:
        missing = among(written, [each.casefold() for each in field.placeholders])
    return np.where(missing, 0, parse_dates(written, getattr(field, which).date_order)).tolist()


def _warning(own_date: int, date: int, same_name: bool) -> str:
    if not own_date or not date:
        return ""
    if date == own_date:
        return "possible duplicate: same name and date" if same_name else "possible twin: same date, another name"
    years = abs(date - own_date) // 10_000
    is_generation = GENERATION_YEARS[0] <= years <= GENERATION_YEARS[1]
    return f"possible parent or child: same name, {years} years apart" if same_name and is_generation else ""
