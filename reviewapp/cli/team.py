"""Work packets, double review and masks."""

from pathlib import Path
from typing import Annotated

import typer

from reviewapp.cli.report import print_blocks
from reviewapp.cli.review import LeftId, Note
from reviewapp.cli.terminal import ProjectPath, Reviewer, print_table, progress_bar, say
from reviewapp.store.decisions import Answer
from reviewapp.workflow import labelling, pair_detail, team_masking, team_merging, team_review, team_tables
from reviewapp.workflow.report_quality import agreement_blocks, packet_grid
from reviewapp.workflow.team_packets import PacketPlan, make_packets
from reviewapp.workflow.workspace import Workspace

app = typer.Typer(help="Share out the review, and settle disagreements.", no_args_is_help=True)

RightId = Annotated[str, typer.Argument(metavar="RIGHT_ID")]


@app.command()
def split(
    project: ProjectPath,
    folder: Annotated[Path, typer.Argument(help="Where the packets go.")],
    reviewers: Annotated[list[str], typer.Argument(help="One packet is made for each name.")],
    pairs: Annotated[int | None, typer.Option(help="How many in all; by default every open possible link.")] = None,
    double_review: Annotated[float, typer.Option(help="The share, from 0 to 1, that two reviewers get.")] = 0.0,
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Keep its values out of the files.")
    ] = None,
) -> None:
    """Split the queue into work packets."""
    with Workspace.open(project) as workspace, progress_bar() as progress:
        paths = make_packets(workspace, folder, PacketPlan(reviewers, pairs, double_review, leave_out or ()), progress)
    say("\n".join(map(str, paths)))


@app.command()
def merge(project: ProjectPath, packets: list[Path]) -> None:
    """Take in the answers of work packets."""
    with Workspace.open(project) as workspace:
        say(team_merging.merge_packets(workspace, packets).describe())


@app.command()
def status(project: ProjectPath) -> None:
    """Show the packets, and the reviewers' agreement and speed."""
    with Workspace.open(project) as workspace:
        print_blocks(
            [packet_grid(team_merging.packet_statuses(workspace)), *agreement_blocks(team_review.figures(workspace))]
        )


@app.command()
def recall(project: ProjectPath, number: int) -> None:
    """Put a packet's unanswered pairs back in the queue."""
    with Workspace.open(project) as workspace:
        team_merging.recall_packet(workspace, number)
    say(f"Recalled packet {number}.")


@app.command()
def disputes(project: ProjectPath) -> None:
    """List the pairs on which reviewers disagree."""
    with Workspace.open(project) as workspace:
        print_table(team_tables.disputes_table(workspace))


@app.command()
def adjudicate(
    project: ProjectPath,
    left_id: LeftId,
    right_id: RightId,
    verdict: Answer,
    reviewer: Reviewer = None,
    note: Note = "",
) -> None:
    """Settle a disputed pair."""
    with Workspace.open(project, reviewer) as workspace:
        team_review.adjudicate(workspace, labelling.pair_with_ids(workspace, left_id, right_id), verdict, note)
        say(f"Settled. Disputes left: {len(team_review.disputes(workspace)):,}.")


@app.command()
def mask(
    project: ProjectPath,
    columns: Annotated[list[str] | None, typer.Argument(help="These take the place of any masked so far.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Mask nothing.")] = False,
) -> None:
    """Mask columns during review, or list those that are masked."""
    with Workspace.open(project) as workspace:
        if columns or clear:
            team_masking.set_masked(workspace, columns or [])
        say(f"Masked: {', '.join(sorted(team_masking.masked_columns(workspace))) or 'nothing'}.")


@app.command()
def reveal(project: ProjectPath, left_id: LeftId, right_id: RightId, field: str, reviewer: Reviewer = None) -> None:
    """Show a masked field of one pair. The look is logged."""
    with Workspace.open(project, reviewer) as workspace:
        say(
            "\n".join(pair_detail.reveal_field(workspace, labelling.pair_with_ids(workspace, left_id, right_id), field))
        )


@app.command()
def reveals(project: ProjectPath) -> None:
    """List who has looked behind a mask."""
    with Workspace.open(project) as workspace:
        print_table(team_tables.reveals_table(workspace))
