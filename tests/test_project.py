import json

import pandas as pd
import pytest

from reviewapp import Cancelled, InputError, Project, ProjectError, SettingsError, memory
from reviewapp.matching.settings import LinkType, Rule, Tolerance
from reviewapp.progress import Progress
from reviewapp.tables.reading import ReadOptions
from reviewapp.workflow import models, scoring

PEOPLE = pd.DataFrame({"id": ["1", "2", "2", ""], "name": ["Ann Lee", "Bo Smith", "Bo Jones", "Cy Fox"]})


@pytest.fixture
def project(matched_path):
    with Project.open(matched_path, reviewer="ann") as project:
        yield project


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new.review"


def id_pairs(frame):
    return set(zip(frame.left_id, frame.right_id, strict=True))


def answer_some(project, sample, count=10):
    asked = project.next_pairs(count)
    for pair in asked.itertuples():
        project.label(pair.left_id, pair.right_id, "match" if pair[1:3] in sample.truth else "nonmatch")
    return id_pairs(asked)


def test_the_main_job(sample, sample_files, path, tmp_path):
    with Project.create(path, *sample_files, id_column="id") as project:
        project.match()
        asked = answer_some(project, sample)
        project.retrain()
        project.export(tmp_path / "linked.csv")
    with Project.open(path) as project:
        assert id_pairs(project.labels()) == asked
        assert asked.isdisjoint(id_pairs(project.next_pairs(1000)))
        pairs = project.pairs()
        assert list(pairs) == ["left_id", "right_id", "weight", "probability", "zone", "verdict"]
        assert pairs.weight.is_monotonic_decreasing
        assert id_pairs(pairs.dropna()) == asked
        assert id_pairs(project.links()) & asked == asked & sample.truth
        assert len(pd.read_csv(tmp_path / "linked.csv")) == len(project.links())
        assert project.evaluate(pd.DataFrame(sorted(sample.truth))).best_guess.f1 > 0.9


@pytest.mark.parametrize("verdict", ["nonmatch", "unsure"])
def test_retraining_works_on_answers_of_one_kind(project, verdict):
    before = project.pairs()
    for pair in project.next_pairs(20).itertuples():
        project.label(pair.left_id, pair.right_id, verdict)
    project.retrain()
    assert project.pairs().weight.notna().all()
    both = before.merge(project.pairs(), on=["left_id", "right_id"])
    assert len(both) == len(before)
    assert ((both.weight_x - both.weight_y).abs().max() < 0.01) == (verdict == "unsure")


def test_going_back_to_an_earlier_model_gives_its_scores_and_keeps_the_labels(project, sample):
    answer_some(project, sample)
    project.retrain()
    second = project.pairs().drop(columns="verdict")
    answer_some(project, sample)
    project.configure(link_type=LinkType.MANY_TO_MANY)
    project.retrain()
    summary = models.history(project.workspace)[-1].summary
    assert (summary.tested, summary.gained + summary.lost) == (10, len(models.last_changes(project.workspace)))
    project.restore_model(2)
    pd.testing.assert_frame_equal(project.pairs().drop(columns="verdict"), second)
    assert (len(project.labels()), project.settings.link_type) == (20, None)
    assert list(project.models().answers) == [0, 10, 20, 10]
    assert scoring.untrained_answers(project.workspace) == 0
    with pytest.raises(InputError, match="no model 9"):
        project.restore_model(9)


def test_no_right_id_refuses_all_of_a_records_candidates(project):
    left_id = project.links().left_id[0]
    project.label(left_id, None, "nonmatch", note="no such patient")
    assert left_id not in {*project.links(best_guess=True).left_id, *project.next_pairs(10_000).left_id}
    assert project.undo() > 0
    assert left_id in set(project.links().left_id)


@pytest.mark.parametrize(
    "arguments",
    [
        ("nobody", "P50001", "match"),
        ("R10001", "P50001", "yes"),
        ("R10001", None, "match"),
        ("R10001", "\ud800", "match"),
    ],
)
def test_a_bad_label_is_refused_and_nothing_is_written(project, arguments):
    with pytest.raises(InputError):
        project.label(*arguments)
    assert project.labels().empty


def test_one_file_takes_a_pair_either_way_round_but_not_a_record_with_itself(path):
    with Project.create(path, PEOPLE.drop(columns="id")) as project:
        project.label(3, 2.0, "match")
        project.label("2", "3", "nonmatch")
        assert project.labels().iloc[:, :3].values.tolist() == [["2", "3", "nonmatch"]]
        with pytest.raises(InputError, match="itself"):
            project.label(1, 1, "match")
        with pytest.raises(ProjectError, match="not been matched"):
            project.links()


