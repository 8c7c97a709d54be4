"""Taking work packets back: merging their answers, seeing how far each has got, and recalling one."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

import numpy as np

from reviewapp.errors import InputError, ProjectError
from reviewapp.progress import SILENT, Progress
from reviewapp.store.decisions import Decision, append_decisions
from reviewapp.store.file_format import damaged
from reviewapp.store.team import (
    IssuedPair,
    Packet,
    Reveal,
    add_reveals,
    issued_pairs,
    mark_recalled,
    read_packets,
    read_reveals,
)
from reviewapp.workflow.conflicts import standing_conflicts
from reviewapp.workflow.creating import FilePath
from reviewapp.workflow.ledger import KeyPair
from reviewapp.workflow.team_review import disputes
from reviewapp.workflow.workspace import Workspace

# Merged batches belong to no one's undo history here.
_ACTOR = "(work packet)"


@dataclass(frozen=True)
class MergeSummary:
    packets: int
    new: int  # pairs on which a reviewer's answer is new or changed
    removed: int  # answers left out, as a record has been removed since
    disputed: int  # these two are counted over the whole project, after the merge
    conflicts: int  # answers on different pairs that cannot all be right

    def describe(self) -> str:
        text = f"Packets merged: {self.packets:,}. New answers: {self.new:,}. Disputed pairs: {self.disputed:,}."
        if self.conflicts:
            text += f" Conflicts between answers, to settle in the review: {self.conflicts:,}."
        return text + (f" Answers left out, as a record has been removed: {self.removed:,}." if self.removed else "")


@dataclass(frozen=True)
class PacketStatus:
    number: int
    reviewer: str
    made: str
    pairs: int
    answered: int  # as far as merges have told
    state: Literal["out", "done", "recalled"]


@dataclass(frozen=True)
class _Returned:
    decisions: list[Decision]
    reveals: list[Reveal]
    removed: int


def merge_packets(workspace: Workspace, paths: Iterable[FilePath], progress: Progress = SILENT) -> MergeSummary:
    """Add the packets' decisions to the log: all of them or, if any packet is refused, none.

    What is added depends only on a packet and on what was noted when it was made. So packets can be merged in any
    order, more than once, half done, and after a refresh.
    """
    workspace.sync()
    files = [Path(path) for path in paths]
    returned = []
    for place, path in enumerate(files):
        progress.step(f"Reading {path.name}", place / len(files))
        returned.append(_read_packet(workspace, path))
    decisions = [decision for each in returned for decision in each.decisions]
    known = workspace.ledger.by_uid
    new = {(each.left_key, each.right_key, each.reviewer) for each in decisions if each.uid not in known}
    with workspace.database.transaction():
        append_decisions(workspace.database, decisions)
        add_reveals(workspace.database, [reveal for each in returned for reveal in each.reveals])
    workspace.sync_decisions()
    return MergeSummary(
        len(files),
        len(new),
        sum(each.removed for each in returned),
        len(disputes(workspace)),
        len(standing_conflicts(workspace)),
    )


def packet_statuses(workspace: Workspace) -> list[PacketStatus]:
    statuses = []
    for packet in read_packets(workspace.database):
        pairs = _still_here(workspace, (pair[:2] for pair in issued_pairs(workspace.database, packet)))
        latest = (workspace.ledger.latest(keys, packet.reviewer, "review") for keys in pairs)
        answered = sum(1 for each in latest if each and each.verdict)
        statuses.append(
            PacketStatus(
                packet.number,
                packet.reviewer,
                packet.time,
                len(pairs),
                answered,
                "done" if answered == len(pairs) else "recalled" if packet.recalled else "out",
            )
        )
    return statuses


def recall_packet(workspace: Workspace, number: int) -> None:
    """Put a packet's unanswered pairs back in the queue. It can still be merged, should it turn up."""
    packet = next((each for each in read_packets(workspace.database) if each.number == number), None)
    if packet is None:
        raise InputError(f"This project has no packet {number}.")
    mark_recalled(workspace.database, packet)


def _read_packet(workspace: Workspace, path: Path) -> _Returned:
    with Workspace.open(path) as copy:
        packet = _find_packet(workspace, copy)
        logged, reveals = copy.ledger.decisions, read_reveals(copy.database)
        issued = issued_pairs(workspace.database, packet)
        # Reading the scores checks them and the records against their checksums.
        if len(copy.scores) != len(issued):
            raise damaged(path)
    try:
        decisions = _as_issued(logged, packet, issued, workspace.one_file)
    except KeyError, ValueError:
        raise damaged(path) from None
    ids = _still_here(workspace, {(each.left_key, each.right_key) for each in decisions})
    kept, removed = [], set()
    for each in decisions:
        if (keys := (each.left_key, each.right_key)) in ids:
            kept.append(each._replace(left_id=ids[keys][0], right_id=ids[keys][1]))
        else:
            removed.add(keys)
    return _Returned(kept, reveals, len(removed))


def _find_packet(workspace: Workspace, copy: Workspace) -> Packet:
    origin = copy.database.fact("packet")
    if not isinstance(origin, dict):
        raise ProjectError(f"{copy.path.name} is a project, not a work packet. Nothing was merged.")
    for packet in read_packets(workspace.database):
        if packet.uid == origin.get("uid"):
            return packet
    is_ours = origin.get("project") == workspace.database.fact("uid")
    maker = "another copy of this project" if is_ours else "another project"
    raise ProjectError(f"{copy.path.name} was made by {maker}. Nothing was merged.")


def _as_issued(logged: list[Decision], packet: Packet, issued: list[IssuedPair], one_file: bool) -> list[Decision]:
    """The decisions with the hashes of the records that the reviewer saw, so that a change since then is flagged.

    Raises `KeyError` for a record that was not in the packet, and `ValueError` for a time that is none.
    """
    left_hash = {pair.left_key: pair.left_hash for pair in issued}
    right_hash = {pair.right_key: pair.right_hash for pair in issued}
    if one_file:
        left_hash = right_hash = left_hash | right_hash
    earlier = {pair[:2]: pair.revision for pair in issued}
    return [
        each._replace(
            left_hash=left_hash[each.left_key],
            right_hash=right_hash[each.right_key],
            purpose="review",
            time=datetime.fromisoformat(each.time).isoformat(timespec="microseconds"),
            actor=_ACTOR,
            run=packet.run,
            revision=earlier.get((each.left_key, each.right_key), 0) + each.revision,
        )
        for each in logged
    ]


def _still_here(workspace: Workspace, pairs: Iterable[KeyPair]) -> dict[KeyPair, tuple[str, str]]:
    """The ids of each pair whose records have not been removed."""
    keys = np.array(list(pairs), np.int64).reshape(-1, 2)
    left, right = workspace.left.numbers_of_keys(keys[:, 0]), workspace.right.numbers_of_keys(keys[:, 1])
    present = (left >= 0) & (right >= 0)
    left_ids, right_ids = workspace.left.ids.take(left[present]), workspace.right.ids.take(right[present])
    rows = zip(keys[present].tolist(), left_ids.to_pylist(), right_ids.to_pylist(), strict=True)
    return {(first, second): (left_id, right_id) for (first, second), left_id, right_id in rows}
