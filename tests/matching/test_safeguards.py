import random

import pyarrow as pa
import pytest

from reviewapp.matching.matcher import Matcher
from reviewapp.matching.results import Answers, Flag, Records
from reviewapp.matching.settings import Settings, Tolerance
from reviewapp.matching.zones import Zone, thresholds, zones
from tests.benchmarks.unseen_trade import companies
from tests.matching.scoring import linked, pairs_of

DEFAULTS = Settings()


def zone_of_added(table, *rows):
    """Deduplicate the table with copies of some rows and with two more: the last pair's zone and flags."""
    table = pa.concat_tables([table, table[:100], pa.Table.from_pylist(rows, table.schema)])
    scores = Matcher(Records(table), None, DEFAULTS).score(Answers()).scores
    index = pairs_of(scores.left, scores.right).index((len(table) - 2, len(table) - 1))
    return zones(scores, thresholds(scores.weight, Tolerance()))[index], Flag(int(scores.flags[index]))


def test_a_mother_and_daughter_with_different_surnames_are_not_linked(sample):
    table = sample.left.drop_columns("id")
    home = table.to_pylist()[200] | {"first_name": "Helen", "address": "79 Castle Gardens", "phone": "01632 517080"}
    mother = home | {"last_name": "Jarvis", "birth_date": "1961-11-06"}
    zone, flags = zone_of_added(table, mother, home | {"last_name": "Williams", "birth_date": "1990-06-22"})
    assert zone != Zone.LINK
    assert Flag.PARENT_CHILD in flags


def test_titles_that_differ_in_a_number_wait_for_review(sample):
    volumes = ({"title": f"The collected harbour surveys of Quillon Marchetti volume {each}"} for each in (1, 2))
    assert zone_of_added(pa.table({"title": titles_of(sample)}), *volumes) == (Zone.POSSIBLE, Flag.SIBLINGS)


@pytest.mark.parametrize("files", [1, 2])
def test_one_title_in_two_years_waits_for_review(sample, files):
    rows = [
        {"title": f"{row['last_name']} letters from {row['address']}", "year": str(1990 + place % 20)}
        for place, row in enumerate(sample.left.to_pylist())
    ]
    first, second = ({"title": "The harbour surveys of Quillon Marchetti", "year": year} for year in ("2001", "2003"))
    sides = [[*rows, *rows[:100], first, second]] if files == 1 else [[*rows, first], [*rows[:100], second]]
    left, right = (*(Records(pa.Table.from_pylist(side)) for side in sides), None)[:2]
    scores = Matcher(left, right, DEFAULTS).score(Answers()).scores
    index = pairs_of(scores.left, scores.right).index((sides[0].index(first), sides[-1].index(second)))
    assert zones(scores, thresholds(scores.weight, Tolerance()))[index] == Zone.POSSIBLE
    assert scores.flags[index] == Flag.VERSIONS


def test_the_best_guess_parts_twins_where_duplicates_are_rare(sample):
    rows = sample.left.drop_columns("id").to_pylist()
    family = [
        row | {name: rows[(place + step) % len(rows)][name] for name in ("first_name", "birth_date")}
        for place, row in enumerate(rows)
        for step in (7, 31, 64)
    ]
    twins = [row | {"first_name": "Zebedee"} for row in rows[:40]]
    result = Matcher(Records(pa.Table.from_pylist(twins + rows + family)), None, DEFAULTS).score(Answers())
    scores = result.scores
    flagged = set(pairs_of(*(side[scores.flags == Flag.TWINS] for side in (scores.left, scores.right))))
    assert len(flagged) >= 25
    assert len(flagged & linked(result)) <= 2


def test_a_model_code_tells_two_listings_of_a_product_from_its_variants(sample):
    makers = sorted(set(sample.left["last_name"].to_pylist()) - {""})[:60]
    titles = [
        title
        for place, maker in enumerate(makers)
        for colour, code in (("Red", f"{100 + place}R"), ("Blue", f"{100 + place}B"))
        for title in (f"{maker} Portable Disc Player, {colour}, DVP-{code}", f"{maker} DVP{code} player (new)")
    ]
    found = linked(Matcher(Records(pa.table({"title": titles})), None, DEFAULTS).score(Answers()))
    assert found == {(place, place + 1) for place in range(0, len(titles), 2)}


def test_one_word_of_a_name_is_no_automatic_link(sample):
    names = [f"{row['first_name']} {row['last_name']}" for row in sample.left.to_pylist()]
    table = pa.table({"name": names + names[:100]})
    assert zone_of_added(table, {"name": "Zebedee"}, {"name": "Zebedee"})[0] == Zone.POSSIBLE


def zone_between(left, right):
    """Link the tables: the zone and flags of the pair of their last rows."""
    scores = Matcher(Records(left), Records(right), DEFAULTS).score(Answers()).scores
    index = pairs_of(scores.left, scores.right).index((len(left) - 1, len(right) - 1))
    return zones(scores, thresholds(scores.weight, Tolerance()))[index], Flag(int(scores.flags[index]))


