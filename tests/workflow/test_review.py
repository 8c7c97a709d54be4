from dataclasses import replace

import numpy as np
import pytest

from reviewapp import ProjectError
from reviewapp.matching.results import Flag
from reviewapp.matching.settings import LinkType
from reviewapp.store import database
from reviewapp.workflow import bulk, history, scoring
from reviewapp.workflow.conflicts import standing_conflicts
from reviewapp.workflow.deciding import Entry, decide
from reviewapp.workflow.queue import Order, ranking_by
from reviewapp.workflow.review import Review
from reviewapp.workflow.workspace import Workspace

FIVE = {(0, 0): 20.0, (1, 1): 2.0, (2, 2): 0.5, (3, 3): -1.0, (4, 4): -20.0}
TRIANGLE = {(0, 1): 0.1, (1, 2): 0.2, (0, 2): 0.3, (2, 3): 0.4}


def verdicts(workspace):
    return {keys: standing.verdict for keys, standing in workspace.ledger.standing.items()}


def answer(review, pair, verdict):
    review.go_to(pair)
    return review.answer(verdict)


def answer_all(review):
    asked = []
    while review.current:
        asked.append(review.current)
        review.answer("nonmatch")
    return asked


def test_teaching_asks_every_pair_once_and_then_is_finished(scored):
    review = Review(scored(FIVE))
    assert answer_all(review) == [(2, 2), (3, 3), (1, 1), (0, 0), (4, 4)]
    assert (review.progress().answered, review.progress().left, review.progress().fraction) == (5, 0, 1)
    with pytest.raises(ProjectError, match="no pair"):
        review.answer("match")


def test_clearing_asks_only_the_possible_links_likeliest_first(scored):
    review = Review(scored(FIVE))
    review.set_order(Order.CLEAR)
    assert (review.progress().left, review.progress().seconds_left) == (3, 30)
    assert answer_all(review) == [(1, 1), (2, 2), (3, 3)]


def test_a_skipped_pair_comes_round_last(scored):
    review = Review(scored(FIVE))
    review.skip()
    assert answer_all(review)[-1] == (2, 2)


def test_reopening_keeps_the_place_the_order_and_the_undo_stack(scored):
    review = Review(scored(FIVE))
    review.set_order(Order.CLEAR)
    review.answer("match", note="rang them", reason="checked elsewhere")
    review.skip()
    with Workspace.open(review.workspace.path, "ann") as workspace:
        again = Review(workspace)
        assert (again.current, again.order) == ((3, 3), Order.CLEAR)
        again.undo()
        assert (again.current, verdicts(workspace)) == ((1, 1), {})
        again.redo()
        decision = workspace.standing((1, 1)).decision
        assert (decision.note, decision.reason) == ("rang them", "checked elsewhere")


def test_undo_and_redo_walk_the_whole_history_and_a_new_answer_ends_redo(scored):
    review = Review(scored(FIVE))
    states = [{}]
    for pair, verdict in [((1, 1), "match"), ((2, 2), "unsure"), ((1, 1), "nonmatch")]:
        answer(review, pair, verdict)
        states.append(verdicts(review.workspace))
    for state in states[-2::-1]:
        review.undo()
        assert verdicts(review.workspace) == state
    assert not review.can_undo and not review.undo()
    for state in states[1:3]:
        review.redo()
        assert verdicts(review.workspace) == state
    answer(review, (3, 3), "match")
    assert not review.can_redo


def test_undo_takes_back_only_ones_own_step(scored):
    workspace = scored(FIVE)
    answer(Review(workspace), (1, 1), "match")
    with Workspace.open(workspace.path, "bob") as other:
        answer(Review(other), (2, 2), "match")
    Review(workspace).undo()
    assert verdicts(workspace) == {(2, 2): "match"}


