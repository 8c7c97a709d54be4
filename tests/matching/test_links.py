from itertools import chain, combinations

import numpy as np
import pytest

from reviewapp.matching.links import links
from reviewapp.matching.questions import has_levelled_off, next_questions
from reviewapp.matching.results import Answers, Flag, Scores, Verdict
from reviewapp.matching.settings import LinkType
from reviewapp.matching.zones import Thresholds

YES, NO, UNSURE = Verdict.MATCH, Verdict.NONMATCH, Verdict.HELD
TRIANGLE = {(0, 1): 9, (1, 2): 8, (0, 2): 7}


def scores_of(weights, flags=None):
    left, right = np.array(list(weights), np.int32).T
    weight, nothing = np.array(list(weights.values()), np.float32), np.zeros((len(weights), 0))
    flagged = np.array([(flags or {}).get(pair, 0) for pair in weights], np.uint8)
    return Scores(left, right, weight, -np.abs(weight), flagged, nothing, nothing, nothing)


def answers_of(verdicts):
    return Answers(*np.array([(*pair, verdict) for pair, verdict in verdicts.items()], np.int32).reshape(-1, 3).T)


def linked(weights, verdicts, link_type, best_guess=False, flags=None):
    left, right = links(scores_of(weights, flags), Thresholds(-3, 3), answers_of(verdicts), link_type, best_guess)
    return set(zip(left.tolist(), right.tolist(), strict=True))


def asked(weights, verdicts, link_type, count=10):
    return [list(weights)[i] for i in next_questions(scores_of(weights), answers_of(verdicts), link_type, count)]


def test_an_answer_overrides_the_model_and_takes_the_records_one_partner():
    weights = {(0, 0): 9, (1, 1): 9, (2, 2): 9}
    assert linked(weights, {(0, 5): YES, (1, 1): NO}, LinkType.ONE_TO_ONE) == {(0, 5), (2, 2)}
    assert linked(weights, {(0, 5): YES, (1, 1): NO}, LinkType.ONE_TO_MANY) == {(0, 0), (0, 5), (2, 2)}


def test_only_the_best_guess_settles_possible_and_unsure_pairs():
    weights, verdicts = {(0, 0): 9, (1, 1): 0, (1, 2): 0, (3, 3): -2}, {(0, 0): UNSURE}
    assert linked(weights, verdicts, LinkType.ONE_TO_ONE) == set()
    assert linked(weights, verdicts, LinkType.ONE_TO_ONE, best_guess=True) == {(0, 0), (1, 1)}


@pytest.mark.parametrize("verdict", [NO, UNSURE])
def test_a_third_record_does_not_join_two_that_a_reviewer_keeps_apart(verdict):
    assert linked(TRIANGLE, {(0, 2): verdict}, LinkType.CLUSTERS) == {(0, 1)}


@pytest.mark.parametrize("flag", [Flag.NEVER_LINK, Flag.ALWAYS_REVIEW])
def test_a_rule_binds_a_cluster_until_reviewers_overrule_it(flag):
    assert linked(TRIANGLE, {}, LinkType.CLUSTERS, flags={(0, 2): flag}) == {(0, 1)}
    assert linked(TRIANGLE, {(0, 2): YES}, LinkType.CLUSTERS, flags={(0, 2): flag}) == set(TRIANGLE)


def test_no_question_is_one_that_answers_imply():
    assert asked({(0, 0): 1, (0, 1): 1, (1, 0): 1, (2, 2): 5}, {(0, 0): YES}, LinkType.ONE_TO_ONE) == [(2, 2)]
    weights = TRIANGLE | {(0, 3): 1, (2, 3): 1, (3, 4): 1}
    assert asked(weights, {(0, 1): YES, (1, 2): YES, (0, 3): NO}, LinkType.CLUSTERS) == [(3, 4)]


def test_a_batch_of_questions_spreads_over_different_records():
    assert asked({(0, 0): 0, (0, 1): 0.1, (2, 2): 2}, {}, LinkType.ONE_TO_ONE, 2) == [(0, 0), (2, 2)]


def test_learning_has_levelled_off_after_several_quiet_retrains():
    assert has_levelled_off([0.1, 0, 0.001, 0])
    assert not has_levelled_off([0, 0])
    assert not has_levelled_off([0, 0.05, 0])


def test_a_disputed_yes_between_two_clusters_moves_one_record():
    ours, theirs = set(combinations(range(4), 2)), set(combinations(range(4, 8), 2))
    weights = dict.fromkeys(sorted(ours | theirs), 9)
    assert linked(weights, {(0, 4): YES, (3, 7): NO}, LinkType.CLUSTERS) == set(
        chain(combinations(range(5), 2), combinations(range(5, 8), 2))
    )