def titles_of(sample):
    return [f"{row['last_name']} letters from {row['address']}" for row in sample.left.to_pylist()]


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("western shore", (Zone.POSSIBLE, Flag.SIBLINGS)),
        ("eastern shore, abridged", (Zone.POSSIBLE, Flag.SIBLINGS)),
        ("eastren shore", (Zone.LINK, Flag(0))),
        ("east shore", (Zone.LINK, Flag(0))),
    ],
)
def test_titles_that_differ_in_a_whole_word_wait_for_review(sample, ending, expected):
    rows = ({"title": f"Quillon Marchetti's collected harbour surveys: {each}"} for each in ("eastern shore", ending))
    assert zone_of_added(pa.table({"title": titles_of(sample)}), *rows) == expected


def test_in_two_lists_a_name_with_another_word_waits_for_review(sample):
    names = sorted({f"{row['last_name']} {row['town']} Trading Ltd" for row in sample.left.to_pylist()})
    left, right = ([*names, f"Quillon Marchetti Vexholm {trade} Ltd"] for trade in ("Imports", "Exports"))
    assert zone_between(pa.table({"company": left}), pa.table({"company": right})) == (Zone.POSSIBLE, Flag.SIBLINGS)


def test_a_title_names_its_record_though_there_is_a_column_of_makers(sample):
    titles = titles_of(sample)
    makers = [f"{['Harbour', 'Quay', 'Mill', 'Forge'][place % 4]} Press Ltd" for place in range(len(titles))]
    volumes = (
        {"title": f"The collected harbour surveys of Quillon Marchetti volume {each}", "publisher": makers[0]}
        for each in (1, 2)
    )
    assert zone_of_added(pa.table({"title": titles, "publisher": makers}), *volumes) == (Zone.POSSIBLE, Flag.SIBLINGS)


@pytest.mark.parametrize(
    ("changes", "flag"),
    [
        ({"birth_date": "1990-06-22", "address": ""}, Flag.PARENT_CHILD),
        ({"birth_date": "1990-26-22"}, Flag.PARENT_CHILD),
        ({"first_name": "Zebedee", "last_name": ""}, Flag.TWINS),
    ],
)
def test_a_gap_in_a_record_does_not_hide_a_relative(sample, changes, flag):
    table = sample.left.drop_columns("id")
    person = table.to_pylist()[200] | {"first_name": "Quillon", "last_name": "Marchetti", "birth_date": "1961-11-06"}
    person |= {"address": "79 Castle Gardens", "phone": "01632 517080"}
    zone, flags = zone_of_added(table, person, person | changes)
    assert zone != Zone.LINK
    assert flag in flags


def test_a_father_and_son_with_several_records_each_stay_apart(sample):
    rows = sample.left.drop_columns("id").to_pylist()
    home = rows[200] | {"first_name": "Quillon", "last_name": "Marchetti", "address": "79 Castle Gardens"}
    family = [home | {"birth_date": born} for born in ("1961-11-06", "1961-11-06", "1990-06-22", "1990-06-22")]
    result = Matcher(Records(pa.Table.from_pylist(family + rows * 2)), None, DEFAULTS).score(Answers())
    assert {pair for pair in linked(result) if pair[0] < 4} == {(0, 1), (2, 3)}


def test_a_firm_that_has_moved_is_found_among_sister_companies():
    left, right = companies(random.Random(0))
    columns = list(left[0][1])
    rows = [(firm, dict(zip(columns, row.values(), strict=True))) for firm, row in left + right]
    place = {firm: index for index, (firm, _) in enumerate(left)}
    truth = {(place[firm], len(left) + index) for index, (firm, _) in enumerate(right) if firm in place}
    found = linked(Matcher(Records(pa.Table.from_pylist([row for _, row in rows])), None, DEFAULTS).score(Answers()))
    assert len(found & truth) > 0.88 * max(len(truth), len(found))


@pytest.mark.parametrize(
    ("names", "zone"),
    [
        (("Mary Marchetti", "Gary Marchetti"), Zone.POSSIBLE),
        (("Marchetti", "Marchetti"), Zone.POSSIBLE),
        (("Mary Marchetti", "Mayr Marchetti"), Zone.LINK),
    ],
)
def test_without_a_birth_date_housemates_need_a_whole_name_in_common(sample, names, zone):
    rows = sample.left.to_pylist()
    given = ["Mary", "Gary"] * 5 + [row["first_name"] for row in rows[10:]]
    rows = [
        {"full name": f"{name} {row['last_name']}", "address": row["address"], "postcode": row["postcode"]}
        for name, row in zip(given, rows, strict=True)
    ]
    home = {"address": "79 Castle Gardens", "postcode": "ZE9 4QX"}
    assert zone_of_added(pa.Table.from_pylist(rows), *({"full name": name} | home for name in names))[0] == zone


@pytest.mark.parametrize("towns", [True, False])
def test_namesakes_with_a_common_name_are_not_linked(sample, towns):
    rows = sample.left.to_pylist()
    names = [f"{row['first_name']} {row['last_name']}" for row in rows]
    names[:40] = [f"John {row['last_name']}" for row in rows[:20]] + [f"{row['first_name']} Quill" for row in rows[:20]]
    table = pa.table(
        {"full name": names} | ({"town": [f"{row['last_name']}ton" for row in rows[::-1]]} if towns else {})
    )
    namesakes = ({"full name": "John Quill", "town": town} for town in ("Ashby", "Workington"))
    assert zone_of_added(table, *namesakes)[0] != Zone.LINK
