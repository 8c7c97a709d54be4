"""The `reviewapp` command."""

import multiprocessing
import sys
from typing import Annotated

import typer

from reviewapp.cli import (
    audit,
    clusters,
    documents,
    exchange,
    export,
    link,
    refresh,
    report,
    review,
    sample,
    settings,
    status,
    team,
    text,
    window,
)
from reviewapp.cli.startup import keep_pandas_from_arrow
from reviewapp.cli.terminal import print_in_utf8, say
from reviewapp.errors import ReviewAppError

# Typer's tracebacks would print local variables, and so records' values.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"reviewapp {version('reviewapp')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    _version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Record linkage with human review. Without a command, opens the window."""
    if context.invoked_subcommand is None:
        window.show_window()


app.command()(window.demo)
app.command("open")(window.open_project)
app.command()(sample.sample)
app.command()(link.link)
app.command()(export.export)
app.command()(refresh.refresh)
app.command()(refresh.erase)
app.command()(status.status)
app.command()(status.findings)
app.command()(status.retrain)
app.command()(status.models)
app.command()(status.evaluate)
app.command("next")(review.next_pairs)
app.command()(review.pairs)
app.command()(review.show)
app.command()(review.label)
app.command()(review.labels)
app.command()(review.undo)
app.command()(review.redo)
app.command()(review.conflicts)
app.add_typer(clusters.app, name="clusters")
app.add_typer(settings.app, name="settings")
app.add_typer(team.app, name="team")
app.add_typer(audit.app, name="audit")
app.add_typer(exchange.app, name="exchange")
app.command()(report.report)
app.add_typer(documents.app, name="documents")
app.add_typer(text.app, name="text")


def main() -> None:
    multiprocessing.freeze_support()
    keep_pandas_from_arrow()
    print_in_utf8()
    try:
        app(prog_name="reviewapp")
    except ReviewAppError as error:
        say(str(error), error=True)
        sys.exit(1)
    except MemoryError:
        say("There is not enough memory for this job. Close other programs, or split the records.", error=True)
        sys.exit(1)
