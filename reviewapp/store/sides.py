"""The records of one side, as read.

A record has three names. Its *id* is the user's. Its *number* is its place on its side today, from 0, and is what
the matcher uses. Its *key* is what the file uses: it outlasts a refresh, and is never given to another record.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from reviewapp.errors import InputError
from reviewapp.matching.results import Records
from reviewapp.progress import SILENT, Progress
from reviewapp.store.database import Database
from reviewapp.store.frames import read_frame, require_frame, write_frame
from reviewapp.tables.reading import SOURCE_COLUMN

SideName = Literal["left", "right"]

_TAKE_FROM = 500  # one row in this many


@dataclass(frozen=True, eq=False)
class Side:
    name: str  # for people: usually the file's name
    table: pa.Table  # every row and column as read, the id column included
    id_column: str | None  # None: the ids are row numbers, from 1
    ids: pa.Array  # (records,) unique strings
    keys: np.ndarray  # (records,) int32
    next_key: int  # above every key that this side ever had
    owner: np.ndarray | None = None  # (rows,) each row's record number, where rows that share an id are one record
    origin: dict[str, Any] = field(default_factory=dict)  # JSON: "paths", and how they were read

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def columns(self) -> list[str]:
        """The columns other than the id."""
        return [name for name in self.table.column_names if name != self.id_column]

    @property
    def records(self) -> Records:
        """What the matcher may see. The file that a stacked row came from is no evidence."""
        return Records(self.table.select([name for name in self.columns if name != SOURCE_COLUMN]), self.owner)

    def id_of(self, number: int) -> str:
        return self.ids[int(number)].as_py()

    def number_of(self, record_id: object) -> int:
        number = pc.index(self.ids, str(record_id).encode(errors="replace").decode()).as_py()
        if number < 0:
            raise InputError(f"There is no record with the id {str(record_id)!r} in {self.name}.")
        return number

    def numbers_of_ids(self, ids: pa.Array | pa.ChunkedArray) -> np.ndarray:
        """-1 for an id that is not here."""
        return np.asarray(pc.index_in(ids.cast(self.ids.type), self.ids).fill_null(-1))

    def numbers_of_keys(self, keys: ArrayLike) -> np.ndarray:
        """-1 for a record that has been removed."""
        return self._number_by_key[np.clip(np.asarray(keys, np.int64), -1, self.next_key)]

    def rows_of(self, number: int) -> list[int]:
        if self.owner is None:
            return [int(number)]
        order, starts = self._rows_by_record
        return order[starts[number] : starts[number + 1]].tolist()

    def first_rows(self, numbers: np.ndarray) -> np.ndarray:
        if self.owner is None:
            return numbers
        order, starts = self._rows_by_record
        return order[starts[numbers]]

    def values(self, number: int) -> dict[str, tuple[str, ...]]:
        """For each column but the id, the record's distinct values that are not blank."""
        rows = self.rows_of(number)
        return {
            name: tuple(dict.fromkeys(value for row in rows if (value := column[row].as_py())))
            for name, column in self._columns.items()
        }

    def content_hash(self, number: int) -> str:
        return self.content_hashes([number])[0]

    def content_hashes(self, numbers: Sequence[int]) -> list[str]:
        """Each changes with the record's values; not with its id, its place, or the names and order of the columns."""
        rows = [self.rows_of(number) for number in numbers]
        cells = iter(self._cells([row for own in rows for row in own]))
        return [_hash(list(islice(cells, len(own)))) for own in rows]

    def _cells(self, rows: list[int]) -> Iterable[tuple[str, ...]]:
        columns = [column for name, column in self._columns.items() if name != SOURCE_COLUMN]
        # `take` first joins a column's pieces, which pays only for many rows.
        if len(rows) * _TAKE_FROM < self.table.num_rows:
            return [tuple(column[row].as_py() for column in columns) for row in rows]
        return zip(*(column.take(pa.array(rows, pa.int64())).to_pylist() for column in columns), strict=True)

    @cached_property
    def _columns(self) -> dict[str, pa.ChunkedArray]:
        return {name: self.table[name] for name in self.columns}

    @cached_property
    def _number_by_key(self) -> np.ndarray:
        numbers = np.full(self.next_key + 1, -1, np.int32)
        numbers[self.keys] = np.arange(len(self))
        return numbers

    @cached_property
    def _rows_by_record(self) -> tuple[np.ndarray, np.ndarray]:
        assert self.owner is not None
        return np.argsort(self.owner, kind="stable"), np.concatenate([[0], np.cumsum(np.bincount(self.owner))])


def _hash(rows: list[tuple[str, ...]]) -> str:
    values = rows[0] if len(rows) == 1 else [value for column in zip(*rows, strict=True) for value in set(column)]
    return hashlib.blake2b("\x1f".join(sorted(filter(None, values))).encode(), digest_size=8).hexdigest()


def write_side(database: Database, which: SideName, side: Side, progress: Progress = SILENT) -> None:
    """Store or replace a side. Scores and decisions follow its keys."""
    with database.transaction():
        write_frame(database, f"{which}/rows", side.table, progress)
        write_frame(database, f"{which}/records", pa.table({"id": side.ids, "key": side.keys}))
        write_frame(database, f"{which}/owner", pa.table({} if side.owner is None else {"number": side.owner}))
        description = {"name": side.name, "id_column": side.id_column, "next_key": side.next_key, "origin": side.origin}
        database.set_fact(which, description)
        database.set_fact("generation", generation(database) + 1)


def read_side(database: Database, which: SideName) -> Side | None:
    with database.snapshot():
        description = database.fact(which)
        if description is None:
            return None
        table = require_frame(database, f"{which}/rows")
        records = require_frame(database, f"{which}/records")
        owner = read_frame(database, f"{which}/owner")
    return Side(
        table=table,
        ids=records["id"].combine_chunks(),
        keys=np.asarray(records["key"]),
        owner=np.asarray(owner["number"]) if owner else None,
        **description,
    )


def generation(database: Database) -> int:
    """Rises whenever a side is written, so that every program with the file open knows to read it again."""
    return database.fact("generation", 0)
