"""A bounded sample of a table that is the same in whatever order the rows come."""

import numpy as np
import pyarrow as pa

from reviewapp.tables.strings import flat, string_bytes

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing


def sample_rows(table: pa.Table, size: int) -> pa.Table:
    """The `size` rows with the lowest hashes, in an order that depends only on their values."""
    hashes = np.zeros(table.num_rows, np.uint64)
    for column in table.columns:
        hashes = _mix(hashes, tail_hashes(flat(column)))
    chosen = np.flatnonzero(hashes <= np.partition(hashes, size)[size]) if len(hashes) > size else slice(None)
    keys = [str(index) for index in range(table.num_columns + 1)]  # users' headers could be read as field paths
    rows = table if isinstance(chosen, slice) else table.take(chosen)
    rows = pa.table([pa.array(hashes[chosen]), *rows.columns], names=keys)
    rows = rows.sort_by([(key, "ascending") for key in keys]).slice(0, size)
    return pa.table(rows.columns[1:], names=table.column_names)


def tail_hashes(values: pa.Array) -> np.ndarray:
    """A hash of each value's length and last eight bytes, which tells enough rows apart to sample them."""
    data, offsets = string_bytes(values)
    padded = np.concatenate([np.zeros(8, np.uint8), data])
    windows = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))
    sizes = np.diff(offsets).astype(np.uint64)
    return (windows[offsets[1:]] >> np.uint64(8) * (8 - np.minimum(sizes, 8))) + sizes


def _mix(hashes: np.ndarray, more: np.ndarray) -> np.ndarray:
    mixed = (hashes ^ more) * _MULTIPLIER
    return (mixed ^ mixed >> np.uint64(29)) * _MULTIPLIER
