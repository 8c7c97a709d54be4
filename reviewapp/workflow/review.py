"""One person working through pairs: the pair on screen, and what each key press does to it."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np

from reviewapp.errors import ProjectError
from reviewapp.store.decisions import Answer, Decision
from reviewapp.store.sides import SideName
from reviewapp.workflow import deciding, linking
from reviewapp.workflow.conflicts import Conflict, conflict_with
from reviewapp.workflow.deciding import Entry
from reviewapp.workflow.ledger import KeyPair
from reviewapp.workflow.pace import ReviewProgress, review_progress
from reviewapp.workflow.queue import Order, Queue, Ranking, still_open
from reviewapp.workflow.workspace import Pair, Workspace

REASONS = (
    "typing error",
    "name change",
    "moved house",
    "twins",
    "relatives",
    "too little to go on",
    "checked elsewhere",
)


class Review:
    """The pair on screen changes only by this person's own act: never by a retrain, whenever that lands."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        place = workspace.database.fact(self._place_name, {})
        self._queue = Queue(workspace, Order(place.get("order", Order.TEACH)))
        self._keys: KeyPair | None = None  # keys and not numbers, so that it outlasts a refresh too
        self._shown_at = time.monotonic()
        self._route = np.empty((0, 2), np.int32)  # keys of the pairs to visit before the queue
        if place.get("pair") and (pair := workspace.pair_of(place["pair"])) and self._is_open(pair):
            self._keys = workspace.keys_of(pair)

    @property
    def current(self) -> Pair | None:
        """None when there is nothing left to ask, or nothing has been matched yet."""
        pair = self.workspace.pair_of(self._keys) if self._keys else None
        if pair is None and self.workspace.scoring is not None:
            self._show(pair := self._queue.head())
        return pair

    @property
    def order(self) -> Order:
        return self._queue.order

    def set_order(self, order: Order) -> None:
        """Also the way back to the queue from `follow`."""
        self._queue = Queue(self.workspace, Order(order))
        self._route = self._route[:0]
        self.go_to(self._next())

    def rerank(self, ranking: Ranking) -> None:
        """It decides the pairs after the one on screen."""
        self._queue.rerank(ranking)

    def go_to(self, pair: Pair | None) -> None:
        """Show any two records, proposed or not, answered or not."""
        self._show(pair)
        with suppress(ProjectError):  # a project that cannot be written can still be looked through
            self._keep_place()

    def follow(self, indexes: np.ndarray) -> None:
        """Visit these scored pairs in turn, and then return to the queue."""
        workspace, scores = self.workspace, self.workspace.scores
        keys = workspace.left.keys[scores.left[indexes]], workspace.right.keys[scores.right[indexes]]
        self._route = np.column_stack(keys)
        self.go_to(self._next())

    @property
    def is_following(self) -> bool:
        return len(self._route) > 0

    def skip(self) -> None:
        self._queue.skip(self._on_screen())
        self.go_to(self._next())

    def answer(self, verdict: Answer, note: str = "", reason: str = "", also: Sequence[int] = ()) -> Conflict | None:
        """Answer the pair on screen and move on. If that would cause a conflict, nothing is written: `settle` it.

        `also`, here and below, are other left records that get the same answer in the same step.
        """
        return self._try(Entry(self._on_screen(), verdict, note, reason, seconds=self._seconds()), also)

    def pick(self, pair: Pair, note: str = "", reason: str = "", also: Sequence[int] = ()) -> Conflict | None:
        """This candidate is the partner. If a record may have only one, that settles its others."""
        return self._try(Entry(pair, "match", note, reason, seconds=self._seconds()), also)

    def none_of_these(
        self, side: SideName = "left", note: str = "", reason: str = "", also: Sequence[int] = (), action: str = ""
    ) -> None:
        """None of the present candidates is the partner of this side's record on screen."""
        pair = self._on_screen()
        records = (*also, pair[side == "right"])
        entries = [
            each for one in records for each in deciding.refusals(self.workspace, side, one, note=note, reason=reason)
        ]
        self._write(
            [*entries, Entry(pair, "nonmatch", note, reason, seconds=self._seconds())], action or f"none-{side}"
        )

    def settle(self, conflict: Conflict, drop: Iterable[Pair] | None = None) -> None:
        """Take back the answers on `drop` (by default all that conflict), and write the new one: one undo for all.

        For a second partner this moves the link, and the loser's other candidates return to the queue.
        """
        pairs = conflict.pairs if drop is None else drop
        withdrawn = [entry for pair in pairs for entry in deciding.withdrawals(self.workspace, pair)]
        answered = [conflict.entry] if conflict.entry else []
        self._write([*withdrawn, *answered], "settle", move_on=bool(answered))

    def annotate(self, note: str, reason: str = "") -> None:
        """Change the note on the answered pair on screen, and stay there."""
        pair = self._on_screen()
        standing = self.workspace.standing(pair)
        if standing is None or standing.verdict == "disputed":
            raise ProjectError("A note is kept with an answer. Answer this pair first.")
        self._write([Entry(pair, standing.verdict, note, reason)], "note", move_on=False)

    def withdraw(self) -> None:
        """Leave the pair on screen unanswered, and stay there."""
        self._write(deciding.withdrawals(self.workspace, self._on_screen()), "withdraw", move_on=False)

    def undo(self) -> list[Decision]:
        """Take back the last step and show its pair. Returns the decisions written: none if there was no step."""
        with self._step():
            if decisions := deciding.undo(self.workspace):
                self.return_to(decisions[-1])
        return decisions

    def return_to(self, undone: Decision) -> None:
        """Show the pair of an answer that has been taken back."""
        self._queue.start_over()
        if self.is_following and self._keys:
            self._route = np.vstack([self._keys, self._route])
        self._show(self.workspace.pair_of((undone.left_key, undone.right_key)))

    def redo(self) -> list[Decision]:
        with self._step():
            if decisions := deciding.redo(self.workspace):
                self._queue.start_over()
                self._show(self._next())
        return decisions

    @property
    def can_undo(self) -> bool:
        return deciding.can_undo(self.workspace)

    @property
    def can_redo(self) -> bool:
        return deciding.can_redo(self.workspace)

    def move_on_if_settled(self) -> None:
        """Call after decisions made elsewhere, such as in bulk, which may have covered the pair on screen."""
        self._queue.start_over()
        if (pair := self.current) and not self._is_open(pair):
            self.go_to(self._next())

    def progress(self) -> ReviewProgress:
        return review_progress(self.workspace)

    @property
    def _place_name(self) -> str:
        return f"place/{self.workspace.reviewer}"

    def _on_screen(self) -> Pair:
        if (pair := self.current) is None:
            raise ProjectError("There is no pair to answer.")
        return pair

    def _seconds(self) -> float:
        return round(time.monotonic() - self._shown_at, 2)

    def _is_open(self, pair: Pair) -> bool:
        if self.workspace.scoring is None or self.workspace.standing(pair):
            return False
        index = linking.index_of(self.workspace, pair)
        return index is None or len(still_open(self.workspace, np.array([index]))) > 0

    def _try(self, entry: Entry, also: Sequence[int]) -> Conflict | None:
        if conflict := conflict_with(self.workspace, entry):
            return conflict
        alike = [replace(entry, pair=(other, entry.pair[1]), seconds=None) for other in also]
        self._write([*alike, entry], "answer")
        return None

    def _write(self, entries: Sequence[Entry], action: str, move_on: bool = True) -> None:
        if any(self.workspace.standing(entry.pair) for entry in entries):
            self._queue.start_over()
        # Before the step brings in what others have just answered: only what this person could see is overruled.
        entries = deciding.overruling(self.workspace, entries)
        with self._step():
            deciding.decide(self.workspace, entries, action)
            if move_on:
                self._show(self._next())

    @contextmanager
    def _step(self) -> Iterator[None]:
        """One commit for the decisions and the new place. If it fails, the same pair is still on screen."""
        before = self._keys, self._route
        try:
            with self.workspace.transaction():
                yield
                self._keep_place()
        except BaseException:
            self._keys, self._route = before
            self._queue.start_over()
            raise

    def _keep_place(self) -> None:
        self.workspace.database.set_fact(self._place_name, {"order": self.order, "pair": self._keys})

    def _next(self) -> Pair | None:
        pair = None
        while pair is None and len(self._route):
            pair, self._route = self.workspace.pair_of(self._route[0].tolist()), self._route[1:]
        return pair or self._queue.head()

    def _show(self, pair: Pair | None) -> None:
        self._keys = self.workspace.keys_of(pair) if pair else None
        self._shown_at = time.monotonic()
