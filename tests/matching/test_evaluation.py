import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from reviewapp.matching.evaluation import Ranking, accuracy


def test_accuracy_counts_each_pair_once():
    found = accuracy(np.array([1, 2, 2, 3, 9]), np.array([1, 2, 3, 4, 5]))
    assert (found.precision, found.recall, found.false_links, found.missed_links) == (0.75, 0.6, 1, 2)
    assert found.f1 == pytest.approx(2 / 3)


def test_no_links_is_right_only_where_there_are_no_matches():
    nothing = np.empty(0, np.int64)
    assert accuracy(nothing, nothing).f1 == 1
    assert accuracy(nothing, np.array([1])).f1 == 0


def test_a_worked_ranking_with_a_match_that_was_never_ranked():
    ranking = Ranking.of(np.array([0.9, 0.8, 0.7, 0.6, 0.5]), np.array([1, 0, 1, 1, 0]), true_pairs=4)
    assert ranking.maximum_f1 == 0.75
    assert ranking.average_precision == pytest.approx((1 + 2 / 3 + 3 / 4) / 4)
    assert ranking.interpolated_precision.tolist() == [1] * 3 + [0.75] * 5 + [0] * 3


def test_tied_pairs_gain_nothing_from_their_order():
    assert Ranking.of(np.ones(4), np.array([1, 0, 0, 0]), true_pairs=1).maximum_f1 == 0.4


def test_an_empty_ranking_scores_zero():
    ranking = Ranking.of(np.empty(0), np.empty(0, bool), true_pairs=0)
    assert ranking.maximum_f1 == ranking.average_precision == ranking.interpolated_precision.max() == 0


@pytest.mark.parametrize("seed", range(5))
def test_average_precision_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    is_match = random.random(300) < 0.3
    score = np.round(random.normal(is_match), 1)
    ranking = Ranking.of(score, is_match, is_match.sum())
    assert ranking.average_precision == pytest.approx(average_precision_score(is_match, score))
