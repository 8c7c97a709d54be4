"""The part that each field plays in telling records apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewapp.matching.values import Values
from reviewapp.tables.dates import spread_like_births
from reviewapp.tables.headers import meaning
from reviewapp.tables.kinds import PART_KINDS, PERSONAL_KINDS, Kind

_WHOLE_NAMES = (Kind.NAME, Kind.ORGANISATION)
_NAMING = PART_KINDS + _WHOLE_NAMES
_STRUCTURED = (Kind.GIVEN_NAME, Kind.SURNAME, Kind.NAME, Kind.ADDRESS, Kind.DATE, Kind.CODE, Kind.NUMBER)
_CONTACTS = {"phone", "fax", "email", "website"}
_PLACES = {"postcode", "house", "street", "address", "city"}
_HOUSEHOLD_CODES = _CONTACTS | _PLACES
_PLAIN = {"name", "person", "organisation"}
_OFFICERS = {"contact", "contacto", "ansprechpartner", "owner", "inhaber", "director", "manager", "gerant", "ceo"}
_DETAILS = (Kind.DATE, Kind.ADDRESS, Kind.CODE)
_LEAST_MATCH_RATE = 0.005  # a lower one makes no field look common
_SAMPLE = 10_000


@dataclass(frozen=True)
class Roles:
    """Each role holds indexes of fields."""

    naming: tuple[int, ...]  # at most two: a person's names, an organisation's, or a title
    dates: tuple[int, ...]  # at most one: the most telling, such as a birth date
    identifiers: tuple[int, ...]  # codes that relatives do not share, such as a national number
    middle_names: tuple[int, ...]
    contacts: tuple[int, ...]  # phone, email and the like
    places: tuple[int, ...]  # the parts of an address
    structured: int  # how many telling fields are filled and of a kind other than free text

    @property
    def identity(self) -> tuple[int, ...]:
        return self.naming + self.dates + self.identifiers

    @classmethod
    def of(cls, values: Sequence[Values]) -> Self:
        filled = sorted((i for i, each in enumerate(values) if each.filled > 0.5), key=lambda i: values[i].chance)
        naming = _naming(values, filled)
        places = tuple(i for i, each in enumerate(values) if each.kind is Kind.ADDRESS or headers_of(each) & _PLACES)
        # As text, two people with one name would match whatever their towns.
        towns = places if any(values[i].kind is Kind.NAME for i in naming) else ()
        return cls(
            naming,
            _dates(values, filled, naming, bool(places)),
            tuple(i for i, each in enumerate(values) if _is_identifier(each)),
            tuple(i for i, each in enumerate(values) if "middle" in headers_of(each)),
            tuple(i for i, each in enumerate(values) if headers_of(each) & _CONTACTS and each.is_telling),
            places,
            sum(i in towns or (values[i].kind in _STRUCTURED and values[i].is_telling) for i in filled),
        )


def with_match_rate(values: list[Values]) -> list[Values]:
    """In a table of a few people with many records each, even names and birth dates are common, yet still telling.

    Such a table shows itself in that records which share the names mostly share a date, address or code too.
    """
    names = [values[i] for i in Roles.of(values).naming if values[i].kind in _NAMING]
    if not names or min(each.chance for each in names) < _LEAST_MATCH_RATE:
        return values
    named = _chance_of_all(names)
    details = [each for each in values if each.kind in _DETAILS and each.chance < 3 * named]
    rate = max((_chance_of_all([*names, each]) for each in details), default=0)
    return [replace(each, match_rate=rate) for each in values] if rate > _LEAST_MATCH_RATE else values


def _chance_of_all(values: Sequence[Values]) -> float:
    """The probability that two records which have all these fields agree in them all."""
    codes = np.array([_sampled_codes(each) for each in values])
    counts = np.unique(codes[:, (codes >= 0).all(0)], axis=1, return_counts=True)[1]
    return float(counts @ (counts - 1) / max(int(counts.sum()) ** 2, 1))


def _sampled_codes(values: Values) -> np.ndarray:
    """The main values of evenly spaced records, which are the same ones for every field."""
    return values.codes[0][:: len(values.codes[0]) // _SAMPLE + 1]


def _naming(values: Sequence[Values], filled: Sequence[int]) -> tuple[int, ...]:
    """`filled` are the fields to choose from, the most telling first."""
    parts = [i for kind in PART_KINDS for i in filled if values[i].kind is kind]
    names = (parts + _whole_names(values, [i for i in filled if values[i].kind in _WHOLE_NAMES]))[:2]
    texts = [i for i in filled if values[i].kind is Kind.TEXT]
    titles = [i for i in texts if headers_of(values[i]) & {"title", "name"}][:1]
    title = (titles or texts)[:1]
    if not names or (title and all(_is_secondary(values, i, title[0], bool(titles)) for i in names)):
        return tuple(title)
    return tuple(names)


def _is_secondary(values: Sequence[Values], name: int, title: int, is_headed: bool) -> bool:
    """Whether a name beside this text is that of its maker, its owner or the clerk who entered it."""
    if values[name].kind in PART_KINDS:
        return False
    has_many, headers = values[name].chance > 5 * values[title].chance, headers_of(values[name])
    if values[name].kind is Kind.ORGANISATION:
        return is_headed and has_many
    is_officer = is_headed and title < name and bool(headers & _OFFICERS)
    return is_officer or (has_many and not values[name].is_telling and not headers <= _PLAIN)


def _whole_names(values: Sequence[Values], names: Sequence[int]) -> list[int]:
    """The subject's own name, and not that of a doctor, an employer or a contact. A person's goes before a firm's."""

    def rank(index: int) -> tuple[bool, ...]:
        headers, is_firm = headers_of(values[index]), values[index].kind is Kind.ORGANISATION
        follows_firm = any(values[i].kind is Kind.ORGANISATION for i in names if i < index)
        is_officer = follows_firm and bool(headers & _OFFICERS)
        return not values[index].is_telling, is_officer, is_firm, not headers <= _PLAIN

    ranked = sorted(sorted(names), key=rank)
    # Two adjacent columns of one sort may be the parts of one name.
    return [i for i in ranked[:2] if rank(i) == rank(ranked[0]) and abs(i - ranked[0]) <= 1]


