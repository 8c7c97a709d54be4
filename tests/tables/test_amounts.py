import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.tables.amounts import parse_amounts


def parsed(*values):
    return parse_amounts(pa.array(values, pa.string())).tolist()


@pytest.mark.parametrize(
    "text", ["1234.5", "$1,234.50", "1.234,50 €", "EUR 1 234,5", "CHF 1'234.50", "R$ 1.234,50", "1\u00a0234,50 руб."]
)
def test_currencies_groups_and_either_decimal_mark(text):
    assert parsed(text) == [1234.5]


def test_negative_amounts():
    assert parsed("-12.5", "(12.50)", "12.50-", "-$12.50", "$-12.50", "−12,5") == [-12.5] * 6


def test_the_other_values_settle_a_mark_before_three_digits():
    assert parsed("1.234", "5,50") == [1234, 5.5]
    assert parsed("1.234", "5.50") == [1.234, 5.5]
    assert parsed("1,234", "5,50") == [1.234, 5.5]
    assert parsed("1,234", "12,34,567") == [1234, 1234567]


def test_other_text_is_not_a_number():
    assert np.isnan(parsed("", "free", "1.2.3", "9e42", "12-34", "2020-01-01", "inf", "12 High Street")).all()


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.integers(-(10**11), 10**11), max_size=5), st.sampled_from([",.", ".,", " ,"]))
def test_written_amounts_are_read_back(cents, marks):
    texts = [f"{each / 100:,.2f}".translate(str.maketrans(",.", marks)) for each in cents]
    assert parsed(*texts) == [each / 100 for each in cents]
