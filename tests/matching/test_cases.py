"""Situations that break linkage tools, each told as a short story through `Project`."""

import random
import string
from dataclasses import replace
from itertools import count, islice

import numpy as np
import pandas as pd
import pytest

from reviewapp import Project
from reviewapp.matching.results import Agreement, Flag
from reviewapp.matching.rivals import Rivals
from reviewapp.matching.settings import LinkType
from reviewapp.matching.values import Sides
from reviewapp.workflow.pair_detail import WARNINGS
from reviewapp.workflow.sample_people import Population, mistype

COLUMNS = ["id", "first_name", "last_name", "birth_date", "address", "postcode", "phone", "email"]


def crowd(size, seed=0):
    """Rows for `size` different people. A person's id is the same in every file."""
    chance = random.Random(seed)
    people = list(islice(Population(chance).people(), size))
    chance.shuffle(people)
    rows = []
    for number, each in enumerate(people):
        phone, email = (
            chance.choice(("", value)) for value in (each.home.phone, f"{chance.getrandbits(32):x}@example.org")
        )
        rows.append(
            (
                f"p{number}",
                each.given,
                each.surname,
                str(each.born),
                each.home.address,
                each.home.postcode,
                phone,
                email,
            )
        )
    return pd.DataFrame(rows, columns=COLUMNS)


def retyped(table, seed=1):
    """The same people, shuffled, with the slips and gaps of a second clerk."""
    chance = random.Random(seed)

    def retype(value):
        return chance.choices((value, mistype(value, chance), ""), (90, 6, 4))[0]

    table = table.sample(frac=1, random_state=seed)
    return table.assign(**{column: table[column].map(retype) for column in table.columns.drop("id")})


