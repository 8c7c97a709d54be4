import pytest

from reviewapp import Project, ReviewAppError
from reviewapp.matching.settings import LinkType, Tolerance
from reviewapp.workflow import scoring

# Twenty links, five possible links and twenty non-links. The true matches are L1 to L21.
WEIGHTS = {(number, number): 15.0 if number < 20 else 0.0 if number < 25 else -15.0 for number in range(45)}


def answer_all(project, is_match):
    for pair in project.audit.next_pairs().itertuples():
        project.audit.label(pair.left_id, pair.right_id, "match" if is_match(pair) else "nonmatch")


@pytest.fixture
def audited(scored):
    project = Project(scored(WEIGHTS))
    project.audit.draw(50)
    answer_all(project, lambda pair: 1 <= int(pair.left_id[1:]) <= 21)
    return project


def test_the_sample_is_blind(scored):
    project = Project(scored(WEIGHTS))
    project.audit.draw(50)

    pairs = project.audit.next_pairs()

    assert list(pairs.columns) == ["left_id", "right_id", "left_name", "right_name"]
    assert abs(pairs.left_id.str[1:].astype(int).corr(pairs.index.to_series())) < 0.3


def test_it_measures_the_links_and_changes_nothing(audited):
    result = audited.audit.result()

    assert (result.precision.value, result.recall.value) == pytest.approx((19 / 20, 19 / 21))
    assert result.warnings() == []
    assert audited.labels().empty
    assert len(audited.links()) == 20
    assert scoring.untrained_answers(audited.workspace) == 0


def test_the_errors_found_can_be_corrected_once(audited):
    assert [audited.audit.correct_errors(), audited.audit.correct_errors()] == [3, 0]
    assert set(audited.links().left_id) == {f"L{number}" for number in range(1, 22)}
    assert audited.audit.result().later_decisions == 3


def test_new_thresholds_make_it_stale(audited):
    audited.configure(tolerance=Tolerance(upper=-1.0, lower=-5.0))

    assert audited.audit.result().stale == ("the thresholds have moved",)
    with pytest.raises(ReviewAppError, match="stale"):
        audited.audit.extend(10)


def test_extending_narrows_the_margin_and_a_retrain_makes_it_stale(matched, sample):
    project = Project(matched)
    project.audit.draw(60, seed=1)
    answer_all(project, lambda pair: (pair.left_id, pair.right_id) in sample.truth)
    first = project.audit.result()
    wanted = first.precision.margin / 2

    project.audit.extend(first.answers_needed(wanted))
    answer_all(project, lambda pair: (pair.left_id, pair.right_id) in sample.truth)

    assert project.audit.result().precision.margin < first.precision.margin
    project.retrain()
    assert project.audit.result().stale == ("the model has been retrained",)
    assert matched.model.answers == 0


def test_links_that_only_a_cluster_implies_are_sampled_too(scored):
    project = Project(scored({(0, 1): 15.0, (1, 2): 15.0}, LinkType.CLUSTERS))
    project.audit.draw(50)

    answer_all(project, lambda pair: pair.right_id == "L1")

    assert project.audit.result().precision.value == pytest.approx(1 / 3)


def test_misuse_is_explained(scored):
    project = Project(scored(WEIGHTS))
    with pytest.raises(ReviewAppError, match="no audit yet"):
        project.audit.result()
    with pytest.raises(ReviewAppError, match="from 50"):
        project.audit.draw(3)
    project.audit.draw(50)
    assert project.audit.result().precision is None
    with pytest.raises(ReviewAppError, match="not in the audit's sample"):
        project.audit.label("L0", "R1", "match")
