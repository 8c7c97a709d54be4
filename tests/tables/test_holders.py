from datetime import date, timedelta

import pyarrow as pa
import pytest

from reviewapp.tables.findings import Topic, findings


def has_placeholder(sample, holders, **more):
    """`holders` are the names on forty more rows that share one birth date."""
    names = [f"{row['first_name']} {row['last_name']}" for row in sample.left.to_pylist()]
    born = [str(date(1950, 1, 2) + timedelta(47 * number)) for number in range(len(names))]
    table = pa.table({"name": names + holders, "birth_date": born + ["1971-06-15"] * len(holders), **more})
    return any(each.topic is Topic.PLACEHOLDERS and each.column == "birth_date" for each in findings(table))


def test_with_only_a_name_beside_it_one_persons_frequent_date_is_real(sample):
    assert not has_placeholder(sample, ["Miriam Okafor"] * 35 + ["Miriam Okafer"] * 5)


@pytest.mark.parametrize("name", ["John Doe", "UNKNOWN MALE", "Baby Girl"])
def test_the_date_of_a_stand_in_is_a_placeholder(sample, name):
    assert has_placeholder(sample, [name] * 40)


def test_a_date_that_strangers_share_is_a_placeholder(sample):
    assert has_placeholder(sample, [f"Ann {name}" for name in sample.left["last_name"].to_pylist()[:40]])


def test_a_shared_name_is_not_enough_where_the_rest_is_left_blank(sample):
    phones = [f"020 7946 {number:04}" for number in range(sample.left.num_rows)] + [""] * 40
    assert has_placeholder(sample, ["Trauma Alpha"] * 40, phone=phones)
