"""Reviewing without the window: list pairs, look at one, answer, and take answers back."""

from typing import Annotated, Any, Literal

import pyarrow as pa
import typer

from reviewapp.cli.terminal import ProjectPath, Reviewer, print_table, say
from reviewapp.store.decisions import Answer, Decision
from reviewapp.workflow import bulk, deciding, labelling, listings, lookups, related
from reviewapp.workflow.conflicts import standing_conflicts
from reviewapp.workflow.documents_undoing import revert_correction
from reviewapp.workflow.pair_detail import pair_detail
from reviewapp.workflow.queue import Order
from reviewapp.workflow.ranked_list import Query, SortKey, VerdictFilter, select
from reviewapp.workflow.workspace import Workspace

LeftId = Annotated[str, typer.Argument(metavar="LEFT_ID")]
RightId = Annotated[str, typer.Argument(metavar="RIGHT_ID")]
Note = Annotated[str, typer.Option(help="Kept with the answer.")]
Count = Annotated[int, typer.Option(min=0, help="How many to list.")]


def next_pairs(
    project: ProjectPath,
    count: Count = 10,
    order: Annotated[Order, typer.Option(help="Teach the model, or clear the possible links.")] = Order.TEACH,
) -> None:
    """List the best pairs to review next."""
    with Workspace.open(project) as workspace:
        print_table(listings.next_pairs_table(workspace, count, order))


def pairs(
    project: ProjectPath,
    zone: Annotated[Literal["link", "possible", "nonlink"] | None, typer.Option()] = None,
    search: Annotated[str, typer.Option(help="Words that must all occur in the two records.")] = "",
    verdict: Annotated[VerdictFilter | None, typer.Option()] = None,
    min_weight: Annotated[float | None, typer.Option()] = None,
    max_weight: Annotated[float | None, typer.Option()] = None,
    field: Annotated[
        list[str] | None, typer.Option(metavar="NAME=HOW", help="HOW is same, similar, different or missing.")
    ] = None,
    sort: Annotated[SortKey, typer.Option()] = "weight",
    descending: Annotated[bool, typer.Option("--descending/--ascending")] = True,
    count: Count = 20,
    decide: Annotated[Answer | None, typer.Option(help="Preview this verdict on all the pairs found.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Go ahead with --decide. One undo takes it back.")] = False,
    reviewer: Reviewer = None,
    note: Note = "",
) -> None:
    """Search and filter the scored pairs, or decide all that are found."""
    agreement: Any = tuple(each.rpartition("=")[::2] for each in field or ())
    query = Query(zone, search, verdict, min_weight, max_weight, agreement, sort, descending)
    with Workspace.open(project, reviewer) as workspace:
        found = select(workspace, query)
        plan = bulk.preview(workspace, found, decide) if decide else None
        print_table(
            listings.pairs_table(workspace, (found if plan is None else plan.indexes)[:count], with_values=True)
        )
        say(f"Pairs found: {len(found):,}.", error=True)
        if plan is not None:
            say(plan.describe())
            say(
                f"Decided: {bulk.apply(workspace, plan, note):,}."
                if yes
                else "Nothing was changed. Add --yes to go ahead."
            )


def show(project: ProjectPath, left_id: LeftId, right_id: RightId) -> None:
    """Show two records side by side, with the evidence."""
    with Workspace.open(project) as workspace:
        detail = pair_detail(workspace, labelling.pair_with_ids(workspace, left_id, right_id))
    columns = ("name", "left", "right", "weight", "evidence")
    print_table(pa.table({name: [getattr(each, name) for each in detail.fields + detail.others] for name in columns}))
    row = detail.row
    if row.zone is None:
        say("This pair has not been scored.")
    else:
        say(f"Weight {row.weight:.1f}, probability {row.probability:.3f}, zone {row.zone.name.lower()}.")
    if detail.decision:
        say(f"Verdict: {row.verdict} ({detail.decision.reviewer}). {detail.decision.note}")
    for warning in detail.warnings:
        say(warning)


def find(
    project: ProjectPath,
    record_id: Annotated[str, typer.Argument(metavar="ID")],
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="The partner must hold them all.")],
    side: Annotated[Literal["left", "right"], typer.Option(help="The side that ID is on.")] = "left",
    count: Count = related.SHOWN,
) -> None:
    """Search the whole file for a record's partner, proposed or not."""
    with Workspace.open(project) as workspace:
        print_table(lookups.partners_table(workspace, record_id, " ".join(words), side, count))


def neighbours(project: ProjectPath, left_id: LeftId, right_id: RightId) -> None:
    """List the others at either record's address."""
    with Workspace.open(project) as workspace:
        print_table(lookups.neighbours_table(workspace, left_id, right_id))


def label(
    project: ProjectPath,
    left_id: LeftId,
    right_id: Annotated[str, typer.Argument(metavar="RIGHT_ID", help="'' with nonmatch: none of its candidates.")],
    verdict: Annotated[Answer, typer.Argument()],
    reviewer: Reviewer = None,
    note: Note = "",
    reason: Annotated[str, typer.Option(help="A reason code.")] = "",
) -> None:
    """Answer one pair."""
    with Workspace.open(project, reviewer) as workspace:
        _report("Saved", labelling.label(workspace, left_id, right_id or None, verdict, note=note, reason=reason))
        if workspace.scoring and standing_conflicts(workspace):
            say("Some answers conflict: see `reviewapp conflicts`.")


def undo(project: ProjectPath, reviewer: Reviewer = None) -> None:
    """Take back your last step."""
    with Workspace.open(project, reviewer) as workspace:
        _revert(workspace, "undo", "Undone")


def redo(project: ProjectPath, reviewer: Reviewer = None) -> None:
    """Make again the step that you last took back."""
    with Workspace.open(project, reviewer) as workspace:
        _revert(workspace, "redo", "Redone")


def labels(project: ProjectPath) -> None:
    """List the standing decisions."""
    with Workspace.open(project) as workspace:
        print_table(listings.labels_table(workspace))


def conflicts(project: ProjectPath) -> None:
    """List the answers that cannot all be right."""
    with Workspace.open(project) as workspace:
        print_table(listings.conflicts_table(workspace))


def _revert(workspace: Workspace, action: deciding.Reversal, what: str) -> None:
    if revert_correction(workspace, action):
        say(f"{what}: a correction of the names.")
    else:
        _report(what, deciding.revert(workspace, action))


def _report(what: str, decisions: list[Decision]) -> None:
    if len(decisions) == 1:
        say(f"{what}: {decisions[0].left_id} and {decisions[0].right_id} are {decisions[0].verdict or 'unanswered'}.")
    else:
        say(f"{what}: {len(decisions):,} answers.")
