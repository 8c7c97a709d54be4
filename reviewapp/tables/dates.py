"""Read dates as people write them. A date is the integer yyyymmdd, with 00 for an unknown month or day."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables import vocabulary
from reviewapp.tables.cleaning import clean, to_ascii
from reviewapp.tables.kinds import DateOrder, Kind
from reviewapp.tables.strings import Words, among, change_where, lengths, look_up, mask, matches

_TIME = r"(?i)[t ,:]+\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?(z|utc|gmt|[+-]\d\d:?(\d\d)?)?"
_UNKNOWN_PART = r"(?i)\?\?|\b(xx|uu|unk)\b"
_LAST_SHORT_YEAR = 30  # "30" is 2030 and "31" is 1931
_DAYS_IN_MONTH = np.array([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30")
_POSITIONS = {DateOrder.DAY_FIRST: (2, 1, 0), DateOrder.MONTH_FIRST: (2, 0, 1), DateOrder.YEAR_FIRST: (0, 1, 2)}
_STRAYS = 0.05  # up to this share of a column in another form is taken for slips, and raises no question

_Readings = dict[DateOrder, np.ndarray]  # the dates that the values are in each order


@dataclass(frozen=True)
class _Parts:
    """Up to three parts of each value, as (3, values) arrays."""

    number: np.ndarray
    digits: np.ndarray  # 0 for a month's name, and for an absent part
    count: np.ndarray  # (values,): 0 where the value cannot be a date


def parse_dates(values: pa.Array, order: DateOrder | None = None) -> np.ndarray:
    """Each value as int32 yyyymmdd, or 0 where it is not a date.

    `order` settles only the values that can be read in several ways. Without it the other values settle
    the order, and failing that the day is taken to come first.
    """
    readings = _readings(values)
    dates = readings[order or _likeliest(readings)[0]]
    for other in sorted(readings.values(), key=lambda other: -np.count_nonzero(other[dates == 0])):
        dates = np.where(dates > 0, dates, other)
    return dates.astype(np.int32)


def date_order(values: pa.Array) -> DateOrder | None:
    """The order that most values allow, or None if another is as likely and would give other dates."""
    best, *rivals = possible_orders(values)
    return None if rivals else best


def possible_orders(values: pa.Array) -> list[DateOrder]:
    """The likeliest order, and any that are as likely and would give other dates."""
    readings = _readings(values)
    orders, year_first = _likeliest(readings), readings[DateOrder.YEAR_FIRST]
    if orders == [DateOrder.YEAR_FIRST] and not any(_differ(year_first, other) for other in readings.values()):
        # Such dates read the same whatever the order, so they settle nothing about others among them.
        rest = {order: np.where(year_first > 0, 0, dates) for order, dates in readings.items()}
        if np.count_nonzero(rest[DateOrder.DAY_FIRST]) > _STRAYS * len(values) and len(_likeliest(rest)) > 1:
            return _likeliest(rest)
    return orders


def depends_on_order(values: pa.Array, orders: list[DateOrder]) -> bool:
    """Whether the choice changes how the values compare with each other, as swapping every day and month does not."""
    readings = _readings(values)
    is_date = np.any([dates > 0 for dates in readings.values()], axis=0)
    either_way = np.all([readings[order] > 0 for order in orders], axis=0)
    return DateOrder.YEAR_FIRST in orders or bool(np.sum(is_date & ~either_way) > _STRAYS * len(values))


def _likeliest(readings: _Readings) -> list[DateOrder]:
    best, *others = sorted(readings, key=lambda order: -np.count_nonzero(readings[order]))
    orders = [best, *(other for other in others if _is_rival(readings[other], readings[best]))]
    if len(orders) > 1 and DateOrder.YEAR_FIRST in orders:
        ordinary = [order for order in orders if _has_ordinary_days(readings[order])]
        return ordinary if len(ordinary) == 1 else orders
    return orders


def _is_rival(dates: np.ndarray, best: np.ndarray) -> bool:
    return _differ(dates, best) and bool(np.sum((best > 0) & (dates == 0)) <= 2 * np.sum((dates > 0) & (best == 0)))


def _differ(dates: np.ndarray, others: np.ndarray) -> bool:
    return bool(np.any((dates > 0) & (others > 0) & (dates != others)))


def _has_ordinary_days(dates: np.ndarray) -> bool:
    """Tells the two ends of 21-03-15 apart: days run to the end of the month, and vary more than such years do."""
    days, years = np.unique(dates[dates > 0] % 100), np.unique(dates[dates > 0] // 10_000)
    return len(days) > max(len(years), 9) and days[-1] >= 28


def _readings(values: pa.Array) -> _Readings:
    parts = _split(values)
    return {order: _read(parts, order) for order in DateOrder}


def _split(values: pa.Array) -> _Parts:
    words = _words(values)
    named = among(words.text, _months())
    text = look_up(words.text, _months())
    numeric = mask(pc.ascii_is_decimal(text)) & (lengths(text) <= 8)
    count = np.where(words.any(~numeric) | (words.counts > 3), 0, words.counts)
    kept = count[words.owner] > 0
    owner = words.owner[kept]
    position = np.arange(len(owner)) - np.searchsorted(owner, owner)
    number, digits = np.zeros((2, 3, len(values)), np.int64)
    number[position, owner] = text.filter(kept).cast(pa.int64()).to_numpy()
    digits[position, owner] = np.where(named, 0, lengths(text))[kept]
    return _Parts(number, digits, count)


def _words(values: pa.Array) -> Words:
    def simplify(text: pa.Array) -> pa.Array:
        text = pc.replace_substring_regex(text, _TIME, " ")
        text = pc.replace_substring_regex(text, _UNKNOWN_PART, "00")
        text = pc.replace_substring_regex(text, r"^(\d+)\.0$", r"\1")
        return pc.replace_substring_regex(text, r"([A-Za-z]+)", r" \1 ")

    values = to_ascii(values)
    values = change_where(values, matches(values, r"[A-Za-z:?]|\.0$"), simplify)
    words = Words.split(clean(values, Kind.TEXT))
    return words.without(among(words.text, vocabulary.words("date-fillers")))


@cache
def _months() -> dict[str, str]:
    """Each month's names, and their unambiguous beginnings, with its number."""
    meanings: dict[str, set[str]] = {}
    for number, names in vocabulary.groups("months").items():
        for beginning in (name[:end] for name in names for end in range(3, len(name) + 1)):
            meanings.setdefault(beginning, set()).add(number)
    return {beginning: min(numbers) for beginning, numbers in meanings.items() if len(numbers) == 1}


