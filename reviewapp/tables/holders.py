"""Tell a frequent value that is one person's own from a default that many people were given."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables.cleaning import letters_and_digits
from reviewapp.tables.kinds import PERSONAL_KINDS, Kind
from reviewapp.tables.profile import ColumnProfile, profile_table
from reviewapp.tables.strings import among, matches

_NAMING_KINDS = {*PERSONAL_KINDS, Kind.ORGANISATION}


def is_one_entity(table: pa.Table, cells: pa.Array, rows: np.ndarray, value: str) -> bool:
    """Whether the rows with this value mostly share a name. `rows` is the row of `table` that each cell is from.

    Every "John Doe" shares a name too, so they must also share a second date, code or address.
    """
    profiles = [each for each in profile_table(table.take(rows[among(cells, [value])])) if len(each.values)]
    names = [_mostly_agrees(each) for each in profiles if each.kind in _NAMING_KINDS]
    numbered = [each for each in profiles if matches(each.values, r"\d.*\w{3}|\d.*\d.*\d").mean() > 0.5]
    return sum(names) > len(names) / 2 and sum(map(_mostly_agrees, numbered)) >= 2


def _mostly_agrees(column: ColumnProfile) -> bool:
    counts = pc.value_counts(letters_and_digits(column.values)).field("counts")
    return 2 * pc.max(counts).as_py() > len(column.values)
