"""The decision log."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from reviewapp.store.database import Database

Answer = Literal["match", "nonmatch", "unsure"]
Purpose = Literal["review", "audit", "adjudication", "import"]


class Decision(NamedTuple):
    """One person's answer on one pair. With one file, left_key < right_key.

    A tuple, as a frozen dataclass takes as long to build as its row takes to read, and a log may be long.
    """

    uid: str  # unique across projects and machines
    left_key: int
    right_key: int
    left_id: str  # the ids and content hashes are those that the records had when the answer was given
    right_id: str
    left_hash: str
    right_hash: str
    verdict: Answer | None  # None takes the earlier answer back
    reviewer: str
    purpose: Purpose
    note: str
    reason: str
    seconds: float | None  # spent looking at the pair
    time: str  # ISO 8601, UTC
    batch: str  # shared by the decisions that one undo takes back
    action: str  # what made the batch: "answer", "bulk", "undo", "redo", ...
    actor: str  # who made the batch; not the reviewer when a lead imports or withdraws another's answer
    run: int | None  # the model on screen
    revision: int  # one more than that of the decision replaced, so that order never rests on a clock
    replaces: str | None
    sequence: int = 0  # place in this file's log; given by the file


_WRITTEN = Decision._fields[:-1]
_COLUMNS = ", ".join(_WRITTEN)
_REPEATED = {"verdict", "reviewer", "purpose", "note", "reason", "time", "batch", "action", "actor"}
READ_TOGETHER = 2000


def append_decisions(database: Database, decisions: Iterable[Decision]) -> None:
    """Those already in the log are skipped, so merging twice is merging once."""
    marks = ", ".join("?" * len(_WRITTEN))
    database.execute_many(
        f"INSERT INTO decisions ({_COLUMNS}) VALUES ({marks}) ON CONFLICT (uid) DO NOTHING",
        (each[:-1] for each in decisions),
    )


def read_decisions(database: Database, after: int = 0) -> list[Decision]:
    decisions = piece = read_next_decisions(database, after)
    while len(piece) == READ_TOGETHER:
        piece = read_next_decisions(database, decisions[-1].sequence)
        decisions += piece
    return decisions


def read_next_decisions(database: Database, after: int) -> list[Decision]:
    """A few thousand at most. They share the strings that a batch repeats, which halves their memory."""
    rows = database.execute(
        f"SELECT {_COLUMNS}, sequence FROM decisions WHERE sequence > ? ORDER BY sequence LIMIT ?",
        (after, READ_TOGETHER),
    )
    shared: dict[str, str] = {}
    columns = (
        map(shared.setdefault, column, column, strict=True) if name in _REPEATED else column
        for name, column in zip(Decision._fields, zip(*rows, strict=True), strict=False)
    )
    return list(map(Decision._make, zip(*columns, strict=True)))
