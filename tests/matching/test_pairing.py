import random
from itertools import islice

import pyarrow as pa
import pytest

from reviewapp.matching.pairing import column_uses, pair_columns
from reviewapp.matching.settings import Columns
from reviewapp.tables.kinds import DateOrder, Kind
from reviewapp.workflow.sample import make_sample
from reviewapp.workflow.sample_people import Population

PEOPLE = list(islice(Population(random.Random(0)).people(), 400))
random.Random(0).shuffle(PEOPLE)
LEFT, RIGHT = PEOPLE[:300], PEOPLE[:99:-1]
NAMES = {"first": "{0.given}", "last": "{0.surname}"}


def table(people, columns):
    """`columns` maps each header to a format string of the person, or to a list of values."""
    return pa.table(
        {
            header: [form.format(person) for person in people] if isinstance(form, str) else [*map(str, form)]
            for header, form in columns.items()
        }
    )


def fields(left, right):
    return {field.name: field for field in pair_columns(table(LEFT, left), table(RIGHT, right))}


def pairing(left, right):
    return {field.left.names: field.right.names for field in fields(left, right).values()}


def test_the_sample_pairs_the_same_with_and_without_its_headers():
    sample = make_sample(600)
    left, right = sample.left.drop_columns("id"), sample.right.drop_columns("id")
    expected = [(0, 1), (1, 0), (2, 3), (3, 4), (4, 5), (5, 6), (6, 7), (7, 8)]
    headless = [each.rename_columns([f"V{number}" for number in range(each.num_columns)]) for each in (left, right)]
    for one, other in ((left, right), headless):
        found = pair_columns(one, other)
        places = [(one.column_names.index(*f.left.names), other.column_names.index(*f.right.names)) for f in found]
        assert places == expected
        assert [field.kind for field in found[:5]] == [
            Kind.GIVEN_NAME,
            Kind.SURNAME,
            Kind.DATE,
            Kind.CATEGORY,
            Kind.ADDRESS,
        ]


def test_the_order_of_the_rows_makes_no_difference():
    sample = make_sample(1500)
    order = random.Random(1).sample(range(1500), 1500)
    assert pair_columns(sample.left.take(order), sample.right.take(order)) == pair_columns(sample.left, sample.right)


@pytest.mark.parametrize("header", ["Last Name", "surname", "LNAME", "Apellidos", "Фамилия"])
def test_headers_pair_columns_that_share_no_values(header):
    left = pa.table({"family_name": ["Quayle", "Ito"], "town": ["Ely", "Rye"]})
    right = pa.table({"Wohnort": ["Ulm", "Hof"], header: ["Brandt", "Vos"]})
    assert [field.right.names for field in pair_columns(left, right)] == [(header,), ("Wohnort",)]


def test_content_overrules_headers_that_are_wrong():
    left = NAMES | {"dob": "{0.born}", "phone": "{0.home.phone}"}
    right = NAMES | {"dob": "{0.home.phone}", "phone": "{0.born}"}
    assert pairing(left, right)["dob",] == ("phone",)


def test_rows_in_common_tell_apart_columns_that_look_alike():
    def dates(people, salt):
        return [
            f"19{(chance := random.Random(f'{each}{salt}')).randint(40, 99)}-0{chance.randint(1, 9)}-15"
            for each in people
        ]

    left = {"a": "{0.given} {0.surname}", "b": dates(LEFT, 1), "c": dates(LEFT, 2)}
    right = {"a": "{0.given} {0.surname}", "b": dates(RIGHT, 2), "c": dates(RIGHT, 1)}
    assert pairing(left, right) == {("a",): ("a",), ("b",): ("c",), ("c",): ("b",)}


def test_columns_on_one_side_only_are_left_out():
    left = NAMES | {"birth_date": "{0.born}", "town": "{0.home.town}"}
    right = NAMES | {"date_of_death": ["2020-01-13", "2021-05-14"] * 150, "V9": "{0.home.phone}"}
    assert list(fields(left, right)) == ["first", "last"]


@pytest.mark.parametrize("header", ["name", "V1"])
@pytest.mark.parametrize(("form", "order"), [("{0.given} {0.surname}", 1), ("{0.surname}, {0.given}", -1)])
def test_a_whole_name_against_its_parts(header, form, order):
    [field] = fields({header: form}, NAMES | {"town": "{0.home.town}"}).values()
    assert (field.kind, field.right.names) == (Kind.NAME, ("first", "last")[::order])


