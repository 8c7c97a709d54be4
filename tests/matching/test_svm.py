import numpy as np
import pytest
from sklearn.svm import LinearSVC

from reviewapp.matching.learning import Taught, fit_correction
from reviewapp.matching.svm import fit_svm


@pytest.mark.parametrize("seed", range(5))
def test_from_a_zero_start_it_is_scikit_learns_svm(seed):
    random = np.random.default_rng(seed)
    features, costs = random.normal(size=(80, 4)), random.uniform(0.1, 2, 80)
    signs = np.sign(features @ [2, -1, 0, 1] + random.normal(size=80))
    expected = LinearSVC(fit_intercept=False, tol=1e-9).fit(features, signs, sample_weight=costs).coef_[0]
    assert fit_svm(features, signs, costs, np.zeros(4)) == pytest.approx(expected, abs=1e-3)


def test_a_start_that_fits_the_examples_is_kept():
    start = np.array([3.0, -2.0])
    assert fit_svm(np.eye(2), np.array([1, -1]), np.ones(2), start) == pytest.approx(start)


def test_answers_move_the_odds_only_as_far_as_they_can_be_predicted():
    random = np.random.default_rng(0)
    features, odds, asked = random.normal(size=(2000, 6)), np.zeros(2000), np.arange(60)
    truth = features[:, 0] > 0
    learned = features @ fit_correction(features, odds, Taught(asked, truth[asked]))
    guessed = features @ fit_correction(features, odds, Taught(asked, random.random(60) < 0.5))
    assert np.mean((learned > 0) == truth) > 0.9
    assert np.abs(guessed).mean() < 0.3 < 2 < np.abs(learned).mean()