def _dates(values: Sequence[Values], filled: Sequence[int], naming: Sequence[int], has_places: bool) -> tuple[int, ...]:
    """The date that marks a subject out. A date of entry or of a visit may differ between its records."""
    dates, kinds = [i for i in filled if values[i].kind is Kind.DATE], {values[i].kind for i in naming}
    is_register = has_places and bool(kinds & set(_NAMING)) and all(values[i].kind is not Kind.NUMBER for i in filled)
    if is_register or kinds & PERSONAL_KINDS:
        named = [i for i in dates if "birth" in headers_of(values[i])]
        plain = {"year"} if is_register else {"year", "date"}
        others = [i for i in dates if headers_of(values[i]) <= plain or "death" in headers_of(values[i])]
        dates = named or [i for i in dates if holds_births(values[i])] or others
    return tuple(dates[:1])


def holds_births(values: Values) -> bool:
    if values.kind is not Kind.DATE:
        return False
    codes = _sampled_codes(values)
    return "birth" in headers_of(values) or spread_like_births(np.nan_to_num(values.numbers[codes[codes >= 0]]))


def headers_of(values: Values) -> frozenset[str]:
    return meaning(" ".join(values.field.left.names)) | meaning(" ".join(values.field.right.names))


def _is_identifier(values: Values) -> bool:
    if values.kind is not Kind.CODE or not len(values.text):
        return False
    headers = headers_of(values)
    named = bool(headers & {"id", "national"})
    return bool(
        named and not headers & _HOUSEHOLD_CODES and values.spelling.lengths.mean() >= 5 and not values.is_common(0.001)
    )
