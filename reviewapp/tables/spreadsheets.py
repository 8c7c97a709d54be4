"""Reading one sheet of an Excel or OpenDocument workbook."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import python_calamine as calamine

from reviewapp.errors import InputError
from reviewapp.tables import layout
from reviewapp.tables.as_text import cell_text
from reviewapp.tables.table import Detected, Format, ReadOptions, Table, check_shape, choose_sheet

# Formats such as 00000 and 000\-00\-0000, under which a typed code is stored as a number without its zeros.
_CODE_FORMAT = r"0(?:\\?[ \-]|0)*0"


def read_spreadsheet(path: Path, options: ReadOptions) -> Table:
    try:
        # From an open file, the library goes by the content: an xlsx named .xls is common.
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            names = tuple(each.name for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet)
            sheet = _find_sheet(book, names, options.sheet)
            check_shape(sheet.height, sheet.width)
            cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except calamine.PasswordError:
        raise InputError("It is protected by a password. Save a copy without one.") from None
    except calamine.CalamineError as error:
        raise InputError(f"It is damaged, or not a workbook ({error}).") from None
    rows = [[cell if type(cell) is str else _text(cell) for cell in row] for row in cells]
    for row, column, text in _zero_padded(path, sheet.name):
        rows[row][column] = text
    data, header_row, notes = layout.from_rows(rows, options.header_row)
    if len(names) > 1 and options.sheet is None:
        notes += (f"Only the sheet “{sheet.name}” was read, of {len(names)}.",)
    return Table(data, Detected(Format.SPREADSHEET, None, None, header_row, sheet.name, names, notes))


def _find_sheet(book: calamine.CalamineWorkbook, names: tuple[str, ...], wanted: str | None) -> calamine.CalamineSheet:
    """The wanted sheet, or else the first visible one with a table: covers and notes fill a single column."""
    if wanted is not None or not names:
        return book.get_sheet_by_name(choose_sheet(names, wanted), load_merged_cells=False)
    hidden = {each.name for each in book.sheets_metadata if each.visible != calamine.SheetVisibleEnum.Visible}
    narrow = []
    for name in sorted(names, key=hidden.__contains__):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.width > 1 and sheet.height > 1 and name not in hidden:
            return sheet
        narrow.append(sheet)
    return max(narrow, key=lambda sheet: (sheet.name not in hidden, sheet.height))


def _text(cell: object) -> str:
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, float) and not cell.is_integer():
        return cell_text(float(f"{cell:.15g}"))  # spreadsheets show 15 digits; the rest is rounding noise
    return cell_text(cell)


def _zero_padded(path: Path, sheet: str) -> Iterator[tuple[int, int, str]]:
    """The row, column and shown text of each whole number with a code's format, in an xlsx workbook.

    Calamine does not give formats, and openpyxl is ten times slower: it reads only workbooks that define one.
    """
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as package:
        styles = package.read("xl/styles.xml") if "xl/styles.xml" in package.namelist() else b""
    if not re.search(f'formatCode="{_CODE_FORMAT}"'.encode(), styles):
        return
    import openpyxl

    with path.open("rb") as file, closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
        book[sheet].reset_dimensions()  # some programs state them wrongly
        for cell in (cell for row in book[sheet].iter_rows() for cell in row):
            if type(cell.value) is int and cell.value >= 0 and re.fullmatch(_CODE_FORMAT, cell.number_format):
                yield cell.row - 1, cell.column - 1, _as_code(cell.value, cell.number_format.replace("\\", ""))


def _as_code(number: int, pattern: str) -> str:
    places = pattern.count("0")
    digits = str(number).zfill(places)
    return digits[:-places] + pattern.replace("0", "{}").format(*digits[-places:])
