"""A table whose rows are made piece by piece, so that a large one never has to fit in memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa

from reviewapp.progress import Progress

_PIECE_CELLS = 1_000_000


@dataclass(frozen=True)
class LazyTable:
    rows: int
    slice: Callable[[int, int], pa.Table]  # (first row, at most this many), as `pa.Table.slice`

    @cached_property
    def schema(self) -> pa.Schema:
        return self.slice(0, 0).schema

    def pieces(self, progress: Progress) -> Iterator[pa.Table]:
        """At least one, even if it has no rows."""
        step = max(_PIECE_CELLS // max(len(self.schema), 1), 1)
        for start in range(0, max(self.rows, 1), step):
            progress.step("Writing", start / max(self.rows, 1))
            yield self.slice(start, step)

    def tuples(self, progress: Progress) -> Iterator[tuple[Any, ...]]:
        for piece in self.pieces(progress):
            yield from zip(*(column.to_pylist() for column in piece.columns), strict=True)
