import random
from collections import Counter
from itertools import islice

import pyarrow as pa
import pytest

from reviewapp.matching.matcher import Matcher
from reviewapp.matching.results import Answers, Records
from reviewapp.matching.settings import Settings
from reviewapp.workflow.sample_people import Population
from tests.matching.scoring import linked


def retyped(value, chance, blanks):
    luck, place = chance.random(), chance.randrange(len(value))
    return (
        "" if luck < blanks else value[:place] + value[place + 1 :] if luck > 0.8 and value[place].isalpha() else value
    )


@pytest.mark.parametrize(
    ("columns", "blanks"),
    [
        ({"full name": "{0.given} {0.surname}", "dob": "{0.born}", "address": "{0.home.address}"}, 0.1),
        ({"full name": "{0.given} {0.surname}", "dob": "{0.born}"}, 0),
        ({"company": "{0.given} {0.surname} and Sons", "town": "{0.home.town}"}, 0),
    ],
)
def test_a_dozen_entities_with_many_untidy_records_each_are_kept_whole(columns, blanks):
    chance = random.Random(0)
    people = list(islice(Population(chance, {"english": 1}).people(), 0, 120, 10))
    owners = [index for index in range(len(people)) for _ in range(chance.randint(20, 90))]
    rows = [{name: retyped(form.format(people[i]), chance, blanks) for name, form in columns.items()} for i in owners]
    found = linked(Matcher(Records(pa.Table.from_pylist(rows)), None, Settings()).score(Answers()))
    assert all(owners[left] == owners[right] for left, right in found)
    assert len(found) > 0.96 * sum(size * (size - 1) / 2 for size in Counter(owners).values())
