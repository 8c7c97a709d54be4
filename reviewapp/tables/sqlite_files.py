"""Naming an existing file to SQLite, and making a new one."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from reviewapp.tables.atomic import draft_folder


def file_uri(path: Path) -> str:
    """Not `Path.as_uri`, which makes a Windows share's server the URI's authority; SQLite refuses those."""
    return "file:///" + quote(os.fsencode(path.absolute().as_posix().removeprefix("/")), safe="/:")


def table_names(path: Path) -> list[str]:
    """Empty if there is no database there. The file is left untouched, whatever its state."""
    try:
        with closing(sqlite3.connect(f"{file_uri(path)}?mode=ro&immutable=1", uri=True)) as connection:
            return [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    except sqlite3.Error:
        return []


@contextmanager
def new_database(file: BinaryIO, path: Path) -> Iterator[sqlite3.Connection]:
    """An empty database without a journal, kept beside `path`, that is copied into `file` if the block ends well."""
    # SQLite must open a file by its name. Once it has, the name can go, except on Windows.
    with draft_folder(path) as folder, (folder / "database").open("x+b") as draft:
        with closing(sqlite3.connect(draft.name, isolation_level=None, check_same_thread=False)) as connection:
            connection.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            with suppress(PermissionError):
                Path(draft.name).unlink()
            yield connection
        shutil.copyfileobj(draft, file, 1 << 20)
