import pandas as pd
import pytest

from reviewapp import Project
from reviewapp.errors import Cancelled, InputError, ProjectError
from reviewapp.progress import Progress
from reviewapp.tables.reading import ReadOptions
from reviewapp.workflow.refresh import RefreshRequest, RefreshWarningError, refresh


@pytest.fixture
def left(sample):
    return sample.left.to_pandas()


@pytest.fixture
def right(sample):
    return sample.right.to_pandas()


@pytest.fixture
def project(matched):
    return Project(matched)


@pytest.fixture
def confirmed(project):
    """Three of the surest links, confirmed."""
    pairs = [tuple(each) for each in project.pairs()[["left_id", "right_id"]].head(3).to_numpy()]
    for pair in pairs:
        project.label(*pair, "match")
    return pairs


def links(project):
    return set(project.links().itertuples(index=False, name=None))


def labels(project):
    return {(each.left_id, each.right_id): each.changed for each in project.labels().itertuples()}


def changes(project):
    return {(each.left_id, each.right_id): (each.change, each.cause) for each in project.link_changes().itertuples()}


def test_decisions_follow_their_records_and_those_on_changed_ones_are_flagged(project, left, right, confirmed):
    kept, edited, removed = confirmed
    left.loc[left.id == edited[0], "address"] = "1 New Road"
    partner = right[right.id == removed[1]].iloc[0]
    newcomer = left[left.id == removed[0]].assign(id="new", address=partner["Home address"], phone="0")
    newer = pd.concat([newcomer, left[left.id != removed[0]].iloc[::-1]])

    seen = project.preview_refresh(newer, "left")
    assert (seen.unchanged, seen.changed, seen.added, seen.removed) == (len(left) - 2, 1, 1, 1)
    assert (seen.decisions_kept, seen.decisions_flagged, seen.decisions_set_aside, seen.warnings) == (1, 1, 1, [])
    result = project.refresh(newer, "left")

    assert labels(project) == {kept: False, edited: True}
    found = changes(project)
    assert found[edited] == ("changed", "record changed")
    assert found[removed] == ("lost", "record removed")
    assert found["new", removed[1]] == ("new", "record added")
    assert sum(result.links.values()) == project.export(project.path.with_suffix(".csv"), "changes").rows == len(found)


def test_without_ids_decisions_follow_content_and_not_row_numbers(tmp_path, left, right):
    left, right = left.drop(columns="id"), right.drop(columns="id")
    with Project.create(tmp_path / "p.review", left, right) as project:
        project.label(1, 7, "match")
        project.label(2, 9, "nonmatch")
        resorted = left.iloc[::-1].assign(
            last_name=lambda frame: frame.last_name.where(frame.index != 1, frame.last_name.str.upper())
        )
        assert project.refresh(resorted, "left").preview.removed == 0
        assert labels(project) == {(str(len(left)), "7"): False, (str(len(left) - 1), "9"): True}


def test_a_record_answered_none_of_these_is_asked_about_again(project, left, right):
    pairs = project.pairs()
    lonely = pairs[~pairs.left_id.isin(pairs.left_id[pairs.zone != "nonlink"])].left_id.iloc[0]
    project.label(lonely, None, "nonmatch")
    person = left[left.id == lonely].iloc[0]
    values = ["new", person.last_name, person.first_name, "", *person["birth_date":]]
    project.refresh(pd.DataFrame([values], columns=right.columns), "right", add=True)
    for _ in range(2):
        assert tuple(project.next_pairs(1).iloc[0][["left_id", "right_id"]]) == (lonely, "new")
        assert (lonely, "new") not in links(project)
        project.retrain()


@pytest.mark.parametrize(
    ("damage", "warning"),
    [
        (lambda frame: frame.iloc[:-5], r"The last 5 of the \d+ records would be removed.*truncated"),
        (lambda frame: frame.iloc[::2], "would be removed"),
        (lambda frame: frame.rename(columns={"last_name": "family"}), "“last_name” seems to be renamed “family”"),
        (lambda frame: frame.rename(columns={"id": "key"}), "“id” seems to be renamed “key”"),
        (lambda frame: frame.drop(columns="phone"), "“phone” is missing"),
        (lambda frame: frame.assign(id=frame.id.to_numpy()[::-1]), "Ids reused for other records"),
        (lambda frame: frame.assign(town=frame.town + "?"), "records have changed"),
    ],
)
def test_a_suspect_file_is_reported_before_anything_changes(project, left, damage, warning):
    before = project.path.read_bytes()
    with pytest.raises(RefreshWarningError, match=warning):
        project.refresh(damage(left), "left")
    assert project.path.read_bytes() == before


def test_renamed_columns_keep_the_settings_working(project, left, confirmed):
    project.configure(fields=project.fields)
    project.retrain()
    before = links(project)
    project.refresh(left.rename(columns={"last_name": "family", "town": "TOWN"}).iloc[:, ::-1], "left", accept=True)
    assert links(project) == before
    assert labels(project) == dict.fromkeys(confirmed, False)


def test_a_decision_does_not_pass_to_the_stranger_who_gets_its_id(project, left, confirmed):
    (gone, partner), (moved, _), _ = confirmed
    left.loc[left.id == gone, left.columns[1:]] = [
        "Quentin",
        "Zyx",
        "1931-02-03",
        "M",
        "7 Far Way",
        "Elsewhere",
        "ZZ1",
        "5",
    ]
    left.loc[left.id == moved, ["last_name", "address", "town", "postcode", "phone"]] = [
        "Wed",
        "1 New Road",
        "Far",
        "Q",
        "7",
    ]
    assert project.preview_refresh(left, "left", trust_ids=True).reused_ids == 0
    assert project.refresh(left, "left", accept=True).preview.reused_examples == (gone,)
    assert labels(project) == {confirmed[1]: True, confirmed[2]: False}
    assert (gone, partner) not in links(project)


