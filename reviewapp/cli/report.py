"""The linkage report, and printing its blocks."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import pyarrow as pa
import typer

from reviewapp.cli.terminal import ProjectPath, print_table, progress_bar, say
from reviewapp.workflow.report_layout import Block, Grid, Paragraph
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.workflow.report import write_report


def report(
    project: ProjectPath,
    file: Annotated[Path, typer.Argument(help="Ends in .html or .pdf.")],
    subgroup: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="By default, the categories and dates.")
    ] = None,
) -> None:
    """Write the linkage report."""
    with Workspace.open(project) as workspace, progress_bar() as progress:
        write_report(workspace, file, subgroup or None, progress)
    say(f"Wrote {file}.")


def print_blocks(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, Paragraph):
            say(block.text)
        elif isinstance(block, Grid):
            print_table(pa.table({name: [row[place] for row in block.rows] for place, name in enumerate(block.header)}))
