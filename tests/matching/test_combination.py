import numpy as np
import pyarrow as pa
import pytest

from reviewapp.matching.combination import average, joined, single_string

COLUMNS = [pa.array(["ann", "anne", "", ""]), pa.array(["", "", "", ""]), pa.array(["york", "york", "york", ""])]


def test_empty_fields_leave_no_spaces():
    assert joined(COLUMNS).to_pylist() == ["ann york", "anne york", "york", ""]


def test_a_single_string_compares_whole_records():
    similarity = single_string(COLUMNS, "levenshtein", np.array([0, 0, 3]), np.array([1, 2, 3]))
    assert similarity == pytest.approx([8 / 9, 4 / 8, 0])


def test_the_average_takes_a_missing_field_as_neither_for_nor_against():
    similarity = average(COLUMNS, ["levenshtein", "jaro", "tf-idf"], np.array([0, 0]), np.array([1, 2]))
    assert similarity == pytest.approx([(0.75 + 0.5 + 1) / 3, (0.5 + 0.5 + 1) / 3])
