"""Gather one table's columns into the things that can be compared: a date from its parts, a name with its aliases."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.matching.settings import Columns
from reviewapp.tables.headers import DATE_PARTS, RELATIVES, Meaning, holds_other_names
from reviewapp.tables.kinds import PERSONAL_KINDS, DateOrder, Kind
from reviewapp.tables.likeness import Signature, likeness, signature
from reviewapp.tables.profile import Content, profile_table
from reviewapp.tables.strings import matches

_DATE_PART_VALUES = {
    "year": r"^\s*(1[6-9]|20)\d\d(\.0)?\s*$",
    "month": r"^\s*(0?[1-9]|1[0-2])(\.0)?\s*$",
    "day": r"^\s*(0?[1-9]|[12]\d|3[01])(\.0)?\s*$",
}
_SECONDARY = {"other", "second"}
_REPEATABLE = {"name", "organisation", "website"}  # "name 2" is another; "address 2" is a line
_ALIASED_KINDS = (Kind.NAME, Kind.ORGANISATION, Kind.SURNAME, Kind.GIVEN_NAME, Kind.TEXT)


@dataclass(frozen=True)
class Source:
    """One side of a possible field. The attributes are those of a `ColumnProfile`."""

    columns: Columns
    meaning: Meaning
    kind: Kind
    content: Content
    cells: pa.Array
    values: pa.Array

    @cached_property
    def signature(self) -> Signature:
        return signature(self.values, self.kind)

    @cached_property
    def filled(self) -> float:
        return float(matches(self.cells, r"\S").mean())

    @property
    def name(self) -> str:
        return " + ".join(self.columns.names)


def find_sources(table: pa.Table) -> list[Source]:
    """What the table offers for comparison, in the order of its columns. Empty columns offer nothing."""
    sources = [
        Source(
            Columns((each.name,), separator=each.separator),
            each.meaning,
            each.kind,
            each.content,
            each.cells,
            each.values,
        )
        for each in profile_table(table)
        if each.content is not Content.EMPTY
    ]
    return _with_whole_name_aliases(_with_aliases(_with_whole_dates(sources)))


def joined(parts: list[Source], meaning: Meaning, kind: Kind) -> Source:
    """The source whose values are those of `parts`, with spaces between them."""
    cells = pc.binary_join_element_wise(*(part.cells for part in parts), " ")
    aliases = Counter(alias for part in parts for alias in part.columns.aliases)
    shared = tuple(alias for alias, count in aliases.items() if count > 1)  # those that hold the whole
    columns = Columns(tuple(name for part in parts for name in part.columns.names), shared)
    return Source(columns, meaning, kind, Content.VARIED, cells, cells.filter(matches(cells, r"\S")))


def _with_whole_dates(sources: list[Source]) -> list[Source]:
    while parts := _named_date_parts(sources) or _evident_date_parts(sources):
        date = joined(parts, parts[0].meaning - {"year"} | {"date"}, Kind.DATE)
        date = replace(date, columns=replace(date.columns, date_order=DateOrder.YEAR_FIRST))
        sources = [
            date if each is parts[0] else each for each in sources if not any(each is part for part in parts[1:])
        ]
    return sources


def _named_date_parts(sources: list[Source]) -> list[Source] | None:
    by_meaning = {source.meaning: source for source in sources}
    for year in (source for source in sources if "year" in source.meaning):
        meanings = [year.meaning - {"year"} | {part} for part in DATE_PARTS]
        if all(each in by_meaning for each in meanings) and len(set(meanings)) == 3:
            return [by_meaning[each] for each in meanings]
    return None


def _evident_date_parts(sources: list[Source]) -> list[Source] | None:
    """Columns that hold years, most months and days past the twelfth: three in a row, whatever lies between."""
    found = [(part, source) for source in sources if (part := _date_part(source))]
    for start in range(len(found) - 2):
        parts = dict(found[start : start + 3])
        if len(parts) == 3:
            return [parts[part] for part in DATE_PARTS]
    return None


def _date_part(source: Source) -> str | None:
    if source.kind not in (Kind.DATE, Kind.CODE, Kind.CATEGORY) or source.meaning & {"id", "house"}:
        return None
    if source.content is not Content.VARIED or len(pc.unique(source.values)) < 10:
        return None
    return next(
        (part for part, pattern in _DATE_PART_VALUES.items() if matches(source.values, pattern).mean() > 0.95), None
    )


def with_alias(main: Source, alias: Source) -> Source:
    aliases = (*main.columns.aliases, *alias.columns.names, *alias.columns.aliases)
    separator = main.columns.separator or alias.columns.separator
    return replace(main, columns=replace(main.columns, aliases=aliases, separator=separator))


def _with_aliases(sources: list[Source]) -> list[Source]:
    kept = dict(enumerate(sources))
    for index in reversed(range(len(sources))):  # so that, between equals, the earlier column is the main one
        mains = [other for other in kept if other != index and _is_alias(kept[index], kept[other])]
        if mains:
            alias = kept.pop(index)
            best = max(mains, key=lambda other: likeness(alias.signature, kept[other].signature))
            kept[best] = with_alias(kept[best], alias)
    return list(kept.values())


def _with_whole_name_aliases(sources: list[Source]) -> list[Source]:
    """Where given name and surname stand apart, another whole name holds another value of each."""
    parts = [next((each for each in sources if each.meaning == {part}), None) for part in ("given", "surname")]
    if not all(parts):
        return sources
    aliases = [each for each in sources if holds_other_names(each.meaning) and _may_be_names(each)]
    return [
        reduce(with_alias, aliases, each) if any(each is part for part in parts) else each
        for each in sources
        if not any(each is alias for alias in aliases)
    ]


def _may_be_names(source: Source) -> bool:
    """A bare "other" or "previous" could hold anything, so its values must look like names."""
    return source.kind in PERSONAL_KINDS or (source.kind is Kind.TEXT and source.signature.mean_words < 3.5)


def _is_alias(alias: Source, main: Source) -> bool:
    """Whether the headers say that one column holds other values of what `main` holds."""
    if len(alias.columns.names) > 1 or alias.meaning & RELATIVES != main.meaning & RELATIVES:
        return False
    subject = alias.meaning - _SECONDARY
    if subject & main.meaning & {"phone", "email"}:  # home, work and mobile change places between files
        return bool(alias.meaning & _SECONDARY) or not main.meaning & _SECONDARY
    if subject == alias.meaning or main.meaning & _SECONDARY:
        return False
    if "other" not in alias.meaning:
        return subject == main.meaning and (bool(subject & _REPEATABLE) or _are_full_addresses(alias, main))
    if subject <= {"name"}:
        is_whole_name = main.kind in _ALIASED_KINDS and bool(main.meaning & {"name", "organisation"})
        return is_whole_name or _is_name_part(alias, main)
    return subject == main.meaning or (alias.kind is main.kind is Kind.ADDRESS and "address" in subject)


def _is_name_part(alias: Source, main: Source) -> bool:
    return main.meaning in ({"given"}, {"surname"}) and alias.signature.mean_words < 1.5


def _are_full_addresses(*sources: Source) -> bool:
    numbered = [
        np.mean(matches(source.values, r"\d")) > 0.8 and source.signature.mean_words > 2.5 for source in sources
    ]
    return all(numbered) and likeness(*(source.signature for source in sources)) > 0.7
