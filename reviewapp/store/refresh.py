"""The links as they stood before the latest refresh, and what the refresh did to the records."""

from dataclasses import asdict, dataclass

import numpy as np
import pyarrow as pa

from reviewapp.store.database import Database
from reviewapp.store.frames import require_frame, write_frame


@dataclass(frozen=True)
class Round:
    """One refresh of either side, or of each: changes are counted from its start."""

    time: str
    sides: list[str]  # those refreshed so far
    first_new_keys: dict[str, int]  # for each side: a record with this key or a higher one was added
    generation: int  # of the records after the latest refresh


@dataclass(frozen=True, eq=False)
class Baseline:
    round: Round
    links: pa.Table  # left_key, right_key, left_id, right_id; with one file, see `workflow.refresh_clusters`
    changed_keys: dict[str, np.ndarray]  # for each side, the records whose values changed


def read_round(database: Database) -> Round | None:
    facts = database.fact("refresh")
    return facts and Round(**facts)


def read_baseline(database: Database) -> Baseline | None:
    with database.snapshot():
        if (latest := read_round(database)) is None:
            return None
        changed = {which: np.asarray(require_frame(database, f"refresh/{which}")["key"]) for which in latest.sides}
        return Baseline(latest, require_frame(database, "refresh/links"), changed)


def write_baseline(database: Database, baseline: Baseline) -> None:
    with database.transaction():
        database.set_fact("refresh", asdict(baseline.round))
        write_frame(database, "refresh/links", baseline.links)
        for which, keys in baseline.changed_keys.items():
            write_frame(database, f"refresh/{which}", pa.table({"key": keys}))
