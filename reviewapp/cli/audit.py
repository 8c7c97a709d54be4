"""The quality audit."""

from typing import Annotated

import typer

from reviewapp.cli.report import print_blocks
from reviewapp.cli.review import Count, LeftId, Note
from reviewapp.cli.team import RightId
from reviewapp.cli.terminal import ProjectPath, Reviewer, print_table, say
from reviewapp.store.decisions import Answer
from reviewapp.workflow import audit_running, labelling, listings
from reviewapp.workflow.report_quality import audit_blocks
from reviewapp.workflow.workspace import Workspace

app = typer.Typer(help="Measure precision and recall on a blind sample.", no_args_is_help=True)


@app.command()
def draw(
    project: ProjectPath,
    size: Annotated[int, typer.Option(help="How many pairs.")] = audit_running.DEFAULT_SIZE,
    seed: Annotated[int | None, typer.Option(min=0, help="Makes the draw repeatable.")] = None,
) -> None:
    """Start a new audit of the links as they stand."""
    with Workspace.open(project) as workspace:
        audit_running.draw_sample(workspace, size, seed)
        _say_left(workspace)


@app.command()
def extend(project: ProjectPath, more: int) -> None:
    """Add pairs to the sample."""
    with Workspace.open(project) as workspace:
        audit_running.extend_sample(workspace, more)
        _say_left(workspace)


@app.command("next")
def next_pairs(project: ProjectPath, count: Count = 10) -> None:
    """List unanswered pairs of the sample, without the model's view."""
    with Workspace.open(project) as workspace:
        print_table(listings.records_table(workspace, audit_running.unanswered(workspace)[:count]))


@app.command()
def label(
    project: ProjectPath,
    left_id: LeftId,
    right_id: RightId,
    verdict: Answer,
    reviewer: Reviewer = None,
    note: Note = "",
) -> None:
    """Answer a pair of the sample."""
    with Workspace.open(project, reviewer) as workspace:
        audit_running.answer(workspace, labelling.pair_with_ids(workspace, left_id, right_id), verdict, note)
        _say_left(workspace)


@app.command()
def result(
    project: ProjectPath, margin: Annotated[float, typer.Option(help="The margin wanted: 0.01 is one point.")] = 0.01
) -> None:
    """Show precision and recall, and how many more answers a margin needs."""
    with Workspace.open(project) as workspace:
        found = audit_running.result(workspace)
    advice = [found.advice(margin, "precision"), found.advice(margin, "recall")]
    print_blocks(audit_blocks(found))
    say("\n".join(advice))


@app.command()
def correct(project: ProjectPath, reviewer: Reviewer = None) -> None:
    """Mend the errors that the audit found, by ordinary decisions."""
    with Workspace.open(project, reviewer) as workspace:
        say(f"Errors corrected: {audit_running.correct_errors(workspace):,}.")


def _say_left(workspace: Workspace) -> None:
    say(f"Pairs left to answer: {len(audit_running.unanswered(workspace)):,}.")
