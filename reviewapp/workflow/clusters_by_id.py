"""`Project.groups`: correcting the clusters of one file, each named by the id of any of its records."""

from collections.abc import Iterable

from reviewapp.tables.as_text import cell_text
from reviewapp.workflow.clusters import Clusters
from reviewapp.workflow.workspace import Workspace


class Groups:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def confirm(self, record_id: object) -> None:
        """Say that all the records of this one's cluster are the same."""
        clusters = self._clusters()
        clusters.confirm(clusters.of(*self._numbers([record_id])))

    def dissolve(self, record_id: object) -> None:
        """Say that no two records of this one's cluster are the same."""
        clusters = self._clusters()
        clusters.dissolve(clusters.of(*self._numbers([record_id])))

    def split(self, *record_ids: object) -> None:
        """Take these records out of their cluster, as a cluster of their own."""
        self._clusters().split(self._numbers(record_ids))

    def merge(self, record_id: object, other_id: object) -> None:
        self._clusters().merge(*self._numbers([record_id, other_id]))

    def move(self, *record_ids: object, to: object) -> None:
        """Take these records out of their cluster, and into that of the record `to`."""
        self._clusters().move(self._numbers(record_ids), *self._numbers([to]))

    def _clusters(self) -> Clusters:
        self._workspace.sync()
        return Clusters(self._workspace)

    def _numbers(self, record_ids: Iterable[object]) -> list[int]:
        return [self._workspace.left.number_of(cell_text(each)) for each in record_ids]
