"""`reviewapp clusters`: list and correct the groups of duplicates in one file."""

from typing import Annotated

import typer

from reviewapp.cli.terminal import ProjectPath, Reviewer, print_table, say
from reviewapp.workflow import listings
from reviewapp.workflow.clusters import Clusters
from reviewapp.workflow.workspace import Workspace

app = typer.Typer(help="List and correct the groups of duplicates in one file.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(metavar="ID", help="Any record of the cluster.")]
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Records of one cluster.")]


@app.command("list")
def list_clusters(project: ProjectPath, count: Annotated[int, typer.Option(min=0)] = 10) -> None:
    """List the clusters, weakest first."""
    with Workspace.open(project) as workspace:
        print_table(listings.clusters_table(workspace, count))


@app.command()
def confirm(project: ProjectPath, record: Id, reviewer: Reviewer = None) -> None:
    """Say that all the records of a cluster are one."""
    with Workspace.open(project, reviewer) as workspace:
        clusters = Clusters(workspace)
        clusters.confirm(clusters.of(workspace.left.number_of(record)))
        _report(workspace, record)


@app.command()
def split(project: ProjectPath, records: Ids, reviewer: Reviewer = None) -> None:
    """Take records out of their cluster, as a cluster of their own."""
    with Workspace.open(project, reviewer) as workspace:
        Clusters(workspace).split([workspace.left.number_of(each) for each in records])
        _report(workspace, records[0])


@app.command()
def dissolve(project: ProjectPath, record: Id, reviewer: Reviewer = None) -> None:
    """Say that no two records of a cluster are the same."""
    with Workspace.open(project, reviewer) as workspace:
        clusters = Clusters(workspace)
        clusters.dissolve(clusters.of(workspace.left.number_of(record)))
        _report(workspace, record)


@app.command()
def merge(project: ProjectPath, record: Id, other: Id, reviewer: Reviewer = None) -> None:
    """Make one cluster of two."""
    with Workspace.open(project, reviewer) as workspace:
        Clusters(workspace).merge(workspace.left.number_of(record), workspace.left.number_of(other))
        _report(workspace, record)


@app.command()
def move(
    project: ProjectPath,
    records: Ids,
    to: Annotated[str, typer.Option(metavar="ID", help="Any record of the cluster to join.")],
    reviewer: Reviewer = None,
) -> None:
    """Move records to another cluster."""
    with Workspace.open(project, reviewer) as workspace:
        Clusters(workspace).move([workspace.left.number_of(each) for each in records], workspace.left.number_of(to))
        _report(workspace, to)


def _report(workspace: Workspace, record: str) -> None:
    members = Clusters(workspace).of(workspace.left.number_of(record)).members
    say(f"The cluster is now: {', '.join(map(workspace.left.id_of, members))}.")
