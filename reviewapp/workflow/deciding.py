"""Writing decisions, a batch at a time, and taking batches back."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, cast, get_args

import numpy as np

from reviewapp.errors import InputError, ProjectError
from reviewapp.store.decisions import Answer, Decision, Purpose, append_decisions
from reviewapp.store.runs import latest_run_number
from reviewapp.store.sides import Side, SideName, generation
from reviewapp.workflow.ledger import KeyPair
from reviewapp.workflow.workspace import Pair, Workspace

Reversal = Literal["undo", "redo"]


@dataclass(frozen=True, slots=True)
class Entry:
    """An answer about to be written."""

    pair: Pair
    verdict: Answer | None  # None takes the reviewer's answer back
    note: str = ""
    reason: str = ""
    reviewer: str | None = None  # None: whoever has the project open
    purpose: Purpose = "review"
    seconds: float | None = None


class _Identity(NamedTuple):
    key: int
    id: str
    hash: str


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def parse_verdict(text: object) -> Answer:
    if text not in get_args(Answer):
        raise InputError(f'A verdict is "match", "nonmatch" or "unsure", not {text!r}.')
    return cast(Answer, text)


def decide(workspace: Workspace, entries: Iterable[Entry], action: str = "answer") -> list[Decision]:
    """Write one batch, which is on disk when this returns and which one undo takes back. Returns its decisions."""
    entries = list(entries)
    with _writing(workspace) as batch:
        decisions = _drafts(workspace, entries, batch, action)
        append_decisions(workspace.database, decisions)
    return decisions


def withdrawals(workspace: Workspace, pair: Pair) -> list[Entry]:
    """The entries that leave a pair unanswered, whoever answered it."""
    live = workspace.ledger.live(workspace.keys_of(pair))
    return [Entry(pair, None, reviewer=each.reviewer, purpose=each.purpose) for each in live if each.purpose != "audit"]


def refusals(workspace: Workspace, side: SideName, number: int, **details: Any) -> list[Entry]:
    """The entries that say "none of these". They name today's candidates, so that a newcomer is still asked about."""
    pairs = pairs_at(workspace, candidates_of(workspace, **{side: number}))
    return [Entry(pair, "nonmatch", **details) for pair in pairs]


def overruling(workspace: Workspace, entries: Iterable[Entry]) -> list[Entry]:
    """The entries of someone who has seen the standing verdicts: adjudications, where another answer is in the way."""

    def is_opposed(entry: Entry) -> bool:
        live = [each for each in workspace.ledger.live(workspace.keys_of(entry.pair)) if each.purpose != "audit"]
        others = {each.verdict for each in live if each.reviewer != (entry.reviewer or workspace.reviewer)}
        return any(each.purpose == "adjudication" for each in live) or not others <= {"unsure", entry.verdict}

    return [replace(each, purpose="adjudication") if each.verdict and is_opposed(each) else each for each in entries]


def candidates_of(workspace: Workspace, left: int | None = None, right: int | None = None) -> np.ndarray:
    """Indexes into the scores, best first, of the pairs that hold either record."""
    scores = workspace.scores
    holds = np.zeros(len(scores), bool)
    for number, own, other in ((left, scores.left, scores.right), (right, scores.right, scores.left)):
        if number is not None:
            holds |= own == number
            if workspace.one_file:
                holds |= other == number
    return np.flatnonzero(holds)


def pairs_at(workspace: Workspace, indexes: np.ndarray) -> list[Pair]:
    return list(zip(workspace.scores.left[indexes].tolist(), workspace.scores.right[indexes].tolist(), strict=True))


def undo(workspace: Workspace) -> list[Decision]:
    """Take back this person's last batch. Returns the decisions that do so: none if there is nothing to undo."""
    return revert(workspace, "undo")


def redo(workspace: Workspace) -> list[Decision]:
    return revert(workspace, "redo")


def step_size(workspace: Workspace, action: Reversal) -> int:
    """How many decisions the next undo or redo would write."""
    return len(_top_batch(workspace, action))


def can_undo(workspace: Workspace) -> bool:
    return bool(workspace.ledger.undoable[workspace.reviewer])


