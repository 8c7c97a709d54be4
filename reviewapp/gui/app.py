"""Starting the window."""

import signal
import sys
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from reviewapp.errors import ReviewAppError
from reviewapp.gui import theme
from reviewapp.gui.window import MainWindow

USUAL_SIZE = QSize(1440, 900)


def run(project_path: Path | None = None) -> int:
    """Show the window, on the project if one is given, until it is closed. Returns the exit status."""
    application = prepare_application()
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _trace: window.report(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or Ctrl+C in the terminal would be reported as a fault
    application.styleHints().colorSchemeChanged.connect(lambda _: theme.apply())
    window.resize(USUAL_SIZE)
    refusal = None
    try:
        if project_path:
            window.open_project(project_path)
    except ReviewAppError as error:
        refusal = error
    room = window.screen().availableSize()
    if room.width() > USUAL_SIZE.width() and room.height() > USUAL_SIZE.height():
        window.show()
    else:
        window.showMaximized()
    if refusal:
        window.report(refusal)
    return application.exec()


def prepare_application() -> QApplication:
    application = cast(QApplication, QApplication.instance() or QApplication(["reviewapp"]))
    application.setApplicationName("reviewapp")
    application.setDesktopFileName("reviewapp")
    application.setWindowIcon(QIcon(str(theme.ICONS / "reviewapp.svg")))
    application.setStyle("Fusion")
    theme.apply()
    return application
