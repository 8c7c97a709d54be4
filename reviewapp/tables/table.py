"""A table as read, how it was read, and the limits on its size."""

from dataclasses import dataclass, field
from enum import StrEnum

import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError

MAX_ROWS = 50_000_000
MAX_COLUMNS = 2_000
MAX_CELL_BYTES = 1_000_000
SOURCE_COLUMN = "source file"  # says which of several stacked files a row is from


class Format(StrEnum):
    DELIMITED = "csv"
    FIXED_WIDTH = "fixed-width"
    SPREADSHEET = "spreadsheet"
    PARQUET = "parquet"
    JSON = "json"
    SQLITE = "sqlite"
    STATA = "stata"
    SPSS = "spss"
    SAS = "sas"
    FRAME = "dataframe"


@dataclass(frozen=True)
class ReadOptions:
    """Overrides of what would be detected. Each is ignored by the formats that have no use for it."""

    encoding: str | None = None  # any name that Python knows
    separator: str | None = None  # one character, or a name in `SEPARATORS`
    header_row: int | None = None  # the line or sheet row, from 1; 0 if the file has no header
    sheet: str | None = None  # a workbook's sheet or a database's table
    widths: tuple[int, ...] | None = None  # characters in each column of fixed-width text
    quote: str = '"'  # empty if quotation marks are ordinary characters

    def __post_init__(self) -> None:
        texts = (self.encoding or "", self.separator or "", self.sheet or "", self.quote)
        if not all(isinstance(each, str) for each in texts):
            raise InputError("The encoding, separator, sheet and quote are each given as text.")
        widths = self.widths or ()
        if not isinstance(widths, tuple | list) or any(
            type(each) is not int for each in (*widths, self.header_row or 0)
        ):
            raise InputError("The header row is a whole number, and the widths are a tuple of them.")


SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}


@dataclass(frozen=True)
class Detected:
    """How a table was read. What does not apply to its format is None."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()  # all that could have been chosen
    notes: tuple[str, ...] = ()  # what was left out or renamed; never a record's values
    guesses: dict[str, str] = field(default_factory=dict)  # by file: a code page that nothing but a guess chose

    def describe(self) -> str:
        """One line, such as "csv, utf-8, separated by semicolon, header in row 3"."""
        separator = {mark: name for name, mark in SEPARATORS.items()}.get(self.separator or "", repr(self.separator))
        parts = [
            self.format,
            self.sheet and f"“{self.sheet}”",
            self.encoding,
            self.separator and f"separated by {separator}",
            self.header_row and f"header in row {self.header_row}",
            self.header_row == 0 and "no header",
        ]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class Table:
    data: pa.Table  # string columns without nulls, uniquely named
    detected: Detected


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"It has more than {MAX_ROWS:,} rows, which is the limit. Split it into parts.")
    if columns > MAX_COLUMNS:
        raise InputError(f"It has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Remove those not needed.")


def check_cells(data: pa.Table) -> None:
    for name, column in zip(data.column_names, data.columns, strict=True):
        lengths = pc.binary_length(column)
        longest = pc.max(lengths)
        if (longest.as_py() or 0) > MAX_CELL_BYTES:
            record = pc.index(lengths, longest).as_py() + 1
            raise InputError(f"Record {record:,} has a value in “{name}” over the limit of {MAX_CELL_BYTES:,} bytes.")


def choose_sheet(names: tuple[str, ...], wanted: str | None) -> str:
    """The wanted sheet or database table, in whatever case it was typed, or the only one."""
    found = [name for name in names if wanted is None or name.casefold() == wanted.casefold()]
    if len(found) == 1:
        return found[0]
    if not names:
        raise InputError("It holds no table.")
    problem = "It holds several tables." if wanted is None else f"It has no sheet or table called “{wanted}”."
    raise InputError(f"{problem} Choose one of: {', '.join(names)}.")
