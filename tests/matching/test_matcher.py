from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.errors import Cancelled, ReviewAppError, SettingsError
from reviewapp.matching.matcher import Matcher
from reviewapp.matching.results import Answers, Flag, Records, Verdict
from reviewapp.matching.settings import BlockingPass, Columns, Field, LinkType, Rule, Settings
from reviewapp.matching.settings_json import model_from_json, to_json
from reviewapp.progress import Progress
from reviewapp.tables.kinds import Kind
from reviewapp.workflow.sample import make_sample
from tests.matching.scoring import linked, pairs_of

DEFAULTS = Settings()


def matcher_of(sample, chosen=DEFAULTS, **options):
    return Matcher(*(Records(side.drop_columns("id")) for side in (sample.left, sample.right)), chosen, **options)


def truth_of(sample):
    left, right = ({each: i for i, each in enumerate(side["id"].to_pylist())} for side in (sample.left, sample.right))
    return {(left[a], right[b]) for a, b in sample.truth}


def f1(result, sample):
    found, truth = linked(result), truth_of(sample)
    return 2 * len(found & truth) / (len(found) + len(truth))


def true_answers(result, sample, count):
    asked = result.scores.take(np.argsort(-result.scores.priority)[:count])
    truth = truth_of(sample)
    return Answers(
        asked.left, asked.right, np.array([pair in truth for pair in pairs_of(asked.left, asked.right)], np.int8)
    )


@pytest.fixture(scope="module")
def trained(sample):
    matcher = matcher_of(sample)
    before = matcher.score(Answers())
    answers = true_answers(before, sample, 40)
    return before, answers, matcher.score(answers)


def test_answers_train_the_svm_and_the_edit_distances(sample, trained):
    before, _, after = trained
    assert f1(after, sample) >= f1(before, sample) - 0.01 > 0.95
    assert after.model.answers == 40
    assert after.model.parameters["svm"]["last_name: learned distance"] != 0
    assert "last_name" in after.model.parameters["edit_distances"]


def test_a_retrain_does_not_depend_on_what_was_scored_before(sample, trained):
    _, answers, after = trained
    assert np.array_equal(matcher_of(sample).score(answers).scores.weight, after.scores.weight)


def test_unsure_answers_teach_nothing(sample, trained):
    _, answers, _ = trained
    result = matcher_of(sample).score(replace(answers, verdict=np.full(len(answers), -1, np.int8)))
    assert result.model.answers == 0
    assert not result.model.parameters["svm"]


def test_an_answered_pair_is_scored_though_it_was_never_a_candidate(sample, trained):
    listed = set(pairs_of(trained[0].scores.left, trained[0].scores.right))
    stranger = next((0, right) for right in range(300) if (0, right) not in listed)
    scores = matcher_of(sample).score(Answers(*np.array([[*stranger, 1]]).T)).scores
    assert scores.weight[pairs_of(scores.left, scores.right).index(stranger)] < 0


def test_a_saved_model_holds_no_names_and_scores_other_files(sample, trained):
    saved, other = to_json(trained[2].model), make_sample(rows=300, seed=9)
    assert not any(f'"{name.lower()}"' in saved for name in sample.left["last_name"].to_pylist() if len(name) > 3)
    reused = matcher_of(other, start=model_from_json(saved)).score(Answers())
    assert f1(reused, other) > 0.95
    assert not np.array_equal(reused.scores.weight, matcher_of(other).score(Answers()).scores.weight)


def test_a_damaged_saved_model_is_refused(sample, trained):
    with pytest.raises(SettingsError, match="not a number"):
        matcher_of(sample, start=replace(trained[2].model, parameters={"svm": {"start": "x"}, "edit_distances": {}}))


def test_imported_pairs_keep_their_scores(sample):
    left, right = np.array(sorted(truth_of(sample))).T
    weight = np.linspace(12, -12, len(left))
    scores = matcher_of(sample, given=(left, right, weight)).score(Answers()).scores
    assert pairs_of(scores.left, scores.right) == pairs_of(left, right)
    assert scores.weight == pytest.approx(weight, abs=1e-4)


@pytest.mark.parametrize("combination", ["average", "single-string"])
def test_the_fixed_combinations_link_too(sample, combination):
    result = matcher_of(sample, Settings(combination=combination)).score(Answers())
    assert "chosen in the settings" in result.model.method
    assert f1(result, sample) > 0.8


@pytest.mark.parametrize("method", ["exact", "token", "4-gram", "sorted-neighbourhood", "canopy"])
def test_a_leads_own_blocking_pass_proposes_the_pairs(sample, trained, method):
    chosen = Settings(blocking=(BlockingPass(method, ("last_name",)),), automatic_blocking=False)
    result = matcher_of(sample, chosen).score(Answers())
    assert result.model.candidates != trained[0].model.candidates
    assert f1(result, sample) > 0.7


