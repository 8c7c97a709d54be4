"""The process that runs long jobs. It imports no Qt.

A busy Python thread would hold the interpreter lock against every repaint; a process does not. It lives as long as the
window, and keeps the project open, so that a retrain finds the records already prepared.
"""

import inspect
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from ctypes import c_longlong
from dataclasses import dataclass
from enum import Enum, auto
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil
import pyarrow as pa

from reviewapp.errors import ReviewAppError
from reviewapp.progress import Progress
from reviewapp.workflow.workspace import Workspace

REPORT_INTERVAL = 0.1  # seconds


@dataclass(frozen=True)
class Request:
    number: int
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    project: Path | None  # if given, the function's first argument is this project's workspace
    reviewer: str | None


class Reply(Enum):
    PROGRESS = auto()
    RESULT = auto()
    FAILURE = auto()


class JobCrashed(Exception):
    """A job failed for a reason that is not the user's. Its argument is the traceback."""


def serve(connection: Connection, cancelled: c_longlong) -> None:
    """Answer requests until the window closes its end. `cancelled` holds the number of the request to stop."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the window
    # Arrow imports pandas at its first conversion. Inside a read of the project, that would hold up an answer.
    pa.array([0]).to_numpy()
    _yield_to_the_window()
    with suppress(ConnectionError):  # the window was killed during a job
        _answer_requests(connection, cancelled)


def _answer_requests(connection: Connection, cancelled: c_longlong) -> None:
    workspace: Workspace | None = None
    while (request := _receive(connection)) is not None:
        try:
            if request.project:
                workspace = workspace or Workspace.open(request.project)
                workspace.reviewer = request.reviewer or workspace.reviewer
                workspace.sync()
            progress = Progress(_reporter(connection), lambda: cancelled.value == request.number)
            connection.send((Reply.RESULT, _call(request, workspace, progress)))
        except ReviewAppError as error:
            connection.send((Reply.FAILURE, error))
        except MemoryError:
            connection.send((Reply.FAILURE, ReviewAppError("There is not enough memory for this job.")))
        except Exception:
            connection.send((Reply.FAILURE, JobCrashed(traceback.format_exc())))


def _receive(connection: Connection) -> Request | None:
    try:
        return connection.recv()
    except EOFError, OSError:
        return None


def _call(request: Request, workspace: Workspace | None, progress: Progress) -> Any:
    arguments = (workspace, *request.arguments) if request.project else request.arguments
    if "progress" in inspect.signature(request.function).parameters:
        return request.function(*arguments, progress=progress)
    return request.function(*arguments)


def _reporter(connection: Connection) -> Callable[[str, float], None]:
    last_stage, last_time = "", 0.0
    turn = threading.Lock()  # a job's threads all report

    def report(stage: str, fraction: float) -> None:
        nonlocal last_stage, last_time
        with turn:
            if stage != last_stage or time.monotonic() - last_time > REPORT_INTERVAL:
                last_stage, last_time = stage, time.monotonic()
                connection.send((Reply.PROGRESS, (stage, fraction)))

    return report


def _yield_to_the_window() -> None:
    process = psutil.Process()
    process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else max(process.nice(), 10))
