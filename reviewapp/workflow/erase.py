"""Erasing a record from a project, with its history. It cannot be undone."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from reviewapp.errors import InputError
from reviewapp.store import erasure
from reviewapp.store.sides import Side, SideName, write_side
from reviewapp.tables.as_text import cell_text
from reviewapp.workflow.refresh import side_to_change
from reviewapp.workflow.wording import counted
from reviewapp.workflow.workspace import Workspace


@dataclass(frozen=True)
class Erasure:
    rows: int  # none, if a refresh has already removed the record and only its history is left
    decisions: int  # entries in the log

    def warning(self) -> str:
        return f"This erases {self._amounts()}, for good."

    def describe(self) -> str:
        return f"Erased {self._amounts()}. Source files, exports, work packets and copies of the project are untouched."

    def _amounts(self) -> str:
        return f"{counted(self.rows, 'source row')} and {counted(self.decisions, 'logged decision')}"


@dataclass(frozen=True)
class _Target:
    which: SideName
    side: Side
    number: int  # -1 if the record is only in the history
    ends: tuple[str, ...]  # of a pair, at which its keys can stand
    keys: set[int]


def preview_erasure(workspace: Workspace, record_id: object, side: SideName | None = None) -> Erasure:
    return _extent(workspace, _find(workspace, cell_text(record_id), side))


def erase(workspace: Workspace, record_id: object, side: SideName | None = None) -> Erasure:
    """Erase the record that has this id, and the history of any removed record that had it."""
    database = workspace.database
    with database.transaction():
        target = _find(workspace, cell_text(record_id), side)
        extent = _extent(workspace, target)
        # Even an unchanged side is written, which tells other programs to read the log again.
        write_side(database, target.which, _without(target.side, target.number))
        erasure.delete_history(database, target.ends, target.keys)
    workspace.sync()
    erasure.rebuild(database)
    return extent


def _find(workspace: Workspace, record_id: str, wanted: SideName | None) -> _Target:
    workspace.sync()
    which, side = side_to_change(workspace, wanted)
    ends = ("left", "right") if workspace.one_file else (which,)
    [number] = side.numbers_of_ids(pa.array([record_id])).tolist()
    # A key that is still here under another id is another record's.
    keys = {
        key for key in erasure.keys_in_history(workspace.database, ends, record_id) if side.numbers_of_keys(key) < 0
    }
    if number >= 0:
        keys.add(int(side.keys[number]))
    if not keys:
        raise InputError(f"{side.name} has no record with the id {record_id!r}, and its history has none.")
    if number >= 0 and len(side) == 1:
        raise InputError(f"That is the only record of {side.name}. Delete the project instead.")
    return _Target(which, side, number, ends, keys)


def _extent(workspace: Workspace, target: _Target) -> Erasure:
    decisions = workspace.ledger.decisions
    named = sum(any(getattr(each, f"{end}_key") in target.keys for end in target.ends) for each in decisions)
    return Erasure(len(target.side.rows_of(target.number)) if target.number >= 0 else 0, named)


def _without(side: Side, number: int) -> Side:
    if number < 0:
        return side
    others = np.arange(len(side)) != number
    rows, owner = others, side.owner
    if owner is not None:
        rows = owner != number
        owner = owner[rows] - (owner[rows] > number)
    return replace(
        side, table=side.table.filter(rows), ids=side.ids.filter(others), keys=side.keys[others], owner=owner
    )
