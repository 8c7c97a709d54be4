"""The kinds of value that a column can hold."""

from enum import StrEnum


class Kind(StrEnum):
    GIVEN_NAME = "given name"
    SURNAME = "surname"
    NAME = "name"  # a person's whole name, or a part whose role is unknown
    ORGANISATION = "organisation"
    ADDRESS = "address"
    DATE = "date"
    NUMBER = "number"  # an amount: near values are alike
    CODE = "code"  # an identifier, phone, postcode or email: only typing slips are alike
    CATEGORY = "category"  # one of a few values
    TEXT = "text"
    LONG_TEXT = "long text"


PART_KINDS = (Kind.GIVEN_NAME, Kind.SURNAME)
PERSONAL_KINDS = frozenset({*PART_KINDS, Kind.NAME})


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"
