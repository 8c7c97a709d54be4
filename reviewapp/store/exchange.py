"""Pairs that another program scored, which the matcher takes in place of its own candidates."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from reviewapp.store.database import Database
from reviewapp.store.frames import delete_frame, require_frame, write_frame


@dataclass(frozen=True, eq=False)
class GivenScores:
    source: str  # the file's name
    left_keys: np.ndarray
    right_keys: np.ndarray
    weight: np.ndarray  # log2 odds


def write_given(database: Database, given: GivenScores | None) -> None:
    with database.transaction():
        database.set_fact("given", given and given.source)
        if given is None:
            delete_frame(database, "given")
        else:
            columns = {"left": given.left_keys, "right": given.right_keys, "weight": given.weight}
            write_frame(database, "given", pa.table(columns))


def given_source(database: Database) -> str | None:
    return database.fact("given")


def read_given(database: Database) -> GivenScores | None:
    with database.snapshot():
        if (source := given_source(database)) is None:
            return None
        table = require_frame(database, "given")
    return GivenScores(source, *(np.asarray(column) for column in table.columns))
