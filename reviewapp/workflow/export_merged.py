"""One merged record for each entity, with each column's value chosen by a rule."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError
from reviewapp.matching.arrays import run_starts
from reviewapp.matching.results import pair_keys
from reviewapp.matching.settings import Field
from reviewapp.tables import strings
from reviewapp.tables.dates import date_order, parse_dates
from reviewapp.tables.holders import is_one_entity
from reviewapp.tables.layout import table_of, unique_names
from reviewapp.tables.lazy import LazyTable, RowPicker
from reviewapp.tables.placeholders import find_placeholders
from reviewapp.workflow.export_linkage import Linkage
from reviewapp.workflow.export_options import ExportOptions, MergeRule
from reviewapp.workflow.export_records import rows_of
from reviewapp.workflow.workspace import Workspace

_ID_SEPARATOR = "; "
_TIME_OF_DAY = r"(?i)[ T](?P<hour>\d\d?):(?P<minute>\d\d):?(?P<second>\d?\d?) ?(?P<half>[ap]m)?"


@dataclass(frozen=True)
class MergedColumn:
    names: dict[str, str]  # its name on each side that has it
    field: Field | None  # if it is compared


def merged_columns(workspace: Workspace) -> dict[str, MergedColumn]:
    """Two columns become one where the matcher pairs them one to one, or else where they share a name."""
    left, right = workspace.left.columns, [] if workspace.one_file else workspace.right.columns
    single = [each for each in workspace.fields if len(each.left.names) == len(each.right.names) == 1]
    fields = {each.left.names[0]: each for each in single}
    paired = {name: field.right.names[0] for name, field in fields.items()}
    partner = {name: name for name in left if name not in paired.values()} | paired
    columns = [
        MergedColumn(
            {"left": name} | ({"right": partner[name]} if partner.get(name) in right else {}), fields.get(name)
        )
        for name in left
    ]
    taken = {column.names.get("right") for column in columns}
    columns += [MergedColumn({"right": name}, None) for name in right if name not in taken]
    return dict(zip(unique_names(next(iter(column.names.values())) for column in columns), columns, strict=True))


def merged_records(linkage: Linkage, options: ExportOptions) -> LazyTable:
    merger = _Merger(linkage, options)
    return LazyTable(merger.entities, merger.piece)


class _Merger:
    """Works on the source rows of both sides, sorted by entity, with the left's first."""

    def __init__(self, linkage: Linkage, options: ExportOptions) -> None:
        self._linkage = linkage
        self._columns = merged_columns(linkage.workspace)
        self._rules = dict.fromkeys(self._columns, options.rule) | dict(options.rules)
        _check(self._columns, self._rules, options.date_column)
        self._pickers = {which: RowPicker(side.table) for which, side in linkage.sides.items()}
        parts = []
        for which, side in linkage.sides.items():
            rows, records = rows_of(side, np.arange(len(side)))
            dates = self._dates(which, options.date_column)[rows]
            parts.append((rows, records + linkage.offsets[which], np.full(len(rows), which == "right"), dates))
        row, node, is_right, date = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(linkage.entity_ids[node], kind="stable")
        self._row, self._node, self._is_right, self._date = row[order], node[order], is_right[order], date[order]
        self._bounds = np.append(run_starts(linkage.entity_ids[self._node]), len(order))
        self._placeholders = {name: self._find_placeholders(column) for name, column in self._columns.items()}
        self.entities = len(self._bounds) - 1

    def piece(self, start: int, count: int) -> pa.Table:
        bounds = self._bounds[start : start + count + 1]
        span, starts = slice(bounds[0], bounds[-1]), bounds[:-1] - bounds[0]
        entity = np.repeat(np.arange(len(starts)), np.diff(bounds))
        on = {"left": ~self._is_right[span], "right": self._is_right[span]}
        tables = {which: each.take(np.where(on[which], self._row[span], -1)) for which, each in self._pickers.items()}
        columns = [("entity_id", pa.array(self._linkage.entity_ids[self._node[span][starts]]))]
        columns += [self._member_ids(which, self._node[span], entity, on[which]) for which in tables]
        for name, column in self._columns.items():
            values = strings.flat(pc.coalesce(*(tables[which][own] for which, own in column.names.items()), ""))
            best_first = np.lexsort((*self._preferences(name, values, entity, span), entity))
            columns.append((name, values.take(best_first[starts])))
        return table_of(columns)

    def _preferences(self, name: str, values: pa.Array, entity: np.ndarray, span: slice) -> list[np.ndarray]:
        """Sort keys, least important first. Under any rule, a real value beats a placeholder, and that a blank."""
        match self._rules[name]:
            case MergeRule.LEFT:
                by_rule = self._is_right[span]
            case MergeRule.RIGHT:
                by_rule = ~self._is_right[span]
            case MergeRule.LONGEST:
                by_rule = -np.asarray(pc.utf8_length(values))
            case MergeRule.MOST_RECENT:
                by_rule = -self._date[span]
            case MergeRule.MOST_COMMON:
                held = pair_keys(entity, np.asarray(values.dictionary_encode().indices))
                _, which, counts = np.unique(held, return_inverse=True, return_counts=True)
                by_rule = -counts[which]
        is_blank = strings.lengths(pc.utf8_trim_whitespace(values)) == 0
        return [by_rule, strings.among(values, self._placeholders[name]), is_blank]

    def _member_ids(
        self, which: str, node: np.ndarray, entity: np.ndarray, on_side: np.ndarray
    ) -> tuple[str, pa.Array]:
        listed = on_side & (np.diff(node, prepend=-1) != 0)
        ids = self._linkage.sides[which].ids.take(node[listed] - self._linkage.offsets[which])
        offsets = np.append(0, np.cumsum(np.bincount(entity, listed))).astype(np.int32)
        joined = pc.binary_join(pa.ListArray.from_arrays(offsets, ids), _ID_SEPARATOR)
        return "ids" if self._linkage.workspace.one_file else f"{which}_ids", joined

    def _dates(self, which: str, date_column: str | None) -> np.ndarray:
        """For each source row of one side, a number that rises with its date and time."""
        table = self._linkage.sides[which].table
        if date_column is None or (name := (column := self._columns[date_column]).names.get(which)) is None:
            return np.zeros(table.num_rows, np.int64)
        coded = strings.flat(table[name]).dictionary_encode()
        order = (column.field and getattr(column.field, which).date_order) or date_order(coded.dictionary)
        if order is None:
            raise InputError(f"The dates in “{name}” can be read in more than one order. Set their order.")
        days = parse_dates(coded.dictionary, order)
        if not days.any() and strings.lengths(coded.dictionary).any():
            raise InputError(f"“{name}” holds no dates, so it cannot say which record is the most recent.")
        return (days.astype(np.int64) * 86_400 + _seconds(coded.dictionary))[np.asarray(coded.indices)]

    def _find_placeholders(self, column: MergedColumn) -> list[str]:
        if column.field is None:
            return []
        if column.field.placeholders is not None:
            return list(column.field.placeholders)
        found = []
        for which, name in column.names.items():
            table = self._linkage.sides[which].table
            values, counts = pc.value_counts(table[name]).flatten()
            is_real = partial(
                is_one_entity, self._linkage.sides[which].records.table, table[name], np.arange(len(table))
            )
            missing = find_placeholders(values, np.asarray(counts), column.field.kind, is_real)
            found += values.filter(missing).to_pylist()
        return found


def _seconds(dates: pa.Array) -> np.ndarray:
    """The time of day that follows each date; 0 where none does."""
    clock = pc.extract_regex(dates, _TIME_OF_DAY).flatten()
    hour, minute, second = (np.asarray(pc.utf8_lpad(part.fill_null(""), 1, "0").cast(pa.int64())) for part in clock[:3])
    half = pc.ascii_lower(clock[3].fill_null(""))
    hour = np.where(strings.lengths(half) > 0, hour % 12 + 12 * strings.among(half, ["pm"]), hour)
    return (hour * 60 + minute) * 60 + second


def _check(columns: dict[str, MergedColumn], rules: dict[str, MergeRule], date_column: str | None) -> None:
    for name in [*rules, date_column]:
        if name is not None and name not in columns:
            raise InputError(f"The merged table has no column “{name}”. Its columns are: {', '.join(columns)}.")
    if MergeRule.MOST_RECENT in rules.values() and date_column is None:
        raise InputError("To take the most recent value, choose the column that holds each record's date.")
