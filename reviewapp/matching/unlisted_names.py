"""Find people's names and addresses that no word list knows, from the shape of the table.

Compared as plain text, the members of a household would pass for one person.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.matching.sources import Source
from reviewapp.tables import vocabulary
from reviewapp.tables.cleaning import clean
from reviewapp.tables.dates import parse_dates, spread_like_births
from reviewapp.tables.headers import is_understood
from reviewapp.tables.kinds import PART_KINDS, PERSONAL_KINDS, Kind
from reviewapp.tables.strings import among, flat, matches

_HOUSE_NUMBER = r"(^|[\s,#.])\pN{1,5}\pL?([\s,/.-]|$)"
_NAME_WORD = r"\pL[\pL\pM'\x{2019}\x{200C}.,-]*"
_NAME_PART = rf"^\s*{_NAME_WORD}(\s+{_NAME_WORD})?\s*$"
_WHOLE_NAME = rf"^\s*{_NAME_WORD}(\s+{_NAME_WORD}){{1,3}}\s*$"
_ALL_BUT_ONE = ("^.* ", " .*$")  # of the words: the last, or the first
_FEWEST_HOUSEMATES = 10
_PERSONAL = 0.4  # share of housemates who differ in a column that is each one's own; slips alone stay under it


def kinds_by_shape(sources: Sequence[Source], table: pa.Table) -> list[Kind]:
    """The kind of each of `table`'s sources. Only text under a header that says nothing can change."""
    shape = _Shape(sources, table).without_mistaken_names()
    found: dict[int, Kind] = {}
    if shape.names and (shape.has_personal_details or shape.has_households):
        found = shape.missing_names()
    if (found or shape.kinds & PERSONAL_KINDS) and shape.address is not None:
        found[shape.address] = Kind.ADDRESS
    return [found.get(index, source.kind) for index, source in enumerate(shape.sources)]


