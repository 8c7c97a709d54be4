"""Codes such as 02134 and 012-34-5678, which a workbook stores as numbers and shows with a format's zeros.

Calamine gives no formats. The readers here are far slower, so each reads a sheet only if the workbook has such a one.
"""

import io
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

lazy import openpyxl
lazy import xlrd

Code = tuple[int, int, str]  # the row and the column, from 0, and the text shown

_CODE_FORMAT = r'0(?:\\?[ \-]|"[ \-]"|&quot;[ \-]&quot;|0)*0'
_XLSX_CODE_FORMAT = f'formatCode="{_CODE_FORMAT}"'.encode()
_ODS_CODE_FORMAT = rb'min-integer-digits="(?:[2-9]|\d\d)"'
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def padded_codes(path: Path, sheet: str) -> Iterator[Code]:
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"  # `is_zipfile` would also find the theme that an xls file embeds
    if not is_zip:
        yield from _in_xls(path, sheet)
        return
    with ZipFile(path) as package:
        parts = package.namelist()
        if "content.xml" in parts:
            yield from _in_ods(package, sheet)
        elif "xl/styles.xml" in parts and re.search(_XLSX_CODE_FORMAT, package.read("xl/styles.xml")):
            yield from _in_xlsx(path, sheet)


def _in_xlsx(path: Path, sheet: str) -> Iterator[Code]:
    with path.open("rb") as file, closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
        book[sheet].reset_dimensions()  # some programs state them wrongly
        for cell in (cell for row in book[sheet].iter_rows() for cell in row):
            if _is_whole(cell.value) and re.fullmatch(_CODE_FORMAT, cell.number_format):
                yield cell.row - 1, cell.column - 1, _as_code(cell.value, cell.number_format)


def _in_xls(path: Path, sheet: str) -> Iterator[Code]:
    with xlrd.open_workbook(
        path, logfile=io.StringIO(), formatting_info=True, on_demand=True, ignore_workbook_corruption=True
    ) as book:
        formats = {style.xf_index: book.format_map[style.format_key].format_str or "" for style in book.xf_list}
        patterns = {style: pattern for style, pattern in formats.items() if re.fullmatch(_CODE_FORMAT, pattern)}
        for row, cells in enumerate(book.sheet_by_name(sheet).get_rows() if patterns else ()):
            for column, cell in enumerate(cells):
                if cell.xf_index in patterns and cell.ctype == xlrd.XL_CELL_NUMBER and _is_whole(cell.value):
                    yield row, column, _as_code(cell.value, patterns[cell.xf_index])


def _is_whole(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and value >= 0 and value % 1 == 0


def _as_code(number: float, number_format: str) -> str:
    pattern = re.sub(r'[\\"]', "", number_format)
    places = pattern.count("0")
    digits = str(int(number)).zfill(places)
    return digits[:-places] + pattern.replace("0", "{}").format(*digits[-places:])


def _in_ods(package: ZipFile, sheet: str) -> Iterator[Code]:
    """OpenDocument saves the text that each cell shows, and saves equal neighbours once."""
    styled = {"styles.xml", "content.xml"}.intersection(package.namelist())
    if not any(re.search(_ODS_CODE_FORMAT, package.read(part)) for part in styled):
        return
    name, row = None, 0
    with package.open("content.xml") as content:
        for event, element in iterparse(content, ("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                name, row = element.get(f"{_TABLE}name"), 0
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                rows = range(row, row := row + int(element.get(f"{_TABLE}number-rows-repeated", 1)))
                if name == sheet:
                    yield from ((each, column, text) for column, text in _in_ods_row(element) for each in rows)
                element.clear()


def _in_ods_row(cells: Element) -> Iterator[tuple[int, str]]:
    column = 0
    for cell in cells:
        columns = range(column, column := column + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
        shown = "".join(cell[-1].itertext()) if len(cell) else ""
        digits = re.sub(r"[ \-]", "", shown)
        if digits.isdecimal() and (digits.lstrip("0") or "0") == cell.get(f"{_OFFICE}value"):
            yield from ((each, shown) for each in columns)
