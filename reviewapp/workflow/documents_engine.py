"""The `Engine` of a documents project: the linker if there is a table, and otherwise the clusterer."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from reviewapp.errors import SettingsError
from reviewapp.matching.results import Answers, Result, Scores
from reviewapp.matching.settings import Columns, Field, Settings
from reviewapp.matching.zones import SURE_WEIGHT
from reviewapp.memory import require_memory
from reviewapp.progress import SILENT, Progress
from reviewapp.store.documents import Groups, read_documents, write_groups
from reviewapp.tables.kinds import Kind
from reviewapp.text.linking.clustering import Clusterer
from reviewapp.text.linking.entries import Entries
from reviewapp.text.linking.linker import Linker
from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.roles import Role
from reviewapp.workflow.documents_mentions import mentions_of
from reviewapp.workflow.documents_table import column_roles
from reviewapp.workflow.workspace import Workspace

_NAME = Columns(("name",))
_BYTES_PER_ENTRY, _BYTES_PER_LINKED, _BYTES_PER_GROUPED = 1_500, 20_000, 5_000


class DocumentsEngine:
    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        if replace(settings, fields=None) != Settings():
            raise SettingsError("Of the settings, only the thresholds apply to documents. Put the others back.")
        mentions, entries = len(workspace.left), 0 if workspace.one_file else len(workspace.right)
        needed = _BYTES_PER_ENTRY * entries + (_BYTES_PER_LINKED if entries else _BYTES_PER_GROUPED) * mentions
        require_memory(needed, f"Linking {mentions:,} mentions")
        self._workspace = workspace
        self._clusterer: Clusterer | None = None

    def score(self, answers: Answers, progress: Progress = SILENT) -> Result:
        workspace = self._workspace
        if self._clusterer is None:
            documents, mentions = read_documents(workspace.database), mentions_of(workspace.left)
            self._clusterer = Clusterer(Queries.of(documents, mentions, progress.part(0, 0.2), workspace.chains))
        if workspace.one_file:
            return _compared_by(self._clusterer.score(answers, progress.part(0.2, 1)), _NAME)
        result = self._linker.score(answers, progress.part(0.2, 1))
        return _compared_by(result, Columns(tuple(name for name, role in self._roles.items() if role is Role.NAME)))

    def store_groups(self, scores: Scores, progress: Progress = SILENT) -> None:
        """Which mentions belong together, of those that these scores give no sure entry. It needs a table."""
        assert self._clusterer is not None
        chain = self._clusterer.queries.of_mention
        doubtful = np.zeros(len(self._clusterer.queries), bool)
        doubtful[np.delete(chain, scores.left[scores.weight >= SURE_WEIGHT])] = True
        cluster = self._clusterer.labels(doubtful, progress)[chain]
        write_groups(self._workspace.database, Groups(self._workspace.left.keys, chain, cluster))

    @cached_property
    def _roles(self) -> dict[str, Role]:
        return column_roles(self._workspace)

    @cached_property
    def _linker(self) -> Linker:
        assert self._clusterer is not None
        return Linker(self._clusterer.queries, Entries.of(self._workspace.right.records, self._roles))


def _compared_by(result: Result, names: Columns) -> Result:
    """The first kind of evidence is the name. Lists lead with its columns, and a mask on one covers the other."""
    return replace(result, fields=(Field(result.model.fields[0].name, Kind.NAME, _NAME, names),))
