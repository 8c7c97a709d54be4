"""An open project as the pages share it: the workspace, the review, and the jobs that keep its scores up to date."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import pyarrow as pa
from PySide6.QtCore import QObject, Qt, Signal

from reviewapp.gui.jobs import Jobs
from reviewapp.gui.reranker import Reranker
from reviewapp.workflow import related, scoring
from reviewapp.workflow.review import Review
from reviewapp.workflow.workspace import Pair, Scoring, Workspace

ANSWERS_PER_SAVED_MODEL = 10  # saving one rewrites every score
MOST_DECIDED_IN_THE_WINDOW = 500  # more are written by the worker, so that the window does not stall
PREPARED_EARLY_FROM = 5_000  # records: fewer are ready for retraining in the time that one answer takes
MOST_LINKED_WHILE_WAITING = 20_000  # mentions and entries: a couple of seconds' work
_LEARNING = "learn_while_reviewing"

Then = Callable[[], object] | None
Arrival = Callable[[Future[Scoring | None]], None]


class Desk(QObject):
    changed = Signal()  # decisions, scores or settings
    indexed = Signal()
    said = Signal(str)
    page_wanted = Signal(str)
    _read = Signal(object, object)

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__()
        self.workspace = workspace
        self.jobs = jobs
        self.review = Review(workspace)
        self._scorings = 0  # asked for, and not yet on screen
        self._closed = self._held = False
        self._answers = workspace.answers
        self._unlearned = scoring.untrained_answers(workspace) if workspace.scoring else 0
        self._reranker = Reranker(self.review, jobs, self._may_rerank)
        self.indexed.connect(self._prepare_to_learn)
        self._reader = ThreadPoolExecutor(1)
        self._read.connect(self._on_read, Qt.ConnectionType.QueuedConnection)
        self._index()

    def close(self) -> None:
        self._closed = True
        self._reranker.close()
        self.jobs.leave_project()
        self._reader.shutdown()
        self.workspace.close()

    @property
    def learning(self) -> bool:
        """Whether answers start a retrain by themselves."""
        return not self.workspace.is_packet and self.workspace.database.fact(_LEARNING, True)

    @property
    def is_indexed(self) -> bool:
        """Whether looking through all the records is quick yet."""
        return self._indexed.done()

    @property
    def is_scoring(self) -> bool:
        return self._scorings > 0

    def set_learning(self, on: bool) -> None:
        self.workspace.database.set_fact(_LEARNING, on)

    def hold_learning(self, held: bool) -> None:
        was_held, self._held = self._held, held
        if was_held:
            self._learn_if_due()

    def say(self, text: str) -> None:
        self.said.emit(text)

    def go_to(self, page: str) -> None:
        self.page_wanted.emit(page)

    def show_pair(self, left: int, right: int) -> None:
        pair: Pair = (left, right)
        self.review.go_to(pair)
        self.go_to("Review")

    def run(self, title: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> None:
        """Run `function(workspace, *arguments)` in the worker process. The options are those of `Jobs.submit`.

        Any decisions that a blocking job writes have been read back by the time that `done` is called.
        """
        self._reranker.give_way()
        catch_up = self.workspace.sync_some_decisions if options.get("blocking") else None
        self.jobs.submit(title, function, *arguments, workspace=self.workspace, catch_up=catch_up, **options)

    def answered(self) -> None:
        """Call after writing decisions. The model learns from them in the background."""
        before, self._answers = self._answers, self.workspace.answers
        self.changed.emit()
        unchanged = map(np.array_equal, vars(before).values(), vars(self._answers).values(), strict=True)
        if not all(unchanged):  # an audit changes none
            self._unlearned += max(abs(len(self._answers) - len(before)), 1)
            self._learn_if_due()

    def rescore(self, then: Then = None, *, blocking: bool = False) -> None:
        """Match, learning from the answers so far."""
        title = "Finding matches" if blocking or not len(self._answers) else "Learning from the answers"
        self._score(title, scoring.retrain, then=then, blocking=blocking)

    def restore(self, run_number: int) -> None:
        """Go back to an earlier model, and stay there until learning is turned on again."""
        self.set_learning(False)
        self._score("Going back to an earlier model", scoring.restore, run_number)

    def change_records(self, title: str, function: Callable[..., Any], *arguments: Any, then: Then = None) -> None:
        """Run a job that rewrites the records and scores them again, and show the result."""
        self._score(title, function, *arguments, then=then, blocking=True)

    def change_mentions(self, title: str, function: Callable[..., Any], *arguments: Any, then: Then = None) -> None:
        """As `change_records`, but a large project's names are linked afterwards, in the background."""

        def link_later() -> None:
            self._score("Linking the names", scoring.retrain)
            self.changed.emit()
            if then:
                then()

        workspace = self.workspace
        if not workspace.scoring or len(workspace.left) + len(workspace.right) <= MOST_LINKED_WHILE_WAITING:
            self.change_records(title, function, *arguments, then=then)
            return
        if self.jobs.running and self.jobs.running.request.function is scoring.retrain:
            self.jobs.cancel()  # its scores would be out of date at once
        self.change_records(title, partial(function, score=False), *arguments, then=link_later)

    def reload(self, then: Then = None) -> None:
        """Catch up with what another process wrote. The scores are read on a thread; the pair on screen stays."""
        self._read_scores(partial(self._take_in, then))

    def _index(self) -> None:
        self._indexed = self._reader.submit(related.prepare_search, self.workspace)
        self._indexed.add_done_callback(lambda _: self.indexed.emit())
        if self.workspace.one_file:  # the Groups page would otherwise wait for this import
            self._reader.submit(import_module, "scipy.sparse.csgraph")
        self._release_memory()

    def _release_memory(self) -> None:
        """Arrow keeps what it has freed: a hundred megabytes, with a million records."""
        self._reader.submit(pa.default_memory_pool().release_unused)

    def _learn_if_due(self) -> None:
        if self._unlearned >= ANSWERS_PER_SAVED_MODEL and not (self.is_scoring or self._held) and self.learning:
            self.rescore()
        elif self._unlearned:
            self._reranker.ask()

    def _prepare_to_learn(self) -> None:
        """The worker's first retrain takes as long as a match, which the first answer should not wait for."""
        if not self._closed and len(self.workspace.left) + len(self.workspace.right) >= PREPARED_EARLY_FROM:
            self._reranker.ask()

    def _may_rerank(self) -> bool:
        return not self._held and self.learning and self.workspace.scoring is not None

    def _score(
        self, title: str, function: Callable[..., Any], *arguments: Any, then: Then = None, blocking: bool = False
    ) -> None:
        def arrive(read: Future[Scoring | None]) -> None:
            self._scorings -= 1
            self._take_in(then, read)
            self._learn_if_due()

        def failed(error: Exception) -> None:
            self._scorings -= 1
            if blocking:  # the records may have changed before the job stopped
                self.reload()
            else:
                self.changed.emit()
            self.jobs.failed.emit(error)

        self._unlearned = 0
        self._scorings += 1
        if blocking:  # a retrain in the background would only prepare the same records again
            self._reranker.give_way()
        self._reranker.supersede()
        self.jobs.submit(
            title,
            function,
            *arguments,
            workspace=self.workspace,
            done=lambda _: self._read_scores(arrive),
            failed=failed,
            blocking=blocking,
        )

    def _read_scores(self, arrive: Arrival) -> None:
        def read() -> Scoring | None:
            if newest := self.workspace.read_scoring():
                newest.zoning(self.workspace.settings.tolerance)  # a tenth of a second, with millions of pairs
            return newest

        self._reader.submit(read).add_done_callback(partial(self._read.emit, arrive))

    def _on_read(self, arrive: Arrival, read: Future[Scoring | None]) -> None:
        if not self._closed:
            arrive(read)

    def _take_in(self, then: Then, read: Future[Scoring | None]) -> None:
        generation = self.workspace.generation
        self.workspace.sync(read.result())
        if self.workspace.generation != generation:
            self._index()
        self._release_memory()
        self.changed.emit()
        if then:
            then()
