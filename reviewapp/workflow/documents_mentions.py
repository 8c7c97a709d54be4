"""Mentions as a project's left records. A mention's id is `document:start:end`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError, ProjectError
from reviewapp.store.documents import Collection, mentions_generation, read_collection
from reviewapp.store.sides import Side
from reviewapp.text.mentions import READ_BUT, Correction, Document, Mention
from reviewapp.workflow.identifying import make_side
from reviewapp.workflow.workspace import Workspace

COLUMNS = ("id", "name", "type", "document", "start", "end", "passage")
LONGEST_MENTION = 300
_LEAD_IN = 14  # characters
_PASSAGE = 150  # characters on either side: what lists, work packets and exports show of a document


def has_documents(workspace: Workspace) -> bool:
    return read_collection(workspace.database) is not None


def collection_of(workspace: Workspace) -> Collection:
    if (collection := read_collection(workspace.database)) is None:
        raise ProjectError("This project links tables. It has no documents.")
    return collection


def awaits_linking(workspace: Workspace) -> bool:
    """Whether mentions were corrected or added, and the scoring that should follow has not finished."""
    return bool(workspace.scoring and workspace.scoring.run.generation < mentions_generation(workspace.database))


def describe_skipped(skipped: Mapping[str, str]) -> list[str]:
    return [f"{'Check' if why.startswith(READ_BUT) else 'Not read'}: {name}. {why}" for name, why in skipped.items()]


def from_mention_on(passage: str) -> str:
    """A passage from a few words before its mention, for a list that shows only a line's start."""
    start = passage.rfind(" ", 0, max(passage.find("«") - _LEAD_IN, 0)) + 1
    return "…" * (start > 0) + passage[start:]


def mention_id(mention: Mention | Correction) -> str:
    return f"{mention.document}:{mention.start}:{mention.end}"


def mention_at(document: Document, start: int, end: int, name_type: str = "") -> Mention:
    where = f"Characters {start} to {end} of {document.id}"
    if not 0 <= start < end <= len(document.text):
        raise InputError(f"{where} are not a stretch of its text, which has {len(document.text):,} characters.")
    if end - start > LONGEST_MENTION or document.text[start:end].isspace():
        raise InputError(f"{where} cannot be a name: one has from 1 to {LONGEST_MENTION} characters, not all blank.")
    return Mention(document.id, start, end, document.text[start:end], name_type)


def mentions_side(documents: Sequence[Document], mentions: Iterable[Mention], before: Side | None = None) -> Side:
    """In the documents' order. A mention that `before` has keeps its key, and so its answers."""
    place = {document.id: number for number, document in enumerate(documents)}
    unique = {(place[each.document], each.start, each.end): each for each in mentions}
    if not unique:
        raise InputError("No name is left to review." if before else "No names were found in the documents.")
    rows = [_row(unique[span], documents[span[0]].text) for span in sorted(unique)]
    table = pa.table([pa.array(values, pa.string()) for values in zip(*rows, strict=True)], COLUMNS)
    side = make_side(table, "the documents", "id")
    if before is None:
        return side
    earlier = before.numbers_of_ids(side.ids)
    new = earlier < 0
    keys = np.where(new, before.next_key + np.cumsum(new) - 1, before.keys[earlier]).astype(np.int32)
    return replace(side, keys=keys, next_key=before.next_key + int(new.sum()), origin=before.origin)


def mentions_of(side: Side, numbers: Sequence[int] | np.ndarray | None = None) -> list[Mention]:
    table = side.table if numbers is None else side.table.take(np.asarray(numbers, np.int64))
    columns = (table[name].to_pylist() for name in ("document", "start", "end", "name", "type"))
    return [Mention(each, int(start), int(end), *rest) for each, start, end, *rest in zip(*columns, strict=True)]


def mentions_between(side: Side, document_id: str, start: int, end: int) -> list[Mention]:
    """Those that lie wholly in this stretch of a document."""
    numbers = np.flatnonzero(np.asarray(pc.equal(side.table["document"], document_id)))
    starts, ends = (np.asarray(side.table[name].take(numbers).cast(pa.int64())) for name in ("start", "end"))
    return mentions_of(side, numbers[(starts >= start) & (ends <= end)])


def _row(mention: Mention, text: str) -> tuple[str, ...]:
    first, last = max(mention.start - _PASSAGE, 0), mention.end + _PASSAGE
    marked = f"{text[first : mention.start]}«{mention.text}»{text[mention.end : last]}"
    passage = "…" * (first > 0) + " ".join(marked.split()) + "…" * (last < len(text))
    return (
        mention_id(mention),
        mention.text,
        mention.type,
        mention.document,
        str(mention.start),
        str(mention.end),
        passage,
    )
