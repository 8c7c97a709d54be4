"""The rows under a header that are there for the eye, and hold no record."""

import re
from collections.abc import Sequence
from math import isclose

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables.amounts import parse_amounts
from reviewapp.tables.strings import flat, mask

_MOST_CLOSING_NOTES = 10
_ROWS_SAMPLED = 50
_RULE = re.compile(r"[\s:]*[-=]{2}[-=+:\s]*")
_CLOSING_MARK = re.compile(r"```|-{3,}|\(\d+ rows?( affected)?\)")


def furniture(table: pa.Table, has_value: np.ndarray) -> dict[str, list[int]]:
    """The rows of each kind that is found, under its name. Every test is strict: a lost record is the worse error."""
    rows = np.flatnonzero(has_value)
    if table.num_columns < 2 or len(rows) < 2:
        return {}
    notes = _closing_notes(table, rows)
    rows = rows[: len(rows) - len(notes)]
    found = {
        "a row of units under the header": rows[:1].tolist() if _is_units(table, rows) else [],
        "a line under the header": rows[:1].tolist() if _RULE.fullmatch(" ".join(_row(table, rows[0]))) else [],
        "repeats of the header": _repeated_headers(table),
        "a row of totals": rows[-1:].tolist() if _is_total(table, int(rows[-1])) else [],
        "the notes under the table": notes,
    }
    return {what: found_rows for what, found_rows in found.items() if found_rows}


def filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def is_figures(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell))


def _row(table: pa.Table, index: int) -> list[str]:
    return [column[index].as_py() for column in table.columns]


def _closing_notes(table: pa.Table, rows: np.ndarray) -> list[int]:
    """Phrases alone in the first column, after a wider gap than the one between the last two records.

    The marks with which tools end a listing need no gap.
    """
    start = len(rows)
    for place in reversed(range(max(len(rows) - _MOST_CLOSING_NOTES, 2), len(rows))):
        first, *others = _row(table, rows[place])
        is_mark = _CLOSING_MARK.fullmatch(first.strip())
        if filled(others) or not (is_mark or len(first.split()) > 1):
            break
        if is_mark or rows[place] - rows[place - 1] > rows[place - 1] - rows[place - 2]:
            start = place
    return rows[start:].tolist()


def _is_units(table: pa.Table, rows: np.ndarray) -> bool:
    """Whether the first row has no digit, and fills only columns of numbers other than the first."""
    cells = _row(table, rows[0])
    if cells[0].strip() or any(character.isdigit() for cell in cells for character in cell):
        return False
    below = table.slice(rows[0] + 1, _ROWS_SAMPLED)
    columns = [list(filter(None, below[index].to_pylist())) for index, cell in enumerate(cells) if cell.strip()]
    return all(values and all(map(is_figures, values)) for values in columns)


def _repeated_headers(table: pa.Table) -> list[int]:
    """Files that were joined end to end, and printed pages, have them."""
    repeats = np.ones(table.num_rows, bool)
    for name, column in zip(table.column_names, table.columns, strict=True):
        repeats &= mask(pc.equal(column, name))
        if not repeats.any():
            break
    return np.flatnonzero(repeats).tolist()


def _is_total(table: pa.Table, index: int) -> bool:
    """Whether the row is a label such as "Total", gaps, and numbers that do add up or count the rows above."""
    label, *cells = _row(table, index)
    if "total" not in label.casefold() or not 0 < filled(cells) < len(cells):
        return False
    for column, cell in zip(table.columns[1:], cells, strict=True):
        if cell.strip():
            amounts = parse_amounts(flat(column[: index + 1]))
            if not (isclose(np.nansum(amounts[:-1]), amounts[-1], abs_tol=0.01) or amounts[-1] == index):
                return False
    return True
