import numpy as np
import pyarrow as pa
import pytest

from reviewapp import InputError, memory
from reviewapp.workflow import forecast, linking


def table(rows, columns, value="ann"):
    return pa.table({str(column): [value] * rows for column in range(columns)})


def test_the_forecast_grows_with_the_width_the_text_and_the_shorter_table():
    usual = table(100, 5)
    needed = forecast.matching_memory(usual, usual)
    assert forecast.matching_memory(table(100, 50), table(100, 50)) == 10 * needed
    assert forecast.matching_memory(usual, table(100, 5, "ann " * 100)) > 5 * needed
    assert forecast.matching_memory(table(1, 5), table(199, 5)) < needed


def test_a_cluster_with_too_many_pairs_to_list_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 10**9)
    with pytest.raises(InputError, match="Listing the 199,990,000 pairs"):
        linking.cluster_pairs(np.zeros(20_000, np.int32))
