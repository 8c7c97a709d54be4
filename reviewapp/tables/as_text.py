"""Typed values as a person would have typed them: 5 and not 5.0, a date without midnight, missing as blank."""

import json
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from math import isnan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types


def cell_text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case np.datetime64():
            return cell_text(value.astype("datetime64[us]").item())
        case np.floating():
            return "" if isnan(value) else _positional(str(value))
        case bool() | np.bool_():
            return "TRUE" if value else "FALSE"
        case float():
            return "" if isnan(value) else _positional(repr(float(value)))
        case datetime():
            return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
        case date() | time() | timedelta():
            return str(value)
        case Decimal():
            return format(value, "f")
        case bytes():
            return _bytes_text(value)
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=cell_text)
    text = str(value)
    return "" if text == "<NA>" else text  # pandas' missing value, told without importing pandas


def _bytes_text(value: bytes) -> str:
    """pandas gives a SAS file's text as bytes, and some Parquet and SQLite writers store it so."""
    text = value.decode(errors="surrogateescape")
    return text if text.isprintable() else value.hex()


def _positional(number: str) -> str:
    if "e" in number and abs(Decimal(number).adjusted()) <= 20:
        number = format(Decimal(number), "f")
    return number.removesuffix(".0")


def cells_text(values: Sequence[object]) -> pa.Array:
    return pa.array(values if set(map(type, values)) == {str} else map(cell_text, values), pa.string())


def column_text(column: pa.ChunkedArray | pa.Array) -> pa.ChunkedArray | pa.Array:
    """What `cell_text` gives for each value, without a Python loop for the common types."""
    kind = column.type
    if types.is_dictionary(kind):
        return column_text(column.cast(kind.value_type))
    if types.is_floating(kind):
        text = _float_text(column)
    elif types.is_timestamp(kind) or types.is_time(kind):
        text = (pc.local_timestamp(column) if getattr(kind, "tz", None) else column).cast(pa.string())
        text = pc.replace_substring_regex(text, r"( 00:00:00(\.0+)?|\.0+)$", "")
    elif types.is_boolean(kind):
        text = pc.ascii_upper(column.cast(pa.string()))
    elif kind in (pa.string(), pa.large_string(), pa.string_view()) or types.is_integer(kind) or types.is_date(kind):
        text = column.cast(pa.string())
    else:
        text = cells_text(column.to_pylist())
    return text.fill_null("") if text.null_count else text


def _float_text(column: pa.ChunkedArray | pa.Array) -> pa.ChunkedArray | pa.Array:
    text = pc.if_else(pc.is_nan(column), "", column.cast(pa.string()))
    if not pc.any(pc.match_substring(text, "e")).as_py():
        return text
    return pa.array((number and _positional(number) for number in text.to_pylist()), pa.string())


def table_text(table: pa.Table) -> pa.Table:
    return pa.Table.from_arrays([column_text(column) for column in table.columns], table.column_names)