def test_many_pairs_are_labelled_as_one_step(scored):
    project = Project(scored({(0, 0): 9.0, (1, 1): 8.0, (2, 2): 1.0}))
    assert len(project.preview_label_all("match", min_weight=5)) == 2
    assert project.labels().empty
    with pytest.raises(InputError, match="maybe"):
        project.label_all("maybe")
    assert project.label_all("match", min_weight=5, note="high") == 2
    assert project.labels()[["left_id", "note"]].to_numpy().tolist() == [["L0", "high"], ["L1", "high"]]
    assert project.undo() == 2


def test_clusters_are_corrected_by_id(scored):
    project = Project(scored({(0, 1): 20.0, (1, 2): 19.0, (3, 4): 12.0}, LinkType.CLUSTERS))

    def groups():
        return sorted(project.clusters().groupby("cluster").id.agg(" ".join))

    project.groups.move("L2", to="L4")
    assert groups() == ["L0 L1", "L2 L3 L4"]
    project.groups.split("L4")
    project.groups.merge("L0", "L4")
    assert groups() == ["L0 L1 L4", "L2 L3"]
    project.groups.dissolve("L2")
    project.groups.confirm("L0")
    assert groups() == ["L0 L1 L4"]
    assert project.clusters().confirmed.all()


def test_the_findings_and_expected_errors_are_those_of_the_project(project):
    assert any("placeholder" in finding for finding in project.findings()["left"])
    links = project.pairs(zone="link")
    assert project.expected_errors().links == len(links)
    assert project.expected_errors().false_links == pytest.approx((1 - links.probability).sum(), abs=0.01)


def test_create_never_overwrites(path):
    path.write_text("precious")
    with pytest.raises(ProjectError, match="already exists"):
        Project.create(path, PEOPLE)
    assert path.read_text() == "precious"


@pytest.mark.parametrize(
    ("right", "id_column", "message"),
    [
        ("absent.csv", None, "no such file"),
        (PEOPLE[:0], None, "no records"),
        (PEOPLE[:2], ("id", "number"), "no column “number”"),
        (PEOPLE[:2][["id"]], "id", "no column to compare"),
        (42, None, "must be a file's path"),
        (PEOPLE, "id", r"“id” is repeated in rows 2, 3 and blank in row 4.*one record with aliases, or number"),
    ],
)
def test_bad_input_gives_a_message_and_leaves_no_project(path, right, id_column, message):
    with pytest.raises(InputError, match=message):
        Project.create(path, PEOPLE[:2], right, id_column=id_column)
    assert not list(path.parent.iterdir())


@pytest.mark.parametrize(("choice", "ids"), [("merge", ["1", "2", "(row 4)"]), ("number", ["1", "2", "3", "4"])])
def test_repeated_ids_can_be_merged_or_numbered(path, choice, ids):
    Project.create(path, PEOPLE, id_column="id", repeated_ids=choice).close()
    with Project.open(path) as project:
        side = project.workspace.left
        assert side.ids.to_pylist() == ids
        assert side.table.to_pydict() == PEOPLE.to_dict("list")
        assert side.values(1)["name"] == (("Bo Smith", "Bo Jones") if choice == "merge" else ("Bo Smith",))


def test_each_side_has_its_own_reading_options_and_files_can_be_stacked(path, tmp_path):
    for name, text in {
        "jan.csv": "id,name\n1,Ann\n",
        "feb.csv": "id,name\n2,Bo\n",
        "r.txt": "nrname\n07Ann \n",
    }.items():
        (tmp_path / name).write_text(text)
    left, options = [tmp_path / "jan.csv", tmp_path / "feb.csv"], (ReadOptions(), ReadOptions(widths=(2, 4)))
    with Project.create(path, left, tmp_path / "r.txt", id_column=("id", "nr"), options=options) as project:
        assert project.workspace.left.values(1) == {"name": ("Bo",), "source file": ("feb.csv",)}
        assert project.workspace.left.records.table.column_names == ["name"]
        assert project.workspace.right.ids.to_pylist() == ["07"]


def test_cancelling_at_any_step_of_creation_leaves_nothing(path):
    steps = []
    Project.create(path, PEOPLE, PEOPLE, progress=Progress(lambda *step: steps.append(step))).close()
    path.unlink()
    for allowed in range(len(steps)):
        answers = iter([*[False] * allowed, True])
        with pytest.raises(Cancelled):
            Project.create(path, PEOPLE, PEOPLE, progress=Progress(cancelled=answers.__next__))
        assert not list(path.parent.iterdir())


def test_a_job_too_large_for_the_memory_is_refused_before_it_starts(project, monkeypatch):
    monkeypatch.setattr(scoring, "matching_memory", lambda *tables: 6 * 10**9)
    monkeypatch.setattr(memory, "available_memory", lambda: 10**9)
    with pytest.raises(InputError, match=r"600 records needs at least 6\.0 GB of memory, and 1\.0 GB is free"):
        project.retrain()


