import numpy as np
import pyarrow as pa
import pytest

from reviewapp.tables.kinds import Kind
from reviewapp.tables.placeholders import find_placeholders

IDS = {str(4_000_003 + 7 * number): 1 for number in range(500)}
DATES = {f"19{year}-03-{day}": 2 for year in range(50, 90) for day in range(10, 20)}
SURNAMES = {f"Name{number}": 2 for number in range(500)}


def flagged(kind, counts):
    found = find_placeholders(pa.array(list(counts), pa.string()), np.array(list(counts.values())), kind)
    return {value for value, is_placeholder in zip(counts, found, strict=True) if is_placeholder}


@pytest.mark.parametrize("kind", Kind)
def test_words_for_missing_in_any_language_and_kind(kind):
    words = {"", " - ", "?", "Unknown", "N/A", "n.a.", "k.A.", "Inconnu", "нет данных", "Não informado", "XXX"}
    assert flagged(kind, dict.fromkeys([*words, "ND", "Ka", "Nunn"], 1)) == words


def test_default_dates_in_any_spelling():
    defaults = {"1900-01-01", "01/01/1900", "0000-00-00", "9999-12-31 00:00:00", "30.12.1899", "1/1/0001"}
    assert flagged(Kind.DATE, DATES | dict.fromkeys(defaults, 1) | {"1970-01-01": 2}) == defaults


def test_made_up_codes():
    codes = {"999-99-9999", "000-00-0000", "123456789", "noemail@noemail.com"}
    assert flagged(Kind.CODE, IDS | dict.fromkeys(codes, 1) | {"22222": 1}) == codes


def test_a_spike_in_an_otherwise_near_unique_column():
    assert flagged(Kind.CODE, IDS | {"5550100": 25}) == {"5550100"}
    assert flagged(Kind.DATE, DATES | {"1970-01-01": 40}) == {"1970-01-01"}


def test_truly_frequent_values_are_kept():
    assert not flagged(Kind.SURNAME, SURNAMES | {"Smith": 5000})
    assert not flagged(Kind.CODE, dict.fromkeys(IDS, 20) | {"10001": 900})  # the postcode of a town's centre
    assert not flagged(Kind.CODE, {code: 300 // rank + 1 for rank, code in enumerate(IDS, 1)})  # large clusters


def test_null_and_na_are_surnames_unless_an_export_wrote_them():
    assert not flagged(Kind.SURNAME, SURNAMES | {"Null": 1, "NULL": 1, "NA": 2, "None": 1, "Na": 60})
    assert flagged(Kind.SURNAME, SURNAMES | {"NULL": 60, "Null": 1}) == {"NULL"}
    assert flagged(Kind.CODE, IDS | {"NULL": 1}) == {"NULL"}


def test_what_a_spreadsheet_leaves_of_a_lost_value_is_a_placeholder():
    marks = {"#NAME?", "#REF!", "#N/A", "\\N"}
    assert flagged(Kind.SURNAME, SURNAMES | dict.fromkeys(marks, 2)) == marks
    assert flagged(Kind.CODE, IDS | {"4.47946E+11": 2, "4,47946E+11": 1, "9e42": 1}) == {"4.47946E+11", "4,47946E+11"}
