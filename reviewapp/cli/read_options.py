"""The options that say how to read a table. Given once, each is for both files; given twice, for left and right."""

from typing import Annotated

import typer

from reviewapp.errors import InputError
from reviewapp.tables.reading import DETECT, ReadOptions

Ids = Annotated[
    list[str] | None,
    typer.Option("--id", metavar="COLUMN", help="The id column; without one, rows are numbered."),
]
Encodings = Annotated[list[str] | None, typer.Option("--encoding", metavar="NAME", help="Such as cp1252.")]
Separators = Annotated[
    list[str] | None,
    typer.Option("--separator", metavar="MARK", help="One character, or tab, semicolon, comma or bar."),
]
HeaderRows = Annotated[
    list[int] | None,
    typer.Option("--header-row", metavar="ROW", min=0, help="Counted from 1; 0 if there is no header."),
]
Sheets = Annotated[
    list[str] | None, typer.Option("--sheet", metavar="NAME", help="A workbook's sheet or a database's table.")
]
Widths = Annotated[
    list[str] | None,
    typer.Option("--widths", metavar="LIST", help="Column widths of fixed-width text, such as 8,20,10."),
]
Quotes = Annotated[list[str] | None, typer.Option("--quote", metavar="MARK", help="The quotation mark; '' for none.")]


def for_side[T](values: list[T] | None, side: int) -> T | None:
    if values and len(values) > 2:
        raise InputError("Give a reading option once for both files, or twice: for the left, then for the right.")
    return values[min(side, len(values) - 1)] if values else None


def read_options(
    side: int,
    encoding: Encodings = None,
    separator: Separators = None,
    header_row: HeaderRows = None,
    sheet: Sheets = None,
    widths: Widths = None,
    quote: Quotes = None,
    otherwise: ReadOptions = DETECT,
) -> ReadOptions:
    """For side 0 (left) or 1 (right). An empty value leaves that side's to be detected."""
    return ReadOptions(
        encoding=(for_side(encoding, side) or None) if encoding else otherwise.encoding,
        separator=(for_side(separator, side) or None) if separator else otherwise.separator,
        header_row=for_side(header_row, side) if header_row else otherwise.header_row,
        sheet=(for_side(sheet, side) or None) if sheet else otherwise.sheet,
        widths=_widths(for_side(widths, side)) if widths else otherwise.widths,
        quote=(for_side(quote, side) or "") if quote else otherwise.quote,
    )


def _widths(text: str | None) -> tuple[int, ...] | None:
    try:
        return tuple(map(int, text.split(","))) if text else None
    except ValueError:
        raise InputError(f"Widths are whole numbers with commas between them, such as 8,20,10; not “{text}”.") from None
