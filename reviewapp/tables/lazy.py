"""A table whose rows are made piece by piece, so that a large one never has to fit in memory."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from reviewapp.progress import Progress

_PIECE_CELLS = 1_000_000


@dataclass(frozen=True)
class LazyTable:
    rows: int
    slice: Callable[[int, int], pa.Table]  # (first row, at most this many), as `pa.Table.slice`

    @classmethod
    def of(cls, table: pa.Table) -> Self:
        return cls(table.num_rows, table.slice)

    @cached_property
    def schema(self) -> pa.Schema:
        return self.slice(0, 0).schema

    def pieces(self, progress: Progress) -> Iterator[pa.Table]:
        """At least one, even if it has no rows."""
        return self.converted(lambda piece, start: piece, progress)

    def converted[T](self, convert: Callable[[pa.Table, int], T], progress: Progress) -> Iterator[T]:
        """`convert(piece, first row)` of each piece, made on another thread while the one before is written."""
        step = max(_PIECE_CELLS // max(len(self.schema), 1), 1)

        def make(start: int) -> T:
            return convert(self.slice(start, step), start)

        with ThreadPoolExecutor(1) as maker:
            coming = maker.submit(make, 0)
            for start in range(0, max(self.rows, 1), step):
                progress.step("Writing", start / max(self.rows, 1))
                piece = coming.result()
                if start + step < self.rows:
                    coming = maker.submit(make, start + step)
                yield piece


class RowPicker:
    """Takes rows from a table of many chunks. `pa.Table.take` would first copy the whole table, on every call."""

    def __init__(self, table: pa.Table) -> None:
        self._empty = table[:0]
        self._batches = table.to_batches()
        self._starts = np.cumsum([0, *map(len, self._batches)])

    def take(self, rows: np.ndarray) -> pa.Table:
        """Row -1 is all nulls."""
        order = np.argsort(rows)
        rising = rows[order]
        cuts = np.searchsorted(rising, self._starts)
        parts = [
            self._batches[index].take(pa.array(rising[cuts[index] : cuts[index + 1]] - self._starts[index]))
            for index in np.flatnonzero(np.diff(cuts))
        ]
        place = np.empty(len(rows), np.int64)
        place[order] = np.arange(len(rows)) - cuts[0]
        return pa.Table.from_batches(parts, self._empty.schema).take(nullable(place))


def nullable(indexes: np.ndarray) -> pa.Array:
    """Indexes for Arrow's `take`, in which a negative one gives null."""
    return pa.array(indexes, mask=indexes < 0)