def test_a_whole_name_against_its_parts_in_tiny_tables():
    left = pa.table({"name": ["Ada Quayle", "Tom Ito"]})
    [field] = pair_columns(left, pa.table({"first": ["Ida", "Bo"], "last": ["Vos", "Brandt"]}))
    assert (field.kind, field.right.names) == (Kind.NAME, ("first", "last"))


def test_a_whole_address_against_its_parts():
    parts = {"zip": "{0.home.postcode}", "street": "{0.home.address}", "town": "{0.home.town}", "sex": "{0.sex}"}
    whole = {"address": "{0.home.address}, {0.home.town}, {0.home.postcode}"}
    assert pairing(parts, whole) == {("street", "town", "zip"): ("address",)}


@pytest.mark.parametrize("headers", [("Tag", "Monat", "Jahr"), ("dob_dd", "dob_mm", "dob_yy"), ("V1", "V2", "V3")])
def test_a_date_in_three_columns(headers):
    parts = dict(zip(headers, ("{0.born.day}", "{0.born.month}", "{0.born.year}"), strict=True))
    found = fields(NAMES | {"born": "{0.born}"}, NAMES | parts)
    assert found["born"].right == Columns(headers[::-1], date_order=DateOrder.YEAR_FIRST)
    assert column_uses(list(found.values()), "right").keys() == NAMES.keys()


def test_a_column_does_not_join_a_whole_that_lacks_it():
    left = {"name": "{0.given} Q {0.surname}", "address": "{0.home.address}, {0.home.town}"}
    right = NAMES | {"V1": "{0.sex}", "street": "{0.home.address}", "middle_name": "{0.home.town}"}
    assert pairing(left, right) == {("name",): ("first", "last"), ("address",): ("street",)}


def test_a_bare_name_is_the_part_that_is_left_over():
    found = fields({"Name": "{0.surname}", "Vorname": "{0.given}"}, {"nombre": "{0.given}", "apellidos": "{0.surname}"})
    assert (found["Name"].right.names, found["Name"].kind) == (("apellidos",), Kind.SURNAME)
    assert found["Vorname"].right.names == ("nombre",)


def test_alias_columns_and_cells_with_several_values():
    columns = NAMES | {
        "maiden_name": "{0.surname}",
        "mother_maiden_name": "{0.surname}",
        "address_1": "{0.home.address}",
        "address_2": "{0.home.town}",
        "previous address": "{0.home.address}",
        "phone": "{0.home.phone}; 07700 900123",
        "phone2": "{0.home.phone}",
    }
    assert [field.left for field in pair_columns(table(LEFT, columns), None)] == [
        Columns(("first",)),
        Columns(("last",), ("maiden_name",)),
        Columns(("mother_maiden_name",)),
        Columns(("address_1",), ("previous address",)),
        Columns(("address_2",)),
        Columns(("phone",), ("phone2",), ";"),
    ]


def test_empty_constant_and_numbering_columns_are_left_out():
    useless = NAMES | {"blank": "", "gone": "n/a", "country": "GB", "n": range(1, 301), "key": range(7001, 7301)}
    assert list(fields(useless, useless)) == ["first", "last"]
    assert [field.name for field in pair_columns(table(LEFT, useless), None)] == ["first", "last"]


def test_row_numbers_are_left_out_even_where_the_files_are_in_step():
    numbered = table(LEFT, NAMES | {"n": range(1, 301)})
    assert [field.name for field in pair_columns(numbered, numbered)] == ["first", "last"]


def test_consecutive_numbers_that_identify_people_are_kept():
    left, right = NAMES | {"member": range(1, 301)}, NAMES | {"member": range(400, 100, -1)}
    assert fields(left, right)["member"].kind is Kind.CODE


def test_a_column_that_the_sample_of_rows_finds_empty_is_kept():
    rows = pa.table(
        {"surname": [f"Name{number % 900}" for number in range(30_000)], "fax": ["5550100", "5550199"] + [""] * 29_998}
    )
    assert [field.name for field in pair_columns(rows, None)] == ["surname", "fax"]


def test_one_row_is_not_a_set_of_constants():
    assert len(pair_columns(table(LEFT[:1], NAMES), table(RIGHT, NAMES))) == 2
    assert len(pair_columns(table(LEFT[:1], NAMES), table(LEFT[:1], NAMES))) == 2


def test_tables_with_nothing_to_compare():
    assert pair_columns(table([], NAMES).cast(table(LEFT, NAMES).schema), table(RIGHT, NAMES)) == ()
    assert fields({"born": "{0.born}", "phone": "{0.home.phone}"}, NAMES) == {}
