"""Any table survives import and export unchanged."""

import csv
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.matching.results import Model, Result, Scores
from reviewapp.matching.settings import LinkType
from reviewapp.tables.reading import read_table
from reviewapp.tables.writing import escape_formulas, write_table
from reviewapp.workflow import scoring
from reviewapp.workflow.creating import Source, create
from reviewapp.workflow.export import ExportOptions, export

TRICKY = [
    "",
    "02134",
    "9e42",
    "NULL",
    "NA",
    "1234567890123456789",
    "=1+1",
    "-12.5",
    "+44 20",
    "1980-04-03",
    "TRUE",
    "'",
]
CELLS = (
    st.sampled_from(TRICKY)
    | st.text('",;|\t\r\n =a<>&é😀', max_size=6)
    | st.text(st.characters(exclude_categories=["C"]), max_size=8)
)
HEADERS = st.text("abAB\"'=<é", min_size=1, max_size=4)
NO_PAIRS = Result(
    Scores(*np.empty((2, 0), np.int32), *np.empty((2, 0), np.float32), np.empty(0, np.uint8), *np.empty((3, 0, 0))),
    Model((), LinkType.CLUSTERS, "Nothing was compared.", 0.0, (1, 0), 0),
)


@st.composite
def tables(draw):
    names = draw(st.lists(HEADERS, min_size=1, max_size=4, unique_by=str.lower))
    count = draw(st.integers(1, 6))
    columns = {name: draw(st.lists(CELLS, min_size=count, max_size=count)) for name in names}
    return pa.table({"id": [f"00{number}" for number in range(count)], **columns})


def save_as_a_user_would(table, path):
    if path.suffix != ".csv":
        return write_table(table, path)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([table.column_names, *zip(*table.to_pydict().values(), strict=True)])


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".sqlite"])
@settings(max_examples=20)
@given(table=tables())
def test_any_table_comes_out_as_it_went_in(suffix, table):
    with tempfile.TemporaryDirectory() as name:
        source, out = Path(name, f"in{suffix}"), Path(name, f"out{suffix}")
        save_as_a_user_would(table, source)
        with create(Path(name, "p.review"), Source(source, "id")) as workspace:
            assert workspace.left.table == table
            scoring.save_result(workspace, NO_PAIRS)
            export(workspace, out, ExportOptions("entities"))
        written = read_table(out).data.columns[1 : 1 + table.num_columns]
    expected = map(escape_formulas, table.columns) if suffix == ".csv" else table.columns
    assert [column.to_pylist() for column in written] == [column.to_pylist() for column in expected]
