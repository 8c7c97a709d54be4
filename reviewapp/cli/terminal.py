"""What the commands share: the project argument, a progress bar, and printing users' text safely."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import pyarrow as pa
import typer
lazy from rich import progress
lazy from rich.cells import cell_len, set_cell_size
lazy from rich.console import Console

from reviewapp.progress import SILENT, Progress

ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project file.", show_default=False)]
Reviewer = Annotated[str | None, typer.Option(help="Whose answer this is; by default the login name.")]

_WIDEST_CELL = 60


def print_in_utf8() -> None:
    """Windows gives redirected output a code page, which cannot hold every name."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def say(text: str = "", error: bool = False) -> None:
    """Print text that may come from a file, and so must not be able to steer the terminal."""
    typer.echo("\n".join(map(_printable, text.split("\n"))), err=error)


def print_table(table: pa.Table) -> None:
    """In aligned columns on a terminal; tab-separated, and uncut, in a pipe."""
    rows = [table.column_names, *zip(*(column.to_pylist() for column in table.columns), strict=True)]
    cells = [[_printable(_cell(value)) for value in row] for row in rows]
    if not sys.stdout.isatty():
        typer.echo("\n".join("\t".join(row) for row in cells))
        return
    cells = [[cell if len(cell) <= _WIDEST_CELL else f"{cell[:_WIDEST_CELL]}…" for cell in row] for row in cells]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    typer.echo("\n".join("  ".join(map(set_cell_size, row, widths, strict=True)).rstrip() for row in cells))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On the error stream, and only if that is a terminal."""
    if not sys.stderr.isatty():
        yield SILENT
        return
    stage = progress.TextColumn("{task.description:<36.36}", markup=False)
    columns = stage, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield Progress(lambda name, fraction: bar.update(task, description=_printable(name), completed=fraction))


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)
