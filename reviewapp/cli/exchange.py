"""Scores and labels to and from other programs."""

from pathlib import Path
from typing import Annotated

import typer

from reviewapp.cli.terminal import ProjectPath, progress_bar, say
from reviewapp.workflow import exchange_labels, exchange_scores
from reviewapp.workflow.exchange_pairs import PairColumns
from reviewapp.workflow.workspace import Workspace

app = typer.Typer(help="Exchange scores and labels with Splink, dedupe and others.", no_args_is_help=True)

Column = Annotated[str | None, typer.Option(metavar="COLUMN", help="Needed only if it cannot be worked out.")]
LeftDataset = Annotated[str | None, typer.Option(metavar="NAME", help="Splink's name for the left file.")]


@app.command()
def import_scores(
    project: ProjectPath,
    file: Annotated[Path, typer.Argument(help="Splink's predictions, or any table of id, id and score.")],
    left_id: Column = None,
    right_id: Column = None,
    score: Column = None,
    scale: Annotated[exchange_scores.Scale | None, typer.Option(help="A weight is log2 odds.")] = None,
    left_dataset: LeftDataset = None,
) -> None:
    """Review and retrain on pairs that were scored elsewhere."""
    columns = PairColumns(left_id, right_id, score, left_dataset)
    with Workspace.open(project) as workspace, progress_bar() as progress:
        summary = exchange_scores.import_scores(workspace, file, columns, scale, progress)
    say(summary.describe())


@app.command()
def forget_scores(project: ProjectPath) -> None:
    """Go back to the project's own candidates and scores."""
    with Workspace.open(project) as workspace, progress_bar() as progress:
        exchange_scores.forget_scores(workspace, progress)
    say("The project uses its own scores.")


@app.command()
def import_labels(
    project: ProjectPath,
    file: Annotated[Path, typer.Argument(help="A table of id, id and verdict, Splink's labels, or dedupe's JSON.")],
    left_id: Column = None,
    right_id: Column = None,
    verdict: Column = None,
    left_dataset: LeftDataset = None,
    reviewer: Annotated[str | None, typer.Option(help="Whose labels they are; by default the file's name.")] = None,
) -> None:
    """Add labels made elsewhere. One undo takes them back."""
    columns = PairColumns(left_id, right_id, verdict, left_dataset)
    with Workspace.open(project) as workspace:
        say(exchange_labels.import_labels(workspace, file, columns, reviewer).describe())


@app.command()
def export_labels(
    project: ProjectPath,
    file: Path,
    form: Annotated[exchange_labels.Form | None, typer.Option(help="By default dedupe for .json, else table.")] = None,
    datasets: Annotated[
        tuple[str, str] | None, typer.Option(metavar="LEFT RIGHT", help="Splink's names for the files.")
    ] = None,
    id_name: Annotated[str | None, typer.Option(help="Splink's unique_id_column_name.")] = None,
) -> None:
    """Write the standing decisions for another program."""
    with Workspace.open(project) as workspace:
        say(f"Labels written: {exchange_labels.export_labels(workspace, file, form, datasets, id_name):,}.")