def test_any_decision_can_be_changed_from_the_history_even_a_colleagues(scored):
    workspace = scored(FIVE)
    review = Review(workspace)
    decide(workspace, [Entry((1, 1), "match", note="Same NHS number", reviewer="bob")])
    answer(review, (2, 2), "match")
    [row] = history.history_rows(workspace, history.decisions(workspace, "nhs"))
    answer(review, row.pair, "nonmatch")
    assert verdicts(workspace) == {(1, 1): "nonmatch", (2, 2): "match"}
    review.go_to((2, 2))
    review.annotate("looked again")
    assert workspace.standing((2, 2)).decision.note == "looked again"
    review.withdraw()
    assert verdicts(workspace) == {(1, 1): "nonmatch"}
    assert [each.reviewer for each in history.decisions(workspace, live_only=True)] == ["ann", "bob"]


def test_a_second_partner_offers_to_move_the_link_and_the_loser_returns(scored):
    review = Review(scored({(0, 0): 0.1, (0, 1): 0.2, (1, 0): 0.3}))
    review.answer("match")
    assert review.current is None
    conflict = review.pick((0, 1))
    assert (conflict.kind, conflict.pairs) == ("second partner", ((0, 0),))
    assert verdicts(review.workspace) == {(0, 0): "match"}
    review.settle(conflict)
    assert (verdicts(review.workspace), review.current) == ({(0, 1): "match"}, (1, 0))
    review.undo()
    assert verdicts(review.workspace) == {(0, 0): "match"}


def test_many_to_one_limits_only_the_left_record(scored):
    review = Review(scored({(0, 0): 0.1, (0, 1): 0.2, (1, 0): 0.3}, LinkType.MANY_TO_ONE))
    review.answer("match")
    assert review.pick((1, 0)) is None
    assert review.pick((0, 1)).pairs == ((0, 0),)


@pytest.mark.parametrize("last", range(3))
def test_a_equals_b_equals_c_but_a_is_not_c_is_shown_in_whatever_order_it_comes(scored, last):
    review = Review(scored(TRIANGLE, LinkType.CLUSTERS))
    answers = [((0, 1), "match"), ((1, 2), "match"), ((0, 2), "nonmatch")]
    final = answers.pop(last)
    assert [answer(review, *each) for each in answers] == [None, None]
    conflict = answer(review, *final)
    assert (conflict.kind, set(conflict.pairs)) == ("contradiction", {pair for pair, _ in answers})
    review.settle(conflict, drop=[answers[0][0]])
    assert verdicts(review.workspace) == dict([answers[1], final])
    assert not standing_conflicts(review.workspace)


def test_conflicts_written_by_a_script_are_listed_and_can_be_settled(scored):
    workspace = scored(TRIANGLE, LinkType.CLUSTERS)
    decide(workspace, [Entry((1, 0), "match"), Entry((1, 2), "match"), Entry((2, 0), "nonmatch", reviewer="bob")])
    [conflict] = standing_conflicts(workspace)
    assert set(conflict.pairs) == {(0, 1), (1, 2), (0, 2)}
    Review(workspace).settle(conflict, drop=[(0, 2)])
    assert not standing_conflicts(workspace)


def test_none_of_these_refuses_each_candidate_in_one_step(scored):
    review = Review(scored({(0, 0): 0.1, (0, 1): 0.2, (1, 0): 0.3}))
    review.none_of_these("left")
    assert (verdicts(review.workspace), review.current) == ({(0, 0): "nonmatch", (0, 1): "nonmatch"}, (1, 0))
    review.undo()
    assert (verdicts(review.workspace), review.current) == ({}, (0, 0))


def test_a_retrain_leaves_the_pair_on_screen_and_loses_no_answer_given_meanwhile(scored):
    workspace = scored(FIVE)
    review = Review(workspace)
    with Workspace.open(workspace.path) as worker:
        result = worker.scored.result
        review.answer("match")
        review.answer("match")
        review.undo()
        scores = replace(result.scores, priority=result.scores.weight)
        scoring.save_result(worker, replace(result, scores=scores.take(np.array([0, 1, 4]))))
    workspace.sync(workspace.read_scoring())
    assert (review.current, len(workspace.scores)) == ((3, 3), 3)
    review.answer("nonmatch")
    assert (verdicts(workspace), review.current) == ({(2, 2): "match", (3, 3): "nonmatch"}, (0, 0))


