"""`reviewapp refresh` and `reviewapp erase`: changing a project's records."""

from pathlib import Path
from typing import Annotated

import typer

from reviewapp.cli import read_options as reading
from reviewapp.cli.terminal import ProjectPath, progress_bar, say
from reviewapp.errors import InputError
from reviewapp.store.sides import SideName
from reviewapp.workflow.identifying import RepeatedIdsError
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.workflow import erase as erasing
lazy from reviewapp.workflow.refresh import RefreshRequest, apply_plan, plan_refresh, saved_options, side_to_change

SideOption = Annotated[SideName | None, typer.Option(help="Which source; needed if the project has two.")]


def refresh(
    project: ProjectPath,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Several files are stacked.")],
    side: SideOption = None,
    add: Annotated[bool, typer.Option("--add", help="Add these records, and keep the others.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Only say what would change.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Go on despite the preview's warnings.")] = False,
    id_column: Annotated[str | None, typer.Option("--id", metavar="COLUMN", help="If it has a new name.")] = None,
    trust_ids: Annotated[bool, typer.Option("--trust-ids", help="An id always means the same record.")] = False,
    merge_repeated_ids: Annotated[
        bool, typer.Option("--merge-repeated-ids", help="Rows that share an id are one record.")
    ] = False,
    encoding: reading.Encodings = None,
    separator: reading.Separators = None,
    header_row: reading.HeaderRows = None,
    sheet: reading.Sheets = None,
    widths: reading.Widths = None,
    quote: reading.Quotes = None,
) -> None:
    """Replace a source with its newer version, or add records to it, and match again. Decisions are kept."""
    with Workspace.open(project) as workspace:
        saved = saved_options(side_to_change(workspace, side)[1])
        options = reading.read_options(0, encoding, separator, header_row, sheet, widths, quote, otherwise=saved)
        request = RefreshRequest(files, side, add, options, id_column, trust_ids, merge_repeated_ids)
        try:
            with progress_bar() as progress:
                plan = plan_refresh(workspace, request, progress)
        except RepeatedIdsError as error:
            raise InputError(f"{error} For that, add --merge-repeated-ids.") from None
        say(plan.preview.describe())
        if preview:
            return
        if plan.preview.warnings and not yes:
            raise InputError("Nothing was changed. If the file is right despite the warnings, add --yes.")
        with progress_bar() as progress:
            result = apply_plan(workspace, plan, progress)
    say(result.describe())


def erase(
    project: ProjectPath,
    record_id: Annotated[str, typer.Argument(metavar="ID", help="The record's id.")],
    side: SideOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a record and every decision on it from the project. This cannot be undone."""
    with Workspace.open(project) as workspace:
        if not yes:
            say(erasing.preview_erasure(workspace, record_id, side).warning())
            typer.confirm("Erase it?", abort=True)
        with progress_bar() as progress:
            erased = erasing.erase(workspace, record_id, side, progress)
    say(erased.describe())
