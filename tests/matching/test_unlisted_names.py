import random
from itertools import islice
from string import ascii_lowercase

import pyarrow as pa
import pytest

from reviewapp.matching.matcher import Matcher
from reviewapp.matching.pairing import pair_columns
from reviewapp.matching.results import Answers, Records
from reviewapp.matching.settings import Settings
from reviewapp.tables.kinds import Kind
from reviewapp.workflow.sample_people import Population
from tests.matching.scoring import linked

# The letters change places and script, so that no word list knows a name or a street.
CIPHER = str.maketrans(ascii_lowercase, "ოპრსუტფქღეყშჩცაძწჭხჯიბგდვზ")
FORMS = {
    "given": ("{0.given}", Kind.GIVEN_NAME),
    "surname": ("{0.surname}", Kind.SURNAME),
    "name": ("{0.given} {0.surname}", Kind.NAME),
    "born": ("{0.born}", Kind.DATE),
    "address": ("{0.home.address}", Kind.ADDRESS),
    "town": ("{0.home.town}", Kind.CATEGORY),
}
PEOPLE = list(islice(Population(random.Random(0), {"english": 1}).people(), 900))


def headless(*columns):
    return pa.table({f"V{place}": list(column) for place, column in enumerate(columns)})


def enciphered(people, layout):
    return headless(*([FORMS[each][0].format(one).lower().translate(CIPHER) for one in people] for each in layout))


def kinds(table):
    return [field.kind for field in pair_columns(table)]


@pytest.mark.parametrize(
    "layout",
    [
        "given surname born address town",
        "town surname given address born",
        "surname given address town",
        "town name born address",
        "name address town",
        "given surname born",
    ],
)
def test_names_and_addresses_are_known_by_the_shape_of_the_table(layout):
    assert kinds(enciphered(PEOPLE, layout.split())) == [FORMS[each][1] for each in layout.split()]


def test_households_in_an_unknown_language_are_not_merged():
    people = PEOPLE + PEOPLE[:200]
    table = enciphered(people, ["surname", "given", "born", "address", "town"])
    found = linked(Matcher(Records(table), None, Settings()).score(Answers()))
    truth = {(place, len(PEOPLE) + place) for place in range(200)}
    assert truth <= found
    assert all(people[left].given == people[right].given for left, right in found)


def test_shops_that_share_an_address_are_not_taken_for_a_household():
    chance = random.Random(0)
    words = ["".join(chance.choices(ascii_lowercase, k=6)) for _ in range(2000)]
    shops = [" ".join(chance.sample(words, 2)) for _ in PEOPLE]
    assert kinds(headless(shops, [one.home.address for one in PEOPLE])) == [Kind.TEXT, Kind.ADDRESS]


def test_dated_titles_are_not_taken_for_people():
    titles = [f"{one.home.town} {one.surname}".lower().translate(CIPHER) for one in PEOPLE]
    assert kinds(headless(titles, [str(one.born) for one in PEOPLE])) == [Kind.TEXT, Kind.DATE]
