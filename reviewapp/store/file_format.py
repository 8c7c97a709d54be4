"""What makes a SQLite file a project, and the way from each older format to this one."""

import sqlite3
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from reviewapp.errors import ProjectError

APPLICATION_ID = int.from_bytes(b"RvwA")
VERSION = 1

# MIGRATIONS[n] is the SQL that turns format n into format n + 1.
MIGRATIONS: dict[int, str] = {}


class DamageError(ProjectError):
    """What the file holds is not what was written."""


def lay_out(connection: sqlite3.Connection) -> None:
    """Make the tables of every feature, inside the caller's transaction."""
    for script in sorted(files("reviewapp.store").joinpath("schema").iterdir(), key=lambda each: each.name):
        _run(connection, script.read_text(encoding="utf-8"))
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {VERSION}")


def version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def check_identity(connection: sqlite3.Connection, path: Path) -> None:
    """Refuse another program's file, and a project that only a newer release can read."""
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise ProjectError(f"{path} is not a reviewapp project.")
    if (found := version(connection)) > VERSION:
        raise ProjectError(
            f"{path} was saved by a newer reviewapp (format {found}; this one reads up to {VERSION}). "
            "Update reviewapp to open it."
        )


def check_contents(connection: sqlite3.Connection, path: Path) -> None:
    """Refuse a damaged file, and one with triggers or views, which would run its author's SQL."""
    if connection.execute("SELECT 1 FROM sqlite_schema WHERE type IN ('trigger', 'view')").fetchone():
        raise ProjectError(f"{path} holds triggers or views that reviewapp did not put there, so it was not opened.")
    is_known = all(step in MIGRATIONS for step in range(version(connection), VERSION))
    if not is_known or connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise damaged(path)


def migrate(connection: sqlite3.Connection) -> None:
    """Bring the file up to `VERSION`, inside the caller's transaction."""
    for step in range(version(connection), VERSION):
        _run(connection, MIGRATIONS[step])
    connection.execute(f"PRAGMA user_version = {VERSION}")


def damaged(path: Path) -> DamageError:
    return DamageError(f"{path} is damaged, and was left as it is. Go back to a copy of it.")


def _run(connection: sqlite3.Connection, script: str) -> None:
    # `executescript` would commit the caller's transaction.
    for statement in _statements(script):
        connection.execute(statement)


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
