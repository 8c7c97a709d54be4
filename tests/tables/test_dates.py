from datetime import date, timedelta

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.tables.dates import date_order, parse_dates
from reviewapp.tables.kinds import DateOrder


def parsed(*values, order=None):
    return parse_dates(pa.array(values, pa.string()), order).tolist()


@pytest.mark.parametrize(
    "text",
    [
        *("1980-04-23", "1980/4/23", "19800423", "23041980", "23.04.80", "4/23/1980", " 23-Apr-80 ", "23APR1980"),
        *("Wednesday, April 23rd, 1980", "23 de abril de 1980", "23 апреля 1980 г.", "1980年4月23日", "23. Apr. 1980"),
        *("1980-04-23T10:15:00+02:00", "4/23/1980 12:00:00 AM", "23APR1980:00:00:00", "29334", "19800423.0"),
    ],
)
def test_the_usual_spellings(text):
    assert parsed(text) == [19800423]


def test_partial_dates_keep_what_is_known():
    assert parsed("1980", "(1980).", "c. 1980", "1980-??-??", "00.00.1980") == [19800000] * 5
    assert parsed("April 1980", "1980-04", "04/1980", "Apr-80", "1980 4 ") == [19800400] * 5


def test_impossible_dates_are_not_guessed():
    assert parsed("2000-14-24", "1981-02-29", "31/04/1980", "12.50", "soon", "", "1 2 3 4", "9" * 30) == [0] * 8


@pytest.mark.parametrize(
    ("values", "order"),
    [
        (["03/04/1980", "25/12/1990"], DateOrder.DAY_FIRST),
        (["03/04/1980", "12/25/1990"], DateOrder.MONTH_FIRST),
        (["03/04/1980", "25/12/1990", "26/12/1990", "27/12/1990", "12/28/1990"], DateOrder.DAY_FIRST),
        (["1980-04-03"], DateOrder.YEAR_FIRST),
        (["03/04/1980", "05/06/1990"], None),
        (["03/04/1980", "1990-12-25"], None),
        (["03/04/1980", "25/12/1990", "12/25/1990"], None),
        (["03/04/1980", "1990-12-25", "1991-12-25", "1992-12-25"], None),
        (["21-03-15", "22-11-30", "19-07-04"], None),
        (["21-03-15", "85-11-30"], DateOrder.YEAR_FIRST),
        (["21-Mar-15", "22-Nov-30"], DateOrder.DAY_FIRST),
    ],
)
def test_the_other_values_settle_the_order(values, order):
    assert date_order(pa.array(values)) is order


@pytest.mark.parametrize("form", ["%y-%m-%d", "%d-%m-%y", "%y%m%d", "%m/%d/%y"])
def test_recent_short_years_are_told_from_days(form):
    days = [date(2011, 1, 1) + timedelta(37 * step) for step in range(90)]
    assert parsed(*(day.strftime(form) for day in days)) == [int(f"{day:%Y%m%d}") for day in days]


def test_a_minority_in_another_form_settles_its_own_order():
    assert parsed("03/04/1980", "12/25/1990", "1970-01-02", "1971-01-02", "1972-01-02")[0] == 19800304


def test_a_given_order_decides_only_the_ambiguous_values():
    values = "03/04/1980", "25/12/1990", "1970-01-02", "5 May 1960"
    assert parsed(*values, order=DateOrder.MONTH_FIRST) == [19800304, 19901225, 19700102, 19600505]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.dates(date(1931, 1, 1), date(2030, 12, 31)), st.sampled_from(DateOrder), st.sampled_from(["", "/", ". "]))
def test_a_written_date_is_read_back(day, order, separator):
    for year in "Yy":
        text = day.strftime(separator.join(f"%{year if part == 'y' else part}" for part in order))
        assert parsed(text, order=order) == [int(f"{day:%Y%m%d}")]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.text("0123456789/-. :?may٣", max_size=12), max_size=5))
def test_whatever_is_read_is_a_real_date(values):
    for number in filter(None, parsed(*values)):
        assert date(number // 10_000, number // 100 % 100 or 1, number % 100 or 1).year >= 1000
