import numpy as np
import pytest
from scipy.stats import beta

from reviewapp.matching.results import probability
from reviewapp.workflow.audit_estimates import Tally, answers_needed, precision_and_recall
from reviewapp.workflow.audit_sampling import Population, Stratum, draw, sampling_order, stratify


def population(pairs=6000):
    random = np.random.default_rng(1)
    weight = np.concatenate([random.normal(12, 5, pairs // 2), random.normal(-10, 5, pairs // 2)])
    zone = np.digitize(weight, [-3, 3])
    return Population(weight, zone, zone == 2)


def tally(*strata):
    """Each stratum is (linked, size, answered, errors)."""
    return Tally(
        [Stratum(linked, 0, size, 1 / len(strata)) for linked, size, _, _ in strata],
        np.array([each[2] for each in strata]),
        np.array([each[3] for each in strata]),
    )


def test_every_pair_is_in_one_stratum_and_a_small_sample_reaches_them_all():
    strata, members = stratify(population())

    assert sorted(np.concatenate(members)) == list(range(6000))
    assert {each.zone for each in strata} == {0, 1, 2}
    assert set(sampling_order(strata, 30)) == set(range(len(strata)))


def test_a_larger_sample_extends_a_smaller_one_and_ends_as_a_census():
    strata, members = stratify(population(200))
    order = sampling_order(strata, 1000)

    assert list(order[:50]) == list(sampling_order(strata, 50))
    assert sorted(draw(members, order, np.random.default_rng(0))) == list(range(200))


def test_a_census_is_exact():
    precision, recall = precision_and_recall(tally((True, 100, 100, 4), (False, 50, 50, 24)))

    assert (precision.low, precision.value, precision.high) == pytest.approx((0.96,) * 3)
    assert (recall.low, recall.value, recall.high) == pytest.approx((0.8,) * 3)


@pytest.mark.parametrize("errors", [0, 1, 10])
def test_one_large_stratum_gives_about_the_exact_binomial_interval(errors):
    precision, _ = precision_and_recall(tally((True, 10**6, 400, errors)))

    assert precision.low == pytest.approx(1 - beta.ppf(0.975, errors + 1, 400 - errors), abs=0.001)


def test_a_large_sample_may_hold_every_error():
    precision, _ = precision_and_recall(tally((True, 250, 200, 7)))

    assert precision.high == pytest.approx(1 - 7 / 250)


def test_a_stratum_without_answers_could_hold_anything():
    precision, _ = precision_and_recall(tally((True, 90, 90, 0), (True, 10, 0, 0)))

    assert (precision.low, precision.high) == pytest.approx((0.9, 1))


def test_without_links_or_matches_there_is_nothing_to_estimate():
    assert precision_and_recall(tally((False, 50, 10, 0))) == (None, None)


def test_the_answers_said_to_be_needed_reach_the_margin():
    start = tally((True, 20_000, 100, 2), (False, 5000, 100, 1))
    more = answers_needed(start, 200, 0.01, 10_000)
    each = 100 + more // 2

    precision, _ = precision_and_recall(tally((True, 20_000, each, each * 0.02), (False, 5000, each, each * 0.01)))
    assert precision.margin == pytest.approx(0.01, abs=0.0005)
    assert answers_needed(start, 200, 0.2, 10_000) == 0
    assert answers_needed(start, 200, 0.0001, 10_000) is None


@pytest.mark.parametrize("overconfidence", [1, 3])
def test_intervals_cover_the_truth_even_if_the_model_is_overconfident(overconfidence):
    pairs, random = population(), np.random.default_rng(2)
    match = random.random(6000) < probability(pairs.weight / overconfidence)
    correct = (match & pairs.linked).sum()
    truth = correct / pairs.linked.sum(), correct / match.sum()
    strata, members = stratify(pairs)
    order = sampling_order(strata, 300)

    covered = np.zeros(2)
    for _ in range(100):
        wrong = (match != pairs.linked)[draw(members, order, random)]
        estimates = precision_and_recall(Tally(strata, np.bincount(order), np.bincount(order, wrong)))
        covered += [each.low <= value <= each.high for each, value in zip(estimates, truth, strict=True)]
    assert covered.min() >= 93
