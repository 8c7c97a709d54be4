import random
import uuid
from dataclasses import replace

import pyarrow as pa
import pytest

from reviewapp.matching.matcher import Matcher
from reviewapp.matching.pairing import pair_columns
from reviewapp.matching.results import Answers, Records
from reviewapp.matching.settings import Settings
from tests.matching.scoring import linked

CLERKS = ("John Smith", "Mary Jones", "Ann Lee", "Susan Clark")
EXTRAS = {
    "created": lambda chance: f"20{chance.randint(12, 26)}-{chance.randint(1, 12):02}-{chance.randint(13, 28)}",
    "account_no": lambda chance: str(chance.randrange(10**7, 10**8)),
    "balance": lambda chance: f"{chance.uniform(1, 5000):.2f}",
    "clerk name": lambda chance: chance.choice(CLERKS),
    "guid": lambda chance: str(uuid.UUID(int=chance.getrandbits(128))),
    "url": lambda chance: f"https://example.org/item/{chance.randrange(10**6)}",
}
SHAPES = {
    "people": {"first": "{first_name}", "last": "{last_name}", "address": "{address}", "town": "{town}"},
    "whole names": {"name": "{first_name} {last_name}", "address": "{address}"},
    "titles": {"title": "{last_name} letters from {address}"},
}


def table(rows, shape, extras=(), seed=0):
    chance = random.Random(seed)
    columns = {header: [form.format(**row) for row in rows] for header, form in SHAPES[shape].items()}
    return pa.table(columns | {header: [EXTRAS[header](chance) for _ in rows] for header in extras})


def scored(left, right=None, **settings):
    return Matcher(Records(left), None if right is None else Records(right), Settings(**settings)).score(Answers())


def ignored(result):
    return {field.name for field in result.model.fields if "no evidence" in field.levels[0].label}


@pytest.mark.parametrize("files", [1, 2])
@pytest.mark.parametrize("shape", SHAPES)
def test_columns_about_the_record_itself_do_not_hide_its_duplicates(sample, shape, files):
    rows = list({row["address"]: row for row in sample.left.to_pylist() if row["address"]}.values())
    sides = [rows + rows[:150]] if files == 1 else [rows, rows[:150]]
    plain = scored(*(table(side, shape) for side in sides))
    cluttered = scored(*(table(side, shape, EXTRAS, seed) for seed, side in enumerate(sides)))
    assert ignored(cluttered) == set(EXTRAS)
    assert len(linked(plain)) >= 130
    assert len(linked(plain) ^ linked(cluttered)) <= 5


def test_a_lead_who_chooses_a_metric_keeps_the_field(sample):
    rows = sample.left.to_pylist()
    left = table(rows + rows[:150], "people", ["account_no", "created"])
    fields = tuple(replace(each, metric="jaro") if each.name == "account_no" else each for each in pair_columns(left))
    assert ignored(scored(left, fields=fields)) == {"created"}


def test_birth_dates_count_in_a_file_of_fathers_and_sons(sample):
    rows, chance = sample.left.to_pylist(), random.Random(0)
    born = [
        f"{chance.randint(*years)}-0{chance.randint(1, 9)}-15"
        for years in [(1930, 1960)] * len(rows) + [(1980, 2010)] * 100
    ]
    result = scored(table(rows + rows[:100], "people", ["account_no"]).append_column("V9", pa.array(born)))
    assert "V9" not in ignored(result)
    assert not linked(result, best_guess=False)


def test_one_payers_payments_stay_apart_when_none_is_repeated(sample):
    rows = sample.left.to_pylist()[:200] * 3
    payments = table(rows, "titles", ["created", "balance"]).rename_columns(["memo", "paid on", "amount"])
    result = scored(payments)
    assert not ignored(result)
    assert not linked(result, best_guess=False)


@pytest.mark.parametrize("header", ["doctor", "employer"])
def test_a_second_name_that_seldom_agrees_is_not_taken_for_the_persons_own(sample, header):
    rows = sample.left.to_pylist()
    doubled = rows + rows[:150]
    others = [*rows[::-1], *rows[::-1][:30], *rows[:120]]
    names = [f"{row['first_name']} {row['last_name']}{' Ltd' * (header == 'employer')}" for row in others]
    found = linked(scored(table(doubled, "whole names").append_column(header, pa.array(names))))
    assert len(found & {(place, len(rows) + place) for place in range(150)}) >= 130
