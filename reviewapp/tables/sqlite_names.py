"""Naming files, tables and columns to SQLite."""

import os
from pathlib import Path
from urllib.parse import quote


def file_uri(path: Path) -> str:
    """Not `Path.as_uri`, which makes a Windows share's server the URI's authority; SQLite refuses those."""
    return "file:///" + quote(os.fsencode(path.absolute().as_posix().removeprefix("/")), safe="/:")


def quote_name(name: str) -> str:
    """A table's or column's name as an SQL identifier."""
    return '"' + name.replace('"', '""') + '"'
