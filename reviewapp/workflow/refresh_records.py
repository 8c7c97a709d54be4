"""Recognising the records of a source in its newer version. A row number never counts for anything."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from reviewapp.matching.arrays import chunks, coded, in_parallel, positions, rank_within, scramble
from reviewapp.matching.results import pair_keys
from reviewapp.store.sides import Side
from reviewapp.tables.lazy import nullable

# Someone who marries and moves keeps about a third of what tells records apart; a stranger shares next to none.
_LEAST_KEPT_SHARE = 0.25
_ALIKE = 0.8
_ROWS_SAMPLED = 10_000


@dataclass(frozen=True, eq=False)
class Succession:
    """Each array has one entry for each record of the newer side."""

    earlier: np.ndarray  # its number on the older side; -1 if it is new
    changed: np.ndarray  # it was there before, with other values
    reused: np.ndarray  # its id belonged to another record


def find_succession(old: Side, new: Side, columns: list[str], trust_ids: bool = False) -> Succession:
    """By id and content; then by content, where ids are absent or were dealt out anew; then by id and likeness."""
    has_ids = bool(old.id_column and new.id_column)
    same_id = old.numbers_of_ids(new.ids) if has_ids else np.full(len(new), -1)
    intact = _intact(old, new, same_id, columns)
    contents = partial(_contents, old, new, columns, intact)
    old_exact, new_exact = contents(tidy=False)
    earlier = np.where((same_id >= 0) & (trust_ids | (old_exact[same_id] == new_exact)), same_id, -1)
    if (earlier < 0).any() and not (has_ids and trust_ids):
        for old_content, new_content in ((old_exact, new_exact), contents(tidy=True)):
            found = _pair_equals(old_content, new_content, earlier)
            if has_ids:
                found[_namesakes(old, new, found, same_id)] = -1
            earlier = np.maximum(earlier, found)
        doubtful = np.flatnonzero((earlier < 0) & (same_id >= 0) & ~np.isin(same_id, earlier))
        alike = doubtful[_resemble(old, new, same_id[doubtful], doubtful, columns)]
        earlier[alike] = same_id[alike]
    return Succession(
        earlier, (earlier >= 0) & (old_exact[earlier] != new_exact), (same_id >= 0) & (same_id != earlier)
    )


def _namesakes(old: Side, new: Side, found: np.ndarray, same_id: np.ndarray) -> np.ndarray:
    """The new records that equal a removed one under an id that is simply new, and so may well be someone else.

    They are not, if most records have got new ids, or if the id only differs in case, padding or leading zeros.
    """
    suspects = np.flatnonzero((found >= 0) & (same_id < 0) & ~np.isin(found, same_id))
    if 2 * len(suspects) > max(len(old), len(new)):
        return suspects[:0]
    before, after = (pc.utf8_ltrim(_tidy(ids), "0") for ids in (old.ids.take(found[suspects]), new.ids.take(suspects)))
    return suspects[np.asarray(pc.not_equal(before, after))]


def _intact(old: Side, new: Side, same_id: np.ndarray, columns: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The old and new numbers of records of one row that kept their id and values: in most refreshes, nearly all."""
    kept = np.flatnonzero((same_id >= 0) & (old.owner is None and new.owner is None))
    rows = nullable(same_id)

    def is_same(name: str) -> np.ndarray:
        return np.asarray(pc.equal(old.table[name].take(rows), new.table[name]).fill_null(False))[kept]

    if len(kept):
        kept = kept[np.all(in_parallel(is_same, columns), axis=0)]
    return same_id[kept], kept


def _contents(
    old: Side, new: Side, columns: list[str], intact: tuple[np.ndarray, np.ndarray], tidy: bool
) -> tuple[np.ndarray, np.ndarray]:
    """A number for each record of either side, shared by equal records; with `tidy`, whatever their case or padding.

    The `intact` are paired already. They are not looked at, and all get -1.
    """
    wanted = np.ones(old.table.num_rows + new.table.num_rows, bool)
    wanted[intact[0]] = wanted[old.table.num_rows + intact[1]] = False
    both = pa.concat_tables([old.table.select(columns), new.table.select(columns)]).filter(wanted)
    values = [(_tidy(column) if tidy else column).cast(pa.large_string()) for column in both.columns]
    joined = pc.binary_join_element_wise(*values, pa.scalar("\x1f", pa.large_string()))
    rows = np.full(len(wanted), -1, np.int32)
    rows[wanted] = joined.combine_chunks().dictionary_encode().indices
    if old.owner is None and new.owner is None:
        return rows[: len(old)], rows[len(old) :]
    per_record = [_sum_by_record(old, rows[: old.table.num_rows]), _sum_by_record(new, rows[old.table.num_rows :])]
    numbers = coded(np.concatenate(per_record))[1]
    return numbers[: len(old)], numbers[len(old) :]


def _sum_by_record(side: Side, rows: np.ndarray) -> np.ndarray:
    if side.owner is None:
        return scramble(rows)
    sums = np.zeros(len(side), np.uint64)
    np.add.at(sums, side.owner, scramble(rows))
    return sums


def _tidy(values: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_lower(pc.utf8_trim_whitespace(values))


def _pair_equals(old_content: np.ndarray, new_content: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """Among the records not yet paired, the n-th copy of some content succeeds the n-th copy. -1 for the rest."""
    old_free, new_free = np.flatnonzero(~np.isin(np.arange(len(old_content)), earlier)), np.flatnonzero(earlier < 0)
    old_copies, new_copies = (
        pair_keys(content, rank_within(content, np.zeros(len(content))))
        for content in (old_content[old_free], new_content[new_free])
    )
    order = np.argsort(old_copies)
    found = np.full(len(new_content), -1)
    found[new_free] = np.append(old_free[order], -1)[positions(old_copies[order], new_copies)]
    return found


def _resemble(old: Side, new: Side, old_numbers: np.ndarray, new_numbers: np.ndarray, columns: list[str]) -> np.ndarray:
    """Whether each pair agrees on enough of the columns that both fill. A column counts by its variety, in bits."""
    old_rows, new_rows = old.first_rows(old_numbers), new.first_rows(new_numbers)
    kept, filled = np.zeros(len(old_rows)), np.zeros(len(old_rows))
    for name in columns if len(old_rows) else ():
        bits = np.log2(1 + len(pc.unique(old.table[name][:_ROWS_SAMPLED])))
        before, after = _tidy(old.table[name].take(old_rows)), _tidy(new.table[name].take(new_rows))
        in_both = np.asarray(pc.and_(pc.not_equal(before, ""), pc.not_equal(after, "")))
        filled += bits * in_both
        for part in chunks(len(old_rows)):
            starts = [pc.utf8_slice_codeunits(each[part], 0, 200).to_pylist() for each in (before, after)]
            kept[part] += bits * in_both[part] * (cpdist(*starts, scorer=Indel.normalized_similarity) >= _ALIKE)
    return kept >= _LEAST_KEPT_SHARE * filled
