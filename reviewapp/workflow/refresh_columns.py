"""Lining up the columns of a newer file with those that the project knows."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables.layout import unique_names

_ROWS_SAMPLED = 500
_ROWS_SEARCHED = 2_000_000
_LEAST_OVERLAP = 0.5


@dataclass(frozen=True)
class ColumnChanges:
    renamed: tuple[tuple[str, str], ...] = ()  # (the project's name, the file's)
    missing: tuple[str, ...] = ()
    added: tuple[str, ...] = ()


def compare_columns(old: pa.Table, new: pa.Table, known: dict[str, str]) -> ColumnChanges:
    """A column is renamed if `known` says so, if only case or punctuation differs, or if it holds the same values."""
    renamed = {name: theirs for name, theirs in known.items() if name != theirs}
    gone = [name for name in old.column_names if name not in new.column_names and name not in renamed]
    come = [name for name in new.column_names if name not in old.column_names and name not in renamed.values()]
    likeness = {
        (name, theirs): (_bare(name) == _bare(theirs), _overlap(old[name], new[theirs]))
        for name in gone
        for theirs in come
    }
    for name, theirs in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if name in gone and theirs in come and likeness[name, theirs] >= (False, _LEAST_OVERLAP):
            renamed[name] = theirs
            gone.remove(name)
            come.remove(theirs)
    return ColumnChanges(tuple(renamed.items()), tuple(gone), tuple(come))


def conform(table: pa.Table, names: list[str], renamed: dict[str, str] | None = None) -> pa.Table:
    """The table under the project's names and in their order, so that its settings and exports stay as they are.

    A column that it lacks is blank, and one that only it has comes last.
    """
    theirs = [(renamed or {}).get(name, name) for name in names]
    extra = [name for name in table.column_names if name not in theirs]
    blank = pa.repeat("", table.num_rows)
    columns = [table[name] if name in table.column_names else blank for name in theirs + extra]
    return pa.Table.from_arrays(columns, unique_names(names + extra))


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _overlap(old: pa.ChunkedArray, new: pa.ChunkedArray) -> float:
    """The share of a sample of the shorter column's distinct values that the other holds too."""
    shorter, longer = sorted((old, new), key=len)
    sample = pc.unique(shorter[:_ROWS_SAMPLED])
    sample = sample.filter(pc.not_equal(sample, ""))
    searched = longer[:_ROWS_SEARCHED]
    return len(pc.unique(searched.filter(pc.is_in(searched, sample)))) / max(len(sample), 1)