def test_an_answer_that_cannot_be_saved_leaves_its_pair_on_screen_unanswered(scored, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    review = Review(scored(FIVE))
    with Workspace.open(review.workspace.path) as reader, reader.database.snapshot():
        reader.database.fact("uid")
        with pytest.raises(ProjectError, match="in use"):
            review.answer("match")
    assert (review.current, verdicts(review.workspace), review.can_undo) == ((2, 2), {}, False)
    assert len(answer_all(review)) == 5


def test_two_people_who_answer_one_pair_at_once_are_in_dispute(scored):
    review = Review(scored(FIVE))
    assert review.current == (2, 2)
    with Workspace.open(review.workspace.path, "bob") as other:
        Review(other).answer("nonmatch")
    review.answer("match")
    assert verdicts(review.workspace) == {(2, 2): "disputed"}


def test_following_a_selection_visits_it_and_returns_to_the_queue(scored):
    review = Review(scored(FIVE))
    review.follow(np.array([4, 0]))
    assert answer_all(review)[:3] == [(4, 4), (0, 0), (2, 2)]


def test_a_bulk_decision_leaves_answered_pairs_alone_and_one_undo_takes_it_back(scored):
    workspace = scored(FIVE)
    review = Review(workspace)
    answer(review, (1, 1), "nonmatch")
    plan = bulk.preview(workspace, np.arange(4), "match")
    assert (len(plan), plan.answered, round(plan.expected_wrong, 2)) == (3, 1, 1.08)
    answer(review, (3, 3), "unsure")
    before = verdicts(workspace)
    assert bulk.apply(workspace, plan) == 2
    review.move_on_if_settled()
    assert (verdicts(workspace), review.current) == (before | {(0, 0): "match", (2, 2): "match"}, (4, 4))
    review.undo()
    assert verdicts(workspace) == before


def test_a_bulk_match_includes_pairs_that_a_rule_sent_to_review(scored):
    workspace = scored(FIVE)
    workspace.scores.flags[:] = Flag.ALWAYS_REVIEW
    assert len(bulk.preview(workspace, np.arange(5), "match")) == 5


@pytest.mark.parametrize("link_type", [LinkType.ONE_TO_ONE, LinkType.CLUSTERS])
def test_a_bulk_match_makes_no_conflict(scored, link_type):
    workspace = scored({(0, 1): 3.0, (0, 2): 2.0, (1, 2): 1.0}, link_type)
    decide(workspace, [Entry((1, 2), "nonmatch")])
    plan = bulk.preview(workspace, np.arange(3), "match")
    bulk.apply(workspace, plan)
    assert (plan.conflicting, verdicts(workspace)) == (1, {(0, 1): "match", (1, 2): "nonmatch"})


def test_a_newer_model_orders_the_pairs_after_the_one_on_screen(scored):
    review = Review(scored(FIVE))
    newer = scored({(0, 0): 20.0, (1, 1): 0.2, (2, 2): 9.0, (3, 3): -3.0, (4, 4): -1.0, (5, 5): 0.0}).scores
    assert review.current == (2, 2)
    review.rerank(ranking_by(review.workspace, newer, Order.TEACH))
    asked = []
    for _ in range(4):
        asked.append(review.current)
        review.answer("unsure")
    assert asked == [(2, 2), (1, 1), (4, 4), (3, 3)]


def test_possible_links_that_a_newer_model_is_sure_of_come_last(scored):
    review = Review(scored(FIVE))
    review.set_order(Order.CLEAR)
    review.rerank(ranking_by(review.workspace, scored(FIVE | {(2, 2): 30.0}).scores, Order.CLEAR))
    asked = []
    while review.current:
        asked.append(review.current)
        review.answer("unsure")
    assert asked == [(1, 1), (3, 3), (2, 2)]


def test_a_ranking_of_other_scores_is_ignored(scored):
    review = Review(workspace := scored(FIVE))
    ranking = ranking_by(workspace, scored(FIVE | {(4, 4): 0.0}).scores, Order.TEACH)
    scoring.save_result(workspace, workspace.scored.result)
    assert review.current == (2, 2)
    review.rerank(ranking)
    review.answer("unsure")
    assert review.current == (3, 3)
