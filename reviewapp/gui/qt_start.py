"""Starting Qt, which answers a missing display or library by aborting the process with advice to reinstall."""

import os
import sys
from collections.abc import Callable

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication


def start_qt(explain_failure: Callable[[], str]) -> None:
    """Make the application object, or print why not and end the process with status 1."""

    def on_message(kind: QtMsgType, _context: QMessageLogContext, _text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(explain_failure(), file=sys.stderr, flush=True)
            os._exit(1)  # Qt aborts as soon as this handler returns, so an exception would not get out

    if QApplication.instance() is None:
        previous = qInstallMessageHandler(on_message)
        QApplication(["reviewapp"])
        qInstallMessageHandler(previous)
