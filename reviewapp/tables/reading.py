"""The way in for every table: from a file, from several stacked files, or from a DataFrame."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
lazy import pandas as pd

from reviewapp.errors import InputError
from reviewapp.tables import data_files, statistics_files
from reviewapp.tables.as_text import cells_text, column_text
from reviewapp.tables.delimited import read_delimited
from reviewapp.tables.fixed_width import read_fixed_width
from reviewapp.tables.guesses import with_guess
from reviewapp.tables.layout import unique_names
from reviewapp.tables.spreadsheets import read_spreadsheet
from reviewapp.tables.table import SOURCE_COLUMN, Detected, Format, ReadOptions, Table, check_cells, check_shape

__all__ = ["SUFFIXES", "Detected", "ReadOptions", "Table", "from_frame", "read_table", "read_tables"]

_Reader = Callable[[Path, ReadOptions], Table]

_READERS: dict[str, _Reader] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".psv", ".dat"], read_delimited),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], read_spreadsheet),
    **dict.fromkeys([".parquet", ".pq"], data_files.read_parquet),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], data_files.read_json),
    **dict.fromkeys([".sqlite", ".sqlite3", ".db"], data_files.read_sqlite),
    **dict.fromkeys(statistics_files.READERS, statistics_files.read_statistics),
    ".fwf": read_fixed_width,
}
_SIGNATURES: dict[bytes, _Reader] = {
    b"PK\x03\x04": read_spreadsheet,
    b"\xd0\xcf\x11\xe0": read_spreadsheet,
    b"PAR1\x15": data_files.read_parquet,
    b"SQLite format 3\0": data_files.read_sqlite,
}
_REFUSALS = {  # by a file's beginning, in lower case
    (b"%pdf", b"<!doctype", b"<html", b"<table", b"<?xml", b"{\\rtf"): (
        "It is a document or web page, not a table. Save the table as CSV or xlsx."
    ),
    (b"\x1f\x8b", b"7z\xbc\xaf", b"\xfd7zxz", b"rar!\x1a"): "It is compressed. Unpack it first.",
}
SUFFIXES = tuple(_READERS)
DETECT = ReadOptions()


def read_table(path: str | os.PathLike[str], options: ReadOptions = DETECT) -> Table:
    """Read a file with every value kept as text. Raises `InputError`, naming the file."""
    path = Path(path)
    try:
        if path.is_dir():
            raise InputError("It is a folder, not a file.")
        table = _checked(_reader(path, options)(path, options))
        return table if options.encoding else with_guess(table, path.name)
    except FileNotFoundError:
        raise InputError(f"Cannot read {path}. There is no such file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}. {error.strerror or error}.") from None
    except UnicodeEncodeError:
        raise InputError(f"Cannot read {path.name}. It holds a broken character.") from None
    except InputError as error:
        raise InputError(f"Cannot read {path.name}. {error}") from None


def _reader(path: Path, options: ReadOptions) -> _Reader:
    """Go by a file's first bytes where they tell, because files get renamed; otherwise by its suffix."""
    with path.open("rb") as file:
        start = file.read(512)
    if not start:
        raise InputError("It is empty.")
    for signature, reader in _SIGNATURES.items():
        if start.startswith(signature):
            return reader
    for beginnings, refusal in _REFUSALS.items():
        if start.removeprefix(b"\xef\xbb\xbf").lstrip().lower().startswith(beginnings):
            raise InputError(refusal)
    if options.widths is not None:
        return read_fixed_width
    reader = _READERS.get(path.suffix.lower(), read_delimited)
    # Many systems export tab-separated text under the name .xls.
    return read_delimited if path.suffix.lower() == ".xls" else reader


def _checked(table: Table) -> Table:
    data = table.data
    if data.num_rows == 0 or data.num_columns == 0:
        raise InputError("It has no records.")
    check_shape(*data.shape)
    data = data.rename_columns(unique_names(data.column_names))
    check_cells(data)
    return replace(table, data=data)


def read_tables(paths: Sequence[str | os.PathLike[str]], options: ReadOptions = DETECT) -> Table:
    """Stack files as one table, with a last column that names each row's file. One file is read as it is.

    Columns are lined up by name, ignoring case, and are blank for a file that lacks them.
    """
    if len(paths) == 1:
        return read_table(paths[0], options)
    files = [Path(path) for path in paths]
    if not files or len({file.resolve() for file in files}) < len(files):
        raise InputError("Give one or more files, each once.")
    labels = [file.name for file in files] if len({file.name for file in files}) == len(files) else map(str, files)
    return _stack(dict(zip(labels, (read_table(file, options) for file in files), strict=True)))


def _stack(tables: dict[str, Table]) -> Table:
    spellings: dict[str, str] = {}
    parts = {}
    for label, table in tables.items():
        own = table.data.column_names
        if spellings and not any(name.casefold() in spellings for name in own):
            raise InputError(f"Cannot stack {label}: it shares no column with the files before it.")
        respelled = [spellings.setdefault(name.casefold(), name) for name in own]
        parts[label] = table.data.rename_columns(respelled if len(set(respelled)) == len(own) else own)
    data = pa.concat_tables(parts.values(), promote_options="default")
    notes = [f"{label}: {note}" for label, table in tables.items() for note in table.detected.notes]
    first = next(iter(tables.values())).detected
    for label, part in parts.items():
        if (how := tables[label].detected.describe()) != first.describe():
            notes.append(f"{label} was read as {how}.")
        if lacking := [name for name in data.column_names if name not in part.column_names]:
            notes.append(f"{label} lacks these columns: {', '.join(lacking)}.")
    sources = pa.chunked_array(pa.repeat(label, part.num_rows) for label, part in parts.items())
    data = pa.Table.from_arrays([*map(column_text, data.columns), sources], [*data.column_names, SOURCE_COLUMN])
    guesses = {label: encoding for label, table in tables.items() for encoding in table.detected.guesses.values()}
    return _checked(Table(data, replace(first, notes=tuple(notes), guesses=guesses)))


def from_frame(frame: pd.DataFrame) -> Table:
    """A DataFrame's values as text. A named index becomes a column."""
    if named := [level for level, name in enumerate(frame.index.names) if name is not None and name not in frame]:
        frame = frame.reset_index(named, allow_duplicates=True)
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    try:
        check_shape(*frame.shape)
        data = pa.Table.from_arrays([_series_text(series) for _, series in frame.items()], names)
        return _checked(Table(data, Detected(Format.FRAME)))
    except InputError as error:
        raise InputError(f"Cannot read the DataFrame. {error}") from None
    except UnicodeEncodeError:
        raise InputError("Cannot read the DataFrame. It holds a broken character.") from None


def _series_text(series: pd.Series) -> pa.ChunkedArray | pa.Array:
    if series.dtype.kind in "biufM" or series.dtype == "str":
        with suppress(pa.ArrowTypeError, pa.ArrowNotImplementedError):  # sparse, big-endian or very long numbers
            return column_text(pa.array(series, from_pandas=True))
    # Arrow would coerce or refuse a column of mixed objects.
    return cells_text(series.astype(object).where(series.notna(), None).tolist())
