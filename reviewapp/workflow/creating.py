"""Making a project from users' tables. Nothing is written until all of them have been read."""

import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
lazy import pandas as pd

from reviewapp.errors import InputError
from reviewapp.memory import require_memory
from reviewapp.progress import SILENT, Progress
from reviewapp.store.database import Database, check_free
from reviewapp.store.sides import Side, SideName, write_side
from reviewapp.tables.reading import DETECT, ReadOptions, from_frame, read_tables
from reviewapp.workflow.forecast import READING_PER_FILE_BYTE
from reviewapp.workflow.identifying import RepeatedIds, make_side
from reviewapp.workflow.workspace import Workspace

type FilePath = str | os.PathLike[str]
type Data = FilePath | Sequence[FilePath] | pd.DataFrame

_BYTES_READ_A_SECOND = 100e6


@dataclass(frozen=True)
class Source:
    """One side's records, and how to read them."""

    data: Data  # a file, several files to stack, or a DataFrame
    id_column: str | None = None
    options: ReadOptions = DETECT
    repeated_ids: RepeatedIds = "refuse"


def create(path: FilePath, left: Source, right: Source | None = None, progress: Progress = SILENT) -> Workspace:
    """A new project, not yet matched. Without `right`, it looks for duplicates in `left`."""
    check_free(Path(path))
    left_side = read_source(left, "left", progress.part(0, 0.3))
    right_side = None if right is None else read_source(right, "right", progress.part(0.3, 0.6))
    return create_from_sides(path, left_side, right_side, progress.part(0.6, 1))


@contextmanager
def removed_on_failure(workspace: Workspace) -> Iterator[None]:
    """For the steps that finish a project just created, such as its first match."""
    try:
        yield
    except BaseException:
        workspace.close()
        workspace.path.unlink()
        raise


def create_from_sides(
    path: FilePath,
    left: Side,
    right: Side | None = None,
    progress: Progress = SILENT,
    prepare: Callable[[Workspace], None] | None = None,
) -> Workspace:
    """`prepare` adds whatever else the project must not be found without: if it fails, no file is left."""
    with Database.creating(Path(path)) as database:
        database.set_fact("uid", secrets.token_hex(16))
        write_side(database, "left", left, progress.part(0, 0.5))
        if right is not None:
            write_side(database, "right", right, progress.part(0.5, 1))
        workspace = Workspace(database)
        workspace.left, workspace.right = left, left if right is None else right
        if prepare:
            prepare(workspace)
    return workspace


def read_source(source: Source, which: SideName, progress: Progress = SILENT) -> Side:
    paths = _paths(source.data, which)
    name = " + ".join(path.name for path in paths) if paths else f"the {which} table"
    size = sum(path.stat().st_size for path in paths or () if os.path.isfile(path))  # noqa: PTH113
    require_memory(READING_PER_FILE_BYTE * size, f"Reading {name}")
    return progress.wait_for(f"Reading {name}", lambda: _read(source, paths, name), size / _BYTES_READ_A_SECOND)


def _read(source: Source, paths: list[Path] | None, name: str) -> Side:
    table = from_frame(source.data) if paths is None else read_tables(paths, source.options)
    origin = {
        "paths": [str(path.resolve()) for path in paths or ()],
        "options": asdict(source.options),
        "detected": asdict(table.detected),
        "repeated_ids": source.repeated_ids,
    }
    side = make_side(table.data, name, source.id_column, source.repeated_ids)
    pa.default_memory_pool().release_unused()  # the reader's scratch space, which NumPy could not reuse
    if not side.records.table.num_columns:
        raise InputError(f"{name} has no column to compare, apart from its ids.")
    return replace(side, origin=origin)


def _paths(data: Data, which: SideName) -> list[Path] | None:
    """None for a DataFrame."""
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        return None
    listed: list[Any] = list(data) if isinstance(data, list | tuple) else [data]
    if not all(isinstance(each, str | os.PathLike) for each in listed):
        raise InputError(f"The {which} records must be a file's path, a list of paths, or a pandas DataFrame.")
    return [Path(each) for each in listed]
