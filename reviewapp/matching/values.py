"""Each field as integer codes into its distinct, cleaned values.

Inside the matcher the records of both sides share one numbering, the left side's first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from reviewapp.matching.arrays import distinct, rank_within, run_starts
from reviewapp.matching.results import Records, pair_keys, split_keys
from reviewapp.matching.settings import Columns, Field
from reviewapp.matching.spelling import Spelling
from reviewapp.similarity.tokens import word_counts
from reviewapp.tables.amounts import parse_amounts
from reviewapp.tables.cleaning import clean, name_part
from reviewapp.tables.dates import parse_dates
from reviewapp.tables.headers import holds_other_names, meaning
from reviewapp.tables.holders import is_one_entity
from reviewapp.tables.kinds import PART_KINDS, Kind
from reviewapp.tables.placeholders import find_placeholders
from reviewapp.tables.strings import among, flat, lengths

MAX_VALUES = 6  # of one field in one record
MAX_LENGTH = 600  # characters compared, so that one huge cell cannot slow a run


@dataclass(frozen=True)
class Sides:
    """How many records each side has; `right` is 0 with one file."""

    left: int
    right: int

    @property
    def records(self) -> int:
        return self.left + self.right

    @property
    def pairs(self) -> int:
        return self.left * self.right if self.right else self.left * (self.left - 1) // 2


@dataclass(frozen=True)
class Values:
    field: Field
    text: pa.Array  # the distinct values; dates as yyyymmdd
    codes: np.ndarray  # (slots, records) int32 into `text`, -1 where missing; slot 0 is the main value
    match_rate: float = 0.0  # the share of all pairs that are matches, where clusters are so large that it tells

    @property
    def kind(self) -> Kind:
        return self.field.kind

    @cached_property
    def counts(self) -> np.ndarray:
        """(values,): how many records hold each."""
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.text))

    @cached_property
    def chance(self) -> float:
        """The probability that two records which have a value have the same one."""
        held = max(int(self.counts.sum()), 2)
        return float(self.counts @ (self.counts - 1.0) + 1) / (held * (held - 1.0) + 1)

    @property
    def is_telling(self) -> bool:
        return not self.is_common(0.02)

    def is_common(self, chance: float) -> bool:
        """Whether records agree more often than this, and than their being matches could explain."""
        return self.chance > max(chance, 2 / max(int(self.counts.sum()), 1), 3 * self.match_rate)

    @cached_property
    def filled(self) -> float:
        return float((self.codes[0] >= 0).mean())

    @cached_property
    def rarity(self) -> np.ndarray:
        """(values,): the log of how much rarer each is than the value of a usual record."""
        others = np.maximum(self.counts - 1.0, 1)
        return np.log(max(others @ self.counts, 1) / max(self.counts.sum(), 1) / others).astype(np.float32)

    @cached_property
    def words(self) -> tuple[csr_array, pa.Array]:
        """(values, words) counts, and the words."""
        return word_counts(self.text)

    @cached_property
    def numbers(self) -> np.ndarray:
        """(values,) float64, NaN where a date or amount could not be read."""
        readable = pc.match_substring_regex(self.text, r"^\d{8}$" if self.kind is Kind.DATE else _NUMBER)
        return pc.if_else(readable, self.text, "nan").cast(pa.float64()).to_numpy()

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.text)

    def emptied(self) -> Values:
        return Values(self.field, self.text[:0], np.full_like(self.codes[:1], -1))

    def of_records(self, records: np.ndarray | slice = slice(None)) -> pa.Array:
        """Each record's main value, or ""."""
        codes = self.codes[0][records]
        return self.text.take(pa.array(codes, mask=codes < 0)).fill_null("")


_NUMBER = r"^-?\d+(\.\d+)?(e[+-]\d+)?$"


def in_one_vocabulary(one: Values, other: Values) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The distinct values of two fields, and each record's main value of each as an index into them, or -1."""
    encoded = pa.concat_arrays([one.text, other.text]).dictionary_encode()
    ours, theirs = (np.append(part, np.int32(-1)) for part in np.split(encoded.indices.to_numpy(), [len(one.text)]))
    return encoded.dictionary, ours[one.codes[0]], theirs[other.codes[0]]


