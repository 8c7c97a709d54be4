"""What is wrong or notable in a table, in plain words."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables.amounts import parse_amounts
from reviewapp.tables.dates import parse_dates, possible_orders
from reviewapp.tables.holders import is_one_entity
from reviewapp.tables.kinds import DateOrder, Kind
from reviewapp.tables.placeholders import find_placeholders
from reviewapp.tables.profile import ColumnProfile, Content, profile_table
from reviewapp.tables.strings import among, flat, matches

_EXAMPLES = 5
_NOTABLE_BLANKS = 0.05


class Topic(StrEnum):
    EMPTY = "empty"
    CONSTANT = "constant"
    ROW_NUMBER = "row number"
    BLANKS = "blanks"
    PLACEHOLDERS = "placeholders"
    BAD_DATES = "bad dates"
    DATE_ORDER = "date order"
    BAD_NUMBERS = "bad numbers"
    REPEATED_ROWS = "repeated rows"


@dataclass(frozen=True)
class Finding:
    topic: Topic
    column: str | None  # None: the table as a whole
    rows: int
    text: str  # holds no value from the table, and so is fit for a report
    examples: tuple[str, ...] = ()  # values from the table, the commonest first

    @property
    def text_with_examples(self) -> str:
        quoted = ", ".join(f"“{' '.join(example.splitlines())}”" for example in self.examples)
        return f"{self.text} For example: {quoted}." if quoted else self.text


@dataclass(frozen=True)
class Use:
    """How the settings read a column. They mean the same as in a `Field`."""

    kind: Kind
    date_order: DateOrder | None = None
    placeholders: tuple[str, ...] | None = None


_USELESS = {
    Content.EMPTY: (Topic.EMPTY, "holds no values"),
    Content.CONSTANT: (Topic.CONSTANT, "holds only one value, so it tells no records apart"),
    Content.ROW_NUMBER: (Topic.ROW_NUMBER, "numbers the rows"),
}


def findings(table: pa.Table, uses: Mapping[str, Use] | None = None) -> tuple[Finding, ...]:
    """The findings on a table without its id column, in the order of the columns. All rows are counted.

    A column that is not in `uses` is read as its values suggest.
    """
    found: list[Finding] = []
    compared = []
    for profile in profile_table(table):
        if profile.content in _USELESS:
            topic, words = _USELESS[profile.content]
            found.append(Finding(topic, profile.name, table.num_rows, f"“{profile.name}” {words}."))
        else:
            use = (uses or {}).get(profile.name, Use(profile.kind))
            cells = table[profile.name]
            is_real = partial(is_one_entity, table, cells, np.arange(len(cells)))
            found += _column_findings(_Tally.of(profile, cells), use, profile.separator, is_real)
            compared.append(cells)
    return (*found, *_repeated_rows(compared))


@dataclass(frozen=True)
class _Tally:
    column: str
    values: pa.Array  # distinct
    counts: np.ndarray
    rows: int

    @staticmethod
    def of(profile: ColumnProfile, cells: pa.ChunkedArray) -> _Tally:
        values, counts = pc.value_counts(cells).flatten()
        return _Tally(profile.name, flat(values), counts.to_numpy(), len(cells))

    def without(self, flags: np.ndarray) -> _Tally:
        return replace(self, values=self.values.filter(~flags), counts=self.counts[~flags])

    def finding(self, topic: Topic, flags: np.ndarray, words: str) -> Iterator[Finding]:
        if not flags.any():
            return
        rows = int(self.counts[flags].sum())
        flagged = pa.table({"count": self.counts[flags], "value": self.values.filter(flags)})
        commonest = flagged.sort_by([("count", "descending"), ("value", "ascending")])["value"][:_EXAMPLES]
        examples = tuple(value for value in commonest.to_pylist() if value.strip())
        text = f"“{self.column}” {words.format(rows=_count(rows, self.rows))}."
        yield Finding(topic, self.column, rows, text, examples)


def _column_findings(
    tally: _Tally, use: Use, separator: str | None, is_real: Callable[[str], bool]
) -> Iterator[Finding]:
    blank = ~matches(tally.values, r"\S")
    if tally.counts[blank].sum() >= _NOTABLE_BLANKS * tally.rows:
        yield from tally.finding(Topic.BLANKS, blank, "is blank in {rows}")
    tally = tally.without(blank)
    if use.placeholders is None:
        missing = find_placeholders(tally.values, tally.counts, use.kind, is_real)
    else:
        missing = among(tally.values, use.placeholders)
    yield from tally.finding(Topic.PLACEHOLDERS, missing, "holds a placeholder in {rows}, treated as missing")
    tally = tally.without(missing)
    if separator:
        tally = tally.without(matches(tally.values, rf"\Q{separator}\E"))
    if use.kind is Kind.DATE:
        yield from _date_findings(tally, use.date_order)
    elif use.kind is Kind.NUMBER:
        bad = np.isnan(parse_amounts(tally.values))
        yield from tally.finding(Topic.BAD_NUMBERS, bad, "is not a number in {rows}")


def _date_findings(tally: _Tally, order: DateOrder | None) -> Iterator[Finding]:
    bad = parse_dates(tally.values, order) == 0
    yield from tally.finding(Topic.BAD_DATES, bad, "is not a valid date in {rows}, compared as text")
    if order is None and len(orders := possible_orders(tally.values)) > 1:
        doubtful = np.ptp([parse_dates(tally.values, each) for each in orders], axis=0) > 0
        first = "the day, the month or the year" if DateOrder.YEAR_FIRST in orders else "the day or the month"
        words = f"could have {first} first in {{rows}}, and the other rows do not settle which"
        yield from tally.finding(Topic.DATE_ORDER, doubtful, words)


def _repeated_rows(columns: list[pa.ChunkedArray]) -> Iterator[Finding]:
    if not columns:
        return
    table = pa.table(columns, names=[str(index) for index in range(len(columns))])
    repeats = table.num_rows - table.group_by(table.column_names, use_threads=False).aggregate([]).num_rows
    if repeats:
        yield Finding(
            Topic.REPEATED_ROWS, None, repeats, f"An earlier row is repeated by {_count(repeats, len(table))}."
        )


def _count(rows: int, total: int) -> str:
    share = f"{rows / total:.0%}" if rows >= 0.01 * total else "under 1%"
    return f"{rows:,} {'row' if rows == 1 else 'rows'} ({share})"