def _read(parts: _Parts, order: DateOrder) -> np.ndarray:
    """The date that each value is in this order, or 0."""
    return np.select(
        [parts.count == 3, parts.count == 2, parts.count == 1],
        [_from_three(parts, order), _from_two(parts), _from_one(parts.number[0], parts.digits[0], order)],
    )


def _from_three(parts: _Parts, order: DateOrder) -> np.ndarray:
    year, month, day = _POSITIONS[order]
    fits = np.isin(parts.digits[day], (1, 2)) & (parts.digits[month] <= 2)
    if order is DateOrder.YEAR_FIRST:
        fits &= (parts.digits[month] > 0) | (parts.number[year] > 31)  # nobody means 2023 by 23-Apr-20
    return fits * _date(_year(parts.number[year], parts.digits[year]), parts.number[month], parts.number[day])


def _from_two(parts: _Parts) -> np.ndarray:
    """A year and a month, in either order. A short year needs the month's name: "12.50" is no date."""
    (first, second, _), (first_digits, second_digits, _) = parts.number, parts.digits
    year_last = (second_digits == 4) & (first_digits <= 2) | (first_digits == 0)
    return np.select(
        [(first_digits == 4) & (second_digits <= 2), year_last],
        [_date(first, second, 0), _date(_year(second, second_digits), first, 0)],
    )


def _from_one(number: np.ndarray, digits: np.ndarray, order: DateOrder) -> np.ndarray:
    """A year, a spreadsheet's count of days, or a date without separators."""
    if order is DateOrder.YEAR_FIRST:
        long = _date(number // 10_000, number // 100 % 100, number % 100) * (digits == 8)
        short = _date(_year(number // 10_000, 2), number // 100 % 100, number % 100)
    else:
        _, month, day = _POSITIONS[order]
        pairs = (number // 1_000_000, number // 10_000 % 100)
        long = _date(number % 10_000, pairs[month], pairs[day])
        pairs = (number // 10_000, number // 100 % 100)
        short = _date(_year(number % 100, 2), pairs[month], pairs[day])
    return np.select(
        [digits == 4, digits == 5, digits == 6, digits >= 7], [_date(number, 0, 0), _from_serial(number), short, long]
    )


def _from_serial(number: np.ndarray) -> np.ndarray:
    days = _SPREADSHEET_EPOCH + np.minimum(number, 99_999)
    months = days.astype("datetime64[M]")
    elapsed = months.astype(np.int64)
    return _date(1970 + elapsed // 12, elapsed % 12 + 1, (days - months).astype(np.int64) + 1)


def _year(number: np.ndarray, digits: np.ndarray | int) -> np.ndarray:
    century = np.where(number <= _LAST_SHORT_YEAR, 2000, 1900)
    return np.where(digits == 2, century + number, np.where(digits == 4, number, 0))


def _date(year: np.ndarray, month: np.ndarray | int, day: np.ndarray | int) -> np.ndarray:
    leap = (year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0))
    last_day = _DAYS_IN_MONTH[np.minimum(month, 12)] - ((month == 2) & ~leap)
    valid = (year >= 1000) & (year <= 2199) & (month <= 12) & (day <= last_day)
    return np.where(valid, year * 10_000 + month * 100 + day, 0)


def spread_like_births(dates: np.ndarray) -> bool:
    """Whether yyyymmdd numbers (0 where unread) are mostly whole dates, and span a generation or more."""
    years = dates[dates % 100 > 0] // 10_000
    return 2 * len(years) > len(dates) and bool(np.ptp(np.quantile(years, [0.1, 0.9])) >= 20)
