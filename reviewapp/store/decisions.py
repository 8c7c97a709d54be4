"""The decision log."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal

from reviewapp.store.database import Database

Answer = Literal["match", "nonmatch", "unsure"]
Purpose = Literal["review", "audit", "adjudication", "import"]


@dataclass(frozen=True, slots=True)
class Decision:
    """One person's answer on one pair. With one file, left_key < right_key."""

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


_WRITTEN = [each.name for each in fields(Decision) if each.name != "sequence"]
_COLUMNS = ", ".join(_WRITTEN)


def append_decisions(database: Database, decisions: Iterable[Decision]) -> None:
    """Those already in the log are skipped, so merging twice is merging once."""
    marks = ", ".join("?" * len(_WRITTEN))
    database.execute_many(
        f"INSERT INTO decisions ({_COLUMNS}) VALUES ({marks}) ON CONFLICT (uid) DO NOTHING",
        map(attrgetter(*_WRITTEN), decisions),
    )


def read_decisions(database: Database, after: int = 0) -> list[Decision]:
    rows = database.execute(
        f"SELECT {_COLUMNS}, sequence FROM decisions WHERE sequence > ? ORDER BY sequence", (after,)
    )
    return [Decision(*row) for row in rows]
