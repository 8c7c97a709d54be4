"""Standing verdicts, and the promise that the links always obey them."""

import random
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.workflow import deciding, linking, scoring
from reviewapp.workflow.conflicts import standing_conflicts
from reviewapp.workflow.creating import create_from_sides
from reviewapp.workflow.deciding import Entry, decide
from reviewapp.workflow.identifying import make_side
from reviewapp.workflow.ledger import Ledger
from reviewapp.workflow.queue import upcoming
from reviewapp.workflow.review import Review
from reviewapp.workflow.workspace import Workspace


@pytest.mark.parametrize(
    ("answers", "standing"),
    [
        ([("ann", "match", "review"), ("ann", "nonmatch", "review")], "nonmatch"),
        ([("ann", "match", "review"), ("bob", "nonmatch", "review")], "disputed"),
        ([("ann", "match", "review"), ("bob", "unsure", "review")], "match"),
        ([("ann", "match", "import"), ("ann", "nonmatch", "review")], "nonmatch"),
        ([("cat", "match", "adjudication"), ("bob", "nonmatch", "review")], "match"),
        ([("cat", "match", "adjudication"), ("cat", "nonmatch", "review")], "nonmatch"),
        ([("ann", "match", "review"), ("ann", "nonmatch", "audit")], "match"),
        ([("ann", "nonmatch", "audit")], None),
    ],
)
def test_the_standing_verdict(scored, answers, standing):
    workspace = scored({(0, 0): 20.0})
    for reviewer, verdict, purpose in answers:
        decide(workspace, [Entry((0, 0), verdict, reviewer=reviewer, purpose=purpose)])
    assert getattr(workspace.standing((0, 0)), "verdict", None) == standing
    assert len(linking.links(workspace)[0]) == (standing in ("match", None))


def test_a_clock_set_back_does_not_revive_an_old_answer(scored, monkeypatch):
    workspace = scored({(0, 0): 1.0})
    decide(workspace, [Entry((0, 0), "match")])
    monkeypatch.setattr(deciding, "now", lambda: "2001-01-01T00:00:00.000000+00:00")
    decide(workspace, [Entry((0, 0), "nonmatch")])
    assert workspace.standing((0, 0)).verdict == "nonmatch"


def test_verdicts_do_not_depend_on_the_order_of_the_log(scored):
    workspace, chance = scored({(3, 3): 1.0}), random.Random(0)
    for _ in range(60):
        pair, verdict = (chance.randrange(4), chance.randrange(2)), chance.choice(["match", "nonmatch", "unsure", None])
        decide(workspace, [Entry(pair, verdict, reviewer=chance.choice("ab"))])
    shuffled = Ledger()
    for decision in chance.sample(workspace.ledger.decisions, 60):
        shuffled.extend([decision])
    assert shuffled.standing == workspace.ledger.standing
    np.testing.assert_array_equal(shuffled.verdicts(), workspace.ledger.verdicts())


PAIRS = st.sampled_from(list(combinations(range(6), 2)))
STEPS = st.one_of(
    st.tuples(PAIRS, st.sampled_from(["match", "nonmatch", "unsure"])),
    st.tuples(st.none(), st.sampled_from(["match", "nonmatch"])),
    st.tuples(st.none(), st.sampled_from(["undo", "redo", "retrain"])),
)


@settings(max_examples=15)
@given(one_file=st.booleans(), steps=st.lists(STEPS, min_size=8, max_size=25))
def test_any_decisions_undos_and_retrains_leave_links_that_obey_every_standing_decision(sample, one_file, steps):
    # The first six records are two people, each three times over, so that the model has views to overrule.
    side = make_side(sample.left.drop_columns("id").take([0, 0, 0, 1, 1, 1, *range(2, 30)]), "people", None)
    with TemporaryDirectory() as folder:
        with create_from_sides(Path(folder, "p.review"), side, None if one_file else side) as workspace:
            scoring.match(workspace)
            review, past, future = Review(workspace), [{}], []
            for pair, step in steps:
                take_step(review, pair, step, past, future)
                assert_links_obey(workspace, past[-1])
        with Workspace.open(workspace.path) as reopened:
            assert_links_obey(reopened, past[-1])


def take_step(review, pair, step, past, future):
    """Do it in the project, and in `past` and `future`: the plain list of states that undo and redo walk."""
    if step == "retrain":
        scoring.retrain(review.workspace)
    elif step in ("undo", "redo"):
        getattr(review, step)()
        if step == "undo" and len(past) > 1:
            future.append(past.pop())
        elif step == "redo" and future:
            past.append(future.pop())
    elif pair := pair or review.current:
        review.go_to(pair)
        state = dict(past[-1])
        if conflict := review.answer(step):
            if conflict.kind == "contradiction":
                return
            review.settle(conflict)
            state = {each: verdict for each, verdict in state.items() if each not in conflict.pairs}
        past.append(state | {pair: step})
        future.clear()


def assert_links_obey(workspace, expected):
    assert {keys: each.verdict for keys, each in workspace.ledger.standing.items()} == expected
    assert not standing_conflicts(workspace)
    assert expected.keys().isdisjoint(deciding.pairs_at(workspace, upcoming(workspace, 50)))
    for best_guess in (False, True):
        left, right = linking.links(workspace, best_guess)
        links = set(zip(left.tolist(), right.tolist(), strict=True))
        assert all((pair in links) == (verdict == "match") for pair, verdict in expected.items() if verdict != "unsure")
