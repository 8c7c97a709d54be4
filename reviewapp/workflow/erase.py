"""Erasing a record, a mention or a document from a project, with its history. It cannot be undone."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pyarrow as pa

from reviewapp.errors import InputError, ProjectError
from reviewapp.progress import SILENT, Progress
from reviewapp.store import erasure
from reviewapp.store.sides import Side, SideName, write_side
from reviewapp.tables.as_text import cell_text
from reviewapp.workflow.documents_erasing import Stretch, erase_stretch, find_stretch
from reviewapp.workflow.documents_mentions import has_documents, mentions_of
from reviewapp.workflow.refresh import side_to_change
from reviewapp.workflow.wording import counted
from reviewapp.workflow.workspace import Workspace

_BYTES_REBUILT_IN_A_SECOND = 150e6


@dataclass(frozen=True)
class Erasure:
    rows: int  # none, if a refresh has already removed the record and only its history is left
    decisions: int  # entries in the log
    characters: int = 0  # of a document, whose mentions are then the rows

    def warning(self) -> str:
        return f"This erases {self._amounts()}, for good."

    def describe(self) -> str:
        return f"Erased {self._amounts()}. Source files, exports, work packets and copies of the project are untouched."

    def _amounts(self) -> str:
        text = f"{counted(self.characters, 'character')} of text, " if self.characters else ""
        rows = counted(self.rows, "mention" if self.characters else "source row")
        return f"{text}{rows} and {counted(self.decisions, 'logged decision')}"


@dataclass(frozen=True)
class _Target:
    which: SideName
    side: Side
    numbers: list[int]  # none if the record is only in the history
    ends: tuple[str, ...]  # of a pair, at which its keys can stand
    keys: set[int]
    stretch: Stretch | None


def preview_erasure(workspace: Workspace, record_id: object, side: SideName | None = None) -> Erasure:
    return _extent(workspace, _find(workspace, cell_text(record_id), side))


def erase(
    workspace: Workspace, record_id: object, side: SideName | None = None, progress: Progress = SILENT
) -> Erasure:
    """Erase the record that has this id, and the history of any removed record that had it."""
    database = workspace.database
    workspace.read_sides(progress.part(0, 0.2))
    with database.transaction():
        target = _find(workspace, cell_text(record_id), side)
        extent = _extent(workspace, target)
        progress.step("Removing the record", 0.2)
        if target.stretch:
            erase_stretch(workspace, target.stretch)
        else:  # even an unchanged side is written, which tells other programs to read the log again
            write_side(database, target.which, reduce(_without, target.numbers, target.side))
        erasure.delete_history(database, target.ends, target.keys)
        progress.step("Removing the record", 0.5)
    workspace.sync()
    try:
        clearing = replace(progress.part(0.5, 1), cancelled=None)  # the record has gone, so it is too late to stop
        seconds = database.path.stat().st_size / _BYTES_REBUILT_IN_A_SECOND
        clearing.wait_for("Clearing its traces from the file", database.rebuild_if_required, seconds)
    except ProjectError as error:
        raise ProjectError(
            "The record was erased, but traces may remain until the file has been rebuilt. Make room on the disk for "
            "a copy of it, close other programs that use it, and open the project again: that finishes the job."
        ) from error
    return extent


def _find(workspace: Workspace, record_id: str, wanted: SideName | None) -> _Target:
    workspace.sync()
    which, side = side_to_change(workspace, wanted)
    ends = ("left", "right") if workspace.one_file else (which,)
    if stretch := find_stretch(workspace, record_id) if which == "left" and has_documents(workspace) else None:
        numbers = [number for number, mention in enumerate(mentions_of(side)) if stretch.touches(mention)]
    else:
        numbers = [number for number in side.numbers_of_ids(pa.array([record_id])).tolist() if number >= 0]
    earlier = erasure.keys_in_history(workspace.database, ends, stretch.touches_id if stretch else record_id.__eq__)
    # A key that is still here under another id is another record's.
    keys = {key for key in earlier if side.numbers_of_keys(key) < 0} | set(side.keys[numbers].tolist())
    if not keys and not stretch:
        raise InputError(f"There is no record with the id {record_id!r} in {side.name}, nor in its history.")
    if len(numbers) == len(side):
        what = "holds the only names" if stretch else "is the only record"
        raise InputError(f"That {what} of {side.name}. Delete the project instead.")
    return _Target(which, side, numbers, ends, keys, stretch)


def _extent(workspace: Workspace, target: _Target) -> Erasure:
    decisions = workspace.ledger.decisions
    named = sum(any(getattr(each, f"{end}_key") in target.keys for end in target.ends) for each in decisions)
    rows = sum(len(target.side.rows_of(number)) for number in target.numbers)
    return Erasure(rows, named, target.stretch.end - target.stretch.start if target.stretch else 0)


def _without(side: Side, number: int) -> Side:
    others = np.arange(len(side)) != number
    rows, owner = others, side.owner
    if owner is not None:
        rows = owner != number
        owner = owner[rows] - (owner[rows] > number)
    return replace(
        side, table=side.table.filter(rows), ids=side.ids.filter(others), keys=side.keys[others], owner=owner
    )
