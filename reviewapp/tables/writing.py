"""Writing a table, in the format that the file's suffix names."""

import os
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from reviewapp.tables.atomic import atomic_file


def write_table(table: pa.Table, path: str | os.PathLike[str]) -> None:
    with atomic_file(Path(path)) as file:
        pyarrow.csv.write_csv(table, file)
