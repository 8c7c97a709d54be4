"""Replacing a source with its newer version, or adding records to it. Decisions follow their records."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError, ProjectError
from reviewapp.progress import SILENT, Progress
from reviewapp.store.refresh import write_baseline
from reviewapp.store.sides import Side, SideName, generation, write_side
from reviewapp.tables.reading import SOURCE_COLUMN, Detected, ReadOptions
from reviewapp.workflow import refresh_changes, scoring
from reviewapp.workflow.creating import Data, Source, read_source
from reviewapp.workflow.documents_mentions import has_documents
from reviewapp.workflow.encodings import guessed_encodings
from reviewapp.workflow.identifying import NUMBERING_OFFER, RepeatedIdsError, make_side
from reviewapp.workflow.options import check_switch, check_type
from reviewapp.workflow.refresh_columns import ColumnChanges, compare_columns, conform
from reviewapp.workflow.refresh_preview import RefreshPreview
from reviewapp.workflow.refresh_records import Succession, find_succession
from reviewapp.workflow.workspace import Workspace

_EXAMPLES = 3
_BYTES_COMPARED_A_SECOND = 100e6


@dataclass(frozen=True)
class RefreshRequest:
    data: Data
    side: SideName | None = None  # needed if the project has two sources
    add: bool = False  # keep the records that `data` lacks; a row with a known id updates its record
    options: ReadOptions | None = None  # None: those that the source was first read with
    id_column: str | None = None  # its name in `data`, if that has changed
    trust_ids: bool = False  # an id means the same record, however much its values differ
    merge_repeated_ids: bool = False  # rows that share an id are one record, from now on

    def __post_init__(self) -> None:
        check_switch("add", self.add)
        check_switch("trust_ids", self.trust_ids)
        check_switch("merge_repeated_ids", self.merge_repeated_ids)
        check_type("options", self.options, ReadOptions | None, "a reviewapp.tables.reading.ReadOptions")
        check_type("id_column", self.id_column, str | None, "a column's name")


@dataclass(frozen=True)
class RefreshResult:
    preview: RefreshPreview
    links: dict[str, int]  # how many are new, lost and changed; empty if the project has never been matched

    def describe(self) -> str:
        counts = ", ".join(f"{count:,} {change}" for change, count in self.links.items())
        return f"Refreshed. Links: {counts}." if counts else "Refreshed."


class RefreshWarningError(InputError):
    """The preview has warnings that nobody has accepted. Nothing was changed."""


@dataclass(frozen=True, eq=False)
class Plan:
    which: SideName
    side: Side
    changed_keys: np.ndarray
    generation: int  # of the records that it was made for
    preview: RefreshPreview


def preview_refresh(workspace: Workspace, request: RefreshRequest, progress: Progress = SILENT) -> RefreshPreview:
    """Changes nothing."""
    return plan_refresh(workspace, request, progress).preview


def refresh(
    workspace: Workspace, request: RefreshRequest, accept: bool | RefreshPreview = False, progress: Progress = SILENT
) -> RefreshResult:
    """`accept` is True to go on despite any warning, or the preview that the user has seen and agreed to."""
    plan = plan_refresh(workspace, request, progress.part(0, 0.2))
    if isinstance(accept, RefreshPreview) and accept != plan.preview:
        raise RefreshWarningError("The file or the project has changed since the preview. Nothing was changed.")
    if plan.preview.warnings and not accept:
        raise RefreshWarningError(f"{' '.join(plan.preview.warnings)} Nothing was changed. To go on, pass accept=True.")
    return apply_plan(workspace, plan, progress.part(0.2, 1))


def plan_refresh(workspace: Workspace, request: RefreshRequest, progress: Progress = SILENT) -> Plan:
    workspace.sync()
    which, old = side_to_change(workspace, request.side)
    if which == "left" and has_documents(workspace):
        raise ProjectError("Documents cannot be refreshed. Add new ones, and erase those that are out of date.")
    read = read_source(
        Source(request.data, options=request.options or saved_options(old)), which, progress.part(0, 0.5)
    )
    table, columns = _lined_up(old, read, request.id_column)
    compared = [name for name in old.columns if name not in (*columns.missing, SOURCE_COLUMN)]
    if not compared:
        raise InputError(f"{read.name} has none of the columns of {old.name}: {', '.join(old.columns)}.")
    if request.merge_repeated_ids:
        old = replace(old, origin=old.origin | {"repeated_ids": "merge"})

    def follow() -> tuple[Side, Succession, int]:
        new = _like(old, table, read.name)
        if request.add:
            return _added(old, new, compared, request.trust_ids)
        return new, find_succession(old, new, compared, request.trust_ids), 0

    seconds = table.nbytes / _BYTES_COMPARED_A_SECOND
    new, succession, repeated = progress.part(0.5, 1).wait_for("Comparing the records", follow, seconds)

    is_new = succession.earlier < 0
    keys = np.where(is_new, old.next_key + np.cumsum(is_new) - 1, old.keys[succession.earlier]).astype(np.int32)
    new = replace(new, keys=keys, next_key=old.next_key + int(is_new.sum()), origin=_origin(old, read, request.add))
    preview = _preview(workspace, which, read, new, succession, columns, repeated)
    return Plan(which, new, keys[succession.changed], workspace.generation, preview)


def apply_plan(workspace: Workspace, plan: Plan, progress: Progress = SILENT) -> RefreshResult:
    """The records change in one step. If the scoring that follows is stopped, a later match or retrain finishes it."""
    baseline = refresh_changes.baseline_for(workspace, plan.which, plan.changed_keys)
    with workspace.database.transaction():
        if generation(workspace.database) != plan.generation:
            raise ProjectError("Another program has changed this project's records. Nothing was changed; try again.")
        write_side(workspace.database, plan.which, plan.side, progress.part(0, 0.05))
        write_baseline(workspace.database, baseline)
    workspace.sync()
    if workspace.scoring is None:
        return RefreshResult(plan.preview, {})
    scoring.retrain(workspace, progress.part(0.05, 1))
    return RefreshResult(plan.preview, refresh_changes.link_changes(workspace).counts())


def side_to_change(workspace: Workspace, which: SideName | None) -> tuple[SideName, Side]:
    """With two sources there is no default: both may use the same ids, and the wrong one would be changed."""
    if workspace.is_packet:
        raise ProjectError("The records of a work packet cannot be changed. Change them in its project.")
    if workspace.one_file and which in (None, "left"):
        return "left", workspace.left
    if workspace.one_file:
        raise InputError(f"This project has one source, and no side called “{which}”.")
    if which not in ("left", "right"):
        raise InputError(f"Choose the side: left ({workspace.left.name}) or right ({workspace.right.name}).")
    return which, workspace.side(which)


def saved_options(side: Side) -> ReadOptions:
    options = ReadOptions(**side.origin.get("options", {}))
    return replace(options, widths=options.widths and tuple(options.widths))


def _like(old: Side, table: pa.Table, name: str) -> Side:
    """Rows cannot be numbered instead, as they can in a new project: the decisions follow the ids."""
    merges = old.origin.get("repeated_ids") == "merge"
    try:
        return make_side(table, name, old.id_column, "merge" if merges else "refuse")
    except RepeatedIdsError as error:
        raise RepeatedIdsError(str(error).replace(NUMBERING_OFFER, "")) from None


def _origin(old: Side, read: Side, add: bool) -> dict[str, Any]:
    """The files of earlier versions are remembered, so that no export replaces them."""
    paths = old.origin.get("paths", [])
    if add:
        return old.origin | {"paths": list(dict.fromkeys(paths + read.origin["paths"]))}
    earlier = list(dict.fromkeys(old.origin.get("earlier_paths", []) + paths))
    return (
        old.origin | {name: read.origin[name] for name in ("paths", "options", "detected")} | {"earlier_paths": earlier}
    )


def _lined_up(old: Side, read: Side, id_column: str | None) -> tuple[pa.Table, ColumnChanges]:
    table = read.table
    if SOURCE_COLUMN in old.columns and SOURCE_COLUMN not in read.columns:
        table = table.append_column(SOURCE_COLUMN, pa.repeat(read.name, table.num_rows))
    if id_column and not old.id_column:
        raise InputError(f"{old.name} was read without an id column, so its records are recognised by their values.")
    columns = compare_columns(old.table, table, {old.id_column: id_column} if old.id_column and id_column else {})
    if old.id_column in columns.missing or (id_column and id_column not in read.columns):
        raise InputError(
            f"{read.name} has no column “{id_column or old.id_column}”. "
            f"Name its id column, among: {', '.join(read.columns)}."
        )
    return conform(table, old.table.column_names, dict(columns.renamed)), columns


def _added(old: Side, extra: Side, compared: list[str], trust_ids: bool) -> tuple[Side, Succession, int]:
    """The side with the extra rows, and how many of them repeat a record that it has."""
    known = find_succession(old, extra, compared, trust_ids)
    if known.reused.any():
        raise InputError(
            f"{extra.name} gives other records these ids of {old.name}: {', '.join(_reused_examples(extra, known))}. "
            "Give them ids of their own, or say that the ids are to be trusted."
        )
    table = conform(old.table, extra.table.column_names)
    if old.id_column:
        updated = pc.and_(pc.is_in(table[old.id_column], extra.ids), pc.not_equal(table[old.id_column], ""))
        table = table.filter(pc.invert(updated))
    table = pa.concat_tables([table, extra.table])
    both = _like(old, table, old.name)
    if old.id_column:
        return both, find_succession(old, both, compared, trust_ids=True), 0
    earlier, no = np.append(np.arange(len(old)), np.full(len(extra), -1)), np.zeros(len(both), bool)
    return both, Succession(earlier, no, no), int((known.earlier >= 0).sum())


def _reused_examples(side: Side, succession: Succession) -> tuple[str, ...]:
    return tuple(side.id_of(number) for number in np.flatnonzero(succession.reused)[:_EXAMPLES])


def _count_new_ids(old: Side, new: Side, earlier: np.ndarray) -> int:
    known = earlier >= 0
    return pc.not_equal(old.ids.take(earlier[known]), new.ids.filter(known)).true_count if old.id_column else 0


def _preview(
    workspace: Workspace,
    which: SideName,
    read: Side,
    new: Side,
    succession: Succession,
    columns: ColumnChanges,
    repeated: int,
) -> RefreshPreview:
    old, earlier = workspace.side(which), succession.earlier
    fate = np.full(len(old), 2)  # 0 unchanged, 1 changed, 2 removed
    fate[earlier[earlier >= 0]] = succession.changed[earlier >= 0]
    unchanged, changed, removed = np.bincount(fate, minlength=3).tolist()
    ends = ("left", "right") if workspace.one_file else (which,)
    decision_fate = np.max([fate[getattr(workspace.answers, end)] for end in ends], axis=0)
    kept, flagged, set_aside = np.bincount(decision_fate, minlength=3).tolist()
    return RefreshPreview(
        source=old.name,
        file=read.name,
        detected=Detected(**read.origin["detected"]),
        guessed_encodings=tuple(guessed_encodings(workspace, read)),
        has_ids=old.id_column is not None,
        unchanged=unchanged,
        changed=changed,
        added=int((earlier < 0).sum()),
        removed=removed,
        reused_ids=int(succession.reused.sum()),
        reused_examples=_reused_examples(new, succession),
        new_ids=_count_new_ids(old, new, earlier),
        repeated=repeated,
        cut_off=len(old) - 1 - int(earlier.max()),
        columns=columns,
        decisions_kept=kept,
        decisions_flagged=flagged,
        decisions_set_aside=set_aside,
    )
