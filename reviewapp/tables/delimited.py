"""Reading CSV and its kin.

Arrow does the reading. It cannot pad a short row or name a line, and it lets an unclosed quotation mark swallow
the records after it, so whatever it cannot be trusted with goes through the standard library's slower reader.
"""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reviewapp.errors import InputError
from reviewapp.tables import layout
from reviewapp.tables.decoding import decode
from reviewapp.tables.furniture import filled
from reviewapp.tables.table import MAX_CELL_BYTES, SEPARATORS, Detected, Format, ReadOptions, Table, check_shape

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_HIDDEN_SEPARATORS = {
    **dict.fromkeys(SEPARATORS.values(), "Each line is in quotation marks: save it without them"),
    **dict.fromkeys("^~¦\x01\x1f", "Choose that as the separator"),
    "  ": "Give the widths of its columns",
}
_BATCH_ROWS = 5_000


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quote: str
    spaced: bool = False  # a space follows every separator


class _Place(NamedTuple):
    line: int = 1
    offset: int = 0  # in characters


def read_delimited(path: Path, options: ReadOptions) -> Table:
    text, encoding = decode(path.read_bytes(), options.encoding)
    if top := _LINE.match(text):  # in files joined end to end, each repeat of the header keeps its byte order mark
        text = text.replace(f"\n\ufeff{top[0]}", f"\n{top[0]}")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_BYTES))
    declared = _SEPARATOR_LINE.match(text)
    start = _Place(2, declared.end()) if declared else _Place()
    if options.header_row:
        start = _place_of_line(text, options.header_row)
    if len(options.quote) > 1:
        raise InputError("The quotation mark must be one character.")
    dialect = _choose_dialect(text, start, options.separator or (declared[1] if declared else None), options.quote)

    sample = _sample(text, start, dialect)
    rows = [row for row, _, _ in sample]
    if not any(map(filled, rows)):
        raise InputError("It is empty.")
    first, has_header = layout.find_header(rows) if options.header_row is None else (0, options.header_row > 0)
    header, header_start, header_end = sample[first]
    width = len(header) if has_header else max(map(len, rows[first:]))
    check_shape(0, width)
    if width == 1 and not options.separator:
        _check_one_column([row[0] for row in rows[first:] if filled(row)])
    body = _read_body(text, header_end if has_header else header_start, dialect, width)
    data, notes = layout.from_grid(header if has_header else (), body, tidy=options.header_row is None)
    header_row = header_start.line if has_header else 0
    return Table(data, Detected(Format.DELIMITED, encoding, dialect.separator, header_row, notes=notes))


def _check_one_column(cells: list[str]) -> None:
    for mark, advice in _HIDDEN_SEPARATORS.items():
        if len(cells) > 1 and all(mark in cell.strip() for cell in cells):
            raise InputError(
                f"It reads as one column, though every line holds {mark!r}. {advice}. "
                "If it does have one column, choose the comma as its separator."
            )


def _place_of_line(text: str, line: int) -> _Place:
    for number, match in enumerate(_LINE.finditer(text), 1):
        if number == line:
            return _Place(line, match.start())
    raise InputError(f"It has no row {line} to take the header from.")


def _choose_dialect(text: str, start: _Place, separator: str | None, quote: str) -> _Dialect:
    separator = separator or _detect_separator(text, start, quote)
    separator = {**SEPARATORS, "\\t": "\t"}.get(separator, separator)
    if len(separator) != 1 or separator in (quote, "\r", "\n"):
        raise InputError("The separator must be one character, and not the quotation mark.")
    later_cells = [cell for cell in _top_row(text, start, _Dialect(separator, quote))[1:] if cell]
    return _Dialect(separator, quote, spaced=bool(later_cells) and all(cell.startswith(" ") for cell in later_cells))


def _detect_separator(text: str, start: _Place, quote: str) -> str:
    marks = [mark for mark in dict.fromkeys([",", *SEPARATORS.values()]) if mark != quote]
    best = max(marks, key=lambda mark: _regularity(text, start, _Dialect(mark, quote)))
    return best if len(_top_row(text, start, _Dialect(best, quote))) > 1 else ","


def _top_row(text: str, start: _Place, dialect: _Dialect) -> layout.Row:
    rows = [row for row, _, _ in _sample(text, start, dialect)]
    return rows[layout.find_header(rows)[0]] if rows else ()


def _regularity(text: str, start: _Place, dialect: _Dialect) -> tuple[float, int]:
    """The share of the first rows that a separator cuts into one same number of fields, and that number."""
    widths = Counter(len(row) for row, _, _ in _sample(text, start, dialect) if filled(row))
    return max(((count / widths.total(), width) for width, count in widths.items() if width > 1), default=(0, 0))


