"""`project.documents`: the mentions and new entities of a project made from documents."""

from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa
lazy import pandas as pd

from reviewapp.progress import SILENT, Progress
from reviewapp.store.documents import read_document
from reviewapp.text.mentions import Correction
from reviewapp.workflow import documents_correcting, documents_export, documents_groups, documents_table
from reviewapp.workflow.creating import Data
from reviewapp.workflow.documents_adding import Addition, add_documents
from reviewapp.workflow.documents_mentions import collection_of, mentions_of
from reviewapp.workflow.documents_source import DocumentSource
from reviewapp.workflow.export_linkage import Linkage
from reviewapp.workflow.export_options import ExportOptions
from reviewapp.workflow.workspace import Workspace


class Documents:
    def __init__(self, workspace: Workspace) -> None:
        collection_of(workspace)
        self._workspace = workspace

    def text(self, document: str) -> str:
        """The text as it was read, whose characters the offsets count."""
        return read_document(self._workspace.database, document).text

    def skipped(self) -> pd.DataFrame:
        """What could not be read, and why."""
        skipped = collection_of(self._workspace).skipped
        return pa.table({"source": list(skipped), "reason": list(skipped.values())}).to_pandas()

    def mentions(self, best_guess: bool = False) -> pd.DataFrame:
        """Every mention with its document and offsets; once matched, with its entry or new entity too."""
        workspace = self._workspace
        if workspace.scoring is None:
            return workspace.left.table.to_pandas().astype({"start": int, "end": int})
        table = documents_export.mentions(Linkage(workspace, best_guess), ExportOptions(best_guess=best_guess))
        return table.slice(0, table.rows).to_pandas()

    def new_entities(self, best_guess: bool = False) -> pd.DataFrame:
        """One row for each group of mentions that have no entry."""
        return new_entities_table(self._workspace, best_guess).to_pandas()

    def confirm_new(self, mention_ids: Iterable[str]) -> None:
        """Say that these mentions are of one thing, which the table lacks. One undo takes it back."""
        listed = [mention_ids] if isinstance(mention_ids, str) else mention_ids
        documents_groups.confirm_new(self._workspace, [self._workspace.left.number_of(each) for each in listed])

    def add(self, document: str, start: int, end: int, type: str = "", progress: Progress = SILENT) -> None:
        """Make this stretch a mention, in place of any that it overlaps: so it also fixes edges and types."""
        documents_correcting.correct(self._workspace, [Correction(document, int(start), int(end), type)], progress)

    def add_documents(
        self,
        documents: Data,
        *,
        mentions: Any = None,
        id_column: str | None = None,
        text_column: str | None = None,
        progress: Progress = SILENT,
    ) -> Addition:
        """Read more documents, find their names and, if the project has been matched, link them."""
        return add_documents(self._workspace, DocumentSource(documents, text_column, id_column, mentions), progress)

    def delete(self, mention_id: str, progress: Progress = SILENT) -> None:
        """Say that this mention is not a name."""
        [mention] = mentions_of(self._workspace.left, [self._workspace.left.number_of(mention_id)])
        correction = Correction(mention.document, mention.start, mention.end, None)
        documents_correcting.correct(self._workspace, [correction], progress)

    def retag(self, progress: Progress = SILENT) -> None:
        """Find the names again, with all that the corrections teach."""
        documents_correcting.retag(self._workspace, progress)

    @property
    def roles(self) -> dict[str, str]:
        """What each column of the table is used for."""
        return {name: str(role) for name, role in documents_table.column_roles(self._workspace).items()}

    def set_roles(self, roles: Mapping[str, str], progress: Progress = SILENT) -> None:
        documents_table.set_roles(self._workspace, roles, progress)


def new_entities_table(workspace: Workspace, best_guess: bool = False) -> pa.Table:
    entities = documents_groups.new_entities(workspace, best_guess)
    columns = {
        "id": [each.id for each in entities],
        "name": [each.names[0] for each in entities],
        "type": [each.type for each in entities],
        "confirmed": [each.confirmed for each in entities],
        "documents": [each.documents for each in entities],
        "mention_ids": [workspace.left.ids.take(each.numbers).to_pylist() for each in entities],
    }
    return pa.table(columns)