def test_a_death_before_the_diagnosis_never_links(sample, trained):
    died = ["2001-05-17" if row % 2 else "" for row in range(300)]
    left = sample.left.append_column("died", pa.array(died))
    right = sample.right.append_column("diagnosed", pa.array(["23/02/2010"] * 300))
    chosen = Settings(fields=trained[0].fields, rules=(Rule("never-link", "died", "before", "diagnosed"),))
    result = matcher_of(replace(sample, left=left, right=right), chosen).score(Answers())
    assert np.array_equal(result.scores.flags & Flag.NEVER_LINK > 0, result.scores.left % 2 == 1)
    assert {left % 2 for left, _ in linked(result)} == {0}


def test_a_rule_compares_a_field_as_the_matcher_does(sample):
    scores = (
        matcher_of(sample, Settings(rules=(Rule("always-review", "sex", "differs", "Gender"),))).score(Answers()).scores
    )
    flagged = scores.flags & Flag.ALWAYS_REVIEW > 0
    assert flagged.any()
    assert flagged[:150].mean() < 0.05  # "M" and "Male" do not differ


@pytest.mark.parametrize(
    "chosen",
    [
        Settings(rules=(Rule("never-link", "nowhere", "equals", "Gender"),)),
        Settings(rules=(Rule("never-link", "sex", "before", "Gender"),)),
        Settings(blocking=(BlockingPass("exact", ("nowhere",)),)),
    ],
)
def test_settings_that_do_not_fit_the_tables_are_refused(sample, chosen):
    with pytest.raises(SettingsError):
        matcher_of(sample, chosen).score(Answers())


def test_rows_of_one_record_offer_all_their_values(sample, trained):
    left = sample.left.drop_columns("id")
    decoys = left.take(np.random.default_rng(0).permutation(300))
    right = Records(sample.right.drop_columns("id"))
    blank = pa.table({name: [""] * 300 if name != "address" else decoys[name] for name in left.column_names})
    rows = Records(pa.concat_tables([blank, left]), np.tile(np.arange(300), 2))
    assert f1(Matcher(rows, right, Settings(fields=trained[0].fields)).score(Answers()), sample) > 0.95


def test_a_cancelled_match_can_be_run_again(sample):
    matcher, stages = matcher_of(sample), []
    with pytest.raises(Cancelled):
        matcher.score(Answers(), Progress(lambda stage, _: stages.append(stage), lambda: "Comparing pairs" in stages))
    assert f1(matcher.score(Answers()), sample) > 0.95


cell = st.sampled_from(
    ["", " ", "n/a", "-", "Ann", "Anne Lee", "李", "0", "7", "-1.5", "1980-02-30", "1999-12-01", "x" * 900]
)


@settings(max_examples=40)
@given(st.lists(st.sampled_from(Kind), min_size=1, max_size=4), st.integers(1, 4), st.integers(0, 3), st.data())
def test_any_small_table_gives_finite_scores_or_a_clear_error(kinds, lefts, rights, data):
    fields = tuple(Field(str(i), kind, Columns((str(i),)), Columns((str(i),))) for i, kind in enumerate(kinds))
    left, right = (
        Records(pa.table({each.name: data.draw(st.lists(cell, min_size=rows, max_size=rows)) for each in fields}))
        if rows
        else None
        for rows in (lefts, rights)
    )
    try:
        matcher = Matcher(left, right, Settings(fields=fields))
        results = [matcher.score(Answers())]
        if rights or lefts > 1:
            results.append(matcher.score(Answers(*np.array([[0, 0 if rights else 1, 1]]).T)))
    except ReviewAppError:
        return
    for result in results:
        assert np.isfinite(result.scores.weight).all()
        assert np.isfinite(result.scores.field_weights).all()
        assert (result.model.link_type is LinkType.CLUSTERS) == (not rights)
        assert model_from_json(to_json(result.model)).records == (lefts, rights)


def test_a_retrain_proposes_no_pairs_of_its_own_when_automatic_blocking_is_off(sample, monkeypatch):
    monkeypatch.setattr("reviewapp.matching.prepared._FEW_RECORDS", 0)  # as in a table too large to search by text
    matcher = matcher_of(sample, Settings(blocking=(BlockingPass("exact", ("phone",)),), automatic_blocking=False))
    before = matcher.score(Answers())
    assert len(matcher.score(true_answers(before, sample, 5)).scores) == len(before.scores)


def test_more_pairs_than_fit_in_memory_are_refused_before_they_are_scored(sample, monkeypatch):
    monkeypatch.setattr("reviewapp.memory._ALWAYS_FITS", 0)
    monkeypatch.setattr("reviewapp.memory.available_memory", lambda: 1_000_000)
    table = sample.left.drop_columns("id")
    with pytest.raises(ReviewAppError, match=r"Scoring [\d,]+ pairs needs at least"):
        Matcher(Records(pa.concat_tables([table[:5]] * 60)), None, DEFAULTS).score(Answers())


def test_preparing_to_learn_changes_no_result(sample):
    prepared, plain = matcher_of(sample), matcher_of(sample)
    scores = prepared.score(Answers()).scores
    prepared.prepare_to_learn()
    answers = Answers(scores.left[:5], scores.right[:5], np.full(5, Verdict.MATCH, Answers().verdict.dtype))
    assert np.array_equal(prepared.score(answers).scores.weight, plain.score(answers).scores.weight)