def test_decisions_follow_records_whose_ids_were_dealt_out_anew(project, left, confirmed):
    new_id = dict(zip(left.id, left.id.to_numpy()[::-1], strict=True))
    project.refresh(left.assign(id=left.id.map(new_id)), "left", accept=True)
    assert labels(project) == {(new_id[first], second): False for first, second in confirmed}


def test_decisions_follow_records_into_a_new_scheme_of_ids(project, left, confirmed):
    preview = project.refresh(left.assign(id="2025/" + left.id), "left").preview
    assert preview.unchanged == preview.new_ids == len(left)
    assert labels(project) == {(f"2025/{one}", other): False for one, other in confirmed}


def test_a_few_ids_may_be_respelled_but_a_new_one_is_a_namesakes(project, left):
    left.loc[:2, "id"] = [left.id[0].lower(), f"00{left.id[1]} ", "another"]
    preview = project.preview_refresh(left, "left")
    assert (preview.new_ids, preview.added, preview.removed) == (2, 1, 1)


def test_the_other_sides_file_is_called_wrong(project, right):
    assert "wrong file or side" in project.preview_refresh(right, "left").warnings[0]


def test_adding_records_keeps_the_others_and_updates_known_ids(project, left, confirmed):
    extra = pd.concat([left[left.id == confirmed[0][0]].assign(phone="1"), left.tail(1).assign(id="new")])
    seen = project.refresh(extra, "left", add=True).preview
    assert (seen.unchanged, seen.changed, seen.added, seen.removed) == (len(left) - 1, 1, 1, 0)
    assert labels(project) == {pair: pair == confirmed[0] for pair in confirmed}


def test_adding_a_stranger_under_a_known_id_is_refused(project, left):
    with pytest.raises(InputError, match="gives other records these ids"):
        project.refresh(left.tail(1).assign(id=left.id[0]), "left", add=True, accept=True)


def test_adding_the_same_rows_twice_without_ids_is_noticed(tmp_path, left):
    with Project.create(tmp_path / "p.review", left.drop(columns="id")) as project:
        assert "already there: 3" in project.preview_refresh(left.drop(columns="id").head(3), add=True).warnings[0]


def test_a_new_duplicate_joins_its_entity_which_keeps_its_id(tmp_path, left):
    def entities():
        project.export(tmp_path / "out.parquet", "entities")
        return pd.read_parquet(tmp_path / "out.parquet").set_index("id").entity_id

    left = pd.concat([left, left.tail(60).assign(id=lambda copies: copies.id + "b")], ignore_index=True)
    with Project.create(tmp_path / "p.review", left, id_column="id") as project:
        project.match()
        before = entities()
        project.refresh(pd.concat([left.head(1).assign(id="new"), left.iloc[::-1]]))
        after = entities()
        assert after["new"] == after[left.id[0]] and after.drop("new").to_dict() == before.to_dict()
        assert changes(project) == {(left.id[0], "new"): ("new", "record added")}


def test_refreshing_both_sides_is_one_round_of_changes(project, left, right, confirmed):
    project.refresh(left[left.id != confirmed[0][0]], "left")
    project.refresh(right[right.id != confirmed[1][1]], "right")
    assert {confirmed[0], confirmed[1]} <= set(changes(project))
    project.refresh(left[left.id != confirmed[0][0]], "left")
    assert confirmed[0] not in changes(project)


def test_old_scores_are_not_exported_if_the_match_after_a_refresh_is_stopped(project, left, confirmed):
    generation = project.workspace.generation
    stop_once_saved = Progress(cancelled=lambda: project._workspace.generation > generation)
    with pytest.raises(Cancelled):
        project.refresh(left[left.id != confirmed[0][0]], "left", progress=stop_once_saved)
    with pytest.raises(ProjectError, match="not been matched since"):
        project.export(project.path.with_suffix(".csv"))
    project.retrain()
    assert changes(project)[confirmed[0]] == ("lost", "record removed")


def test_a_file_that_changes_after_its_preview_is_refused(project, left):
    seen = project.preview_refresh(left, "left")
    with pytest.raises(RefreshWarningError, match="changed since the preview"):
        refresh(project.workspace, RefreshRequest(left.head(9), "left"), seen)


def test_a_newer_file_is_read_like_the_first_and_no_export_replaces_either(tmp_path):
    for name in ("may.txt", "june.csv"):
        (tmp_path / name).write_text("id name\n1  Ann\n2  Bob\n")
    with Project.create(
        tmp_path / "p.review", tmp_path / "may.txt", id_column="id", options=ReadOptions(widths=(3, 4))
    ) as project:
        assert project.refresh(tmp_path / "june.csv").preview.unchanged == 2
        for name in ("may.txt", "june.csv"):
            with pytest.raises(InputError, match="a source"):
                project.export(tmp_path / name)


def test_the_wrong_file_or_side_is_explained(project, left):
    with pytest.raises(InputError, match=r"Choose the side: left \(left.csv\) or right"):
        project.refresh(left)
    with pytest.raises(InputError, match="no column “id”"):
        project.refresh(left.drop(columns="id"), "left")
    with pytest.raises(InputError, match="none of the columns"):
        project.refresh(left[["id"]].assign(price="x"), "left")
