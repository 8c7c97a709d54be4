"""Between saved retrains, each answer retrains the model in the worker's memory. Only the queue's head comes back."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from reviewapp.errors import Cancelled
from reviewapp.gui.jobs import Jobs
from reviewapp.workflow import scoring
from reviewapp.workflow.review import Review


class Reranker(QObject):
    """Works only while the worker has nothing else to do. Answers given during one job share the next."""

    def __init__(self, review: Review, jobs: Jobs, is_allowed: Callable[[], bool]) -> None:
        super().__init__()
        self._review, self._jobs, self._is_allowed = review, jobs, is_allowed
        self._due = self._failed = False
        jobs.changed.connect(self._start_if_due)

    def close(self) -> None:
        self._jobs.changed.disconnect(self._start_if_due)

    def ask(self) -> None:
        self._due = True
        self._start_if_due()

    def supersede(self) -> None:
        """A saved retrain is about to learn from every answer so far."""
        self._due = self._failed = False

    def give_way(self) -> None:
        """Stop for a job that the user is waiting for, and start again after it."""
        if self._jobs.running and self._jobs.running.quiet:
            self._due = True
            self._jobs.cancel()

    def _start_if_due(self) -> None:
        if self._due and not self._failed and self._jobs.running is None and self._is_allowed():
            self._due = False
            self._jobs.submit(
                "Learning from the answers",
                scoring.rerank,
                self._review.order,
                workspace=self._review.workspace,
                done=self._review.rerank,
                failed=self._fail,
                quiet=True,
            )

    def _fail(self, error: Exception) -> None:
        """The next saved retrain will meet the same trouble, and report it: once, and not after every answer."""
        self._failed = not isinstance(error, Cancelled)
