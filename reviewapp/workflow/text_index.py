"""Finding, grouping and sorting one side's records by their text, whatever its case, accents and punctuation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.store.sides import Side
from reviewapp.tables.cleaning import letters_and_digits
from reviewapp.tables.strings import flat, mask

# Under this share of a column's distinct values, it is quicker to look at the rows that are left.
_FEW = 0.25


@dataclass(frozen=True)
class FoldedColumn:
    values: pa.Array  # the column's distinct values, reduced to letters and digits
    codes: np.ndarray  # (rows,) indexes into `values`

    def contains(self, word: str, rows: np.ndarray) -> np.ndarray:
        codes = self.codes if len(rows) == len(self.codes) else self.codes[rows]
        if len(rows) < _FEW * len(self.values):
            return mask(pc.match_substring(self.values.take(codes), word))
        return mask(pc.match_substring(self.values, word))[codes]

    def same_as(self, row: int, among: np.ndarray | None = None) -> np.ndarray:
        """The rows, of all or of those `among`, that have this row's value; none, if it is blank."""
        value = self.values[int(self.codes[row])]
        if not value.as_py():
            return np.empty(0, np.intp)
        if among is None:
            return np.flatnonzero(np.isin(self.codes, np.flatnonzero(mask(pc.equal(self.values, value))), kind="sort"))
        return among[mask(pc.equal(self.values.take(self.codes[among]), value))]

    @cached_property
    def ranks(self) -> np.ndarray:
        """(rows,) places in alphabetical order."""
        return np.asarray(pc.rank(self.values, tiebreaker="dense")).astype(np.int32)[self.codes]


_FOLDED: WeakKeyDictionary[Side, dict[str, FoldedColumn]] = WeakKeyDictionary()


def folded(side: Side, column: str) -> FoldedColumn:
    """Made on first use, and kept as long as the side is."""
    columns = _FOLDED.setdefault(side, {})
    if column not in columns:
        values = flat(side.table[column])
        if column == side.id_column:
            columns[column] = FoldedColumn(letters_and_digits(values), np.arange(len(values), dtype=np.int32))
        else:
            coded = values.dictionary_encode()
            columns[column] = FoldedColumn(letters_and_digits(coded.dictionary), np.asarray(coded.indices))
    return columns[column]


def search_words(text: str) -> list[str]:
    """Longest first, as those leave the fewest rows for the others."""
    words = letters_and_digits(pa.array(text.split(), pa.string())).to_pylist()
    return sorted({word for word in words if word}, key=len, reverse=True)


def holding(side: Side, word: str, columns: Sequence[str], among: np.ndarray | None = None) -> np.ndarray:
    """A mask of the records that hold the word in one of the columns. Only those in the mask `among` are looked at."""
    owner = np.arange(len(side)) if side.owner is None else side.owner
    rows = np.arange(len(owner)) if among is None else np.flatnonzero(among[owner])
    hits = np.zeros(len(rows), bool)
    for column in columns:
        hits |= folded(side, column).contains(word, rows)
    found = np.zeros(len(side), bool)
    found[owner[rows[hits]]] = True
    if side.id_column is None and word.isdigit():
        found |= mask(pc.equal(side.ids, word))
    return found