def two_files(size=600):
    people = crowd(size)
    return people[: size * 3 // 4], retyped(people[size // 4 :])


def plus(table, *rows):
    """The table with more rows, whose last columns may be left blank."""
    padded = [(*row, *[""] * (table.shape[1] - len(row))) for row in rows]
    return pd.concat([table, pd.DataFrame(padded, columns=table.columns)], ignore_index=True)


def linked(project, best_guess=False):
    return set(project.links(best_guess=best_guess)[["left_id", "right_id"]].itertuples(index=False, name=None))


def same_people(left, right):
    return {(each, each) for each in set(left["id"]) & set(right["id"])}


def f1(found, truth):
    return 2 * len(found & truth) / (len(found) + len(truth))


def evidence(project, left, right):
    return {row.name: row for row in project.explain(left, right).fields}


def zone(project, left, right):
    pairs = project.pairs()
    found = pairs[pairs["left_id"].isin([left, right]) & pairs["right_id"].isin([left, right])]
    return found["zone"].iloc[0] if len(found) else "nonlink"


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    folder, numbers, projects = tmp_path_factory.mktemp("cases"), count(), []

    def matched(left, right=None):
        projects.append(Project.create(folder / f"{next(numbers)}.review", left, right, id_column="id"))
        projects[-1].match()
        return projects[-1]

    yield matched
    for project in projects:
        project.close()


STORIES = {
    "strangers": (
        ("Edith", "Quayle", "1951-03-14", "4 Tanpit Row", "ZQ1 4AB"),
        ("Edith", "Quayle", "1988-10-27", "77 Saltmarsh Way", "ZV9 2XX"),
    ),
    "twins": (
        ("Amy", "Shah", "2004-06-19", "9 Lantern Yard", "ZQ2 8HD"),
        ("Mia", "Shah", "2004-06-19", "9 Lantern Yard", "ZQ2 8HD"),
    ),
    "father": (
        ("Gordon", "Pemberton", "1950-02-17", "31 Ropewalk Lane", "ZQ3 1JJ"),
        ("Gordon", "Pemberton", "1978-09-23", "31 Ropewalk Lane", "ZQ3 1JJ"),
    ),
    "swapped names": (
        ("Harriet", "Oakeshott", "1969-12-21", "2 Gasworks Road", "ZQ4 6LP"),
        ("Oakeshott", "Harriet", "1969-12-21", "2 Gasworks Road", "ZQ4 6LP"),
    ),
    "nickname": (
        ("William", "Trevelyan", "1943-07-30", "58 Limekiln Street", "ZQ5 3RS"),
        ("Bill", "Trevelyan", "1943-07-30", "58 Limekiln Street", "ZQ5 3RS"),
    ),
    "accent": (
        ("José", "Echeverría", "1991-01-25", "14 Cobblers Close", "ZQ6 7TU"),
        ("Jose", "Echeverria", "1991-01-25", "14 Cobblers Close", "ZQ6 7TU"),
    ),
    "swapped date": (
        ("Moira", "Lindqvist", "1984-03-11", "120 Ferry Terrace", "ZQ7 5WY"),
        ("Moira", "Lindqvist", "1984-11-03", "120 Ferry Terrace", "ZQ7 5WY"),
    ),
    "cyrillic": (
        ("Yuliya", "Tchaikovskaya", "1977-05-16", "6 Smithy Gardens", "ZQ8 9ZA"),
        ("Юлия", "Чайковская", "1977-05-16", "6 Smithy Gardens", "ZQ8 9ZA"),
    ),
    "dates": (
        ("Neville", "Arkwright", "1980-01-01", "83 Brewery Place", "ZQ9 2BD"),
        ("Neville", "Arkwright", "1975-11-30", "83 Brewery Place", "ZQ9 2BD"),
    ),
}


@pytest.fixture(scope="module")
def town(match):
    """Two files of ordinary people, with each story's two records under the story's name."""
    sides = enumerate(two_files())
    return match(*(plus(table, *((name, *rows[side]) for name, rows in STORIES.items())) for side, table in sides))


def test_blanks_add_no_weight(town):
    rows = evidence(town, "strangers", "strangers")
    assert [rows[name].agreement for name in ("phone", "email")] == [Agreement.MISSING] * 2
    assert not rows["phone"].weight and not rows["email"].weight
    assert ("strangers", "strangers") not in linked(town)


@pytest.mark.parametrize(("story", "flag"), [("twins", Flag.TWINS), ("father", Flag.PARENT_CHILD)])
def test_relatives_are_marked_and_not_linked_automatically(town, story, flag):
    assert (story, story) not in linked(town)
    assert WARNINGS[flag] in town.explain(story, story).warnings


@pytest.mark.parametrize(
    ("story", "field", "reason"),
    [
        ("swapped names", "first_name", "swapped"),
        ("nickname", "first_name", "nickname"),
        ("accent", "first_name", "agrees"),
        ("swapped date", "birth_date", "day and month"),
        ("cyrillic", "first_name", "agrees"),
    ],
)
def test_a_disguised_match_is_found_and_the_reason_shown(town, story, field, reason):
    assert (story, story) in linked(town, best_guess=True)
    assert reason in evidence(town, story, story)[field].evidence


def test_dates_disagree_however_many_characters_they_share(town):
    row = evidence(town, "dates", "dates")["birth_date"]
    assert row.agreement is Agreement.DIFFERENT
    assert row.weight < 0


def national_numbers(table):
    digits = table["id"].map(lambda person: str(random.Random(person).randrange(10**8, 9 * 10**8)))
    return digits.str.replace(r"(...)(..)(....)", r"\1-\2-\3", regex=True)


def with_placeholders(table):
    table = table.assign(national_id=national_numbers(table)).reset_index(drop=True)
    table.loc[::20, "birth_date"] = "1900-01-01"
    table.loc[1::20, "national_id"] = "999-99-9999"
    return plus(table, ("nobody", "Zelda", "Fitzwarren", "1900-01-01", "unknown", "n/a", "", "", "999-99-9999"))


def test_placeholders_are_missing_exported_unchanged_and_can_be_overruled(match, tmp_path):
    project = match(*map(with_placeholders, two_files()))
    rows = evidence(project, "nobody", "nobody")
    assert {rows[name].agreement for name in ("birth_date", "address", "postcode", "national_id")} == {
        Agreement.MISSING
    }

    project.label("nobody", "nobody", "match")
    project.export(tmp_path / "linked.csv")
    [line] = [line for line in (tmp_path / "linked.csv").read_text(encoding="utf-8").splitlines() if "Zelda" in line]
    assert all(value in line for value in ("1900-01-01", "unknown", "n/a", "999-99-9999"))

    project.configure(fields=tuple(replace(field, placeholders=()) for field in project.fields))
    project.retrain()
    assert evidence(project, "nobody", "nobody")["birth_date"].agreement is Agreement.SAME


@pytest.fixture(scope="module")
def register(match):
    """One file in which a quarter of the people were entered twice."""
    people = crowd(400)
    again = retyped(people[:100]).assign(id=lambda table: table["id"] + " again")
    full = ("Ottilie", "Brandreth", "1961-08-22", "5 Pound Lane", "ZQ1 1QQ", "01632 111222", "ob@example.org")
    sparse = ("", "Wolstenholme", "", "17 Drovers Road")
    twice = [(f"{name} {copy}", *row) for name, row in (("full", full), ("sparse", sparse)) for copy in (1, 2)]
    return match(plus(pd.concat([people, again]), *twice))


def test_the_same_full_row_twice_is_one_cluster(register):
    assert [set(pair) for pair in linked(register) if "full 1" in pair] == [{"full 1", "full 2"}]


def test_two_identical_rows_with_only_a_surname_and_an_address_are_a_possible_link(register):
    assert zone(register, "sparse 1", "sparse 2") == "possible"


def test_ids_from_one_to_n_in_both_files_confuse_nothing(match):
    left, right = two_files()
    numbered = [table.assign(id=[str(number + 1) for number in range(len(table))]) for table in (left, right)]
    person_of = [dict(zip(new["id"], old["id"], strict=True)) for new, old in zip(numbered, (left, right), strict=True)]
    found = {(person_of[0][one], person_of[1][other]) for one, other in linked(match(*numbered), best_guess=True)}
    assert f1(found, same_people(left, right)) > 0.98


def test_a_national_id_in_both_files_is_strong_evidence(match):
    left, right = (table.assign(national_id=national_numbers(table)) for table in two_files())
    left = plus(left, ("wed", "Nora", "Askwith", "1990-04-15", "1 Old Wharf", "ZQ1 1AA", "", "", "078-05-1120"))
    right = plus(right, ("wed", "Nora", "Delacroix", "1990-04-15", "96 Newlands", "ZV4 7PP", "", "", "078051120"))
    project = match(left, right)
    assert ("wed", "wed") in linked(project)
    assert evidence(project, "wed", "wed")["national_id"].weight > 6


def test_rivals_are_settled_for_the_best_whole_assignment():
    first, second = np.array([0, 0, 1, 1]), np.array([2, 3, 2, 3])  # a1-b1, a1-b2, a2-b1, a2-b2
    probability = np.array([0.95, 0.94, 0.93, 0.01])
    rivals = Rivals(first, second, Sides(2, 2), LinkType.ONE_TO_ONE)
    posterior = rivals.posterior(np.log(probability / (1 - probability)), 2)
    assert (posterior > 0).tolist() == [False, True, True, False]


def test_files_with_nobody_in_common_give_no_links(match):
    people = crowd(800)
    project = match(people[:400], retyped(people[400:]))
    assert np.isfinite(project.pairs()["weight"]).all()
    assert not linked(project)
    assert (project.pairs()["zone"] == "possible").sum() < 40


def test_files_with_everybody_in_common_are_linked_throughout(match):
    people = crowd(400)
    project = match(people, retyped(people))
    assert np.isfinite(project.pairs()["weight"]).all()
    assert f1(linked(project), same_people(people, people)) > 0.98


def test_three_rows_a_side(match):
    people = crowd(200).drop_duplicates("last_name")[:4]
    project = match(people[:3], people[1:])
    assert np.isfinite(project.pairs()["weight"]).all()
    assert linked(project, best_guess=True) == same_people(people[:3], people[1:])


def test_useless_columns_give_no_evidence(match):
    left, right = two_files()

    def padded(table, prefix):
        rows = range(len(table))
        stamp = [f"{prefix}{random.Random(prefix + str(row)).getrandbits(40):x}" for row in rows]
        return table.assign(empty="", country="GB", line=[str(row + 1) for row in rows], stamp=stamp)

    project = match(padded(left, "a"), padded(right, "b"))
    assert not {"empty", "country", "line"} & {field.name for field in project.fields}
    assert linked(project, best_guess=True) == linked(match(left, right), best_guess=True)
    stamp = evidence(project, "p300", "p300").get("stamp")
    assert stamp is None or abs(stamp.weight) < 0.5


def test_five_thousand_john_smiths_take_bounded_work(match):
    people = crowd(5500).assign(branch=lambda table: np.resize(["north", "south", "east"], len(table)))
    people.loc[:4999, ["first_name", "last_name"]] = ["John", "Smith"]
    project = match(people, retyped(people))
    assert project.workspace.model.candidates < 100 * len(people)
    assert f1(linked(project, best_guess=True), same_people(people, people)) > 0.95


def test_rows_that_resemble_only_their_neighbours_make_no_giant_cluster(match):
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(1006)]
    chain = pd.DataFrame({"id": range(1000), "title": [" ".join(words[row : row + 6]) for row in range(1000)]})
    partners = pd.Series([each for pair in linked(match(chain), best_guess=True) for each in pair], dtype=str)
    assert max(partners.value_counts(), default=0) < 12


@pytest.mark.parametrize("one_file", [False, True])
def test_the_links_are_the_same_again_and_with_the_rows_shuffled(match, one_file):
    left, right = two_files(400)
    tables = [pd.concat([left, right.assign(id=right["id"] + " again")])] if one_file else [left, right]

    def outcome(tables):
        project = match(*tables)
        return [{frozenset(pair) for pair in linked(project, best_guess)} for best_guess in (False, True)]

    first = outcome(tables)
    assert outcome(tables) == first
    assert outcome([table.sample(frac=1, random_state=5) for table in tables]) == first
