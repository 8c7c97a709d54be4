"""The commands that open the window. Qt is imported only here, and only then."""

from pathlib import Path
from typing import Annotated

import typer

from reviewapp.cli import qt_libraries
from reviewapp.cli.terminal import ProjectPath, progress_bar
from reviewapp.errors import ReviewAppError
from reviewapp.store.database import Database
lazy from reviewapp.gui.app import run
lazy from reviewapp.workflow.demo import sample_project

WITHOUT_WINDOW = "The other commands, such as `reviewapp link`, and the Python interface work without the window."


def open_project(project: ProjectPath) -> None:
    """Open a project in the window, at the next pair to review."""
    Database.open(project).close()  # a mistyped path is best answered here, where it was typed
    show_window(project)


def demo(
    fresh: Annotated[bool, typer.Option("--fresh", help="Discard the answers given in it so far.")] = False,
) -> None:
    """Open the sample in the window."""
    _require_qt()
    with progress_bar() as progress:
        path = sample_project(progress, fresh)
    show_window(path)


def show_window(project: Path | None = None) -> None:
    _require_qt()
    raise typer.Exit(run(project))


def _require_qt() -> None:
    try:
        from reviewapp.gui.qt_start import start_qt
    except ModuleNotFoundError as error:
        raise ReviewAppError(
            f"The window needs Qt ({error}). Install it with: pip install PySide6-Essentials"
        ) from None
    except ImportError as error:
        raise ReviewAppError(_cannot_start(f"Qt does not load: {error}.")) from None
    start_qt(lambda: _cannot_start("There is no display. Run it on a desktop, or connect with `ssh -X`."))


def _cannot_start(likely_cause: str) -> str:
    if commands := qt_libraries.advice():
        likely_cause = (
            f"System libraries are missing. Install them with whichever of these your system has:\n{commands}"
        )
    return f"The window cannot start. {likely_cause}\n{WITHOUT_WINDOW}"
