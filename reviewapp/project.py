"""`Project`: the workflow for scripts and notebooks, with ids in and DataFrames out."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd

from reviewapp.errors import InputError, SettingsError
from reviewapp.matching.settings import Field, Settings
from reviewapp.matching.zones import ExpectedErrors
from reviewapp.progress import SILENT, Progress
from reviewapp.store.sides import SideName
from reviewapp.tables.kinds import DateOrder
from reviewapp.tables.reading import DETECT, ReadOptions
from reviewapp.workflow import (
    bulk,
    creating,
    deciding,
    encodings,
    labelling,
    listings,
    lookups,
    ranked_list,
    related,
    scoring,
    settings,
)
from reviewapp.workflow.audit import Audit
from reviewapp.workflow.clusters_by_id import Groups
from reviewapp.workflow.creating import Data, FilePath, Source
from reviewapp.workflow.data_overview import data_overview
from reviewapp.workflow.documents import Documents
from reviewapp.workflow.documents_source import DocumentSource
from reviewapp.workflow.documents_undoing import revert_correction
from reviewapp.workflow.erase import Erasure, erase
from reviewapp.workflow.evaluating import Evaluation, evaluate
from reviewapp.workflow.exchange import Exchange
from reviewapp.workflow.export import ExportSummary, export
from reviewapp.workflow.export_options import ExportOptions
from reviewapp.workflow.identifying import RepeatedIds
from reviewapp.workflow.options import check_progress, check_switch, from_keywords
from reviewapp.workflow.pair_detail import PairDetail, pair_detail
from reviewapp.workflow.refresh import RefreshRequest, RefreshResult, preview_refresh, refresh
from reviewapp.workflow.refresh_changes import link_changes
from reviewapp.workflow.refresh_preview import RefreshPreview
from reviewapp.workflow.report import write_report
from reviewapp.workflow.team import Team
from reviewapp.workflow.thresholds import ThresholdEditor
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.workflow.documents_creating import create


class Project:
    """One linkage job, kept in one file. Get one from `create` or `open`. Ids are the user's own, as text."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @classmethod
    def create(
        cls,
        path: FilePath,
        left: Data,
        right: Data | None = None,
        *,
        id_column: str | tuple[str | None, str | None] | None = None,
        options: ReadOptions | tuple[ReadOptions, ReadOptions] = DETECT,
        repeated_ids: RepeatedIds = "refuse",
        progress: Progress = SILENT,
    ) -> Self:
        """Read files or DataFrames into a new project; without `right`, to deduplicate `left`. Never overwrites."""
        ids, reading = _for_both(id_column, "id_column"), _for_both(options, "options")
        right_source = None if right is None else Source(right, ids[1], reading[1], repeated_ids)
        workspace = creating.create(_file(path), Source(left, ids[0], reading[0], repeated_ids), right_source, progress)
        encodings.warn_caller(encodings.guessed_encodings(workspace))
        return cls(workspace)

    @classmethod
    def from_documents(
        cls,
        path: FilePath,
        documents: Data,
        table: Data | None = None,
        *,
        mentions: Any = None,
        id_column: str | tuple[str | None, str | None] | None = None,
        text_column: str | None = None,
        roles: dict[str, str] | None = None,
        tagger: FilePath = "english",
        repeated_ids: RepeatedIds = "refuse",
        options: ReadOptions = DETECT,
        progress: Progress = SILENT,
    ) -> Self:
        """Find the names in documents, to link them to `table` or, without one, to each other. Never overwrites.

        `mentions` (document, start, end) replaces tagging. `id_column` is the table's, or a (documents, table) pair.
        """
        alone = (id_column, None) if table is None else (None, id_column)
        ids: Any = _for_both(id_column, "id_column") if isinstance(id_column, tuple | list) else alone
        source = DocumentSource(documents, text_column, ids[0], mentions, str(tagger), roles or {})
        known = None if table is None else Source(table, ids[1], options, repeated_ids)
        workspace = create(_file(path), source, known, progress)
        encodings.warn_caller(encodings.guessed_encodings(workspace))
        return cls(workspace)

    @classmethod
    def open(cls, path: FilePath, *, reviewer: str | None = None) -> Self:
        """Never creates. Answers are given in the name of `reviewer`, by default the login name."""
        return cls(Workspace.open(_file(path), reviewer))

    def close(self) -> None:
        self._workspace.close()

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        return self._workspace.path

    @property
    def workspace(self) -> Workspace:
        """What the functions of `reviewapp.workflow` take, up to date with the file."""
        self._workspace.sync()
        return self._workspace

    def match(self, progress: Progress = SILENT) -> None:
        """Score the pairs without labels."""
        scoring.match(self.workspace, progress)

    def retrain(self, progress: Progress = SILENT) -> None:
        """Score the pairs again, learning from the labels so far."""
        scoring.retrain(self.workspace, progress)

    def next_pairs(self, count: int = 10, order: str = "teach") -> pd.DataFrame:
        """The best pairs to ask about, with their values: never one that is answered or implied."""
        return listings.next_pairs_table(self.workspace, count, order).to_pandas()

    def label(
        self,
        left_id: object,
        right_id: object | None,
        verdict: str,
        *,
        reviewer: str | None = None,
        note: str | None = None,
        reason: str | None = None,
    ) -> None:
        """Say "match", "nonmatch" or "unsure" of any two records. It is on disk when this returns.

        `right_id=None` with "nonmatch" says that none of the record's present candidates is its partner.
        """
        labelling.label(self.workspace, left_id, right_id, verdict, reviewer, note, reason)

    def preview_label_all(self, answer: str, /, **filters: Any) -> bulk.BulkPreview:
        """What `label_all` would do."""
        workspace = self.workspace
        found = ranked_list.select(workspace, from_keywords(ranked_list.Query, filters))
        return bulk.preview(workspace, found, deciding.parse_verdict(answer))

    def label_all(self, answer: str, /, *, note: str = "", **filters: Any) -> int:
        """Give one answer to the open pairs among `pairs(**filters)`, as one step. Returns how many there were."""
        return bulk.apply(self.workspace, self.preview_label_all(answer, **filters), note)

    def undo(self) -> int:
        """Take back the last step. Returns how many answers it held: 1 for a corrected mention, 0 for no step."""
        return 1 if revert_correction(self.workspace, "undo") else len(deciding.undo(self.workspace))

    def redo(self) -> int:
        return 1 if revert_correction(self.workspace, "redo") else len(deciding.redo(self.workspace))

    def labels(self) -> pd.DataFrame:
        """The standing decisions, oldest first."""
        return listings.labels_table(self.workspace).to_pandas()

    def conflicts(self) -> pd.DataFrame:
        """Answers that cannot all be right."""
        return listings.conflicts_table(self.workspace).to_pandas()

    def pairs(self, **filters: Any) -> pd.DataFrame:
        """Scored pairs, best first. `zone` is the model's view; `verdict` is the human's, and wins.

        `filters` are the fields of `workflow.ranked_list.Query`.
        """
        workspace = self.workspace
        return listings.pairs_table(
            workspace, ranked_list.select(workspace, from_keywords(ranked_list.Query, filters))
        ).to_pandas()

    def explain(self, left_id: object, right_id: object) -> PairDetail:
        """Two records field by field, with the evidence for and against."""
        workspace = self.workspace
        return pair_detail(workspace, labelling.pair_with_ids(workspace, left_id, right_id))

    def find_partners(
        self, record_id: object, text: str, side: SideName = "left", count: int = related.SHOWN
    ) -> pd.DataFrame:
        """Search the whole file for a partner of this record of `side`, proposed or not, by the words it holds."""
        return lookups.partners_table(self.workspace, record_id, text, side, count).to_pandas()

    def neighbours(self, left_id: object, right_id: object) -> pd.DataFrame:
        """Others at either record's address, first those that could be mistaken for it."""
        return lookups.neighbours_table(self.workspace, left_id, right_id).to_pandas()

    def links(self, best_guess: bool = False) -> pd.DataFrame:
        """Automatic and confirmed links; with one file, every pair inside a cluster.

        `best_guess` lets the model settle the unreviewed possible links too.
        """
        check_switch("best_guess", best_guess)
        return listings.links_table(self.workspace, best_guess).to_pandas()

    def export(
        self, path: FilePath, kind: str = "linked", *, progress: Progress = SILENT, **choices: Any
    ) -> ExportSummary:
        """Write a table, in the format that the suffix names. `choices` are the fields of `ExportOptions`."""
        check_progress(progress)
        return export(self.workspace, _file(path), from_keywords(ExportOptions, choices, kind), progress)

    def preview_refresh(self, data: Data, side: SideName | None = None, **choices: Any) -> RefreshPreview:
        """What `refresh` would do. `choices` are the fields of `RefreshRequest`, such as `add=True`."""
        return preview_refresh(self.workspace, from_keywords(RefreshRequest, choices, data, side))

    def refresh(
        self,
        data: Data,
        side: SideName | None = None,
        *,
        accept: bool | RefreshPreview = False,
        progress: Progress = SILENT,
        **choices: Any,
    ) -> RefreshResult:
        """Replace a source with its newer version, and retrain. Refuses if the preview warns, unless `accept`."""
        check_progress(progress)
        if not isinstance(accept, RefreshPreview):
            check_switch("accept", accept)
        result = refresh(self.workspace, from_keywords(RefreshRequest, choices, data, side), accept, progress)
        encodings.warn_caller(result.preview.guessed_encodings)
        return result

    def link_changes(self) -> pd.DataFrame:
        """The links that are new, lost or changed since the last refresh."""
        return link_changes(self.workspace).table.to_pandas()

    def erase(self, record_id: object, side: SideName | None = None, progress: Progress = SILENT) -> Erasure:
        """Remove a record and every decision on it from the file, for good."""
        return erase(self.workspace, record_id, side, progress)

    def clusters(self) -> pd.DataFrame:
        """With one file, the records that have duplicates, weakest cluster first."""
        return listings.clusters_table(self.workspace).to_pandas()

    def findings(self) -> dict[SideName, list[str]]:
        """What was noticed in each source, such as blanks and placeholders."""
        return data_overview(self.workspace).findings

    def expected_errors(self) -> ExpectedErrors:
        """The zones' sizes, and the model's own estimate of the errors in them."""
        workspace = self.workspace
        return ThresholdEditor(workspace).figures(workspace.thresholds).errors

    def evaluate(self, known_matches: Data) -> Evaluation:
        return evaluate(self.workspace, known_matches)

    def models(self) -> pd.DataFrame:
        """One row for each match or retrain."""
        return listings.models_table(self.workspace).to_pandas()

    def weights(self) -> pd.DataFrame:
        """What each level of agreement in each field counts for."""
        return lookups.weights_table(self.workspace).to_pandas()

    def cheap_edits(self) -> pd.DataFrame:
        """The differences in spelling that the model has learned to forgive."""
        return lookups.edits_table(self.workspace).to_pandas()

    def restore_model(self, model: int, progress: Progress = SILENT) -> None:
        """Go back to a model listed by `models`. Every label stays."""
        scoring.restore(self.workspace, model, progress)

    @property
    def groups(self) -> Groups:
        return Groups(self.workspace)

    @property
    def documents(self) -> Documents:
        return Documents(self.workspace)

    @property
    def team(self) -> Team:
        return Team(self.workspace)

    @property
    def audit(self) -> Audit:
        return Audit(self.workspace)

    @property
    def exchange(self) -> Exchange:
        return Exchange(self.workspace)

    def report(self, path: FilePath, subgroups: list[str] | None = None) -> None:
        """Write the linkage report, as HTML or PDF by the suffix, with link rates for the `subgroups` columns."""
        write_report(self.workspace, path, subgroups)

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @property
    def fields(self) -> tuple[Field, ...]:
        """The column pairing in use, or proposed."""
        return settings.current_fields(self.workspace)

    def configure(self, **changes: Any) -> None:
        """Change fields of `Settings`. A new `tolerance` applies at once; the rest at the next match or retrain."""
        if unknown := changes.keys() - vars(self.settings).keys():
            raise SettingsError(f"There is no setting {min(unknown)!r}. There are: {', '.join(vars(self.settings))}.")
        settings.change_settings(self.workspace, replace(self.settings, **changes))

    def set_date_order(self, order: DateOrder | str) -> None:
        """Say how to read the date columns whose values do not settle it: "dmy", "mdy" or "ymd"."""
        settings.set_date_order(self.workspace, order)

    def save_settings(self, path: FilePath) -> None:
        """Write the settings and the model as JSON, for `load_settings` on other files."""
        settings.save_setup(self.workspace, path)

    def load_settings(self, path: FilePath) -> None:
        settings.use_setup(self.workspace, settings.read_setup(path))


def _file(path: FilePath) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"The first argument must be a file's path, not a {type(path).__name__}.")
    return Path(path)


def _for_both[T](value: T | tuple[T, T], name: str) -> tuple[T, T]:
    if not isinstance(value, tuple | list):
        return value, value
    if len(value) != 2:
        raise InputError(f"{name} is one value for both sides, or a (left, right) pair.")
    return value[0], value[1]