def _sample(text: str, start: _Place, dialect: _Dialect) -> list[tuple[list[str], _Place, _Place]]:
    return list(islice(_rows(text, start, dialect, strict=False), layout.SAMPLE_ROWS))


def _rows(text: str, start: _Place, dialect: _Dialect, strict: bool) -> Iterator[tuple[list[str], _Place, _Place]]:
    """Each row, where it starts, and where the next one does."""
    first_line, offset = start.line, start.offset

    def lines() -> Iterator[str]:
        nonlocal offset
        for match in _LINE.finditer(text, offset):
            offset = match.end()
            yield match[0]

    reader = csv.reader(
        lines(),
        delimiter=dialect.separator,
        quotechar=dialect.quote or None,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        skipinitialspace=dialect.spaced,
        strict=strict,
    )
    try:
        for row in reader:
            end = _Place(first_line + reader.line_num, offset)
            yield row, start, end
            start = end
    except csv.Error as error:
        if not strict and start.line > first_line:
            return  # a trial of the wrong separator may run into a value that is too long
        if "field limit" in str(error):
            problem = f"has an unclosed quotation mark, or a value over the limit of {MAX_CELL_BYTES:,} bytes."
        else:
            problem = "has a quotation mark that is not closed at the end of its value. Mend it, or turn quoting off."
        raise InputError(f"Line {start.line:,} {problem}") from None


def _read_body(text: str, start: _Place, dialect: _Dialect, width: int) -> list[pa.ChunkedArray]:
    check_shape(text.count("\n", start.offset) - 1, width)
    if not dialect.spaced:
        # On any fault, the slower reader goes through the whole file to name the line.
        with suppress(pa.ArrowInvalid, InputError):
            encoded = pa.py_buffer(text.encode()).slice(len(text[: start.offset].encode()))
            if not dialect.quote or dialect.quote not in text or _quotes_are_closed(encoded, dialect):
                # Some programs end every record, but not the header, with a separator.
                columns = _read_quickly(encoded, dialect, max(width, _regularity(text, start, dialect)[1]))
                if not any(pc.max(pc.binary_length(extra)).as_py() for extra in columns[width:]):
                    return columns[:width]
    return _read_slowly(text, start, dialect, width)


def _quotes_are_closed(encoded: pa.Buffer, dialect: _Dialect) -> bool:
    """Whether each value that opens with a quotation mark also ends with one, as in RFC 4180."""
    quote, ends = f"\\x{ord(dialect.quote):02x}", f"\\x{ord(dialect.separator):02x}\\r\\n"
    value = f"(?:{quote}(?:[^{quote}]|{quote}{quote})*{quote}|[^{quote}{ends}][^{ends}]*)?"
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, pa.py_buffer(array("q", [0, len(encoded)])), encoded])
    return pc.match_substring_regex(whole, f"\\A{value}(?:[{ends}]{value})*\\z")[0].as_py()


def _read_quickly(encoded: pa.Buffer, dialect: _Dialect, width: int) -> list[pa.ChunkedArray]:
    ragged: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    names = [str(index) for index in range(width)]
    regular = pyarrow.csv.read_csv(
        encoded,
        # Arrow numbers the rows only when it reads on one thread.
        pyarrow.csv.ReadOptions(column_names=names, block_size=16 << 20, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quote or False,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    if not ragged:
        return regular.columns
    padded = pa.table(_read_slowly("\n".join(ragged.values()), _Place(), dialect, width), names)
    is_ragged = np.zeros(regular.num_rows + len(ragged), bool)
    is_ragged[list(ragged)] = True
    place = np.where(is_ragged, regular.num_rows + np.cumsum(is_ragged), np.cumsum(~is_ragged)) - 1
    return pa.concat_tables([regular, padded]).take(place).columns


def _read_slowly(text: str, start: _Place, dialect: _Dialect, width: int) -> list[pa.ChunkedArray]:
    rows = _padded_rows(text, start, dialect, width)
    batches = [layout.to_columns(batch, width) for batch in iter(lambda: list(islice(rows, _BATCH_ROWS)), [])]
    return [pa.chunked_array([batch[index] for batch in batches], pa.string()) for index in range(width)]


def _padded_rows(text: str, start: _Place, dialect: _Dialect, width: int) -> Iterator[list[str]]:
    """Rows of the header's width: spreadsheets leave out, or add, empty fields at the end of a line."""
    for row, place, _ in _rows(text, start, dialect, strict=True):
        if len(row) > width and filled(row[width:]):
            raise InputError(
                f"Line {place.line:,} has {len(row)} fields, but the header has {width}. "
                f"A value that holds the separator ({dialect.separator!r}) must be in quotation marks."
            )
        yield row + [""] * (width - len(row))
