"""Erasing a mention or a whole document: from the text, from the passages that quote it, and from the corrections."""

import re
from dataclasses import dataclass, replace

from reviewapp.errors import InputError
from reviewapp.store import documents as stored
from reviewapp.store.correction_steps import Steps, write_steps
from reviewapp.store.sides import write_side
from reviewapp.text.mentions import Document, Mention
from reviewapp.workflow.documents_mentions import collection_of, mentions_of, mentions_side
from reviewapp.workflow.workspace import Workspace

BLOT = "█"  # one for each erased character, so that the offsets of the other mentions hold

_MENTION_ID = re.compile(r"(?s)(.*):([0-9]+):([0-9]+)")


@dataclass(frozen=True)
class Stretch:
    document: Document
    start: int
    end: int

    @property
    def is_whole(self) -> bool:
        return self.end - self.start == len(self.document.text)

    def touches(self, mention: Mention) -> bool:
        return mention.document == self.document.id and mention.start < self.end and self.start < mention.end

    def touches_id(self, mention_id: str) -> bool:
        mention = _named(mention_id)
        return mention is not None and self.touches(mention)


def find_stretch(workspace: Workspace, wanted: str) -> Stretch:
    """`wanted` is a document's id, or `document:start:end`, whether or not that was ever found to be a name."""
    database, known = workspace.database, stored.document_ids(workspace.database)
    if wanted in known:
        document = stored.read_document(database, wanted)
        return Stretch(document, 0, len(document.text))
    if (mention := _named(wanted)) and mention.document in known:
        document = stored.read_document(database, mention.document)
        if mention.start < mention.end <= len(document.text):
            return Stretch(document, mention.start, mention.end)
    raise InputError(f"This project has no document or mention with the id {wanted!r}.")


def erase_stretch(workspace: Workspace, stretch: Stretch) -> None:
    """To be called in the transaction that deletes the history of its mentions."""
    database, document = workspace.database, stretch.document
    if stretch.is_whole:
        stored.delete_document(database, document.id)
    else:
        blotted = document.text[: stretch.start] + BLOT * (stretch.end - stretch.start) + document.text[stretch.end :]
        stored.replace_text(database, Document(document.id, blotted))
    collection = collection_of(workspace)
    learned = stored.read_corrections(database)[: collection.corrections_learned]
    stored.delete_corrections(database, document.id, stretch.start, stretch.end)
    standing = set(stored.read_corrections(database))
    stored.write_collection(database, replace(collection, corrections_learned=sum(map(standing.__contains__, learned))))
    write_steps(database, Steps())  # undo must not bring back what was erased
    kept = [each for each in mentions_of(workspace.left) if not stretch.touches(each)]
    write_side(database, "left", mentions_side(stored.read_documents(database), kept, workspace.left))


def _named(mention_id: str) -> Mention | None:
    parts = _MENTION_ID.fullmatch(mention_id)
    return Mention(parts[1], int(parts[2]), int(parts[3]), "") if parts else None
