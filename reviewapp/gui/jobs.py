"""The window's side of the worker process: a queue of jobs with progress, cancel and recovery."""

import ctypes
import multiprocessing
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from reviewapp.errors import Cancelled, ReviewAppError
from reviewapp.gui.worker import Reply, Request, serve
from reviewapp.workflow.workspace import Workspace

PATIENCE_MS = 3000  # a cancelled job that has not stopped by then is killed; its writes are transactions
WORKER_DIED = (
    "The background job stopped unexpectedly, perhaps for lack of memory. "
    "Every answer is saved, and you can carry on or try again."
)


@dataclass(eq=False)
class Job:
    title: str
    request: Request
    done: Callable[[Any], object] | None
    failed: Callable[[Exception], object] | None
    key: str | None
    blocking: bool  # nothing else can be done until it ends
    quiet: bool  # the user did not ask for it, and it writes nothing
    catch_up: Callable[[], bool] | None
    stale: bool = False  # nobody wants its outcome any more
    cancelled: bool = False


class Worker(QObject):
    """One spawned process, and a thread that turns its replies into a signal."""

    replied = Signal(object, object)  # this worker; a reply, or None when the process has ended

    def __init__(self) -> None:
        super().__init__()
        context = multiprocessing.get_context("spawn")
        self.cancelled = context.RawValue(ctypes.c_longlong, 0)
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end, self.cancelled), daemon=True)
        self.process.start()
        far_end.close()
        self.idle = threading.Event()
        self._listener = threading.Thread(target=self._listen, daemon=True)

    def listen(self, slot: Callable[[Worker, Any], None]) -> None:
        self.replied.connect(slot, Qt.ConnectionType.QueuedConnection)
        self._listener.start()

    def send(self, request: Request) -> None:
        self.idle.clear()
        with suppress(OSError):  # the listener reports a dead process
            self.connection.send(request)

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self._listener.join()
        self.connection.close()

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                reply = self.connection.recv()
                if reply[0] is not Reply.PROGRESS:
                    self.idle.set()
                self.replied.emit(self, reply)
        self.idle.set()
        self.replied.emit(self, None)


class Jobs(QObject):
    """Runs jobs one at a time, in order. Callbacks run on the window's thread."""

    progressed = Signal(str, float)  # stage, fraction
    changed = Signal()  # a job started or ended
    failed = Signal(object)  # the error of a job that has no `failed` callback

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: Job | None = None
        self.worker: Worker | None = None
        self._waiting: deque[Job] = deque()
        self._numbers = count(1)
        self._holds_project = False
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._kill)

    def submit(
        self,
        title: str,
        function: Callable[..., Any],
        *arguments: Any,
        workspace: Workspace | None = None,
        done: Callable[[Any], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        key: str | None = None,
        blocking: bool = False,
        quiet: bool = False,
        catch_up: Callable[[], bool] | None = None,
    ) -> None:
        """Queue `function`, which must be importable, and gets `progress=` if it takes it.

        With `workspace`, its first argument is the worker's own workspace of the same file.
        A job makes earlier ones with the same `key` stale: they stop, and neither of their callbacks is called.
        `catch_up` ends the job on the window's thread: it is called, once a turn of the event loop, until it is false.
        """
        if key is not None:
            self._waiting = deque(job for job in self._waiting if job.key != key)
            if self.running and self.running.key == key:
                self.running.stale = True
                self.cancel()
        project, reviewer = (workspace.path, workspace.reviewer) if workspace else (None, None)
        request = Request(next(self._numbers), function, arguments, project, reviewer)
        self._waiting.append(Job(title, request, done, failed, key, blocking, quiet, catch_up))
        self._start_next()

    @property
    def blocker(self) -> Job | None:
        return next((job for job in (self.running, *self._waiting) if job and job.blocking), None)

    @property
    def shown(self) -> Job | None:
        """The job that the user is told of: it is running, or waits only for a quiet one."""
        return next((job for job in (self.running, *self._waiting) if job and not job.quiet), None)

    def stop(self) -> None:
        """Cancel the job that is shown."""
        job = self.shown
        if job is self.running:
            self.cancel()
        elif job:
            self._waiting.remove(job)
            (job.failed or self.failed.emit)(Cancelled("Cancelled."))
            self.changed.emit()

    def cancel(self) -> None:
        if self.running and self.worker and not self.running.cancelled:
            self.running.cancelled = True
            self.worker.cancelled.value = self.running.request.number
            self._patience.start()

    def leave_project(self) -> None:
        """Drop every job. A worker that holds the project's file and records is ended, which frees both."""
        if self.running or self._holds_project:
            self.shut_down()

    def shut_down(self) -> None:
        """A running job is given the time to stop by itself, and so to remove any file that it has half written."""
        self._waiting.clear()
        if self.running and self.worker and not self.running.quiet:
            self.cancel()
            self.worker.idle.wait(PATIENCE_MS / 1000)
        self.running = None
        self._end_worker()
        self.changed.emit()

    def _start_next(self) -> None:
        if self.running is None and self._waiting:
            self.running = self._waiting.popleft()
            if self.worker is None:
                self.worker = Worker()
                self.worker.listen(self._on_reply)
            self._holds_project |= self.running.request.project is not None
            self.worker.send(self.running.request)
        self.changed.emit()

    def _on_reply(self, worker: Worker, reply: tuple[Reply, Any] | None) -> None:
        if worker is not self.worker:
            return
        if reply is None:
            self._end_worker()
            asked_for = self.running and self.running.cancelled
            reply = Reply.FAILURE, Cancelled("Cancelled.") if asked_for else ReviewAppError(WORKER_DIED)
        kind: Reply = reply[0]
        value: Any = reply[1]
        if kind is Reply.PROGRESS:
            self.progressed.emit(*value)
        elif self.running:
            self._catch_up(self.running, kind, value)

    def _catch_up(self, job: Job, kind: Reply, value: Any) -> None:
        if job is not self.running:
            return
        self._patience.stop()
        job.cancelled, goes_on = True, False  # the worker has nothing left to stop
        try:
            goes_on = kind is Reply.RESULT and job.catch_up is not None and job.catch_up()
        finally:
            if goes_on:
                QTimer.singleShot(1, self, partial(self._catch_up, job, kind, value))
            else:
                self._finish(job, kind, value)

    def _finish(self, job: Job, kind: Reply, value: Any) -> None:
        self.running = None
        callback = job.done if kind is Reply.RESULT else job.failed or self.failed.emit
        try:
            if callback and not job.stale:
                callback(value)
        finally:
            self._start_next()

    def _kill(self) -> None:
        if self.worker:
            self.worker.process.kill()

    def _end_worker(self) -> None:
        self._patience.stop()
        worker, self.worker, self._holds_project = self.worker, None, False
        if worker:
            worker.end()
