"""The user's table as the paper's knowledge base: for each entry its names, text, facts, type and prominence."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.matching.arrays import group_max
from reviewapp.matching.results import Records
from reviewapp.tables.amounts import parse_amounts
from reviewapp.tables.cleaning import clean
from reviewapp.tables.headers import meaning
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import among, flat, lengths, look_up, matches
from reviewapp.text.linking.names import Form, Names
from reviewapp.text.linking.roles import Role, joined
from reviewapp.text.mentions import ORGANISATION, PERSON, PLACE, TYPE_SPELLINGS

LONGEST_TEXT = 2000

_QUALIFIED = r"(?s)^([^(,]+?)\s*[(,](.*)$"


@dataclass(frozen=True)
class Entries:
    """Each array has an item for each entry."""

    names: Names
    label: pa.Array  # the name as written
    text: pa.Array
    facts: pa.Array  # the other columns, and what qualifies the name: "Oregon" of "Portland, Oregon"
    qualified: np.ndarray  # bool: whether its name has a qualifier
    categories: pa.Array
    type: pa.Array  # PER, ORG, LOC or ""
    prominence: np.ndarray  # float32 from 0 to 1, on a log scale; 0 where unknown

    @classmethod
    def of(cls, records: Records, roles: Mapping[str, Role]) -> Self:
        table, count = records.table, len(records)
        owner = np.arange(table.num_rows) if records.owner is None else records.owner
        first_rows = np.unique(owner, return_index=True)[1]

        def gathered(values: pa.Array) -> pa.Array:
            values = values if records.owner is None else _by_owner(values, owner)
            return pc.utf8_slice_codeunits(values, 0, LONGEST_TEXT)

        name = joined(table, roles, Role.NAME)
        qualifier = pc.if_else(matches(name, _QUALIFIED), pc.replace_substring_regex(name, _QUALIFIED, r"\2"), "")
        written, rows, forms = zip(*_names(table, roles), strict=True)
        form = np.repeat(forms, [len(each) for each in rows])
        return cls(
            names=Names.of(pa.concat_arrays(written), owner[np.concatenate(rows)], form, count),
            label=name.take(first_rows),
            text=gathered(joined(table, roles, Role.DESCRIPTION)),
            facts=gathered(pc.binary_join_element_wise(qualifier, joined(table, roles, Role.FACT), " ")),
            qualified=lengths(qualifier)[first_rows] > 0,
            categories=gathered(joined(table, roles, Role.CATEGORY)),
            type=_types(table, roles).take(first_rows),
            prominence=group_max(owner, _prominence(table, roles), count),
        )

    def __len__(self) -> int:
        return len(self.label)


def known_names(table: pa.Table, roles: Mapping[str, Role]) -> Iterator[tuple[str, str]]:
    """(name or alias, type or "") for the tagger."""
    types = _types(table, roles)
    for written, rows, _ in _names(table, roles):
        yield from zip(written.to_pylist(), types.take(rows).to_pylist(), strict=True)


def _names(table: pa.Table, roles: Mapping[str, Role]) -> Iterator[tuple[pa.Array, np.ndarray, Form]]:
    """Batches of names, with the row of each."""
    name = joined(table, roles, Role.NAME)
    yield name, np.arange(len(name)), Form.NAME
    qualified = np.flatnonzero(matches(name, _QUALIFIED))
    yield pc.replace_substring_regex(name.take(qualified), _QUALIFIED, r"\1"), qualified, Form.SHORT
    for column in (each for each in roles if roles[each] is Role.ALIAS):
        values = flat(table[column])
        lists = pc.split_pattern_regex(values, r"\s*[|;\n]\s*" if matches(values, r"[|;\n]").any() else r"\s*,\s*")
        filled = lengths(lists.flatten()) > 0
        yield lists.flatten().filter(filled), pc.list_parent_indices(lists).to_numpy()[filled], Form.ALIAS


def _types(table: pa.Table, roles: Mapping[str, Role]) -> pa.Array:
    if any(meaning(column) & {"given", "surname"} for column in roles if roles[column] is Role.NAME):
        return pa.repeat(PERSON, table.num_rows)
    types = look_up(clean(joined(table, roles, Role.TYPE), Kind.TEXT), TYPE_SPELLINGS)
    return pc.if_else(among(types, (PERSON, ORGANISATION, PLACE)), types, "")


def _prominence(table: pa.Table, roles: Mapping[str, Role]) -> np.ndarray:
    scaled = np.zeros(table.num_rows, np.float32)
    for column in (each for each in roles if roles[each] is Role.PROMINENCE):
        size = np.log1p(np.nan_to_num(parse_amounts(flat(table[column]))).clip(0))
        scaled = np.maximum(scaled, (size / max(size.max(), 1)).astype(np.float32))
    return scaled


def _by_owner(values: pa.Array, owner: np.ndarray) -> pa.Array:
    offsets = np.append(0, np.cumsum(np.bincount(owner))).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, values.take(np.argsort(owner, kind="stable"))), " ")
