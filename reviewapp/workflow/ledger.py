"""From the decision log to each reviewer's live answers, each pair's standing verdict, and what undo would take back.

Live answers and standing verdicts depend only on the set of decisions, so logs can be merged in any order.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reviewapp.matching.results import Verdict, split_keys
from reviewapp.store.decisions import Answer, Decision, Purpose

KeyPair = tuple[int, int]
StandingVerdict = Literal[Answer, "disputed"]

VERDICTS: dict[str, Verdict] = {
    "match": Verdict.MATCH,
    "nonmatch": Verdict.NONMATCH,
    "unsure": Verdict.HELD,
    "disputed": Verdict.HELD,
}

_ROW = np.dtype([("time", "S32"), ("pair", np.int64), ("verdict", np.int8)])


@dataclass(frozen=True, slots=True)
class Standing:
    verdict: StandingVerdict
    decision: Decision  # the latest of those that it rests on


class Ledger:
    """Pairs are named by their records' keys."""

    def __init__(self, decisions: Sequence[Decision] = ()) -> None:
        self.decisions: list[Decision] = []  # the whole log, in the file's order
        self.by_uid: dict[str, Decision] = {}
        self.batches: dict[str, list[Decision]] = {}
        self.standing: dict[KeyPair, Standing] = {}
        self.undoable: dict[str, list[str]] = defaultdict(list)  # for each actor, a stack of batches
        self.redoable: dict[str, list[str]] = defaultdict(list)
        self._latest: dict[KeyPair, dict[tuple[str, str], Decision]] = defaultdict(dict)
        self._rows = np.empty(0, _ROW)
        self.extend(decisions)

    @property
    def last_sequence(self) -> int:
        return self.decisions[-1].sequence if self.decisions else 0

    def extend(self, decisions: Sequence[Decision]) -> None:
        for decision in decisions:
            self._add(decision)
        if decisions:
            self._settle(dict.fromkeys((each.left_key, each.right_key) for each in decisions))

    def latest(self, pair: KeyPair, reviewer: str, purpose: Purpose) -> Decision | None:
        """What a new decision by this reviewer would replace. It may be a withdrawal."""
        return self._latest.get(pair, {}).get(_seat(reviewer, purpose))

    def live(self, pair: KeyPair) -> list[Decision]:
        """The answers on this pair that nothing has replaced, audit answers included, oldest first."""
        answers = [each for each in self._latest.get(pair, {}).values() if each.verdict]
        return sorted(answers, key=lambda each: (each.time, each.uid)) if len(answers) > 1 else answers

    def all_live(self) -> list[Decision]:
        return [each for seats in self._latest.values() for each in seats.values() if each.verdict]

    def verdicts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Left keys, right keys and `Verdict` of every standing verdict, oldest first."""
        return *split_keys(self._rows["pair"]), self._rows["verdict"]

    def _add(self, decision: Decision) -> None:
        self.decisions.append(decision)
        self.by_uid[decision.uid] = decision
        if decision.batch not in self.batches:
            self.batches[decision.batch] = []
            self._stack(decision)
        self.batches[decision.batch].append(decision)
        seats = self._latest[decision.left_key, decision.right_key]
        seat = _seat(decision.reviewer, decision.purpose)
        if seat not in seats or _precedence(decision) > _precedence(seats[seat]):
            seats[seat] = decision

    def _stack(self, first: Decision) -> None:
        undoable, redoable = self.undoable[first.actor], self.redoable[first.actor]
        if first.action == "undo":
            del undoable[-1:]
            redoable.append(first.batch)
        else:
            del redoable[-1 if first.action == "redo" else 0 :]
            undoable.append(first.batch)

    def _settle(self, pairs: Collection[KeyPair]) -> None:
        rows = []
        for pair in pairs:
            self.standing.pop(pair, None)
            if standing := _standing(self.live(pair)):
                self.standing[pair] = standing
                rows.append((standing.decision.time.encode(), _packed(pair), VERDICTS[standing.verdict]))
        kept = self._rows[~np.isin(self._rows["pair"], [_packed(pair) for pair in pairs], assume_unique=True)]
        added = _oldest_first(np.array(rows, _ROW))
        self._rows = np.concatenate([kept, added])
        if len(kept) and len(added) and added["time"][0] <= kept["time"][-1]:
            self._rows = _oldest_first(self._rows)


def _oldest_first(rows: np.ndarray) -> np.ndarray:
    return rows[np.lexsort((rows["pair"], rows["time"]))]


def _seat(reviewer: str, purpose: Purpose) -> tuple[str, str]:
    """A pair has one live answer a seat. An imported label is its reviewer's ordinary answer."""
    return reviewer, "review" if purpose == "import" else purpose


def _precedence(decision: Decision) -> tuple[int, str, str]:
    return decision.revision, decision.time, decision.uid


def _packed(pair: KeyPair) -> int:
    return pair[0] << 32 | pair[1]


def _standing(live: list[Decision]) -> Standing | None:
    """An adjudication wins; a definite answer beats "unsure"; opposite answers are a dispute. Audits never count."""
    counted = [each for each in live if each.purpose != "audit"]
    if not counted:
        return None
    agreed = True
    if len(counted) > 1:
        counted = [each for each in counted if each.purpose == "adjudication"][-1:] or counted
        counted = [each for each in counted if each.verdict != "unsure"] or counted
        agreed = len({each.verdict for each in counted}) == 1
    latest = counted[-1]
    assert latest.verdict is not None
    return Standing(latest.verdict if agreed else "disputed", latest)
