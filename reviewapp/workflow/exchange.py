"""`Project.exchange`: scores and labels to and from other programs."""

from reviewapp.workflow import exchange_labels, exchange_scores
from reviewapp.workflow.creating import Data, FilePath
from reviewapp.workflow.exchange_labels import Form
from reviewapp.workflow.exchange_pairs import ImportSummary, PairColumns
from reviewapp.workflow.exchange_scores import Scale
from reviewapp.workflow.workspace import Workspace


class Exchange:
    """In both imports, `columns` are the fields of `PairColumns`, for whatever cannot be worked out."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def import_scores(self, data: Data, *, scale: Scale | None = None, **columns: str) -> ImportSummary:
        """Review and retrain on these pairs: Splink's predictions, or any table of id, id and score."""
        return exchange_scores.import_scores(self._workspace, data, PairColumns(**columns), scale)

    def forget_scores(self) -> None:
        """Go back to the project's own candidates and scores."""
        exchange_scores.forget_scores(self._workspace)

    def import_labels(self, data: Data, *, reviewer: str | None = None, **columns: str) -> ImportSummary:
        """From a table of id, id and verdict, Splink's labels table, or dedupe's training JSON."""
        return exchange_labels.import_labels(self._workspace, data, PairColumns(**columns), reviewer)

    def export_labels(
        self,
        path: FilePath,
        form: Form | None = None,
        *,
        datasets: tuple[str, str] | None = None,
        id_name: str | None = None,
    ) -> int:
        """As "table", "splink" or "dedupe". `datasets` and `id_name` are Splink's names for the files and the id."""
        return exchange_labels.export_labels(self._workspace, path, form, datasets, id_name)