def can_redo(workspace: Workspace) -> bool:
    return bool(workspace.ledger.redoable[workspace.reviewer])


@contextmanager
def _writing(workspace: Workspace) -> Iterator[str]:
    """A transaction in which the ledger is up to date. Gives a new batch's name."""
    with workspace.database.transaction():
        if generation(workspace.database) != workspace.generation:
            raise ProjectError("Another program has changed this project's records. Open it again to go on.")
        workspace.sync_decisions()
        yield secrets.token_hex(12)
    workspace.sync_decisions()


def _drafts(workspace: Workspace, entries: list[Entry], batch: str, action: str) -> list[Decision]:
    pairs = [_in_key_order(workspace, entry.pair) for entry in entries]
    lefts = _identities(workspace.left, [pair[0] for pair in pairs])
    rights = _identities(workspace.right, [pair[1] for pair in pairs])
    time, run = now(), workspace.scoring.run.number if workspace.scoring else None
    drafts: dict[tuple[object, ...], Decision] = {}  # by seat: of two entries for one, the later counts
    for position, (entry, left, right) in enumerate(zip(entries, lefts, rights, strict=True)):
        keys, reviewer = (left.key, right.key), entry.reviewer or workspace.reviewer
        purpose = _purpose(workspace, keys, reviewer, entry)
        earlier = workspace.ledger.latest(keys, reviewer, purpose)
        drafts[keys, reviewer, purpose] = Decision(
            uid=f"{batch}-{position}",
            left_key=left.key,
            right_key=right.key,
            left_id=left.id,
            right_id=right.id,
            left_hash=left.hash,
            right_hash=right.hash,
            verdict=entry.verdict,
            reviewer=reviewer,
            purpose=purpose,
            note=entry.note,
            reason=entry.reason,
            seconds=entry.seconds,
            time=time,
            batch=batch,
            action=action,
            actor=workspace.reviewer,
            run=run,
            revision=earlier.revision + 1 if earlier else 1,
            replaces=earlier.uid if earlier else None,
        )
    return list(drafts.values())


def _in_key_order(workspace: Workspace, pair: Pair) -> Pair:
    if not workspace.one_file:
        return pair
    if pair[0] == pair[1]:
        raise InputError("A record cannot be compared with itself.")
    return pair if workspace.left.keys[pair[0]] < workspace.left.keys[pair[1]] else (pair[1], pair[0])


def _identities(side: Side, numbers: list[int]) -> Iterator[_Identity]:
    return map(
        _Identity, side.keys[numbers].tolist(), map(side.id_of, numbers), side.content_hashes(numbers), strict=True
    )


def _purpose(workspace: Workspace, keys: KeyPair, reviewer: str, entry: Entry) -> Purpose:
    """Someone who adjudicated a pair and answers it again means to change that adjudication."""
    ruling = workspace.ledger.latest(keys, reviewer, "adjudication")
    return (
        "adjudication" if entry.purpose == "review" and entry.verdict and ruling and ruling.verdict else entry.purpose
    )


def _top_batch(workspace: Workspace, action: Reversal) -> list[Decision]:
    ledger = workspace.ledger
    stack = (ledger.undoable if action == "undo" else ledger.redoable)[workspace.reviewer]
    return ledger.batches[stack[-1]] if stack else []


def revert(workspace: Workspace, action: Reversal) -> list[Decision]:
    """Write again what the batch on top of the stack replaced. A redo is the undo of an undo."""
    with _writing(workspace) as batch:
        ledger, time, run = workspace.ledger, now(), latest_run_number(workspace.database)
        decisions = []
        for position, decision in enumerate(_top_batch(workspace, action)):
            before = ledger.by_uid.get(decision.replaces or "") or decision._replace(verdict=None, note="", reason="")
            latest = ledger.latest((decision.left_key, decision.right_key), decision.reviewer, decision.purpose)
            assert latest is not None
            decisions.append(
                before._replace(
                    uid=f"{batch}-{position}",
                    seconds=None,
                    time=time,
                    batch=batch,
                    action=action,
                    actor=workspace.reviewer,
                    run=run,
                    revision=latest.revision + 1,
                    replaces=latest.uid,
                )
            )
        append_decisions(workspace.database, decisions)
    return decisions
