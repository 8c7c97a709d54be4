"""Gather documents from folders, files and tables. One that cannot be read is listed, and the rest go on."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError
from reviewapp.progress import SILENT, Progress
from reviewapp.tables.reading import SUFFIXES as TABLE_SUFFIXES
from reviewapp.tables.reading import read_table
from reviewapp.text.file_formats import MAX_FILE_BYTES, READERS, encoding_doubt, read_plain, without_markup
from reviewapp.text.mentions import Document

MAX_CHARACTERS = 10_000_000
JSON_LINES = (".jsonl", ".ndjson")
SUFFIXES = (*READERS, *JSON_LINES)

_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
_HIDDEN = re.compile(r"(?i)\.|~\$|(thumbs\.db|desktop\.ini|__macosx)$")

Location = str | os.PathLike[str]


@dataclass(frozen=True)
class Skipped:
    """What was not read, or was read only in part or with a doubt."""

    source: str
    reason: str


@dataclass(frozen=True)
class Reading:
    documents: tuple[Document, ...]
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True)
class _Columns:
    text: str | None
    id: str | None
    rows_as_html: bool

    def document(self, document_id: str, text: str) -> Document:
        may_be_html = self.rows_as_html and len(text) <= MAX_CHARACTERS
        return Document(document_id, without_markup(_storable(text)) if may_be_html else text)


def read_documents(
    source: Location | Iterable[Location] | pa.Table,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    rows_as_html: bool = False,
    progress: Progress = SILENT,
) -> Reading:
    """Read folders with their subfolders, files, or a table of strings. Raises `InputError` if nothing is readable.

    A file's id is its path within the folder. A row's id is its `id_column` (by default `id`), or else `file#row`.
    Its text is `text_column`: by default `text`, or else the longest. With `rows_as_html`, a row that holds
    HTML gives its visible text.
    """
    columns = _Columns(text_column, id_column, rows_as_html)
    items: list[Document | Skipped] = []
    if isinstance(source, pa.Table):
        items.extend(_table_documents(source, "table", columns))
    else:
        files = list_files([source] if isinstance(source, str | os.PathLike) else list(source))
        for done, (path, label, named) in enumerate(files):
            progress.step("Reading documents", done / len(files))
            items.extend(_file_documents(path, label, columns, tables=named or text_column is not None))
    reading = _gather(items)
    if not reading.documents:
        reasons = "".join(f" {skipped.source}: {skipped.reason}" for skipped in reading.skipped[:3])
        raise InputError(f"No document could be read.{reasons or ' There are no files.'}")
    return reading


def list_files(locations: Sequence[Location]) -> list[tuple[Path, str, bool]]:
    """Each file once, with its label, and whether it was named rather than found in a folder."""
    files: dict[Path, tuple[Path, str, bool]] = {}
    for root in map(Path, locations):
        if not root.exists():
            raise InputError(f"Cannot read {root}. There is no such file or folder.")
        base = root if root.is_dir() and len(locations) == 1 else root.parent
        for path in _walk(root) if root.is_dir() else [root]:
            files.setdefault(path.absolute(), (path, path.relative_to(base).as_posix(), path == root))
    return list(files.values())


def _walk(root: Path) -> list[Path]:
    """The files under `root`, and the folders that cannot be opened, without what programs leave beside documents."""
    found: list[Path] = []
    for folder, folders, names in os.walk(root, onerror=lambda error: found.append(Path(error.filename))):
        # A browser saves a page's pictures, scripts and advertisements in a folder named after it.
        of_pages = {f"{Path(name).stem}_files" for name in names if name.lower().endswith((".html", ".htm"))}
        folders[:] = [name for name in folders if not _HIDDEN.match(name) and name not in of_pages]
        found.extend(Path(folder, name) for name in names if not _HIDDEN.match(name))
    return sorted(found, key=Path.as_posix)


def _file_documents(path: Path, label: str, columns: _Columns, tables: bool) -> Iterator[Document | Skipped]:
    suffix = path.suffix.lower()
    try:
        if not path.is_file():
            raise InputError("It cannot be opened.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"It is larger than the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
        if path.stat().st_size == 0:
            raise InputError("It is empty.")
        if suffix in READERS:
            yield from _single_document(path, label)
        elif suffix in JSON_LINES:
            lines = read_plain(path.read_bytes())
            yield from _json_documents(lines.text, label, columns)
            yield from _doubts(label, lines.doubt)
        elif suffix in TABLE_SUFFIXES and tables:
            table = read_table(path)
            yield from _table_documents(table.data, label, columns)
            yield from _doubts(label, *map(encoding_doubt, table.detected.guesses.values()))
        elif suffix in TABLE_SUFFIXES:
            raise InputError("It is a table. To read it, choose it on its own or name its text column.")
        elif suffix in _PICTURES:
            raise InputError("It is a picture or a scan. Run text recognition (OCR) on it first.")
        else:
            raise InputError("This kind of file cannot be read. Save it as txt, HTML, docx or PDF.")
    except InputError as error:
        yield Skipped(label, str(error))
    except OSError as error:
        yield Skipped(label, f"{error.strerror or error}.")


def _single_document(path: Path, label: str) -> Iterator[Document | Skipped]:
    raw = path.read_bytes()
    try:
        content = READERS[path.suffix.lower()](raw)
    except InputError, ImportError:
        raise
    except Exception:  # The parsers raise errors of every kind on a damaged file.
        raise InputError(f"It is damaged, locked or not really a {path.suffix} file.") from None
    yield Document(label, content.text)
    yield from _doubts(label, content.doubt)


def _doubts(label: str, *doubts: str) -> list[Skipped]:
    return [Skipped(label, doubt) for doubt in doubts if doubt]


def _json_documents(text: str, label: str, columns: _Columns) -> Iterator[Document | Skipped]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_int=str, parse_float=str)
        except ValueError, RecursionError:
            record = None
        if not isinstance(record, dict):
            yield Skipped(f"{label}#{number}", "The line is not a JSON object.")
            continue
        values = {key: value for key, value in record.items() if isinstance(value, str)}
        lengths = {key: len(values.get(key, "")) for key in record}
        try:
            text_key, id_key = _choose(lengths, columns)
            yield columns.document(values.get(id_key or "") or f"{label}#{number}", values.get(text_key, ""))
        except InputError as error:
            yield Skipped(f"{label}#{number}", str(error))


def _table_documents(table: pa.Table, label: str, columns: _Columns) -> Iterator[Document]:
    lengths = {name: pc.sum(pc.binary_length(table[name])).as_py() or 0 for name in table.column_names}
    text_key, id_key = _choose(lengths, columns)
    ids = table[id_key].to_pylist() if id_key else [""] * len(table)
    for number, (own_id, text) in enumerate(zip(ids, table[text_key].to_pylist(), strict=True), 1):
        yield columns.document(own_id or f"{label}#{number}", text)


def _choose(lengths: Mapping[str, int], wanted: _Columns) -> tuple[str, str | None]:
    """The text column and the id column, given how much text each column has."""
    spelling = {name.casefold(): name for name in lengths}
    for name in (wanted.text, wanted.id):
        if name is not None and name.casefold() not in spelling:
            raise InputError(f"It has no column called “{name}”.")
    id_key = spelling.get((wanted.id or "id").casefold())
    longest = max((name for name in lengths if name != id_key), key=lengths.__getitem__, default=None)
    text_key = spelling.get((wanted.text or "text").casefold(), longest)
    if text_key is None:
        raise InputError("It has no text.")
    return text_key, id_key


def _gather(items: Iterable[Document | Skipped]) -> Reading:
    documents: dict[str, Document] = {}
    skipped = []
    repeats: dict[str, int] = {}
    for item in items:
        if isinstance(item, Skipped):
            skipped.append(Skipped(_storable(item.source), item.reason))
            continue
        own_id = unique_id = _storable(item.id)
        if len(item.text) > MAX_CHARACTERS:
            skipped.append(Skipped(own_id, f"It is longer than the limit of {MAX_CHARACTERS:,} characters. Split it."))
        elif not item.text.strip():
            skipped.append(Skipped(own_id, "It is empty."))
        else:
            while unique_id in documents:
                repeats[own_id] = repeats.get(own_id, 1) + 1
                unique_id = f"{own_id} ({repeats[own_id]})"
            documents[unique_id] = Document(unique_id, _storable(item.text))
    return Reading(tuple(documents.values()), tuple(skipped))


def _storable(text: str) -> str:
    """Without the lone surrogates and NULs that SQLite and Qt mishandle; offsets stay as they were."""
    return text.encode(errors="replace").decode().replace("\0", " ")
