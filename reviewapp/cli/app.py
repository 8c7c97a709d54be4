"""The `reviewapp` command."""

import multiprocessing
import sys
from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Annotated
lazy from importlib.metadata import version

import typer

from reviewapp.cli import startup
from reviewapp.cli.terminal import print_in_utf8, say
from reviewapp.errors import ReviewAppError
lazy from reviewapp.cli.window import show_window

# Named and not imported, so that a command does not wait for the others to load.
_COMMANDS = {
    "demo": "window:demo",
    "open": "window:open_project",
    "sample": "sample:sample",
    "link": "link:link",
    "export": "export:export",
    "refresh": "refresh:refresh",
    "erase": "refresh:erase",
    "status": "status:status",
    "findings": "status:findings",
    "retrain": "status:retrain",
    "models": "status:models",
    "weights": "status:weights",
    "evaluate": "status:evaluate",
    "next": "review:next_pairs",
    "pairs": "review:pairs",
    "show": "review:show",
    "find": "review:find",
    "neighbours": "review:neighbours",
    "label": "review:label",
    "labels": "review:labels",
    "undo": "review:undo",
    "redo": "review:redo",
    "conflicts": "review:conflicts",
    "clusters": "clusters:app",
    "settings": "settings:app",
    "team": "team:app",
    "audit": "audit:app",
    "exchange": "exchange:app",
    "report": "report:report",
    "documents": "documents:app",
    "text": "text:app",
}


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"reviewapp {version('reviewapp')}")
        raise typer.Exit


def _start(
    context: typer.Context,
    _version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Record linkage with human review. Without a command, opens the window."""
    if context.invoked_subcommand is None:
        show_window()


def build_app(names: Iterable[str] = _COMMANDS) -> typer.Typer:
    # Typer's tracebacks would print local variables, and so records' values.
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(_start)
    for name in names:
        command = resolve_name(f"reviewapp.cli.{_COMMANDS[name]}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    multiprocessing.freeze_support()
    startup.collect_garbage_seldom()
    startup.keep_pandas_from_arrow()
    startup.keep_pandas_from_sqlite_utils()
    startup.put_off_numpy_tools()
    if sys.argv[1:2] in (["link"], ["refresh"]):
        startup.unpack_encoding_models()
        startup.reuse_freed_memory()
    print_in_utf8()
    try:
        build_app(_COMMANDS.keys() & sys.argv[1:2] or _COMMANDS)(prog_name="reviewapp")
    except ReviewAppError as error:
        say(str(error), error=True)
        sys.exit(1)
    except MemoryError:
        say("There is not enough memory for this job. Close other programs, or split the records.", error=True)
        sys.exit(1)
