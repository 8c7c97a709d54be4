import numpy as np
import pytest
from scipy.stats import fisher_exact
from sklearn.metrics import cohen_kappa_score

from reviewapp.workflow.team_agreement import Opinion, team_figures


def answers(reviewer, verdicts, seconds=10):
    return [Opinion(pair, reviewer, match, seconds) for pair, match in enumerate(verdicts)]


def test_kappa_of_two_reviewers_is_cohens():
    random = np.random.default_rng(0)
    first = random.random(200) < 0.3
    second = first ^ (random.random(200) < 0.15)

    figures = team_figures(answers("a", first.tolist()) + answers("b", second.tolist()), {})

    assert figures.agreement == pytest.approx((first == second).mean())
    assert [each.kappa for each in figures.reviewers] == pytest.approx([cohen_kappa_score(first, second)] * 2)


def test_overall_kappa_is_fleisss():
    # Three of four pairs agree, and five of eight verdicts are matches: chance is (25 + 9) / 64.
    figures = team_figures(answers("a", [True, True, True, False]) + answers("b", [True, True, False, False]), {})

    assert figures.kappa == pytest.approx((3 / 4 - 34 / 64) / (1 - 34 / 64))


def test_unsure_neither_agrees_nor_disagrees_and_one_verdict_alone_has_no_kappa():
    figures = team_figures(answers("a", [True, None]) + answers("b", [True, False]), {})

    assert (figures.double_reviewed, figures.agreement, figures.kappa) == (1, 1, None)
    assert [each.unsure for each in figures.reviewers] == [1, 0]


def test_speed_is_not_swayed_by_a_break_or_by_bulk_answers():
    times = [3, 4, 5000, None, None]

    figures = team_figures([Opinion(pair, "a", True, time) for pair, time in enumerate(times)], {})

    assert figures.reviewers[0].seconds_per_pair == 4


@pytest.mark.parametrize("slips", range(8))
def test_standing_out_is_fishers_exact_test(slips):
    truth = [True] * 30
    careless = [pair >= slips for pair in range(30)]

    figures = team_figures(answers("a", truth) + answers("b", truth) + answers("c", careless), {})

    expected = fisher_exact([[2 * slips, 60 - 2 * slips], [0, 30]], alternative="greater").pvalue < 0.05 / 3
    assert bool(figures.reviewers[2].concerns) == expected


def test_only_the_careless_reviewer_stands_out():
    truth = [pair % 2 == 0 for pair in range(60)]
    careless = [match ^ (pair % 4 == 0) for pair, match in enumerate(truth)]

    figures = team_figures(answers("a", truth) + answers("b", truth) + answers("c", careless, seconds=1), {0: True})

    assert [len(each.concerns) for each in figures.reviewers] == [0, 0, 2]
    assert [each.overruled for each in figures.reviewers] == [0, 0, 1]
