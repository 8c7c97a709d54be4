"""Comparing dates, amounts, codes and categories."""

import numpy as np

from reviewapp.matching.comparing.outcomes import PART, SLIP, Outcome
from reviewapp.matching.results import Agreement
from reviewapp.matching.spelling import only_where
from reviewapp.matching.values import Values

# Where only years are known, most of those in one decade are a digit apart.
OTHER_YEAR = Outcome("is a few years apart", 0.01, Agreement.DIFFERENT, loose=True)
_DAYS = (1, 3, 7, 14, 45)
_SHARES = (0.005, 0.015, 0.03, 0.06, 0.12, 0.25, 0.5)


def day_numbers(dates: np.ndarray) -> np.ndarray:
    """Days since 1970 of yyyymmdd numbers; NaN unless the month and day are known and possible."""
    year, month, day = _date_parts(dates)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]").astype(np.int64) + day - 1
    return np.where((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31), days, np.nan)


def _date_parts(dates: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    whole = np.nan_to_num(dates).astype(np.int32)
    return whole // 10_000, whole // 100 % 100, whole % 100


class DateComparer:
    """Dates are alike by a slip in writing them, or by nearness in time; never by sharing characters."""

    outcomes = (
        Outcome("has day and month swapped", 0.01),
        Outcome("is less exact on one side", 0.01),
        *(Outcome(f"is within {days} day{'s' * (days > 1)}", 0.02 / (1 + place)) for place, days in enumerate(_DAYS)),
        OTHER_YEAR,
        Outcome("is one digit apart", 0.05),
        Outcome("is in the same year", 0.005, loose=True),
    )

    def __init__(self, values: Values) -> None:
        self._spelling = values.spelling
        self._days = day_numbers(values.numbers).astype(np.float32)
        self._year, self._month, self._day = (part.astype(np.int16) for part in _date_parts(values.numbers))
        # The first of January is how many registers write "some time that year".
        self._year_only = (self._month == 0) | (self._month == 1) & (self._day == 1)

    def __call__(self, first: np.ndarray, second: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        year, month, day = self._year, self._month, self._day
        same_year = (year[first] == year[second]) & (year[first] > 0)
        same_month, same_day = month[first] == month[second], day[first] == day[second]
        apart = np.nan_to_num(np.abs(self._days[first] - self._days[second]), nan=1e5)
        doubtful = (same_year & (same_month | same_day)) | (same_month & same_day) | (apart == 1e5)
        slip = only_where(doubtful, self._spelling.edits, first, second) == 1
        vague = self._year_only[first] | self._year_only[second] | same_month & (day[first] * day[second] == 0)
        masks = [
            same_year & (month[first] == day[second]) & (day[first] == month[second]),
            same_year & vague & (apart > _DAYS[-1]),
            *(apart <= days for days in _DAYS),
            (month[first] + month[second] == 0) & (np.abs(year[first] - year[second]) < 10) & (year[first] > 0),
            slip & (self._spelling.shorter(first, second) >= 6),
            same_year,
        ]
        return masks, np.maximum(1 - np.log1p(apart) / 8, 0)


class AmountComparer:
    outcomes = (
        *(Outcome(f"is within {100 * share:g}%", 0.04) for share in _SHARES),
        Outcome("is zero on one side", 0.01, Agreement.DIFFERENT),  # which often stands for "not known"
    )

    def __init__(self, values: Values) -> None:
        self._amounts = values.numbers

    def __call__(self, first: np.ndarray, second: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        ours, theirs = self._amounts[first], self._amounts[second]
        apart = np.abs(ours - theirs) / np.maximum(np.maximum(np.abs(ours), np.abs(theirs)), 1e-300)
        apart = np.nan_to_num(apart, nan=1.0)
        zero = (ours == 0) | (theirs == 0)
        return [*(apart <= share for share in _SHARES), zero], np.where(zero, 0.5, np.maximum(1 - np.sqrt(apart), 0))


class CodeComparer:
    """Identifiers, phone numbers and postcodes; and categories, whose values are compared the same way."""

    outcomes = (SLIP, PART, Outcome("is two typing slips apart", 0.02), Outcome("starts the same", 0.01))

    def __init__(self, values: Values) -> None:
        self._spelling = values.spelling

    def __call__(self, first: np.ndarray, second: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        spelling = self._spelling
        shorter, longer = spelling.shorter(first, second), spelling.longer(first, second)
        hopeful = (longer > 1) & ((spelling.overlap(first, second) >= 0.45) | (shorter <= 5))
        edits = only_where(hopeful & (shorter > 1), spelling.edits, first, second, 99)
        same_initial = spelling.initials[first] == spelling.initials[second]
        start = only_where(hopeful & same_initial & (edits > 1), spelling.common_start, first, second)
        end = only_where((edits > 1) & (edits == longer - shorter), spelling.common_end, first, second)
        masks = [
            (edits == 1) & (longer >= 3),
            (start == shorter) | (end == shorter) & (shorter >= 4),
            (edits == 2) & (shorter >= 6),
            (start >= 3) & (start >= longer / 2),
        ]
        return masks, np.maximum(1 - edits / longer, 0)
