"""Reading the formats whose columns are named and typed: Parquet, JSON and SQLite."""

import json
import sqlite3
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
lazy import pyarrow.parquet
lazy from sqlite_utils.db import Database, quote_identifier

from reviewapp.errors import InputError
from reviewapp.tables.as_text import cell_text, cells_text, table_text
from reviewapp.tables.decoding import decode, split_lines
from reviewapp.tables.sqlite_files import file_uri
from reviewapp.tables.table import Detected, Format, ReadOptions, Table, check_shape, choose_sheet


def read_parquet(path: Path, options: ReadOptions) -> Table:
    try:
        with path.open("rb") as file, pyarrow.parquet.ParquetFile(file) as parquet:
            check_shape(parquet.metadata.num_rows, len(parquet.schema_arrow))
            data = parquet.read()
    except pa.ArrowException as error:
        raise InputError(f"It is damaged, or not a Parquet file ({error}).") from None
    # pandas saves the row numbers of a filtered frame under this name.
    data = data.select([index for index, name in enumerate(data.column_names) if name != "__index_level_0__"])
    return Table(table_text(data), Detected(Format.PARQUET))


def read_json(path: Path, options: ReadOptions) -> Table:
    """JSON Lines, or one list of objects. A nested object gives columns such as "address.city"."""
    text, encoding = decode(path.read_bytes(), options.encoding)
    columns: dict[str, list[str]] = {}
    count = 0
    for count, record in enumerate(_json_records(text), 1):
        if not isinstance(record, dict):
            raise InputError(f"Record {count:,} is not a JSON object.")
        for name, value in _flatten(record).items():
            if name not in columns:
                check_shape(count, len(columns) + 1)
            column = columns.setdefault(name, [])
            column += [""] * (count - 1 - len(column)) + [value]
    data = {name: pa.array(column + [""] * (count - len(column)), pa.string()) for name, column in columns.items()}
    return Table(pa.table(data), Detected(Format.JSON, encoding))


def _json_records(text: str) -> Iterator[object]:
    # Numbers stay as they were written: 1.50, or an id of twenty digits.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda name: None)
    first, _, rest = text.strip().partition("\n")
    is_one_value = first.startswith("[") or first.strip() == "{" or (not rest and "\r" not in first)
    for number, line in enumerate([text] if is_one_value else split_lines(text)):
        try:
            if line.strip():
                yield from _listed(decoder.decode(line)) if is_one_value else [decoder.decode(line)]
        except json.JSONDecodeError as error:
            raise InputError(f"Line {number + error.lineno:,} is not valid JSON ({error.msg}).") from None
        except RecursionError:
            raise InputError(f"Line {number + 1:,} is nested too deeply.") from None


def _listed(whole: object) -> list[object]:
    """The records in a file's only value. Web services wrap them, as in {"count": 2, "results": [...]}."""
    if isinstance(whole, dict):
        lists = [each for each in whole.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
        return lists[0] if len(lists) == 1 else [whole]
    return whole if isinstance(whole, list) else [whole]


def _flatten(record: dict[str, object], prefix: str = "") -> dict[str, str]:
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update(_flatten(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = cell_text(value)
    return flat


def read_sqlite(path: Path, options: ReadOptions) -> Table:
    try:
        with Database(sqlite3.connect(f"{file_uri(path)}?mode=ro", uri=True), execute_plugins=False) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            names = tuple(
                name for name in database.table_names() + database.view_names() if not name.startswith("sqlite_")
            )
            chosen = choose_sheet(names, options.sheet)
            # sqlite3's own decoding would quote a record's value in its error.
            database.conn.text_factory = partial(str, encoding=options.encoding or "utf-8")
            cursor = database.execute(f"SELECT * FROM {quote_identifier(chosen)}")
            header = [column[0] for column in cursor.description]
            chunks: list[list[pa.Array]] = [[] for _ in header]
            while rows := cursor.fetchmany(5_000):
                for column, values in zip(chunks, zip(*rows, strict=True), strict=True):
                    column.append(cells_text(values))
                check_shape(sum(map(len, chunks[0])), len(header))
    except UnicodeDecodeError:
        raise InputError(f"Some of its text is not {options.encoding or 'UTF-8'}. Choose its encoding.") from None
    except LookupError:
        raise InputError(f"“{options.encoding}” is not a known encoding.") from None
    except sqlite3.Error as error:
        raise InputError(f"It is damaged, in use, or not a SQLite database ({error.sqlite_errorname}).") from None
    data = pa.Table.from_arrays([pa.chunked_array(column, pa.string()) for column in chunks], header)
    return Table(data, Detected(Format.SQLITE, sheet=chosen, sheets=names))