@dataclass(frozen=True)
class _Shape:
    """Sources go by their index, which is also their order in the table."""

    sources: Sequence[Source]
    table: pa.Table

    def without_mistaken_names(self) -> _Shape:
        """Towns can pass for people's names, but all who live at an address have the same one."""
        guessed = [i for i in self._of_kind(Kind.NAME) + self._of_kind(Kind.GIVEN_NAME) if self._is_unlabelled(i)]
        if not guessed or not self.names or not self.has_households:
            return self
        towns = [i for i, share in self._variety_of(guessed).items() if share < _PERSONAL]
        sources = [replace(each, kind=Kind.TEXT) if i in towns else each for i, each in enumerate(self.sources)]
        return _Shape(sources, self.table)

    def missing_names(self) -> dict[int, Kind]:
        given, surname = (next(iter(self._of_kind(kind)), None) for kind in PART_KINDS)
        if given is None and not self.kinds & {Kind.NAME, Kind.ORGANISATION}:
            given = self._own_name(surname)
            if given is not None and surname is None and (self._is_whole(given) or self._beside(given) is None):
                return {given: Kind.NAME}
        if given is not None and surname is None:
            surname = self._beside(given)
        return {i: kind for i, kind in ((given, Kind.GIVEN_NAME), (surname, Kind.SURNAME)) if i in self.names}

    @cached_property
    def kinds(self) -> set[Kind]:
        return {source.kind for source in self.sources}

    @cached_property
    def names(self) -> list[int]:
        """The unexplained columns that could hold names or parts of them."""
        return [i for i in self._unexplained if self._share(i, f"{_NAME_PART}|{_WHOLE_NAME}") > 0.85]

    @cached_property
    def address(self) -> int | None:
        known = self._of_kind(Kind.ADDRESS)
        numbered = [i for i in self._unexplained if self._share(i, _HOUSE_NUMBER) > 0.6]
        return max(known or numbered, key=lambda i: len(pc.unique(self.sources[i].values)), default=None)

    @cached_property
    def has_personal_details(self) -> bool:
        """A known name, a sex or a birth date. Things have dates too, but seldom an address or a name in two parts."""
        if self.kinds & PERSONAL_KINDS or any(each.meaning & {"birth", "sex"} for each in self.sources):
            return True
        if any(_holds_sexes(self.sources[i]) for i in self._of_kind(Kind.CATEGORY)):
            return True
        in_two_parts = any(self._beside(i) == i + 1 for i in self._parts)
        born = any(spread_like_births(parse_dates(self.sources[i].values)) for i in self._of_kind(Kind.DATE))
        return born and (in_two_parts or self.address is not None)

    @property
    def has_households(self) -> bool:
        """Whether rows at one address have names of their own and a surname in common, as a mall's shops do not."""
        own = [i for i, share in self._variety.items() if share > _PERSONAL]
        return Kind.NUMBER not in self.kinds and any(map(self._has_surname, own))

    def _has_surname(self, index: int) -> bool:
        if self._is_whole(index):
            return any(self._variety_of([index], other_words).get(index, 1) < _PERSONAL for other_words in _ALL_BUT_ONE)
        return self._beside(index) is not None

    def _own_name(self, surname: int | None) -> int | None:
        """The first column that tells housemates apart; or without households, the first that looks like a name."""
        own = [i for i, share in self._variety.items() if share > _PERSONAL and (surname is None or i in self._parts)]
        if surname is not None:
            return min(own or self._parts, key=lambda i: abs(i - surname), default=None)
        names = [i for i in self.names if self._is_whole(i) or self._beside(i) == i + 1]
        return next(iter(own or names or self.names))

    def _beside(self, given: int) -> int | None:
        """The nearest column that could hold the surname. Of two, the one that housemates share, or the more varied."""

        def distance(i: int) -> tuple[bool, int, int]:
            return self._variety.get(i, 0) > _PERSONAL, abs(i - given), -len(pc.unique(self.sources[i].values))

        reach = len(self.sources) if self.sources[given].kind is Kind.GIVEN_NAME else 2
        return min((i for i in self._parts if 0 < abs(i - given) <= reach), key=distance, default=None)

    @cached_property
    def _variety(self) -> dict[int, float]:
        return self._variety_of(self.names)

    def _variety_of(self, indexes: list[int], dropped: str = "^$") -> dict[int, float]:
        """How often one more row at an address brings a new value, without its `dropped` part.

        Empty if too few rows share an address.
        """
        if self.address is None:
            return {}
        home = self.sources[self.address]
        column = self.table[home.columns.names[0]]
        rows = self.table.filter(pc.is_in(column, home.values))
        found = {}
        for i in indexes:
            homes, names = (_cleaned(rows, source) for source in (home, self.sources[i]))
            names = pc.replace_substring_regex(names, dropped, "")
            held = pa.table({"home": homes, "name": names}).filter(matches(names, ".") & matches(homes, "."))
            addresses = len(pc.unique(held["home"]))
            if held.num_rows - addresses >= _FEWEST_HOUSEMATES:
                distinct = held.group_by(["home", "name"]).aggregate([]).num_rows
                found[i] = (distinct - addresses) / (held.num_rows - addresses)
        return found

    @cached_property
    def _parts(self) -> list[int]:
        return [i for i in self.names if not self._is_whole(i) and self._share(i, _NAME_PART) > 0.85]

    @cached_property
    def _unexplained(self) -> list[int]:
        return [i for i in self._of_kind(Kind.TEXT) if self._is_unlabelled(i) and self.sources[i].filled]

    def _is_unlabelled(self, index: int) -> bool:
        """A bare "name" could be that of anything."""
        return not is_understood(self.sources[index].meaning - {"name"})

    def _of_kind(self, kind: Kind) -> list[int]:
        return [i for i, source in enumerate(self.sources) if source.kind is kind]

    def _is_whole(self, index: int) -> bool:
        return self._share(index, _WHOLE_NAME) > 0.8

    def _share(self, index: int, pattern: str) -> float:
        return float(matches(self.sources[index].values, pattern).mean())


def _cleaned(rows: pa.Table, source: Source) -> pa.Array:
    return clean(pc.binary_join_element_wise(*(flat(rows[name]) for name in source.columns.names), " "), Kind.TEXT)


def _holds_sexes(source: Source) -> bool:
    values = clean(source.values, Kind.CATEGORY)
    shares = [among(values, [sex]).mean() for sex in vocabulary.groups("sexes")]
    return bool(min(shares) > 0.05 and sum(shares) > 0.9)
