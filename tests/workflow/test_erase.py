import sqlite3

import pandas as pd
import pytest

from reviewapp import Project
from reviewapp.errors import Cancelled, InputError, ProjectError
from reviewapp.progress import Progress
from reviewapp.store.erasure import PAIR_TABLES
from reviewapp.workflow.erase import Erasure

PERSON = [
    "id-of-xanthe",
    "Xanthippe",
    "Quillfeather",
    "1899-09-19",
    "F",
    "77 Zephyr Wynd",
    "Yonderton",
    "ZZ9 9QQ",
    "0155 501 999",
]
NOTE = "rang her on the telephone"
TRACES = [*(value for value in PERSON if len(value) > 1), NOTE]


@pytest.fixture
def left(sample):
    frame = sample.left.to_pandas()
    return pd.concat([frame[:100], pd.DataFrame([PERSON], columns=frame.columns), frame[100:]])


@pytest.fixture(params=["two files", "one file"])
def project(request, tmp_path, left, sample):
    """The person has answers, changes of mind and undos, among enough others to split the log's pages."""
    right = sample.right.to_pandas() if request.param == "two files" else None
    others = list((left if right is None else right).id[:200:5].drop_duplicates())
    others = [each for each in others if each != PERSON[0]]
    with Project.create(tmp_path / "p.review", left, right, id_column="id") as project:
        project.match()
        for other in others:
            project.label(left.id.iloc[1], other, "nonmatch", note="checked " * 100)
            project.label(PERSON[0], other, "unsure", note=NOTE)
        project.undo()
        project.label(PERSON[0], others[0], "match", note=NOTE)
        project.retrain()
        yield project


def traces(folder):
    content = b"".join(path.read_bytes() for path in folder.iterdir()).lower()
    return [each for each in TRACES if each.lower().encode() in content]


def test_no_byte_of_an_erased_record_is_left(project, tmp_path, left):
    content_hash = project.workspace.left.content_hash(100).encode()
    project.refresh(left.iloc[::-1], "left")
    others = project.labels().query("verdict == 'nonmatch'")
    assert traces(tmp_path) == TRACES and content_hash in project.path.read_bytes()

    erased = project.erase(PERSON[0], "left")

    assert erased == Erasure(rows=1, decisions=len(others) + 2)
    assert traces(tmp_path) == [] and content_hash not in project.path.read_bytes()
    assert len(project.labels()) == len(others)


def test_the_history_of_a_record_that_a_refresh_removed_can_be_erased(project, tmp_path, left):
    project.refresh(left[left.id != PERSON[0]], "left")
    assert traces(tmp_path) == [PERSON[0], NOTE]
    assert project.erase(PERSON[0], "left").rows == 0
    assert traces(tmp_path) == []


def test_the_project_goes_on_after_an_erasure(project, tmp_path, left):
    before = project.links().query("left_id != @PERSON[0] and right_id != @PERSON[0]")
    with Project.open(project.path) as other_program:
        other_program.labels()
        project.erase(PERSON[0], "left")
        assert PERSON[0] not in other_program.labels().to_csv()
    assert len(project.links().merge(before)) == len(before)
    assert project.undo() == 1
    project.retrain()
    project.export(tmp_path / "out.csv", rows="all")
    assert traces(tmp_path) == []


def test_all_the_rows_of_a_record_with_aliases_are_erased(tmp_path):
    rows = pd.DataFrame({"id": ["1", "2", "1", "3", "3"], "name": ["Xanthippe", "Bob", "Quillfeather", "Cy", "Cyril"]})
    with Project.create(tmp_path / "p.review", rows, id_column="id", repeated_ids="merge") as project:
        assert project.erase(1).rows == 2
        assert project.workspace.left.values(1) == {"name": ("Cy", "Cyril")}
        with pytest.raises(InputError, match="no record with the id '1'"):
            project.erase(1)
    assert traces(tmp_path) == []


def test_erasure_knows_every_table_that_names_records(matched):
    tables = [
        name for (name,) in matched.database.execute("SELECT name FROM sqlite_schema WHERE sql LIKE '%left_key%'")
    ]
    assert sorted(tables) == sorted(PAIR_TABLES)


def test_a_rebuild_that_the_disk_prevents_is_told_and_done_at_the_next_opening(project, tmp_path):
    # To SQLite, the copy that it rebuilds into is an attached database.
    project.workspace.database._connection.set_authorizer(lambda action, *_: action == sqlite3.SQLITE_ATTACH)
    with pytest.raises(ProjectError, match="was erased, but traces may remain"):
        project.erase(PERSON[0], "left")
    project.close()
    with Project.open(project.path) as reopened:
        assert reopened.workspace.database.execute("PRAGMA freelist_count") == [(0,)]
        assert reopened.workspace.database.fact("rebuild") is False
    assert not traces(tmp_path)


def test_an_erasure_can_be_stopped_only_until_the_record_has_gone(project, tmp_path):
    fractions = []

    def stopping_at(fraction):
        return Progress(lambda _, done: fractions.append(done), lambda: fraction in fractions)

    with pytest.raises(Cancelled):
        project.erase(PERSON[0], "left", stopping_at(0.2))
    assert NOTE in project.labels().to_csv()
    project.erase(PERSON[0], "left", stopping_at(0.5))
    assert fractions.count(0.5) == 2 and not traces(tmp_path)
