"""`reviewapp export`: write one of a project's tables."""

from pathlib import Path
from typing import Annotated

import typer

from reviewapp.cli.terminal import ProjectPath, progress_bar, say
from reviewapp.workflow.export_options import ExportKind, ExportOptions, MergeRule, Rows, Sides
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.workflow import export as exporting


def export(
    project: ProjectPath,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Ends in .xlsx, .csv, .tsv, .parquet or .sqlite.")],
    kind: Annotated[ExportKind, typer.Option(help="Which table.")] = ExportKind.LINKED,
    rows: Annotated[Rows | None, typer.Option(help="For linked and crosswalk: which records to list.")] = None,
    side: Annotated[Sides, typer.Option(help="For unmatched and entities: whose records.")] = Sides.BOTH,
    best_guess: Annotated[bool, typer.Option("--best-guess", help="Let the model settle possible links.")] = False,
    rule: Annotated[
        list[str] | None,
        typer.Option(metavar="[COLUMN=]RULE", help=f"For merged, for one column or all: {', '.join(MergeRule)}."),
    ] = None,
    date_column: Annotated[str | None, typer.Option(metavar="COLUMN", help="What most-recent goes by.")] = None,
) -> None:
    """Write the linked table, or another of the project's tables."""
    rules = {column: MergeRule.parse(name) for column, _, name in (each.rpartition("=") for each in rule or ())}
    options = ExportOptions(kind, rows, side, best_guess, rules.pop("", ExportOptions.rule), rules, date_column)
    with Workspace.open(project) as workspace, progress_bar() as progress:
        summary = exporting.export(workspace, file, options, progress)
    say(f"Wrote {file}: {summary.describe()}")
