"""Finding the table in a grid laid out for people: under any titles, with or without a header."""

import re
from collections.abc import Iterable, Sequence
from functools import reduce
from statistics import median_high

import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError
from reviewapp.tables import headers, strings
from reviewapp.tables.furniture import filled, furniture, is_figures

Row = Sequence[str]

SAMPLE_ROWS = 200
_MOST_TITLES = 30
_YEAR = re.compile(r"(19|20)\d\d")


def find_header(rows: Sequence[Row]) -> tuple[int, bool]:
    """The index of the table's first row among a grid's first rows, and whether that row is a header."""
    counts = [count for count in map(filled, rows) if count]
    titles = next((index for index, count in enumerate(counts) if count > 1), len(counts))
    wide = [count for count in counts if count > 1]
    # A list in one column may have a few values that the separator cuts: those above them are no titles.
    is_list = len(wide) < 2 or titles > _MOST_TITLES or 2 * len(wide) < len(counts) - titles
    usual = 1 if is_list else median_high(wide)
    first = next((index for index in range(len(rows)) if not _is_title(rows, index, usual)), 0)
    return first, not _is_record(rows[first], rows[first + 1 :])


def _is_title(rows: Sequence[Row], index: int, usual: int) -> bool:
    row, following = rows[index], rows[index + 1 : index + 2]
    count = filled(row)
    if count == 0:
        return True
    if count >= usual:
        return False
    if count == usual - 1 == filled(row[1:usual]):
        return False  # pandas and R leave the first column unnamed
    if len(row) == 1 and following and following[0][1:] and following[0][1].startswith(" "):
        return False  # "name" over "Shah, Amy"
    is_label = row[0].startswith("#") or row[0].rstrip().endswith(":")
    return count <= usual / 2 or is_label or (bool(following) and filled(following[0]) == 0)


def _is_record(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row has a number or date, like those under it, atop every column of numbers or dates.

    Without such columns: whether one of its values, which is no usual header, comes again further down.
    """
    if _is_header_with_years(row):
        return False
    verdicts = []
    for position, cell in enumerate(row):
        values = [other[position] for other in below if position < len(other) and other[position].strip()]
        if cell.strip() and values and all(map(is_figures, values)):
            verdicts.append(is_figures(cell) and len(cell) in set(map(len, values)))
    if verdicts:
        return all(verdicts)
    again = {cell for other in below if other != row for cell, under in zip(row, other, strict=False) if cell == under}
    return any(cell.strip() for cell in again) and not any(map(_is_usual_header, row))


def _is_header_with_years(row: Row) -> bool:
    """Such as "name, town, 2023, 2024"."""
    words = [cell for cell in row if cell.strip() and not _YEAR.fullmatch(cell)]
    return 0 < len(words) < filled(row) and all(map(_is_usual_header, words))


def _is_usual_header(cell: str) -> bool:
    return headers.is_understood(headers.meaning(cell[:100]))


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


def table_of(columns: Iterable[tuple[str, pa.Array | pa.ChunkedArray]]) -> pa.Table:
    """Of two columns with one name, such as one of ours and one of a user's, the later gets a number."""
    names, arrays = zip(*columns, strict=True)
    return pa.Table.from_arrays(arrays, unique_names(names))


def from_grid(header: Row, body: Sequence[pa.ChunkedArray | pa.Array], tidy: bool) -> tuple[pa.Table, tuple[str, ...]]:
    """The table in the columns under a header (which may be empty), and notes on what was left out.

    Empty rows and unnamed empty columns always are; with `tidy`, so are the other rows that hold no record.
    """
    names = [*header, *[""] * (len(body) - len(header))]
    has_value = [pc.binary_length(pc.utf8_trim_whitespace(column)).cast(pa.bool_()) for column in body]
    used = [index for index, name in enumerate(names) if name.strip() or pc.any(has_value[index]).as_py()]
    table = pa.Table.from_arrays([body[index] for index in used], unique_names(names[index] for index in used))
    if not used or not table.num_rows:
        return table, ()
    keep = strings.mask(reduce(pc.or_, has_value)).copy()
    left_out = furniture(table, keep) if tidy else {}
    for rows in left_out.values():
        keep[rows] = False
    notes = tuple(f"Left out {what}. To keep every row, give the header row." for what in left_out)
    return (table if keep.all() else table.filter(keep)), notes


def from_rows(rows: Sequence[Row], header_row: int | None) -> tuple[pa.Table, int, tuple[str, ...]]:
    """The table in a grid of equal rows, the number of its header row (0 if none), and notes."""
    if not any(map(filled, rows)):
        return pa.table({}), 0, ()
    first, has_header = find_header(rows[:SAMPLE_ROWS]) if header_row is None else given_header(header_row, len(rows))
    body = to_columns(rows[first + has_header :], len(rows[0]))
    table, notes = from_grid(rows[first] if has_header else (), body, tidy=header_row is None)
    return table, first + 1 if has_header else 0, notes


def given_header(header_row: int, rows: int) -> tuple[int, bool]:
    """The user's choice of header row, in the terms of `find_header`."""
    if not 0 <= header_row <= rows:
        raise InputError(f"It has no row {header_row} to take the header from.")
    return max(header_row - 1, 0), header_row > 0


def to_columns(rows: Sequence[Row], width: int) -> list[pa.ChunkedArray | pa.Array]:
    return [pa.array([row[index] for row in rows], pa.string()) for index in range(width)]
