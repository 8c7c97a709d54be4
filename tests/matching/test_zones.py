import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewapp.matching.results import probability
from reviewapp.matching.settings import Tolerance
from reviewapp.matching.zones import ErrorCurve, Thresholds, thresholds

weights = st.lists(st.floats(-12, 25, width=32), max_size=300).map(lambda each: np.array(each, np.float32))


@given(weights)
def test_default_lines_keep_expected_errors_within_the_tolerance(weight):
    lines, chance = thresholds(weight, Tolerance()), probability(weight)
    links, nonlinks = chance[weight >= lines.upper], chance[weight < lines.lower]
    assert (1 - links).sum() <= 0.005 * len(links) + 1e-9
    assert nonlinks.sum() <= 0.002 * chance.sum() + 1e-9
    assert (links > 0.8999).all()
    assert (nonlinks < 0.1001).all()


@given(weights, st.floats(-10, 0, width=32), st.floats(0, 10, width=32))
def test_the_curve_agrees_with_counting(weight, lower, upper):
    errors, chance = ErrorCurve(weight, 10_000).at(Thresholds(lower, upper)), probability(weight)
    assert (errors.links, errors.nonlinks) == ((weight >= upper).sum(), (weight < lower).sum())
    assert errors.false_links == pytest.approx((1 - chance[weight >= upper]).sum(), abs=1e-6)
    assert errors.missed_links == pytest.approx(chance[weight < lower].sum(), abs=1e-6)


def test_a_lead_can_place_the_lines_or_turn_automatic_links_off():
    weight = np.arange(-20, 20, dtype=np.float32)
    assert thresholds(weight, Tolerance(upper=1, lower=-1)) == Thresholds(-1, 1)
    assert thresholds(weight, Tolerance(automatic_links=False)).upper == np.inf


def test_hopeless_pairs_are_not_put_up_for_review_where_nothing_matches():
    weight = np.full(5000, -17, np.float32)
    assert thresholds(weight, Tolerance()).lower > -17
