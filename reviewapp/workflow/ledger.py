"""From the decision log to each reviewer's live answers, each pair's standing verdict, and what undo would take back.

Live answers and standing verdicts depend only on the set of decisions, so logs can be merged in any order.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Literal, NamedTuple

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

_PRECEDENCE = attrgetter("revision", "time", "uid")
# Big-endian, so that rows compare as their bytes do.
_ROW = np.dtype([("time", "S32"), ("pair", ">i8"), ("verdict", np.int8)])


class Standing(NamedTuple):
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
        self._latest: dict[KeyPair, tuple[Decision, ...]] = {}
        self._rows = np.empty(0, _ROW)
        self.extend(decisions)

    @property
    def last_sequence(self) -> int:
        return self.decisions[-1].sequence if self.decisions else 0

    def extend(self, decisions: Sequence[Decision]) -> None:
        self.decisions += decisions
        self.by_uid.update({each.uid: each for each in decisions})
        for batch, members in groupby(decisions, attrgetter("batch")):
            self._add_to_batch(batch, list(members))
        pairs = [(each.left_key, each.right_key) for each in decisions]
        for pair, decision in zip(pairs, decisions, strict=True):
            held = self._latest.get(pair)
            self._latest[pair] = _seated(held, decision) if held else (decision,)
        if decisions:
            self._settle(dict.fromkeys(pairs))

    def latest(self, pair: KeyPair, reviewer: str, purpose: Purpose) -> Decision | None:
        """What a new decision by this reviewer would replace. It may be a withdrawal."""
        for each in self._latest.get(pair, ()):
            if _seat(each.reviewer, each.purpose) == _seat(reviewer, purpose):
                return each
        return None

    def live(self, pair: KeyPair) -> list[Decision]:
        """The answers on this pair that nothing has replaced, audit answers included, oldest first."""
        return sorted((each for each in self._latest.get(pair, ()) if each.verdict), key=attrgetter("time", "uid"))

    def all_live(self) -> list[Decision]:
        return [each for seats in self._latest.values() for each in seats if each.verdict]

    def verdicts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Left keys, right keys and `Verdict` of every standing verdict, oldest first."""
        return *split_keys(self._rows["pair"]), self._rows["verdict"]

    def _add_to_batch(self, batch: str, members: list[Decision]) -> None:
        if batch not in self.batches:
            self._stack(members[0])
        self.batches.setdefault(batch, []).extend(members)

    def _stack(self, first: Decision) -> None:
        undoable, redoable = self.undoable[first.actor], self.redoable[first.actor]
        if first.action == "undo":
            del undoable[-1:]
            redoable.append(first.batch)
        else:
            del redoable[-1 if first.action == "redo" else 0 :]
            undoable.append(first.batch)

    def _settle(self, pairs: Collection[KeyPair]) -> None:
        withdrawn = [pair for pair in pairs if self.standing.pop(pair, None)]
        settled = {pair: standing for pair in pairs if (standing := _standing(self._latest[pair]))}
        self.standing.update(settled)
        added = np.empty(len(settled), _ROW)
        added["time"] = [each.decision.time.encode() for each in settled.values()]
        added["pair"] = _packed(settled)
        added["verdict"] = [VERDICTS[each.verdict] for each in settled.values()]
        kept = self._rows[~np.isin(self._rows["pair"], _packed(withdrawn))] if withdrawn else self._rows
        self._rows = _oldest_first(kept, added)


def _oldest_first(*parts: np.ndarray) -> np.ndarray:
    """The stable sort merges runs, and so takes one pass over rows that are in order already."""
    rows = np.concatenate([each.view(f"S{_ROW.itemsize}") for each in parts])
    rows.sort(kind="stable")
    return rows.view(_ROW)


def _seat(reviewer: str, purpose: Purpose) -> tuple[str, str]:
    """A pair has one live answer a seat. An imported label is its reviewer's ordinary answer."""
    return reviewer, "review" if purpose == "import" else purpose


def _seated(held: tuple[Decision, ...], decision: Decision) -> tuple[Decision, ...]:
    """A pair's latest decisions, one a seat, once `decision` is counted."""
    seat = _seat(decision.reviewer, decision.purpose)
    for place, each in enumerate(held):
        if _seat(each.reviewer, each.purpose) == seat:
            return (*held[:place], max(each, decision, key=_PRECEDENCE), *held[place + 1 :])
    return (*held, decision)


def _packed(pairs: Collection[KeyPair]) -> np.ndarray:
    return np.array([left << 32 | right for left, right in pairs], np.int64)


def _standing(seats: tuple[Decision, ...]) -> Standing | None:
    """An adjudication wins; a definite answer beats "unsure"; opposite answers are a dispute. Audits never count."""
    counted = [each for each in seats if each.verdict and each.purpose != "audit"]
    if not counted:
        return None
    agreed = True
    if len(counted) > 1:
        counted.sort(key=attrgetter("time", "uid"))
        counted = [each for each in counted if each.purpose == "adjudication"][-1:] or counted
        counted = [each for each in counted if each.verdict != "unsure"] or counted
        agreed = len({each.verdict for each in counted}) == 1
    latest = counted[-1]
    assert latest.verdict is not None
    return Standing(latest.verdict if agreed else "disputed", latest)