def test_an_ambiguous_date_order_is_asked_and_not_guessed(path):
    names = ["Ann Lee", "Bo Smith", "Cy Fox"]
    left = pd.DataFrame({"name": names, "birth date": ["03/04/1980", "05/06/1975", "01/02/1990"]})
    right = pd.DataFrame({"name": names, "birth date": ["1980-03-04", "1975-05-06", "1990-01-02"]})
    with Project.create(path, left, right) as project:
        with pytest.raises(SettingsError, match=r"left table, the dates in “birth date” could have the day first"):
            project.match()
        project.set_date_order("mdy")
        project.match()
        assert [each.agreement for each in project.explain(1, 1).fields] == ["same", "same"]


def test_one_file_is_asked_its_date_order_only_where_that_matters(tmp_path):
    people = pd.DataFrame({"name": ["Ann Lee", "Ann Lee", "Cy Fox"], "born": ["03/04/1980", "03/04/1980", "1/2/1990"]})
    with Project.create(tmp_path / "one form.review", people) as project:
        project.match()
    people.loc[1, "born"] = "1980-03-04"
    with Project.create(tmp_path / "two forms.review", people) as project:
        with pytest.raises(SettingsError, match="the day first or the month first"):
            project.match()
        project.set_date_order("mdy")
        project.match()
        assert [each.agreement for each in project.explain(1, 2).fields] == ["same", "same"]


def test_automatic_links_can_be_turned_off_at_once(project):
    first = project.links().iloc[0]
    project.configure(tolerance=Tolerance(automatic_links=False))
    project.label(*first, "match")
    assert id_pairs(project.links()) == {tuple(first)}


@pytest.mark.parametrize(
    "changes",
    [
        {"link_type": LinkType.CLUSTERS},
        {"link_type": "monogamous"},
        {"combination": "magic"},
        {"colour": "red"},
        {"tolerance": 0.01},
        {"tolerance": Tolerance(upper=float("nan"))},
        {"rules": (Rule("never-link", "died", "before", "DOB"),)},
    ],
)
def test_settings_that_cannot_work_are_refused_and_the_project_still_opens(project, changes):
    before = project.settings
    with pytest.raises(SettingsError):
        project.configure(**changes)
    with Project.open(project.path) as again:
        assert again.settings == before


def test_settings_and_model_carry_over_to_other_files_and_hold_no_values(project, sample, sample_files, path, tmp_path):
    project.configure(link_type="many-to-one")
    project.retrain()
    project.save_settings(saved := tmp_path / "setup.json")
    assert json.loads(saved.read_text(encoding="utf-8"))["model"]
    assert not any(value in saved.read_text(encoding="utf-8") for value in sample.left["address"].to_pylist() if value)
    with Project.create(path, *sample_files, id_column="id") as other:
        other.load_settings(saved)
        other.match()
        assert (other.workspace.link_type, other.fields) == (LinkType.MANY_TO_ONE, project.fields)
    with (
        Project.create(tmp_path / "unlike.review", PEOPLE, PEOPLE) as unlike,
        pytest.raises(SettingsError, match="fit"),
    ):
        unlike.load_settings(saved)


def test_saved_settings_never_replace_the_project_or_a_source(project, sample_files):
    for target in (project.path, sample_files[0]):
        with pytest.raises(InputError, match="Choose another name"):
            project.save_settings(target)


def test_a_whole_name_alias_serves_both_parts_of_a_name(path, sample):
    left = sample.left.to_pandas()
    right = left.copy()
    left["alias"] = ""
    left.loc[:9, "alias"] = [f"{row.first_name} {row.last_name}" for row in left[:10].itertuples()]
    left.loc[:9, ["first_name", "last_name"]] = left.loc[100:109, ["first_name", "last_name"]].to_numpy()
    with Project.create(path, left, right, id_column="id") as project:
        project.match()
        first, last, *_ = project.explain(left.id[0], left.id[0]).fields
        assert (first.agreement, last.agreement) == ("same", "same")


@pytest.mark.parametrize(("shared", "agreement"), [(["first_name", "last_name", "address"], "same"), ([], "missing")])
def test_a_very_frequent_birth_date_is_real_only_if_it_is_one_persons(path, sample, shared, agreement):
    people = sample.left.to_pandas()
    for column in ["birth_date", *shared]:
        people.loc[:59, column] = people[column][0]
    people.loc[1] = people.loc[0]
    with Project.create(path, people.drop(columns="id")) as project:
        project.match()
        assert {each.name: each.agreement for each in project.explain(1, 2).fields}["birth_date"] == agreement


def test_forgetting_the_projects_path_is_explained(sample):
    with pytest.raises(InputError, match="must be a file's path, not a DataFrame"):
        Project.create(sample.left.to_pandas(), sample.right.to_pandas())


def test_a_missing_note_from_a_frame_is_blank(project):
    project.label(*project.links().iloc[0], "match", note=pd.NA)
    assert list(project.labels().note) == [""]
