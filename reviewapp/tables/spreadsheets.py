"""Reading one sheet of an Excel or OpenDocument workbook."""

from pathlib import Path
from typing import Any

import python_calamine as calamine

from reviewapp.errors import InputError
from reviewapp.tables import layout
from reviewapp.tables.as_text import cell_text
from reviewapp.tables.padded_codes import padded_codes
from reviewapp.tables.table import Detected, Format, ReadOptions, Table, check_shape, choose_sheet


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
        if "Cell limit" in str(error):
            raise InputError(
                "A sheet spans too many cells. Clear any stray value far from the table, or save it as CSV."
            ) from None
        raise InputError(f"It is damaged, or not a workbook ({error}). If it is a ZIP archive, unpack it.") from None
    rows = [_row_text(row) for row in cells]
    try:
        for row, column, text in padded_codes(path, sheet.name):
            rows[row][column] = text
    except Exception as error:  # its readers meet damage with errors of a dozen kinds
        raise InputError("Its cell formats are damaged. Open it in a spreadsheet, and save it again.") from error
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


def _row_text(cells: list[Any]) -> list[str]:
    # One stray value far below the table makes very many empty rows.
    return cells if cells.count("") == len(cells) else [cell if type(cell) is str else _text(cell) for cell in cells]


def _text(cell: object) -> str:
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, float) and not cell.is_integer():
        return cell_text(float(f"{cell:.15g}"))  # spreadsheets show 15 digits; the rest is rounding noise
    return cell_text(cell)
