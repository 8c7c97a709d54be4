"""Exporting: make the chosen table, write it whole, and account for every record."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pyarrow as pa

from reviewapp.errors import ProjectError
from reviewapp.matching.results import Verdict
from reviewapp.progress import SILENT, Progress
from reviewapp.tables.as_text import table_text
from reviewapp.tables.lazy import LazyTable
from reviewapp.tables.writing import SUFFIXES, check_suffix, write_table
from reviewapp.workflow import documents_export, export_merged, export_pairs, export_records, refresh_changes
from reviewapp.workflow.destinations import check_destination
from reviewapp.workflow.export_entities import id_map
from reviewapp.workflow.export_linkage import Linkage
from reviewapp.workflow.export_options import ExportKind, ExportOptions
from reviewapp.workflow.wording import counted
from reviewapp.workflow.workspace import Workspace

__all__ = ["SUFFIXES", "ExportOptions", "ExportSummary", "export", "preview"]

LINKED_TABLE = ExportOptions()
_PAIRS_LINKED_A_SECOND = 1.5e6

_BUILDERS: dict[ExportKind, Callable[[Linkage, ExportOptions], LazyTable]] = {
    ExportKind.MENTIONS: documents_export.mentions,
    ExportKind.REFERENCES: documents_export.references,
    ExportKind.NEW_ENTRIES: documents_export.new_rows,
    ExportKind.LINKED: export_records.linked_table,
    ExportKind.CROSSWALK: export_records.linked_table,
    ExportKind.UNMATCHED: export_records.unmatched_records,
    ExportKind.ENTITIES: export_records.source_with_entities,
    ExportKind.MERGED: export_merged.merged_records,
    ExportKind.PAIRS: export_pairs.scored_pairs,
    ExportKind.DECISIONS: export_pairs.decision_log,
    ExportKind.CHANGES: lambda linkage, _: LazyTable.of(refresh_changes.link_changes(linkage.workspace).table),
    ExportKind.ID_MAP: lambda linkage, _: LazyTable.of(id_map(linkage.register)),
}


@dataclass(frozen=True)
class SideCount:
    name: str
    records: int
    linked: int


@dataclass(frozen=True)
class ExportSummary:
    rows: int
    sides: tuple[SideCount, ...] = ()  # empty for the decision log, which needs no match
    possible_links_left: int = 0  # that nobody has reviewed
    held: int = 0  # pairs answered "unsure", or disputed
    best_guess: bool = False  # whether the model settled those two kinds

    def describe(self) -> str:
        sentences = [f"{counted(self.rows, 'row')}."]
        sentences += [
            f"In {side.name}, {side.linked:,} of {counted(side.records, 'record')} linked "
            f"and {side.records - side.linked:,} not."
            for side in self.sides
        ]
        fate = "settled by the model's best guess" if self.best_guess else "not linked"
        if self.possible_links_left:
            sentences.append(f"{counted(self.possible_links_left, 'possible link')} left to review: {fate}.")
        elif self.sides:
            sentences.append("No possible links are left to review.")
        if self.held:
            sentences.append(f"{counted(self.held, 'pair')} unsure or disputed: {fate}.")
        return " ".join(sentences)


def export(
    workspace: Workspace, path: str | PathLike[str], options: ExportOptions = LINKED_TABLE, progress: Progress = SILENT
) -> ExportSummary:
    """Write one table, in the format that the suffix names. It replaces an earlier export, but never a source."""
    workspace.read_sides(progress.part(0, 0.1))
    check_destination(workspace, Path(path))
    check_suffix(Path(path))
    table, summary = _build(workspace, options, progress.part(0.1, 0.3), keep_ids=True)
    write_table(table, path, progress.part(0.3, 1))
    return summary


def preview(
    workspace: Workspace, options: ExportOptions = LINKED_TABLE, rows: int = 50
) -> tuple[pa.Table, ExportSummary]:
    """The first rows of an export, as text, and its summary. Nothing is written."""
    table, summary = _build(workspace, options, SILENT, keep_ids=False)
    return table_text(table.slice(0, rows)), summary


def _build(
    workspace: Workspace, options: ExportOptions, progress: Progress, keep_ids: bool
) -> tuple[LazyTable, ExportSummary]:
    workspace.sync()
    linkage = Linkage(workspace, options.best_guess, keep_ids)
    if options.kind is ExportKind.DECISIONS:
        table = _BUILDERS[options.kind](linkage, options)
        return table, ExportSummary(table.rows)
    if workspace.is_packet:
        raise ProjectError("A work packet holds only part of a project. Export from the project that it came from.")
    refresh_changes.require_match(workspace)
    seconds = len(workspace.zones) / _PAIRS_LINKED_A_SECOND
    progress.wait_for("Preparing the table", lambda: linkage.links, seconds)
    table = _BUILDERS[options.kind](linkage, options)
    sides = [
        SideCount(side.name, len(side), int(linkage.is_linked(which).sum())) for which, side in linkage.sides.items()
    ]
    held = int((workspace.answers.verdict == Verdict.HELD).sum())
    return table, ExportSummary(table.rows, tuple(sides), len(linkage.unreviewed), held, options.best_guess)
