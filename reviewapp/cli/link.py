"""`reviewapp link`: from files to a matched project, and on to an export."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from reviewapp.cli import read_options as reading
from reviewapp.cli.status import describe_counts, describe_sources
from reviewapp.cli.terminal import progress_bar, say
from reviewapp.errors import InputError
from reviewapp.progress import Progress
from reviewapp.tables.kinds import DateOrder
from reviewapp.tables.writing import check_suffix
from reviewapp.workflow import creating, scoring, settings
from reviewapp.workflow.creating import Source
from reviewapp.workflow.destinations import check_destination
from reviewapp.workflow.identifying import RepeatedIds, RepeatedIdsError
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.workflow.export import export


def link(
    left: Annotated[Path, typer.Argument(metavar="LEFT", help="A table of records.")],
    project: Annotated[Path, typer.Option(metavar="FILE", help="The project file to create.")],
    right: Annotated[Path | None, typer.Argument(metavar="RIGHT", help="Without it, LEFT is deduplicated.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Export the linked table here.")] = None,
    ids: reading.Ids = None,
    stack_left: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Another file for the left.")] = None,
    stack_right: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Another file for the right.")] = None,
    repeated_ids: Annotated[RepeatedIds, typer.Option(help="What to do if ids are repeated or blank.")] = "refuse",
    date_order: Annotated[DateOrder | None, typer.Option(help="For dates whose values do not settle it.")] = None,
    saved: Annotated[
        Path | None, typer.Option("--settings", metavar="FILE", help="Settings and model from `settings save`.")
    ] = None,
    match: Annotated[bool, typer.Option(help="With --no-match, only read the files.")] = True,
    encoding: reading.Encodings = None,
    separator: reading.Separators = None,
    header_row: reading.HeaderRows = None,
    sheet: reading.Sheets = None,
    widths: reading.Widths = None,
    quote: reading.Quotes = None,
) -> None:
    """Match two files, or find the duplicates in one, and save the result as a new project.

    Give --id and the options for reading once for both files, or twice: for the left, then for the right.
    """
    if stack_right and not right:
        raise InputError("--stack-right adds to RIGHT, which was not given.")
    if out and not match:
        raise InputError("With --no-match there is nothing for --out to export.")

    def source(side: int, first: Path, others: list[Path] | None) -> Source:
        options = reading.read_options(side, encoding, separator, header_row, sheet, widths, quote)
        return Source([first, *(others or ())], reading.for_side(ids, side) or None, options, repeated_ids)

    if out:
        check_suffix(out)
    setup = settings.read_setup(saved) if saved else None
    sources = source(0, left, stack_left), source(1, right, stack_right) if right else None
    with (
        progress_bar() as progress,
        _naming_options(),
        creating.create(project, *sources, progress.part(0, 0.15)) as workspace,
    ):
        with creating.removed_on_failure(workspace):
            if out:
                check_destination(workspace, out)
            if setup:
                settings.use_setup(workspace, setup)
            if date_order:
                settings.set_date_order(workspace, date_order)
            if match:
                scoring.match(workspace, progress.part(0.15, 0.9 if out else 1))
        exported = [_export(workspace, out, progress.part(0.9, 1))] if out else []
        lines = [*describe_sources(workspace), *describe_counts(workspace), *exported]
    say("\n".join([*lines, f"Saved as {project}. Review it with `reviewapp open`."]))


@contextmanager
def _naming_options() -> Iterator[None]:
    """The workflow's two questions are answered here by options."""
    try:
        yield
    except RepeatedIdsError as error:
        raise InputError(f"{error} Add --repeated-ids merge, or --repeated-ids number.") from None
    except settings.DateOrderError as error:
        raise InputError(f"{error} For example, add --date-order dmy.") from None


def _export(workspace: Workspace, path: Path, progress: Progress) -> str:
    workspace.engine = None  # its memory is better spent on the export
    try:
        return f"Wrote {path}: {export(workspace, path, progress=progress).describe()}"
    except InputError as error:
        raise InputError(f"{error} The project was saved: try again with `reviewapp export`.") from None
