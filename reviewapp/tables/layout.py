"""Finding the table in a grid laid out for people: titles, the header, empty rows and closing notes."""

from collections.abc import Iterable, Sequence
from functools import reduce
from statistics import median_high

import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError

Row = Sequence[str]

SAMPLE_ROWS = 200
_MOST_CLOSING_NOTES = 10


def find_header(rows: Sequence[Row]) -> tuple[int, bool]:
    """The index of the table's first row among a grid's first rows, and whether that row is a header."""
    counts = [filled(row) for row in rows]
    usual = median_high([count for count in counts if count > 1] or [1])
    first = next((index for index in range(len(rows)) if not _is_title(rows, index, usual)), 0)
    return first, not _is_record(rows[first], rows[first + 1 :])


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def _is_title(rows: Sequence[Row], index: int, usual: int) -> bool:
    row, following = rows[index], rows[index + 1 : index + 2]
    count = filled(row)
    if count == 0:
        return True
    if count >= usual:
        return False
    if count == usual - 1 == filled(row[1:usual]):
        return False  # pandas and R leave the first column unnamed
    is_label = row[0].startswith("#") or row[0].rstrip().endswith(":")
    return count <= usual / 2 or is_label or (bool(following) and filled(following[0]) == 0)


def _is_record(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row has a number or date, like those under it, atop every column of numbers or dates."""
    verdicts = []
    for position, cell in enumerate(row):
        values = [other[position] for other in below if position < len(other) and other[position].strip()]
        if cell.strip() and values and all(map(_is_figures, values)):
            verdicts.append(_is_figures(cell) and len(cell) in set(map(len, values)))
    return bool(verdicts) and all(verdicts)


def _is_figures(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell))


def unique_names(header: Iterable[str], ignore_case: bool = False) -> list[str]:
    """The headers without stray white space; blank ones are numbered, and repeats get "(2)" and so on."""
    fold = str.lower if ignore_case else str
    wanted = [" ".join(name.replace("\0", " ").split()) or f"column {number}" for number, name in enumerate(header, 1)]
    reserved, names = set(map(fold, wanted)), dict[str, str]()
    for original in wanted:
        name, copy = original, 1
        while fold(name) in names or (copy > 1 and fold(name) in reserved):
            copy += 1
            name = f"{original} ({copy})"
        names[fold(name)] = name
    return list(names.values())


def from_grid(header: Row, body: Sequence[pa.ChunkedArray | pa.Array]) -> tuple[pa.Table, tuple[str, ...]]:
    """The table in the columns under a header (which may be empty), and notes on what was left out."""
    names = [*header, *[""] * (len(body) - len(header))]
    has_value = [pc.binary_length(pc.utf8_trim_whitespace(column)).cast(pa.bool_()) for column in body]
    used = [index for index, name in enumerate(names) if name.strip() or pc.any(has_value[index]).as_py()]
    table = pa.Table.from_arrays([body[index] for index in used], unique_names(names[index] for index in used))
    if not used:
        return table, ()
    end = _end_of_records(table)
    notes = ("The notes under the table were left out.",) if end < table.num_rows else ()
    table, keep = table[:end], reduce(pc.or_, has_value)[:end]
    return (table if pc.all(keep).as_py() else table.filter(keep)), notes


def _end_of_records(table: pa.Table) -> int:
    """Where closing notes start: phrases alone in the first column, parted from the records by an empty row."""
    end, seen_note = table.num_rows, False
    if table.num_columns < 2:
        return end
    for index in reversed(range(max(table.num_rows - _MOST_CLOSING_NOTES, 1), table.num_rows)):
        row = [column[index].as_py() for column in table.columns]
        if filled(row[1:]) or len(row[0].split()) == 1:
            break
        if filled(row):
            seen_note = True
        elif seen_note:
            end = index
    # In a double-spaced file, an empty row parts nothing.
    double_spaced = end >= 2 and not filled([column[end - 2].as_py() for column in table.columns])
    return table.num_rows if double_spaced else end


def from_rows(rows: Sequence[Row], header_row: int | None) -> tuple[pa.Table, int, tuple[str, ...]]:
    """The table in a grid of equal rows, the number of its header row (0 if none), and notes."""
    if not any(map(filled, rows)):
        return pa.table({}), 0, ()
    first, has_header = find_header(rows[:SAMPLE_ROWS]) if header_row is None else given_header(header_row, len(rows))
    table, notes = from_grid(rows[first] if has_header else (), to_columns(rows[first + has_header :], len(rows[0])))
    return table, first + 1 if has_header else 0, notes


def given_header(header_row: int, rows: int) -> tuple[int, bool]:
    """The user's choice of header row, in the terms of `find_header`."""
    if not 0 <= header_row <= rows:
        raise InputError(f"It has no row {header_row} to take the header from.")
    return max(header_row - 1, 0), header_row > 0


def to_columns(rows: Sequence[Row], width: int) -> list[pa.ChunkedArray | pa.Array]:
    return [pa.array([row[index] for row in rows], pa.string()) for index in range(width)]
