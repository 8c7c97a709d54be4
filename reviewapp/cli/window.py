"""The commands that open the window. Qt is imported only here, and only then."""

from pathlib import Path
from typing import Annotated

import typer

from reviewapp.cli.terminal import ProjectPath, progress_bar
from reviewapp.errors import ReviewAppError
from reviewapp.store.database import Database

QT_ADVICE = """\
On Debian or Ubuntu, install Qt's libraries with:
  sudo apt-get install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 fonts-dejavu-core libxkbcommon0 \\
    libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xkb1
The other commands, such as `reviewapp link`, and the Python interface work without the window."""


def open_project(project: ProjectPath) -> None:
    """Open a project in the window, at the next pair to review."""
    Database.open(project).close()  # a mistyped path is best answered here, where it was typed
    show_window(project)


def demo(
    fresh: Annotated[bool, typer.Option("--fresh", help="Discard the answers given in it so far.")] = False,
) -> None:
    """Open the sample in the window."""
    from reviewapp.workflow.demo import sample_project

    _require_qt()
    with progress_bar() as progress:
        path = sample_project(progress, fresh)
    show_window(path)


def show_window(project: Path | None = None) -> None:
    _require_qt()
    from reviewapp.gui.app import run

    raise typer.Exit(run(project))


def _require_qt() -> None:
    try:
        from reviewapp.gui.qt_start import start_qt
    except ModuleNotFoundError as error:
        raise ReviewAppError(
            f"The window needs Qt ({error}). Install it with: pip install PySide6-Essentials"
        ) from None
    except ImportError as error:
        raise ReviewAppError(
            f"The window cannot start, as a system library is missing: {error}.\n{QT_ADVICE}"
        ) from None
    start_qt(
        "The window cannot start: there is no display, or a system library is missing.\n"
        f"Run it on a desktop, or connect with `ssh -X`. {QT_ADVICE}"
    )
