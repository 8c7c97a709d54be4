import numpy as np
import pyarrow as pa
import pytest

from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import Records
from reviewapp.matching.settings import Columns, Field
from reviewapp.progress import SILENT
from reviewapp.tables.kinds import Kind


def outcome(kind, left, right, separator=None, metric=None):
    columns = Columns(("value",), separator=separator)
    sources = [Records(pa.table({"value": [value]})) for value in (left, right)]
    comparisons = Prepared(sources, [Field("value", kind, columns, columns, metric)], SILENT).comparisons
    return comparisons.outcomes[0][comparisons.compare(np.array([0]), np.array([1])).levels[0, 0]].label


@pytest.mark.parametrize(
    ("kind", "left", "right", "expected"),
    [
        (Kind.GIVEN_NAME, "José", "JOSE", "agrees"),
        (Kind.GIVEN_NAME, "Margaret", "Peggy", "nickname"),
        (Kind.GIVEN_NAME, "Margaret", "M.", "initial"),
        (Kind.GIVEN_NAME, "Margaret", "Magraret", "slip"),
        (Kind.GIVEN_NAME, "Amy", "Oliver", "differs"),
        (Kind.GIVEN_NAME, "", "", "missing"),
        (Kind.SURNAME, "Phillips", "Filips", "sounds"),
        (Kind.SURNAME, "García López", "García", "cut short"),
        (Kind.NAME, "Okafor, Ngozi", "Ngozi Okafor", "another order"),
        (Kind.NAME, "Anna Maria Berg", "Anna Berg", "lacks a word"),
        (Kind.NAME, "Bill Harding", "William Harding", "nickname"),
        (Kind.NAME, "W. Harding", "William Harding", "initial"),
        (Kind.NAME, "Susan Harding", "William Harding", "part that differs"),
        (Kind.DATE, "1980-03-11", "1980-11-03", "day and month swapped"),
        (Kind.DATE, "1980-03-31", "1980-04-02", "within 3 days"),
        (Kind.DATE, "1980-03-17", "1930-03-17", "one digit"),
        (Kind.DATE, "1980", "1980-09-17", "less exact"),
        (Kind.DATE, "1980-01-01", "1975-11-30", "differs"),
        (Kind.NUMBER, "1,000.00", "990", "within 1.5%"),
        (Kind.NUMBER, "100", "-100", "differs"),
        (Kind.CODE, "020 7946 0123", "+44 20 7946 0123", "agrees"),
        (Kind.CODE, "AB123456", "AB124356", "slip"),
        (Kind.ORGANISATION, "Harbour Foods Limited", "HARBOUR FOODS GmbH", "legal form"),
        (Kind.ORGANISATION, "Northern Rail Freight Ltd", "NRF", "acronym"),
        (Kind.ORGANISATION, "Lakeview Day Centre (East)", "Lakeview Day Centre (West)", "alike"),
        (Kind.ORGANISATION, "Lakeview Day Centre (East)", "Lakevew Day Center (East)", "slip"),
        (Kind.ADDRESS, "12 High Street", "12 High St.", "agrees"),
        (Kind.ADDRESS, "12 Weatherington Crescent", "97 Weatherington Crescent", "another number"),
        (Kind.TEXT, "Moviemaker 3D", "Movie Maker 3-D", "spacing"),
    ],
)
def test_each_kind_says_how_two_values_agree(kind, left, right, expected):
    assert expected in outcome(kind, left, right)


def test_of_several_values_the_best_counts():
    assert outcome(Kind.SURNAME, "Novak; Lindqvist", "Osei; Lindqvist", separator=";") == "agrees"


def test_a_chosen_metric_replaces_the_kinds_comparison():
    assert outcome(Kind.SURNAME, "Martha", "Marhta", metric="jaro") == "scores at least 0.9 by jaro"
