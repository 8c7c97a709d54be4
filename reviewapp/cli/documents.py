"""`reviewapp documents`: link the names in documents to a table, correct them, and list the new entities."""

from pathlib import Path
from typing import Annotated

import typer

from reviewapp.cli.status import describe_counts
from reviewapp.cli.terminal import ProjectPath, Reviewer, print_table, progress_bar, say
from reviewapp.errors import InputError
from reviewapp.store.documents import document_ids
from reviewapp.tables.reading import ReadOptions
from reviewapp.tables.writing import check_suffix
from reviewapp.workflow import creating, scoring
from reviewapp.workflow.destinations import check_destination
from reviewapp.workflow.documents_mentions import collection_of, describe_skipped
from reviewapp.workflow.documents_source import DocumentSource
from reviewapp.workflow.encodings import guessed_encodings
from reviewapp.workflow.identifying import RepeatedIds
from reviewapp.workflow.wording import counted
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.workflow.documents import Documents, new_entities_table
lazy from reviewapp.workflow.documents_creating import create
lazy from reviewapp.workflow.documents_groups import confirm_new, new_entities
lazy from reviewapp.workflow.export import ExportOptions, export
lazy from reviewapp.workflow.export_options import ExportKind

app = typer.Typer(help="Link the names in documents to a table, or to each other.", no_args_is_help=True)

Texts = Annotated[Path, typer.Argument(metavar="DOCUMENTS", help="A folder, a file, or a table of texts.")]
TextsColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="In a table of texts.")]
GivenMentions = Annotated[Path | None, typer.Option(metavar="FILE", help="Document, start, end: no tagging.")]


@app.command()
def link(
    documents: Texts,
    project: Annotated[Path, typer.Option(metavar="FILE", help="The project file to create.")],
    table: Annotated[Path | None, typer.Argument(metavar="TABLE", help="Without it, names are only grouped.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Export the mentions here.")] = None,
    id_column: Annotated[str | None, typer.Option("--id", metavar="COLUMN", help="TABLE's ids.")] = None,
    repeated_ids: Annotated[RepeatedIds, typer.Option(help="What to do if those are repeated or blank.")] = "refuse",
    role: Annotated[list[str] | None, typer.Option(metavar="COLUMN=ROLE", help="What a column is for.")] = None,
    text_column: TextsColumn = None,
    document_id: TextsColumn = None,
    mentions: GivenMentions = None,
    tagger: Annotated[str, typer.Option(help="english, rules, transformer[:NAME], or a trained model.")] = "english",
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="TABLE's, if it is not detected.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="TABLE's, if it is a workbook.")] = None,
) -> None:
    """Find the names in documents, link them, and save the result as a new project."""
    if out:
        check_suffix(out)
    source = DocumentSource(documents, text_column, document_id, mentions, tagger, dict(map(_role, role or ())))
    known = (
        creating.Source(table, id_column, ReadOptions(encoding=encoding, sheet=sheet), repeated_ids) if table else None
    )
    with progress_bar() as progress, create(project, source, known, progress.part(0, 0.4)) as workspace:
        with creating.removed_on_failure(workspace):
            if out:
                check_destination(workspace, out)
            scoring.match(workspace, progress.part(0.4, 0.95))
        lines = [*describe_skipped(collection_of(workspace).skipped), *guessed_encodings(workspace)]
        lines += [_describe_mentions(workspace), *describe_counts(workspace)]
        if out:
            summary = export(workspace, out, ExportOptions(ExportKind.MENTIONS), progress.part(0.95, 1))
            lines.append(f"Wrote {out}: {summary.describe()}")
    say("\n".join([*lines, f"Saved as {project}. Review it with `reviewapp open`."]))


@app.command()
def add_documents(
    project: ProjectPath,
    documents: Texts,
    text_column: TextsColumn = None,
    document_id: TextsColumn = None,
    mentions: GivenMentions = None,
) -> None:
    """Read more documents into a project, and link their names. Every answer stays."""
    with Workspace.open(project) as workspace:
        with progress_bar() as progress:
            added = _front(workspace).add_documents(
                documents, mentions=mentions, id_column=document_id, text_column=text_column, progress=progress
            )
        say(added.describe())


@app.command()
def add(
    project: ProjectPath,
    document: str,
    start: int,
    end: int,
    name_type: Annotated[str, typer.Option("--type", help="PER, ORG or LOC.")] = "",
    reviewer: Reviewer = None,
) -> None:
    """Make a stretch of a document a mention, in place of any that it overlaps."""
    with Workspace.open(project, reviewer) as workspace:
        with progress_bar() as progress:
            _front(workspace).add(document, start, end, name_type, progress)
        say(_describe_mentions(workspace))


@app.command()
def delete(
    project: ProjectPath, mention: Annotated[str, typer.Argument(help="document:start:end")], reviewer: Reviewer = None
) -> None:
    """Say that a mention is not a name."""
    with Workspace.open(project, reviewer) as workspace:
        with progress_bar() as progress:
            _front(workspace).delete(mention, progress)
        say(_describe_mentions(workspace))


@app.command()
def retag(project: ProjectPath, reviewer: Reviewer = None) -> None:
    """Find the names again, with all that the corrections teach."""
    with Workspace.open(project, reviewer) as workspace:
        with progress_bar() as progress:
            _front(workspace).retag(progress)
        say(_describe_mentions(workspace))


@app.command()
def new(
    project: ProjectPath,
    confirm: Annotated[str | None, typer.Option(metavar="ID", help="Confirm that the table lacks this one.")] = None,
    reviewer: Reviewer = None,
) -> None:
    """List the groups of mentions that have no entry."""
    with Workspace.open(project, reviewer) as workspace:
        if confirm:
            if not (chosen := [each for each in new_entities(workspace) if each.id == confirm]):
                raise InputError(f"There is no new entity {confirm!r}.")
            confirm_new(workspace, chosen[0].numbers)
        print_table(new_entities_table(workspace).drop_columns("mention_ids"))


def _front(workspace: Workspace) -> Documents:
    return Documents(workspace)


def _role(choice: str) -> tuple[str, str]:
    column, equals, role = choice.rpartition("=")
    if not equals:
        raise InputError(f"Write --role as COLUMN=ROLE, not {choice!r}.")
    return column, role


def _describe_mentions(workspace: Workspace) -> str:
    return f"{counted(len(workspace.left), 'mention')} in {counted(len(document_ids(workspace.database)), 'document')}."
