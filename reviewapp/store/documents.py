"""The texts of a documents project, users' corrections to its mentions, and which mentions belong together."""

from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, field

import numpy as np
import pyarrow as pa

from reviewapp.errors import InputError
from reviewapp.store.database import Database
from reviewapp.store.frames import read_frame, write_frame
from reviewapp.store.sides import generation
from reviewapp.text.mentions import Correction, Document

_GROUPS = "documents/groups"
_MENTIONS_CHANGED = "mentions_changed"


@dataclass(frozen=True)
class Collection:
    """How the documents became records."""

    tagger: str | None  # as `text.finding.load_tagger` takes it; None: the user gave the mentions
    roles: dict[str, str] = field(default_factory=dict)  # of the table's columns, where the user chose
    skipped: dict[str, str] = field(default_factory=dict)  # what was not read, and why
    corrections_learned: int = 0


@dataclass(frozen=True)
class Groups:
    """For each mention's key, numbers that it shares with others, as of the last scoring."""

    key: np.ndarray
    chain: np.ndarray  # the same thing in one document
    cluster: np.ndarray  # the same thing in any document, unless it surely has an entry


def read_collection(database: Database) -> Collection | None:
    """None in a project of tables."""
    fact = database.fact("documents")
    return None if fact is None else Collection(**fact)


def write_collection(database: Database, collection: Collection) -> None:
    database.set_fact("documents", asdict(collection))


def note_new_mentions(database: Database) -> None:
    """Call after writing them: scores of any earlier generation lack some."""
    database.set_fact(_MENTIONS_CHANGED, generation(database))


def mentions_generation(database: Database) -> int:
    return database.fact(_MENTIONS_CHANGED, 0)


def write_documents(database: Database, documents: Iterable[Document]) -> None:
    database.execute_many("INSERT INTO documents (id, text) VALUES (?, ?)", map(astuple, documents))


def replace_text(database: Database, document: Document) -> None:
    database.execute("UPDATE documents SET text = ? WHERE id = ?", (document.text, document.id))


def delete_document(database: Database, document_id: str) -> None:
    database.execute("DELETE FROM documents WHERE id = ?", (document_id,))


def read_documents(database: Database) -> list[Document]:
    return [Document(*row) for row in database.execute("SELECT id, text FROM documents ORDER BY number")]


def read_document(database: Database, document_id: str) -> Document:
    if not (rows := database.execute("SELECT id, text FROM documents WHERE id = ?", (document_id,))):
        raise InputError(f"This project has no document {document_id!r}.")
    return Document(*rows[0])


def document_ids(database: Database) -> list[str]:
    return [each for (each,) in database.execute("SELECT id FROM documents ORDER BY number")]


def characters(database: Database) -> int:
    return database.execute("SELECT coalesce(sum(length(text)), 0) FROM documents")[0][0]


def add_corrections(database: Database, corrections: Iterable[Correction]) -> None:
    sql = "INSERT INTO corrections (document, start, stop, type) VALUES (?, ?, ?, ?)"
    database.execute_many(sql, map(astuple, corrections))


def drop_last_corrections(database: Database, count: int) -> None:
    latest = "SELECT sequence FROM corrections ORDER BY sequence DESC LIMIT ?"
    database.execute(f"DELETE FROM corrections WHERE sequence IN ({latest})", (count,))


def delete_corrections(database: Database, document_id: str, start: int, end: int) -> None:
    """Those that overlap this stretch."""
    database.execute("DELETE FROM corrections WHERE document = ? AND start < ? AND stop > ?", (document_id, end, start))


def read_corrections(database: Database) -> list[Correction]:
    rows = database.execute("SELECT document, start, stop, type FROM corrections ORDER BY sequence")
    return [Correction(*row) for row in rows]


def write_groups(database: Database, groups: Groups) -> None:
    with database.transaction():
        write_frame(database, _GROUPS, pa.table(vars(groups)))


def read_groups(database: Database) -> Groups:
    table = read_frame(database, _GROUPS)
    return Groups(*(np.empty((3, 0), np.int32) if table is None else map(np.asarray, table.columns)))
