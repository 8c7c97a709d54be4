"""Entity ids that stay the same from one export to the next."""

import numpy as np
import pyarrow as pa

from reviewapp.matching.arrays import distinct, run_starts
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.store.entities import Members, Register, read_register, write_register
from reviewapp.tables.lazy import nullable
from reviewapp.workflow.workspace import Workspace

_NONE = 0  # no entity has this id


def name_entities(workspace: Workspace, groups: np.ndarray, keep: bool) -> Register:
    """Give an id to each group, which `groups` numbers for each left and then each right record.

    With `keep`, the ids are on disk before an export can show them. A preview keeps nothing.
    """
    records = workspace.left.keys.astype(np.int64) * 2
    if not workspace.one_file:
        records = np.concatenate([records, workspace.right.keys.astype(np.int64) * 2 + 1])
    with workspace.database.transaction() if keep else workspace.database.snapshot():
        before = read_register(workspace.database)
        earlier = _entity_of(before.present, records)
        ids, next_id = carry_ids(groups, earlier, before.next_id)
        present = Members(records, ids)
        ended = _entity_of(present, before.present.record) != before.present.entity
        former = Members(
            np.concatenate([before.former.record, before.present.record[ended]]),
            np.concatenate([before.former.entity, before.present.entity[ended]]),
        )
        register = Register(present, former, next_id)
        if keep and (ended.any() or (ids != earlier).any()):
            write_register(workspace.database, register)
    return register


def carry_ids(groups: np.ndarray, earlier: np.ndarray, next_id: int) -> tuple[np.ndarray, int]:
    """Each record's id, given its group and its earlier id (0 if none), and the next unused id.

    An id follows the largest part of its records. A group that several ids follow takes the oldest.
    """
    known = earlier != _NONE
    overlaps = np.sort(pair_keys(earlier[known], groups[known]))
    starts = run_starts(overlaps)
    old, group = split_keys(overlaps[starts])
    by_size = np.lexsort((-np.diff(starts, append=len(overlaps)), old))
    largest = by_size[run_starts(old[by_size])]

    unnamed = np.iinfo(np.int64).max
    ids = np.full(groups.max(initial=-1) + 1, unnamed)
    np.minimum.at(ids, group[largest], old[largest].astype(np.int64))
    fresh = np.flatnonzero(ids == unnamed)
    ids[fresh] = next_id + np.arange(len(fresh))
    return ids[groups], next_id + len(fresh)


def id_map(register: Register) -> pa.Table:
    """For each id ever exported whose records have since moved, the ids that hold them today."""
    former, present = register.former, register.present
    lasting = distinct(former.entity[np.isin(former.entity, present.entity)])
    moves = pair_keys(former.entity, _entity_of(present, former.record))
    old, new = split_keys(distinct(np.concatenate([moves, pair_keys(lasting, lasting)])))
    heirs = np.bincount(old, new != _NONE)[old]
    listed = np.where(new == _NONE, heirs == 0, (heirs > 1) | (new != old))
    change = np.select([heirs == 0, heirs == 1], ["removed", "merged"], "split")
    return pa.table(
        {
            "old_entity_id": old[listed],
            "new_entity_id": nullable(np.where(new == _NONE, -1, new)[listed]),
            "change": pa.array(change[listed], pa.string()),
        }
    )


def _entity_of(members: Members, records: np.ndarray) -> np.ndarray:
    by_record = np.full(max(members.record.max(initial=0), records.max(initial=0)) + 1, _NONE, np.int64)
    by_record[members.record] = members.entity
    return by_record[records]