def field_values(field: Field, sources: Sequence[Records], numbers: Sequence[np.ndarray]) -> Values:
    """`sources` holds the left side and any right one, and `numbers` the matcher's number for each of their records."""
    texts: list[pa.Array] = []
    owners, indexes = [], []
    for source, columns, number in zip(sources, (field.left, field.right), numbers, strict=False):
        for rows, cells in _cells(source.table, columns, field.kind):
            encoded = cells.dictionary_encode()
            index = encoded.indices.to_numpy()
            owners.append(number[rows if source.owner is None else source.owner[rows]])
            indexes.append(index + sum(map(len, texts)))
            is_real = partial(is_one_entity, source.table, cells, rows)
            texts.append(_comparable(encoded.dictionary, np.bincount(index), field, columns, is_real))
    cleaned = pa.concat_arrays(texts)
    encoded = pc.if_else(pa.array(lengths(cleaned) > 0), cleaned, None).dictionary_encode()
    code = encoded.indices.fill_null(-1).to_numpy()[np.concatenate(indexes)]
    codes = _slots(np.concatenate(owners), code, sum(map(len, numbers)))
    # Values are numbered as the records first hold them, which does not depend on the order of the rows.
    order = pc.unique(pa.array(codes[codes >= 0])).to_numpy()
    renumbered = np.full(len(encoded.dictionary) + 1, -1, np.int32)
    renumbered[order] = np.arange(len(order))
    return Values(field, encoded.dictionary.take(order), renumbered[codes])


def _whole_cells(table: pa.Table, names: Sequence[str]) -> pa.Array:
    """The named columns, joined with spaces."""
    columns = [flat(table[name]) for name in names]
    return columns[0] if len(columns) == 1 else pc.binary_join_element_wise(*columns, " ")


def _cells(table: pa.Table, columns: Columns, kind: Kind) -> list[tuple[np.ndarray, pa.Array]]:
    """(row numbers, values) of the main columns and then of each alias column."""
    found: list[tuple[np.ndarray, pa.Array]] = []
    for names in (columns.names, *((name,) for name in columns.aliases)):
        rows, cells = np.arange(len(table)), _whole_cells(table, names)
        if columns.separator:
            parts = pc.split_pattern(cells, columns.separator)
            rows, cells = pc.list_parent_indices(parts).to_numpy(), parts.flatten()
        if found and kind in PART_KINDS and holds_other_names(meaning(names[0])):
            cells = pc.if_else(find_placeholders(cells, np.ones(len(cells)), kind), "", name_part(cells, kind))
        found.append((rows, cells))
    return found


def _comparable(
    raw: pa.Array, counts: np.ndarray, field: Field, columns: Columns, is_real: Callable[[str], bool]
) -> pa.Array:
    """The cleaned form of one column's distinct values; "" for blanks and placeholders."""
    if len(raw) and lengths(raw).max() > MAX_LENGTH:
        raw = pc.utf8_slice_codeunits(raw, 0, MAX_LENGTH)
    if field.placeholders is None:
        missing = find_placeholders(raw, counts, field.kind, is_real)
    else:
        missing = among(pc.utf8_trim_whitespace(raw), field.placeholders)
    text = clean(raw, field.kind)
    if field.kind is Kind.DATE:
        dates = parse_dates(raw, columns.date_order)
        # An impossible date is compared as its digits, which are often one slip from a real one.
        text = pc.if_else(pa.array(dates > 0), pa.array(dates).cast(pa.string()), pc.replace_substring(text, " ", ""))
    elif field.kind is Kind.NUMBER:
        amounts = parse_amounts(raw)
        text = pc.if_else(pa.array(np.isfinite(amounts)), pa.array(amounts).cast(pa.string()), text)
    return pc.if_else(pa.array(missing), "", text)


def _slots(owner: np.ndarray, code: np.ndarray, records: int) -> np.ndarray:
    """Lay out each record's distinct values, in their order."""
    owner, code = owner[code >= 0], code[code >= 0]
    slot: np.ndarray | int = 0
    if len(owner) and np.bincount(owner).max() > 1:
        keys = pair_keys(owner, code)
        order = np.argsort(keys, kind="stable")
        owner, code = split_keys(keys[distinct(order[run_starts(keys[order])])])
        slot = rank_within(owner, np.zeros(len(owner)))
        owner, code, slot = (each[slot < MAX_VALUES] for each in (owner, code, slot))
    codes = np.full((int(np.max(slot)) + 1, records), -1, np.int32)
    codes[slot, owner] = code
    return codes
