"""The links that differ between two clusterings of one file, found without listing the links that do not.

A cluster of n records has n(n - 1) / 2 links, so a clustering is kept as its members: a table of the records that have
duplicates, by rising key. Each row is a record's link to itself, with a `cluster` number.
"""

import numpy as np
import pyarrow as pa

from reviewapp.matching.arrays import positions, run_starts
from reviewapp.matching.results import pair_keys
from reviewapp.similarity.tokens import ranges


def cluster_changes(before: pa.Table, after: pa.Table, changed_keys: np.ndarray) -> list[pa.Table]:
    """The links that are new, those that are lost, and those that last though a record of theirs has changed."""
    new, changed = _compare(after, before, changed_keys)
    lost, _ = _compare(before, after, changed_keys[:0])
    return [new, lost, changed]


def _compare(own: pa.Table, other: pa.Table, changed_keys: np.ndarray) -> tuple[pa.Table, pa.Table]:
    """The links of `own` that `other` lacks, and those in both that have a changed record."""
    keys, cluster, place = np.asarray(own["left_key"]), np.asarray(own["cluster"]), np.arange(own.num_rows)
    at = positions(np.asarray(other["left_key"]), keys)
    elsewhere = place.copy()  # a record that has no duplicate there is a cluster of its own
    elsewhere[at >= 0] = own.num_rows + np.asarray(other["cluster"])[at[at >= 0]]
    part, is_changed = pair_keys(cluster, elsewhere), np.isin(keys, changed_keys)
    # A part is those of a cluster that are together in `other`. Its changed records come first.
    order = np.lexsort((~is_changed, part))
    cluster_end, part_end = _run_ends(cluster[order]), _run_ends(part[order])
    return (
        _links(own, order, part_end, cluster_end - part_end),
        _links(own, order, place + 1, (part_end - place - 1) * is_changed[order]),
    )


def _run_ends(ordered: np.ndarray) -> np.ndarray:
    """For each value, the place just after the last of its run."""
    sizes = np.diff(run_starts(ordered), append=len(ordered))
    return np.repeat(sizes.cumsum(), sizes)


def _links(members: pa.Table, order: np.ndarray, starts: np.ndarray, counts: np.ndarray) -> pa.Table:
    """Link each member, in `order`, to so many others from its start on."""
    first, second = np.repeat(order, counts), order[ranges(starts, counts)]
    rows = {"left": np.minimum(first, second), "right": np.maximum(first, second)}
    columns = {f"{end}_{part}": rows[end] for part in ("key", "id") for end in rows}
    return pa.table({name: members[name].take(taken) for name, taken in columns.items()})
