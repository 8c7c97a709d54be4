"""`reviewapp status`, `findings`, `retrain`, `models`, `weights` and `evaluate`: a project's state and models."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from reviewapp.cli.terminal import ProjectPath, print_table, progress_bar, say
from reviewapp.matching.zones import Zone
from reviewapp.tables.table import Detected
from reviewapp.workflow import linking, listings, lookups, scoring
from reviewapp.workflow.conflicts import standing_conflicts
from reviewapp.workflow.encodings import guessed_encodings
from reviewapp.workflow.models import has_levelled_off
from reviewapp.workflow.ranked_list import zone_counts
from reviewapp.workflow.thresholds import ThresholdEditor
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.workflow import evaluating
lazy from reviewapp.workflow.data_overview import data_overview


def status(project: ProjectPath) -> None:
    """Show a project's sources, zones and progress."""
    with Workspace.open(project) as workspace:
        say("\n".join([*describe_sources(workspace), *describe_counts(workspace)]))
        if workspace.scoring is None:
            return
        if not workspace.is_packet:
            errors = ThresholdEditor(workspace).figures(workspace.thresholds).errors
            say(f"The model expects {errors.false_links:,.1f} false links, and {errors.missed_links:,.1f} missed.")
        say(workspace.model.method)
        if scoring.needs_match(workspace):
            say("The records or the settings have changed since the last match: run `reviewapp retrain`.")
        if has_levelled_off(workspace):
            say("More answers have stopped changing the model.")
        if standing_conflicts(workspace):
            say("Some answers conflict: see `reviewapp conflicts`.")


def findings(project: ProjectPath) -> None:
    """List what was noticed in the sources, such as blanks and placeholders."""
    with Workspace.open(project) as workspace:
        with progress_bar() as progress:
            overview = data_overview(workspace, progress)
        for which, found in overview.findings.items():
            say("\n  ".join([workspace.side(which).name, *(found or ["Nothing of note."])]))


def retrain(project: ProjectPath) -> None:
    """Score the pairs again, with the present settings and all the answers so far."""
    with Workspace.open(project) as workspace:
        with progress_bar() as progress:
            summary = scoring.retrain(workspace, progress).summary
        say(f"Learned from {summary.answers:,} answers. Matches gained: {summary.gained:,}; lost: {summary.lost:,}.")
        say("\n".join(describe_counts(workspace)))


def models(
    project: ProjectPath,
    restore: Annotated[int | None, typer.Option(metavar="MODEL", help="Go back to this one. Answers stay.")] = None,
) -> None:
    """List the models that the project has had, or go back to one."""
    with Workspace.open(project) as workspace:
        if restore is not None:
            with progress_bar() as progress:
                scoring.restore(workspace, restore, progress)
        print_table(listings.models_table(workspace))


def weights(
    project: ProjectPath,
    edits: Annotated[bool, typer.Option("--edits", help="List the cheap spelling edits instead.")] = False,
) -> None:
    """List what each level of agreement in each field counts for."""
    with Workspace.open(project) as workspace:
        print_table(lookups.edits_table(workspace) if edits else lookups.weights_table(workspace))


def evaluate(
    project: ProjectPath,
    known: Annotated[Path, typer.Argument(metavar="KNOWN", help="Every true pair, as left_id and right_id.")],
) -> None:
    """Score a project against a file of known matches."""
    with Workspace.open(project) as workspace:
        found = evaluating.evaluate(workspace, known)
    print_table(found.table())
    say(found.describe())


def describe_sources(workspace: Workspace) -> Iterator[str]:
    for side in dict.fromkeys((workspace.left, workspace.right)):
        detected = Detected(**side.origin["detected"]) if "detected" in side.origin else None
        yield f"{side.name}: {len(side):,} records" + (f" ({detected.describe()})" if detected else "")
        yield from (f"  {note}" for note in (detected.notes if detected else ()))
        yield from (f"  {notice}" for notice in guessed_encodings(workspace, side))


def describe_counts(workspace: Workspace) -> Iterator[str]:
    if workspace.scoring is None:
        yield "Not matched yet: run `reviewapp retrain`."
        return
    counts, left = zone_counts(workspace), len(linking.unreviewed(workspace))
    links, possible, nonlinks = counts[Zone.LINK], counts[Zone.POSSIBLE], counts[Zone.NONLINK]
    yield f"Links: {links:,}. Possible links: {possible:,}. Non-links: {nonlinks:,}."
    yield f"Answered: {len(workspace.answers):,}. Possible links left to review: {left:,}."
