"""Test a pairing of columns on anchors: pairs of rows that share a rare value, and so are probably the same record."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.matching.sources import Source
from reviewapp.tables.cleaning import letters_and_digits
from reviewapp.tables.dates import parse_dates
from reviewapp.tables.kinds import Kind
from reviewapp.tables.profile import Content
from reviewapp.tables.strings import flat, lengths, mask

_KEYS = 3
_FEWEST_ANCHORS = 8


def agreement_on_anchors(
    left: list[Source], right: list[Source], right_table: pa.Table, scores: np.ndarray
) -> np.ndarray:
    """(left, right): how far beyond chance each two sources agree on anchors, from 0 to 1.

    This tells apart columns whose values look alike, such as two dates. `scores` proposes the keys to anchor on.
    """
    agreement = np.zeros_like(scores)
    variety = [len(pc.unique(source.values)) * (source.content is Content.VARIED) for source in left]
    for row in np.argsort(-(np.array(variety) * scores.max(1, initial=0)), kind="stable")[: _KEYS if right else 0]:
        column = int(scores[row].argmax())
        rows, partners = _anchors(left[row], right[column], right_table)
        if len(rows) >= _FEWEST_ANCHORS:
            found = _agreement(left, right, rows, partners)
            found[row, :] = found[:, column] = 0  # the key agrees by construction
            found[row, column] = found.max()
            agreement = np.maximum(agreement, found)
    return np.where(agreement > 0.2, agreement, 0)


def identifies(key: tuple[Source, Source], others: list[tuple[Source, Source]], right_table: pa.Table) -> bool:
    """Whether rows with the same `key` mostly agree on another field too."""
    rows, partners = _anchors(*key, right_table)
    if not others:
        return True
    if not len(rows):
        return False
    left, right = zip(*others, strict=True)
    return bool(_agreement(list(left), list(right), rows, partners).diagonal().max() > 0.4)


def _anchors(left: Source, right: Source, right_table: pa.Table) -> tuple[np.ndarray, pa.Table]:
    """Positions in the left sample, and for each the one row of the right table that has its value."""
    ours, theirs = letters_and_digits(left.cells), letters_and_digits(_cells(right, right_table))
    shared = np.flatnonzero(mask(pc.is_in(theirs, ours)) & (lengths(theirs) > 0))
    values, counts = pc.value_counts(theirs.take(shared)).flatten()
    rows = np.flatnonzero(mask(pc.is_in(ours, values.filter(counts.to_numpy() == 1))))
    return rows, right_table.take(shared[pc.index_in(ours.take(rows), theirs.take(shared)).to_numpy()])


def _cells(source: Source, table: pa.Table) -> pa.Array:
    return pc.binary_join_element_wise(*(flat(table[name]) for name in source.columns.names), " ")


def _agreement(left: list[Source], right: list[Source], rows: np.ndarray, partners: pa.Table) -> np.ndarray:
    """Cohen's kappa for each two sources, with chance measured on the same rows paired wrongly."""
    columns = [_comparable(each, each.cells.take(rows)) for each in left]
    columns += [_comparable(each, _cells(each, partners)) for each in right]
    values = pa.concat_arrays(columns)
    codes = np.where(lengths(values) > 0, values.dictionary_encode().indices.to_numpy(), -1).reshape(len(columns), -1)
    theirs = codes[len(left) :]
    kappa = np.zeros((len(left), len(right)))
    for index, ours in enumerate(codes[: len(left)]):
        seen, chance = (
            ((ours == other) & (ours >= 0)).sum(1) / (((ours >= 0) & (other >= 0)).sum(1) + 2)
            for other in (theirs, np.roll(theirs, 1, axis=1))
        )
        kappa[index] = (seen - chance) / np.maximum(1 - chance, 0.2)
    return kappa


def _comparable(source: Source, cells: pa.Array) -> pa.Array:
    if source.kind is not Kind.DATE:
        return letters_and_digits(cells)
    dates = parse_dates(cells, source.columns.date_order)
    return pc.if_else(dates > 0, pa.array(dates).cast(pa.string()), "")
