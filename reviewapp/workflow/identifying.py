"""From a table and its id column to a side with one id and one key for each record."""

from typing import Literal, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError
from reviewapp.matching.arrays import distinct
from reviewapp.store.sides import Side
from reviewapp.tables.sampling import tail_hashes
from reviewapp.tables.strings import flat

# "merge": rows that share an id are one record with several values. "number": ids are row numbers instead.
RepeatedIds = Literal["refuse", "merge", "number"]

NUMBERING_OFFER = ", or number the rows instead"
_ROWS_NAMED = 5


class RepeatedIdsError(InputError):
    """Ids that are repeated or blank. Each interface offers the other two `RepeatedIds`."""


def make_side(table: pa.Table, name: str, id_column: str | None, repeated_ids: RepeatedIds = "refuse") -> Side:
    """Keys are the records' numbers; a refresh replaces them with those carried over."""
    if repeated_ids not in get_args(RepeatedIds):
        raise InputError(f'Repeated ids can be met with "refuse", "merge" or "number", not {repeated_ids!r}.')
    if id_column is None:
        return _side(table, name, None, _row_numbers(table))
    id_column = named_column(table, name, id_column)
    ids = table[id_column].combine_chunks()
    blank = np.asarray(pc.equal(pc.utf8_trim_whitespace(ids), ""))
    if not blank.any() and _all_differ(ids):
        return _side(table, name, id_column, ids)
    if repeated_ids == "refuse":
        raise RepeatedIdsError(_describe_problem(ids, blank, name, id_column))
    if repeated_ids == "number":
        return _side(table, name, None, _row_numbers(table))
    own_ids = pc.binary_join_element_wise("(row ", _row_numbers(table), ")", "").cast(ids.type)
    coded = pc.if_else(blank, own_ids, ids).dictionary_encode()
    owner = np.asarray(coded.indices) if len(coded.dictionary) < len(ids) else None
    return _side(table, name, id_column, coded.dictionary, owner)


def _all_differ(ids: pa.Array) -> bool:
    """Sorting a hash of each settles most columns, far sooner than looking up millions of texts."""
    return len(distinct(tail_hashes(flat(ids)))) == len(ids) or len(pc.unique(ids)) == len(ids)


def _side(table: pa.Table, name: str, id_column: str | None, ids: pa.Array, owner: np.ndarray | None = None) -> Side:
    return Side(name, table, id_column, ids, np.arange(len(ids), dtype=np.int32), len(ids), owner)


def _row_numbers(table: pa.Table) -> pa.Array:
    return pa.array(np.arange(1, table.num_rows + 1)).cast(pa.string())


def named_column(table: pa.Table, name: str, wanted: str) -> str:
    """The column that a user means by `wanted`, in whatever case. `name` is the table's, for the message."""
    if wanted in table.column_names:
        return wanted
    alike = [column for column in table.column_names if column.casefold() == str(wanted).strip().casefold()]
    if len(alike) != 1:
        raise InputError(f"{name} has no column “{wanted}”. Its columns are: {', '.join(table.column_names)}.")
    return alike[0]


def _describe_problem(ids: pa.Array, blank: np.ndarray, name: str, id_column: str) -> str:
    codes = np.asarray(ids.dictionary_encode().indices)
    repeated = (np.bincount(codes)[codes] > 1) & ~blank
    problems = [f"{what} in {_rows(mask)}" for what, mask in (("repeated", repeated), ("blank", blank)) if mask.any()]
    return (
        f"In {name}, the id column “{id_column}” is {' and '.join(problems)} (not counting the header). "
        f"You can treat rows that share an id as one record with aliases{NUMBERING_OFFER}."
    )


def _rows(mask: np.ndarray) -> str:
    rows = np.flatnonzero(mask) + 1
    more = f" and {len(rows) - _ROWS_NAMED:,} more" if len(rows) > _ROWS_NAMED else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:_ROWS_NAMED]))}{more}"
