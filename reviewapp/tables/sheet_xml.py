"""A table as the XML of an xlsx worksheet (ECMA-376, part 1, 18.3), made a column at a time.

Text goes in inline strings, which no spreadsheet runs or converts. A cell without an address follows the one before.
"""

import re
from collections.abc import Iterator
from string import ascii_uppercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError
from reviewapp.progress import Progress
from reviewapp.tables import strings
from reviewapp.tables.lazy import LazyTable

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CELL_CHARACTERS = 32_767
NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"

_ADVICE = "Export it as CSV, Parquet or SQLite instead."
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
# What XML cannot hold is written as _xHHHH_, and so is an underscore that would seem to start such a code.
_FORBIDDEN = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_CODED = re.compile(f"[{_FORBIDDEN}]|_(?=x[0-9A-Fa-f]{{1,4}}[_{_FORBIDDEN}])")


def check_size(table: LazyTable) -> None:
    if table.rows >= EXCEL_ROWS or len(table.schema) > EXCEL_COLUMNS:
        raise InputError(
            f"The table has {table.rows:,} rows and {len(table.schema):,} columns, but an Excel sheet holds at most "
            f"{EXCEL_ROWS - 1:,} rows and {EXCEL_COLUMNS:,} columns. {_ADVICE}"
        )


def cell_range(table: LazyTable, fixed: str = "") -> str:
    """Such as A1:C10, or $A$1:$C$10 with `fixed="$"`."""
    letters, number = "", len(table.schema)
    while number:
        number, digit = divmod(number - 1, 26)
        letters = ascii_uppercase[digit] + letters
    return f"{fixed}A{fixed}1:{fixed}{letters}{fixed}{table.rows + 1}"


def sheet_xml(table: LazyTable, progress: Progress) -> Iterator[bytes | memoryview]:
    """In pieces. The header is bold, stays in view, and has filter buttons."""
    cells, names = cell_range(table), table.schema.names
    yield (
        f'<worksheet xmlns="{NAMESPACE}"><dimension ref="{cells}"/><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{''.join(_column_widths(table))}</cols><sheetData>"
    ).encode()
    yield bytes(_rows(pa.table([[name] for name in names], names), 1)).replace(b"<c ", b'<c s="1" ')
    yield from table.converted(lambda piece, start: _rows(piece, start + 2), progress)
    yield (
        f'</sheetData><autoFilter ref="{cells}"/>'
        f'<ignoredErrors><ignoredError sqref="{cells}" numberStoredAsText="1"/></ignoredErrors></worksheet>'
    ).encode()


def _column_widths(table: LazyTable) -> Iterator[str]:
    for number, (name, column) in enumerate(table.slice(0, 100).to_pydict().items(), 1):
        longest = max(len(str(value)) for value in [name, *column])
        yield f'<col min="{number}" max="{number}" width="{min(longest + 3, 50)}" customWidth="1"/>'


def _rows(piece: pa.Table, first_row: int) -> memoryview:
    numbers = pa.array(np.arange(first_row, first_row + piece.num_rows))
    cells = []
    for number, column in enumerate(piece.columns, 1):
        values = column.combine_chunks()
        if (place := _first_too_long(values)) is not None:
            raise InputError(
                f"The value in row {first_row + place:,}, column {number} is longer than the "
                f"{EXCEL_CELL_CHARACTERS:,} characters that an Excel cell holds. {_ADVICE}"
            )
        cells.append(_cells(values).fill_null("<c/>"))
    return strings.string_bytes(_joined('<row r="', numbers, '">', *cells, "</row>"))[0].data


def _first_too_long(values: pa.Array) -> int | None:
    """Excel counts UTF-16 units, of which a value never has more than it has bytes."""
    if not strings.is_text(values):
        return None
    suspects = np.flatnonzero(strings.lengths(values.fill_null("")) > EXCEL_CELL_CHARACTERS).tolist()
    return next(
        (at for at in suspects if len(values[at].as_py().encode("utf-16-le")) > 2 * EXCEL_CELL_CHARACTERS), None
    )


def _cells(values: pa.Array) -> pa.Array:
    """Null for an empty cell."""
    if pa.types.is_boolean(values.type):
        return _joined('<c t="b"><v>', values.cast(pa.int8()), "</v></c>")
    if not pa.types.is_integer(values.type) and not pa.types.is_floating(values.type):
        return _text_cells(strings.flat(values))
    numbers, finite = _joined("<c><v>", values, "</v></c>"), pc.is_finite(values)
    return pc.if_else(finite, numbers, _text_cells(strings.flat(values))) if finite.false_count else numbers


def _text_cells(text: pa.Array) -> pa.Array:
    text = text.fill_null("")
    awkward = strings.matches(text, f"[&<>\t\n\r{_FORBIDDEN}]|_x|^ | $|  ")
    cells = _joined('<c t="inlineStr"><is><t>', text, "</t></is></c>")
    if awkward.any():
        escaped = _joined(
            '<c t="inlineStr"><is><t xml:space="preserve">', _escaped(text.filter(awkward)), "</t></is></c>"
        )
        cells = pc.replace_with_mask(cells, awkward, escaped)
    return pc.if_else(strings.lengths(text) > 0, cells, None)


def _escaped(text: pa.Array) -> pa.Array:
    def coded(values: pa.Array) -> pa.Array:
        return pa.array([_CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", each) for each in values.to_pylist()])

    text = strings.change_where(text, strings.matches(text, f"[{_FORBIDDEN}]|_x"), coded)
    for character, entity in _ENTITIES.items():
        text = pc.replace_substring(text, character, entity)
    return text


def _joined(*parts: str | pa.Array) -> pa.Array:
    """In large strings, since the XML of a piece with long values can pass 2 GB."""
    large = [(pa.scalar(part) if isinstance(part, str) else part).cast(pa.large_string()) for part in (*parts, "")]
    return pc.binary_join_element_wise(*large)
