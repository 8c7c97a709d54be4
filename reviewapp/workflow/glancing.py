"""A first look at a table file, before a project is made from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables.guesses import accented_examples, encoding_notices
from reviewapp.tables.reading import Detected, ReadOptions, Table, read_tables

PREVIEW_ROWS = 30
PROJECT_SUFFIX = ".review"

# Only a header that can mean nothing else: a national id or a patient number may be the best evidence there is.
_ID_HEADER = re.compile(r"((rec|record|row|unique)[ _.-]?)?(id|key)", re.IGNORECASE)


@dataclass(frozen=True)
class Glance:
    rows: int
    preview: pa.Table
    detected: Detected
    id_column: str | None  # a proposal
    encoding_notices: list[str]


def glance(paths: Sequence[Path], options: ReadOptions) -> Glance:
    table = read_tables(paths, options)
    data = table.data
    ids = (name for name in data.column_names if _ID_HEADER.fullmatch(name))
    unique = next((name for name in ids if len(pc.unique(data[name])) == data.num_rows), None)
    # `take` copies; a slice would carry the whole table along to the other process.
    preview = data.take(list(range(min(PREVIEW_ROWS, data.num_rows))))
    return Glance(data.num_rows, preview, table.detected, unique, _encoding_notices(table, options))


def _encoding_notices(table: Table, options: ReadOptions) -> list[str]:
    """Whoever is trying encodings must see what each gives, and the first rows may hold no accent."""
    if options.encoding and (examples := accented_examples(table.data)):
        return [f"Read as {options.encoding}, it gives {examples}."]
    return encoding_notices(table.data, table.detected)


def free_project_path(folder: Path, stem: str) -> Path:
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(path for name in names if not (path := folder / f"{name}{PROJECT_SUFFIX}").exists())
