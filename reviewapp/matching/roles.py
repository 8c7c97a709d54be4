"""The part that each field plays in telling records apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewapp.matching.values import Values
from reviewapp.tables.headers import meaning
from reviewapp.tables.kinds import Kind

_NAMING = (Kind.GIVEN_NAME, Kind.SURNAME, Kind.NAME, Kind.ORGANISATION)
_STRUCTURED = (Kind.GIVEN_NAME, Kind.SURNAME, Kind.NAME, Kind.ADDRESS, Kind.DATE, Kind.CODE, Kind.NUMBER)
_CONTACTS = {"phone", "fax", "email", "website"}
_PLACES = {"postcode", "house", "street", "address", "city"}
_HOUSEHOLD_CODES = _CONTACTS | _PLACES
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
        return cls(
            _naming(values, filled),
            tuple(i for i in filled if values[i].kind is Kind.DATE)[:1],
            tuple(i for i, each in enumerate(values) if _is_identifier(each)),
            tuple(i for i, each in enumerate(values) if "middle" in _headers(each)),
            tuple(i for i, each in enumerate(values) if _headers(each) & _CONTACTS and each.is_telling),
            tuple(i for i, each in enumerate(values) if each.kind is Kind.ADDRESS or _headers(each) & _PLACES),
            sum(values[i].kind in _STRUCTURED and values[i].is_telling for i in filled),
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
    codes = np.array([each.codes[0][:: len(each.codes[0]) // _SAMPLE + 1] for each in values])
    counts = np.unique(codes[:, (codes >= 0).all(0)], axis=1, return_counts=True)[1]
    return float(counts @ (counts - 1) / max(int(counts.sum()) ** 2, 1))


def _naming(values: Sequence[Values], filled: Sequence[int]) -> tuple[int, ...]:
    """`filled` are the fields to choose from, the most telling first."""
    names = [i for kind in _NAMING for i in filled if values[i].kind is kind][:2]
    texts = [i for i in filled if values[i].kind is Kind.TEXT]
    titles = [i for i in texts if _headers(values[i]) & {"title", "name"}][:1]
    # An organisation that has many titles is their maker or publisher.
    makers = [i for i in names if values[i].kind is Kind.ORGANISATION]
    if titles and names == makers and all(values[i].chance > 5 * values[titles[0]].chance for i in makers):
        return tuple(titles)
    return tuple(names or texts[:1])


def _headers(values: Values) -> frozenset[str]:
    return meaning(" ".join(values.field.left.names)) | meaning(" ".join(values.field.right.names))


def _is_identifier(values: Values) -> bool:
    if values.kind is not Kind.CODE or not len(values.text):
        return False
    headers = _headers(values)
    named = bool(headers & {"id", "national"})
    return bool(
        named and not headers & _HOUSEHOLD_CODES and values.spelling.lengths.mean() >= 5 and not values.is_common(0.001)
    )
