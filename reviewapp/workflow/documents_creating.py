"""Making a project from documents, with or without a table of known people, organisations or places."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from reviewapp.errors import InputError
from reviewapp.matching.settings import Settings, Tolerance
from reviewapp.progress import SILENT, Progress
from reviewapp.store.database import check_free
from reviewapp.store.documents import Collection, write_collection, write_documents
from reviewapp.store.sides import Side
from reviewapp.tables.reading import from_frame, read_table
from reviewapp.text.finding import find_mentions, load_tagger
from reviewapp.text.linking.entries import known_names
from reviewapp.text.linking.roles import find_roles
from reviewapp.text.mentions import Correction, Document, Mention
from reviewapp.text.reading import Reading, read_documents
from reviewapp.workflow.creating import FilePath, Source, create_from_sides, read_source
from reviewapp.workflow.documents_mentions import mention_at, mentions_side
from reviewapp.workflow.documents_source import DocumentSource
from reviewapp.workflow.workspace import Workspace

_SPAN = ("document", "start", "end")
# Every mention has a long tail of unlikely entries, which the tables' 0.2% would send to review.
_SETTINGS = Settings(tolerance=Tolerance(missed_links=0.02))


def create(
    path: FilePath, source: DocumentSource, table: Source | None = None, progress: Progress = SILENT
) -> Workspace:
    """A new project, not yet matched. Without `table`, it groups the names with each other."""
    check_free(Path(path))
    right = None if table is None else read_source(table, "right", progress.part(0, 0.1))
    if right:
        find_roles(right.records.table, source.roles)
    elif source.roles:
        raise InputError("Roles are for the columns of a table, and none was given.")
    reading, paths = read(source, progress.part(0.1, 0.4))
    skipped = {each.source: each.reason for each in reading.skipped}
    collection = Collection(source.tagger if source.mentions is None else None, dict(source.roles), skipped)
    if source.mentions is None:
        mentions = tag(reading.documents, collection, right, (), progress.part(0.4, 0.9))
    else:
        mentions = list(given_mentions(source.mentions, reading))
    left = replace(mentions_side(reading.documents, mentions), origin={"paths": paths})

    def prepare(workspace: Workspace) -> None:
        with workspace.database.transaction():
            write_documents(workspace.database, reading.documents)
            write_collection(workspace.database, collection)
            workspace.store_settings(_SETTINGS)

    return create_from_sides(path, left, right, progress.part(0.9, 1), prepare)


def tag(
    documents: Sequence[Document],
    collection: Collection,
    table: Side | None,
    corrections: Sequence[Correction],
    progress: Progress,
) -> list[Mention]:
    known: Iterable[tuple[str, str]] = ()
    if table:
        known = known_names(table.table, find_roles(table.records.table, collection.roles))
    tagger = load_tagger(collection.tagger)
    return find_mentions(documents, tagger, known_names=known, corrections=corrections, progress=progress)


def read(source: DocumentSource, progress: Progress) -> tuple[Reading, list[str]]:
    """The documents, and the paths that an export must not overwrite."""
    data: Any = from_frame(source.data).data if hasattr(source.data, "iloc") else source.data
    listed = [] if isinstance(data, pa.Table) else list(data) if isinstance(data, list | tuple) else [data]
    if not all(isinstance(each, str | os.PathLike) for each in listed):
        raise InputError("The documents must be the path of a folder or a file, a list of paths, or a DataFrame.")
    # Offsets made elsewhere count a row's markup too. Those of our own export, known by its passages, do not.
    as_html = source.mentions is None or "passage" in _columns(source.mentions)
    reading = read_documents(
        data, text_column=source.text_column, id_column=source.id_column, rows_as_html=as_html, progress=progress
    )
    folders = [Path(each) for each in listed if Path(each).is_dir()]
    tables = [each for folder in folders for each in folder.rglob("*")] if source.text_column else []
    given = [source.mentions] if isinstance(source.mentions, str | os.PathLike) else []
    return reading, [str(Path(each).resolve()) for each in (*listed, *tables, *given)]


def given_mentions(given: Any, reading: Reading) -> Iterator[Mention]:
    documents = {each.id: each for each in reading.documents}
    unread = {each.source for each in reading.skipped}
    for number, (document_id, start, end, name_type) in enumerate(_spans(given), 1):
        if document_id in documents:
            if not (start.isdecimal() and end.isdecimal()):
                raise InputError(f"The start and end of mention {number} must be whole numbers, from 0.")
            yield mention_at(documents[document_id], int(start), int(end), name_type)
        elif document_id not in unread:
            raise InputError(f"Mention {number} is in {document_id!r}, which is not among the documents.")


def _columns(given: Any) -> dict[str, list[str]]:
    """Empty unless the mentions are a file or a DataFrame."""
    if not (isinstance(given, str | os.PathLike) or hasattr(given, "iloc")):
        return {}
    table = (from_frame(given) if hasattr(given, "iloc") else read_table(given)).data
    return {name.casefold(): table[name].to_pylist() for name in table.column_names}


def _spans(given: Any) -> Iterator[tuple[str, ...]]:
    """(document, start, end, type or "") as text."""
    if columns := _columns(given):
        if not columns.keys() >= set(_SPAN):
            raise InputError("The mentions need the columns document, start and end.")
        given = zip(*(columns[name] for name in (*_SPAN, "type") if name in columns), strict=True)
    for row in given:
        if not isinstance(row, list | tuple) or len(row) not in (3, 4):
            raise InputError("Each mention is (document, start, end), or (document, start, end, type).")
        document_id, start, end, name_type = map(str, (*row, "")[:4])
        yield document_id, start.strip(), end.strip(), name_type
