"""Writing a table, whole or not at all, in the format that the file's suffix names."""

import os
import re
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
lazy import pyarrow.parquet
lazy import sqlite_utils

from reviewapp.errors import InputError
from reviewapp.progress import SILENT, Progress
from reviewapp.tables import strings
from reviewapp.tables.atomic import atomic_file
from reviewapp.tables.layout import unique_names
from reviewapp.tables.lazy import LazyTable
from reviewapp.tables.sqlite_files import new_database, table_names
lazy from reviewapp.tables.workbook import write_workbook

# What OWASP lists as starting a formula, unless it is only a signed number, a phone number or a row of dashes.
_FORMULA = r"^(?:[\t\r]|\s*[=+\-@＝＋－＠])"
_HARMLESS = r"^ *[+\-][\d ().,/\-]*(?:[eE][+\-]?\d+|(?:x|ext\.?) ?\d+|%)?$"
_MAY_START_FORMULA = np.isin(np.arange(256), list(b"=+-@ \t\n\f\r\xef"))
_VALUES_IN_A_STATEMENT = 10_000


def write_table(table: pa.Table | LazyTable, path: str | os.PathLike[str], progress: Progress = SILENT) -> None:
    """Columns may hold text or numbers, and nulls. An existing file is replaced."""
    path = Path(path)
    check_suffix(path)
    lazy = table if isinstance(table, LazyTable) else LazyTable.of(table)
    with atomic_file(path) as file:
        _WRITERS[path.suffix.lower()](lazy, file, path, progress)


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"Cannot write {path.name}. End its name with one of: {', '.join(_WRITERS)}.")


def escape_formulas(values: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Put an apostrophe before each value that a spreadsheet would run."""
    if not strings.is_text(values):
        return values
    values = strings.flat(values)
    data, offsets = strings.string_bytes(values)
    if not len(data) or not _MAY_START_FORMULA[data.take(offsets[:-1], mode="clip")].any():
        return values
    runs = pc.and_not(pc.match_substring_regex(values, _FORMULA), pc.match_substring_regex(values, _HARMLESS))
    return pc.if_else(runs, pc.binary_replace_slice(values, 0, 0, "'"), values)


def _write_delimited(table: LazyTable, file: BinaryIO, path: Path, progress: Progress, separator: str) -> None:
    names = ["'" + name if _runs(name) else name for name in table.schema.names]
    for number, piece in enumerate(table.pieces(progress)):
        # One batch: for an empty chunk of a table, Arrow writes out whatever its buffer last held.
        columns = [escape_formulas(column.combine_chunks()) for column in piece.columns]
        escaped = pa.RecordBatch.from_arrays(columns, names)
        options = pyarrow.csv.WriteOptions(include_header=number == 0, delimiter=separator, batch_size=4096)
        pyarrow.csv.write_csv(escaped, file, options)


def _runs(name: str) -> bool:
    return bool(re.match(_FORMULA, name)) and not re.match(_HARMLESS, name)


def _write_xlsx(table: LazyTable, file: BinaryIO, path: Path, progress: Progress) -> None:
    write_workbook(table, file, progress)


def _write_parquet(table: LazyTable, file: BinaryIO, path: Path, progress: Progress) -> None:
    with pyarrow.parquet.ParquetWriter(file, table.schema) as writer:
        for piece in table.pieces(progress):
            writer.write_table(piece)


def _write_sqlite(table: LazyTable, file: BinaryIO, path: Path, progress: Progress) -> None:
    """A database with one table, `records`."""
    if any(name != "records" for name in table_names(path)):
        raise InputError(f"{path} is a database with other tables, which would be lost. Choose another name.")
    columns = dict(
        zip(unique_names(table.schema.names, ignore_case=True), map(_sql_type, table.schema.types), strict=True)
    )
    try:
        with new_database(file, path) as connection:
            database = sqlite_utils.Database(connection, execute_plugins=False)
            database.create_table("records", columns)
            with database.atomic():
                for values in table.converted(lambda piece, _: _row_by_row(piece), progress):
                    _insert(connection, values, len(columns))
    except sqlite3.OperationalError as error:
        raise InputError(f"Cannot write {path}: {error}.") from None


def _row_by_row(piece: pa.Table) -> list[object]:
    values: list[object] = [None] * (piece.num_rows * piece.num_columns)
    for index, column in enumerate(piece.columns):
        values[index :: piece.num_columns] = column.to_pylist()
    return values


def _insert(connection: sqlite3.Connection, values: list[object], width: int) -> None:
    """Many rows to a statement, which is faster than `executemany`, and far faster than sqlite-utils' `insert_all`."""
    most = min(_VALUES_IN_A_STATEMENT, connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER))
    step, row = max(most // width, 1) * width, f"({', '.join('?' * width)})"
    for start in range(0, len(values), step):
        part = values[start : start + step]
        connection.execute(f"INSERT INTO records VALUES {', '.join([row] * (len(part) // width))}", part)


def _sql_type(kind: pa.DataType) -> type:
    if pa.types.is_floating(kind):
        return float
    return int if pa.types.is_integer(kind) or pa.types.is_boolean(kind) else str


_WRITERS: dict[str, Callable[[LazyTable, BinaryIO, Path, Progress], None]] = {
    ".xlsx": _write_xlsx,
    ".csv": partial(_write_delimited, separator=","),
    ".tsv": partial(_write_delimited, separator="\t"),
    ".parquet": _write_parquet,
    ".sqlite": _write_sqlite,
    ".db": _write_sqlite,
}
SUFFIXES = tuple(_WRITERS)
