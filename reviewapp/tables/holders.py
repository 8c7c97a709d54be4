"""Tell a frequent value that is one person's own from a default that many people were given."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables import vocabulary
from reviewapp.tables.cleaning import letters_and_digits
from reviewapp.tables.kinds import PERSONAL_KINDS, Kind
from reviewapp.tables.profile import ColumnProfile, profile_table
from reviewapp.tables.strings import among, matches

_NAMING_KINDS = {*PERSONAL_KINDS, Kind.ORGANISATION}


def is_one_entity(table: pa.Table, cells: pa.Array, rows: np.ndarray, value: str) -> bool:
    """Whether the rows with this value mostly share a name. `rows` is the row of `table` that each cell is from.

    Every "John Doe" shares a name too, so they must also share a second date, code or address. In a table that has
    none, it is enough that the name is no known stand-in.
    """
    profiles = [each for each in profile_table(table.take(rows[among(cells, [value])])) if len(each.values)]
    names = [each for each in profiles if each.kind in _NAMING_KINDS]
    if 2 * sum(map(_mostly_agrees, names)) <= len(names):
        return False
    numbered = [each for each in profiles if matches(each.values, r"\d.*\w{3}|\d.*\d.*\d").mean() > 0.5]
    if len(numbered) == 1 and len(profiles) == table.num_columns:
        return not any(map(_is_stand_in, names))
    return sum(map(_mostly_agrees, numbered)) >= 2


def _is_stand_in(names: ColumnProfile) -> bool:
    return matches(names.values, rf"(?i)\b({'|'.join(vocabulary.words('stand-in-names'))})\b").mean() > 0.5


def _mostly_agrees(column: ColumnProfile) -> bool:
    counts = pc.value_counts(letters_and_digits(column.values)).field("counts")
    return 2 * pc.max(counts).as_py() > len(column.values)
