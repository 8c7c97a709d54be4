"""Removing every trace of records from the file's tables."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from reviewapp.store.database import Database
from reviewapp.store.refresh import read_baseline, write_baseline

# Every table that has the columns left_key and right_key.
PAIR_TABLES = ("decisions", "audit_pairs", "packet_pairs", "reveals")


def keys_in_history(database: Database, ends: Sequence[str], is_wanted: Callable[[str], bool]) -> set[int]:
    """The keys of the records that ever had a wanted id at these ends ("left", "right") of a decision or a link."""
    baseline = read_baseline(database)
    keys = set()
    for end in ends:
        named = database.execute(f"SELECT DISTINCT {end}_key, {end}_id FROM decisions")
        if baseline:
            named += zip(*(baseline.links[f"{end}_{part}"].to_pylist() for part in ("key", "id")), strict=True)
        keys |= {key for key, record_id in named if is_wanted(record_id)}
    return keys


def delete_history(database: Database, ends: Sequence[str], keys: set[int]) -> None:
    """Delete what names these keys at these ends of a pair. The file must then be rebuilt."""
    listed = ", ".join(str(int(key)) for key in keys)
    condition = " OR ".join(f"{end}_key IN ({listed})" for end in ends)
    with database.transaction():
        for table in PAIR_TABLES:
            database.execute(f"DELETE FROM {table} WHERE {condition}")
        if baseline := read_baseline(database):
            named = np.any([np.isin(baseline.links[f"{end}_key"], list(keys)) for end in ends], axis=0)
            write_baseline(database, replace(baseline, links=baseline.links.filter(~named)))
        database.require_rebuild()
