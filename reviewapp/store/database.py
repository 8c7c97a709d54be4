"""The connection to one project file: creating, opening, transactions, and what its failures mean to a user."""

import json
import os
import sqlite3
import stat
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from reviewapp.errors import InputError, ProjectError
from reviewapp.store import file_format
from reviewapp.tables.atomic import atomic_file, remove_abandoned_drafts
from reviewapp.tables.sqlite_files import file_uri, new_database

BUSY_SECONDS = 10.0
_LONGEST_REST = 0.1  # the most that SQLite sleeps between two tries

# People copy projects and keep them on shares, so the one file must be whole after every commit: no WAL.
_PRAGMAS = ("synchronous = EXTRA", "secure_delete = ON", "temp_store = MEMORY", "trusted_schema = OFF")

_FAILURES = {
    sqlite3.SQLITE_BUSY: "{path} is in use by another program. Nothing was changed; try again when it has finished.",
    sqlite3.SQLITE_FULL: "The disk that holds {path} is full, so this step was not saved. Free some space and retry.",
    sqlite3.SQLITE_READONLY: "{path} or its folder is read-only, or it was moved. This step was not saved.",
    sqlite3.SQLITE_CANTOPEN: "{path} cannot be used: check that you may read and write it and its folder.",
    sqlite3.SQLITE_IOERR: "The disk that holds {path} is full, failing or disconnected, so this step was not saved.",
    sqlite3.SQLITE_NOTADB: "{path} is not a reviewapp project.",
}


class Database:
    """An open project file. Threads may share it: they take turns."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path.absolute()
        self._connection = connection
        self._turn = threading.RLock()
        self._closed = False

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator[Self]:
        """A new file, which appears only once the block has filled it, and stays open."""
        check_free(path)
        with (
            atomic_file(path, ProjectError, when_whole=lambda: _reserve(path)) as file,
            _explained(path),
            new_database(file, path) as draft,
        ):
            database = cls(path, draft)
            database.execute("PRAGMA secure_delete = ON")
            with database.transaction():
                file_format.lay_out(draft)
                yield database
        database._connection = _connect_for_use(path)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Never creates a file, and never changes one that it refuses."""
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a folder that may not be read)
            raise ProjectError(f"There is no project file at {path}.")
        # An ordinary connection would replay another program's journal before we knew whose file this is.
        with _explained(path), closing(_connect(path, "immutable=1")) as glance:
            glance.execute("PRAGMA writable_schema = ON")  # read the header even if a write was cut short
            file_format.check_identity(glance, path)
        database = cls(path, _connect_for_use(path))
        try:
            database._check_and_migrate()
        except BaseException:
            database.close()
            raise
        remove_abandoned_drafts(path.parent)
        with suppress(ProjectError):
            database.rebuild_if_required()
        return database

    def _check_and_migrate(self) -> None:
        with self.snapshot():
            file_format.check_identity(self._connection, self.path)
            file_format.check_contents(self._connection, self.path)
            is_old = file_format.version(self._connection) < file_format.VERSION
        if is_old:
            with self.transaction():
                file_format.migrate(self._connection)

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self._connection.close()

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """All the rows of one statement. Bind Python values: SQLite takes a NumPy scalar for a blob."""
        with self._access():
            return self._connection.execute(sql, parameters).fetchall()

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on disk when the outermost block ends. Keep it short: other programs wait."""
        with self._begun("IMMEDIATE"):
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads that see one state of the file."""
        with self._begun("DEFERRED"):
            yield

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """For each of many writes in a row: rest as long as it took, since SQLite keeps no queue for its lock."""
        started = time.monotonic()
        yield
        if not self._connection.in_transaction:
            time.sleep(min(time.monotonic() - started, _LONGEST_REST))

    def fact(self, name: str, default: Any = None) -> Any:
        rows = self.execute("SELECT value FROM facts WHERE name = ?", (name,))
        try:
            return json.loads(rows[0][0]) if rows else default
        except ValueError as error:
            raise file_format.damaged(self.path) from error

    def set_fact(self, name: str, value: Any) -> None:
        self.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))

    def require_rebuild(self) -> None:
        """Deleted rows are overwritten at once, but SQLite may have left a copy in a page that it once split."""
        self.set_fact("rebuild", True)

    def rebuild_if_required(self) -> None:
        """It cannot be part of a transaction. If a kill or a full disk prevents it, the next opening tries again."""
        if self.fact("rebuild"):
            self.execute("VACUUM")
            self.set_fact("rebuild", False)

    @contextmanager
    def _begun(self, mode: str) -> Iterator[None]:
        with self._access():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute(f"BEGIN {mode}")
            with self._connection:
                yield

    @contextmanager
    def _access(self) -> Iterator[None]:
        with self._turn, _explained(self.path):
            if self._closed:
                raise ProjectError(f"{self.path} has been closed. Open it again to go on.")
            yield


def check_free(path: Path) -> None:
    """Say early, before any long reading, that a new project cannot go here."""
    if os.path.lexists(path):
        raise ProjectError(f"{path} already exists. Open it, or choose another name for the new project.")
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise ProjectError(f"There is no folder {path.parent} to hold the project.")


def _reserve(path: Path) -> None:
    """Take the name with an empty file: private, unless the folder hands its files to a group that may write there."""
    check_free(path)
    sharing = stat.S_ISGID | stat.S_IWGRP
    try:
        path.touch(mode=0o600, exist_ok=False)
        if path.parent.stat().st_mode & sharing == sharing:
            path.chmod(0o660)
    except OSError as error:
        raise ProjectError(f"{path} cannot be created: {error.strerror}.") from error


def _connect_for_use(path: Path) -> sqlite3.Connection:
    with _explained(path):
        connection = _connect(path, "mode=rw")
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
    return connection


def _connect(path: Path, options: str) -> sqlite3.Connection:
    return sqlite3.connect(
        f"{file_uri(path)}?{options}", uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError as error:
        raise InputError("The text holds a broken character, which cannot be saved.") from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in _FAILURES:
            raise ProjectError(_FAILURES[code].format(path=path)) from error
        if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            raise
        raise file_format.damaged(path) from error
