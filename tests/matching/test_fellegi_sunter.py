import numpy as np
import pytest

from reviewapp.matching.fellegi_sunter import MATCH, RANDOM, RARITIES, Estimator, FellegiSunter

FIELDS = 5
USUAL = 16  # the step of a value that is neither rare nor common


def model(m_same, u_same, matches, others):
    """Two classes that matter, over the levels missing, same and different."""
    shared = np.array([[1.0] * FIELDS, [1.0] * FIELDS, [0.0] * FIELDS])
    m, u = ([np.array([1, same, 1 - same]) for same in each] for each in (m_same, u_same))
    return FellegiSunter(tuple(m), tuple(u), shared, (np.zeros((3, 3)),) * FIELDS, np.array([matches, 1e-9, others]))


def drawn(same, count, random):
    levels = np.where(random.random((FIELDS, count)) < np.array(same)[:, None], 1, 2)
    levels[random.random(levels.shape) < 0.1] = 0
    return (levels * RARITIES + USUAL).astype(np.uint16)


def test_em_recovers_the_parameters_that_made_the_pairs():
    m, u, random = [0.95, 0.9, 0.8, 0.85, 0.7], [0.01, 0.05, 0.02, 0.3, 0.1], np.random.default_rng(0)
    cells = np.hstack([drawn(m, 3000, random), drawn(u, 37_000, random)])
    fitted = start = model([0.6] * FIELDS, [0.2] * FIELDS, 10_000, 40_000)
    nothing = np.zeros(3)
    estimator = Estimator(
        start, (start.shared, start.shared), (nothing > 0,) * FIELDS, (1,) * FIELDS, 0, (nothing,) * FIELDS, 0
    )
    for _ in range(40):
        fitted = estimator.maximise(fitted, cells, estimator.expect(fitted, cells, np.zeros(cells.shape[1])))
    assert [each[1] for each in fitted.m] == pytest.approx(m, abs=0.025)
    assert [each[1] for each in fitted.u] == pytest.approx(u, abs=0.01)
    assert fitted.matches == pytest.approx(3000, rel=0.03)


def test_the_evidence_is_the_prior_odds_plus_each_fields_weight():
    fitted = model([0.9] * FIELDS, [0.1] * FIELDS, 10, 1000)
    cells = drawn([0.5] * FIELDS, 50, np.random.default_rng(1))
    weights = sum(fitted.field_weights(field)[cells[field]] for field in range(FIELDS))
    prior = np.log(fitted.sizes[MATCH] / fitted.sizes[RANDOM])
    assert fitted.evidence(cells) == pytest.approx(prior + weights, abs=1e-4)


def test_a_missing_value_weighs_nothing_and_a_rare_one_more_than_a_common_one():
    weights = model([0.9] * FIELDS, [0.1] * FIELDS, 10, 1000).field_weights(0).reshape(-1, RARITIES)
    assert not weights[0].any()
    assert weights[1, USUAL] == pytest.approx(np.log(9))
    assert weights[1, USUAL + 4] == pytest.approx(np.log(9) + 1)
