"""Writing an xlsx workbook in which text is always text and nothing is cut short."""

from io import BytesIO
from itertools import chain
from math import isfinite
from pathlib import Path
from typing import BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from reviewapp.errors import InputError
from reviewapp.progress import Progress
from reviewapp.tables.atomic import draft_folder
from reviewapp.tables.lazy import LazyTable

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CELL_CHARACTERS = 32_767

# A larger sheet is spooled to disk instead: memory takes about 200 bytes a cell.
_MOST_CELLS_IN_MEMORY = 3_000_000
_ADVICE = "Export it as CSV, Parquet or SQLite instead."


def write_workbook(table: LazyTable, file: BinaryIO, path: Path, progress: Progress) -> None:
    names = table.schema.names
    if table.rows >= EXCEL_ROWS or len(names) > EXCEL_COLUMNS:
        raise InputError(
            f"The table has {table.rows:,} rows and {len(names):,} columns, but an Excel sheet holds at most "
            f"{EXCEL_ROWS - 1:,} rows and {EXCEL_COLUMNS:,} columns. {_ADVICE}"
        )
    mode = "in_memory" if table.rows * len(names) <= _MOST_CELLS_IN_MEMORY else "constant_memory"
    package = BytesIO()  # XlsxWriter leaves its archive open if a file refuses it
    with draft_folder(path) as folder:
        book = xlsxwriter.Workbook(package, {mode: True, "tmpdir": str(folder), "use_zip64": mode != "in_memory"})
        sheet = book.add_worksheet()
        _lay_out(sheet, table)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for row, values in enumerate(chain([names], table.tuples(progress))):
            for column, value in enumerate(values):
                if isinstance(value, str):
                    _write_text(sheet, row, column, value)
                elif value is not None:
                    sheet.write(row, column, value if isfinite(value) else str(value))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    file.write(package.getbuffer())


def _lay_out(sheet: Worksheet, table: LazyTable) -> None:
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, table.rows, len(table.schema) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    for index, (name, column) in enumerate(table.slice(0, 100).to_pydict().items()):
        longest = max(len(str(value)) for value in [name, *column])
        sheet.set_column(index, index, min(longest + 3, 50))


def _write_text(sheet: Worksheet, row: int, column: int, text: str) -> None:
    if not text:
        return
    # Excel counts UTF-16 units, of which a character takes one or two.
    if len(text) > EXCEL_CELL_CHARACTERS // 2 and len(text.encode("utf-16-le")) // 2 > EXCEL_CELL_CHARACTERS:
        raise InputError(
            f"The value in row {row + 1:,}, column {column + 1} is longer than the {EXCEL_CELL_CHARACTERS:,} "
            f"characters that an Excel cell holds. {_ADVICE}"
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, "<", "r", text[2:])  # XlsxWriter would take the whole for its own XML
    else:
        sheet.write_string(row, column, text)
