import re

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.tables.cleaning import LEGAL_FORMS, clean, name_part
from reviewapp.tables.kinds import Kind


def cleaned(kind, *values):
    return clean(pa.array(values, pa.string()), kind).to_pylist()


@pytest.mark.parametrize(
    ("kind", "expected", "spellings"),
    [
        (Kind.NAME, "jose oneil", ["Dr. José O'Neil", "JOSE  O’NEIL", "Jose\u0301 Oneil, PhD"]),
        (Kind.NAME, "sergey ilin", ["Сергей Ильин", "Серге\u0438\u0306 Ильин", "Mr Sergey Il'in"]),
        (Kind.NAME, "john hay jr", ["John Hay, Junior", "Sr. John Hay Jr."]),
        (Kind.NAME, "wang xiao ming", ["王小明", "Wang Xiao-Ming"]),
        (Kind.SURNAME, "lord", ["Lord"]),
        (Kind.GIVEN_NAME, "junior", ["Junior"]),
        (Kind.ORGANISATION, "ibm corp", ["The I.B.M. Corporation", "IBM® Corp.", "I B M CORP"]),
        (Kind.ORGANISATION, "muller gmbh co kg", ["Müller G.m.b.H. & Co. KG", "Muller GmbH und Co KG"]),
        (Kind.ORGANISATION, "acme sa", ["Acme S.A.", "ACME, Sociedad Anónima", "Acme S.A. de C.V."]),
        (Kind.ORGANISATION, "vesna ooo", ["«Весна» ООО", "Весна, общество с ограниченной ответственностью"]),
        (Kind.ADDRESS, "12 ne 5 st", ["12 North East Fifth Street", "12 NE 5th St."]),
        (Kind.ADDRESS, "haupt st 5", ["Hauptstraße 5", "Hauptstr. Nr. 5", "Haupt-Strasse 5"]),
        (Kind.ADDRESS, "pobox 4", ["P.O. Box 4", "Postfach 4"]),
        (Kind.CODE, "2079460000", ["+44 (0)20 7946 0000", "020-7946-0000", "0044 20 7946 0000"]),
        (Kind.CODE, "2125550100", ["1-212-555-0100", "(212) 555 0100", "+12125550100"]),
        (Kind.CODE, "2134", ["02134", "2134", "2134.0"]),
        (Kind.CODE, "12345678", ["0012345678"]),
        (Kind.CODE, "sk104sw", ["SK10 4SW", "sk104sw"]),
        (Kind.CATEGORY, "f", ["F", "Female", "weiblich", "Ж"]),
        (Kind.TEXT, "dlg0452w 7 3 cu ft", ["DLG0452W 7.3 Cu. Ft."]),
    ],
)
def test_spellings_of_one_value_meet(kind, expected, spellings):
    assert cleaned(kind, *spellings) == [expected] * len(spellings)


def test_w_is_female_only_against_m():
    assert cleaned(Kind.CATEGORY, "m", "w") == ["m", "f"]
    assert cleaned(Kind.CATEGORY, "B", "W") == ["b", "w"]


def test_legal_forms_are_exported_as_they_are_cleaned():
    assert set(cleaned(Kind.ORGANISATION, "Limited", "L.L.C.", "Sp. z o.o.", "Aktiengesellschaft")) <= LEGAL_FORMS


@pytest.mark.parametrize("kind", [kind for kind in Kind if kind is not Kind.CATEGORY])
@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.lists(st.text(max_size=12) | st.sampled_from(["Mr", "S", "a.", "po", "box", "no", "'"]), max_size=6))
def test_each_value_is_cleaned_on_its_own_into_plain_words(kind, values):
    together = clean(pa.array(["sliced off", *values])[1:], kind).to_pylist()
    assert together == [cleaned(kind, value)[0] for value in values]
    assert all(re.fullmatch(r"([a-z0-9]+( [a-z0-9]+)*)?", value) for value in together)


def test_the_parts_of_a_whole_name():
    names = pa.array(["Dr Ann Marie Lee", "Lee, Ann Marie", "Ann Lee, Jr.", ""])
    assert name_part(names, Kind.GIVEN_NAME).to_pylist() == ["ann", "ann", "ann", ""]
    assert name_part(names, Kind.SURNAME).to_pylist() == ["lee", "lee", "lee", ""]
