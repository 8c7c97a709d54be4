"""Adding documents to a project. Every answer stays."""

from dataclasses import dataclass, replace

from reviewapp.errors import InputError
from reviewapp.progress import SILENT, Progress
from reviewapp.store import documents as stored
from reviewapp.text.mentions import Document, Mention
from reviewapp.workflow.documents_correcting import replacing_mentions
from reviewapp.workflow.documents_mentions import collection_of, describe_skipped, mentions_of, mentions_side
from reviewapp.workflow.documents_source import DocumentSource
from reviewapp.workflow.wording import counted
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.workflow.documents_creating import given_mentions, read, tag

_ID_TAKEN = "The project has another text with this id, and keeps it."


@dataclass(frozen=True)
class Addition:
    documents: int
    mentions: int
    skipped: dict[str, str]  # what was not read, and why

    def describe(self) -> str:
        added = f"Added {counted(self.documents, 'document')}, with {counted(self.mentions, 'name')}."
        return "\n".join([*describe_skipped(self.skipped), added])


def add_documents(
    workspace: Workspace, source: DocumentSource, progress: Progress = SILENT, *, score: bool = True
) -> Addition:
    """Documents that the project holds already are passed over. Its own tagger and roles apply, not the source's."""
    workspace.sync()
    collection, database = collection_of(workspace), workspace.database
    if collection.tagger is None and source.mentions is None:
        raise InputError("This project's mentions were given, so give those of the new documents too.")
    if collection.tagger is not None and source.mentions is not None:
        raise InputError("This project finds its own mentions, so they cannot be given.")
    reading, paths = read(source, progress.part(0, 0.2))
    old = stored.read_documents(database)
    texts = {each.id: each.text for each in old}
    new = [each for each in reading.documents if each.id not in texts]
    skipped = {each.source: each.reason for each in reading.skipped}
    skipped |= {each.id: _ID_TAKEN for each in reading.documents if texts.get(each.id, each.text) != each.text}
    if source.mentions is None:
        found = _tagged(workspace, old, new, progress.part(0.2, 0.5))
    else:
        found = list(given_mentions(source.mentions, reading))
    found = [each for each in found if each.document not in texts]
    side = mentions_side([*old, *new], [*mentions_of(workspace.left), *found], workspace.left)
    side = replace(side, origin={"paths": list(dict.fromkeys([*side.origin["paths"], *paths]))})
    now_read = {each.id for each in reading.documents}
    still_skipped = {name: why for name, why in collection.skipped.items() if name not in now_read}
    addition = Addition(len(new), len(side) - len(workspace.left), skipped)
    with replacing_mentions(workspace, side, progress.part(0.5, 1), score):
        stored.write_documents(database, new)
        stored.write_collection(database, replace(collection, skipped=still_skipped | skipped))
    return addition


def _tagged(workspace: Workspace, old: list[Document], new: list[Document], progress: Progress) -> list[Mention]:
    """The corrected documents go along, for the tagger to learn from."""
    corrections = stored.read_corrections(workspace.database)
    corrected = {each.document for each in corrections}
    documents = [*(each for each in old if each.id in corrected), *new]
    return tag(
        documents, collection_of(workspace), None if workspace.one_file else workspace.right, corrections, progress
    )
