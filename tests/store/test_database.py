import os
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest

from reviewapp import Project, ProjectError
from reviewapp.store import database, file_format
from reviewapp.store.database import Database
from reviewapp.workflow.deciding import Entry, decide
from reviewapp.workflow.workspace import Workspace

FIXTURES = Path(__file__).parent / "fixtures"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")


@pytest.fixture
def path(scored):
    with scored({(0, 0): 5.0, (1, 1): 1.0}) as workspace:
        return workspace.path


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def assert_refused_untouched(path, message):
    before = {each: each.read_bytes() for each in path.parent.iterdir()}
    with pytest.raises(ProjectError, match=message), Workspace.open(path) as workspace:
        assert workspace.left
    assert {each: each.read_bytes() for each in path.parent.iterdir()} == before


def schema(path):
    with closing(sqlite3.connect(path)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        return {
            name: connection.execute("SELECT * FROM pragma_table_info(?)", (name,)).fetchall() for (name,) in tables
        }


def test_opening_never_creates(tmp_path):
    with pytest.raises(ProjectError, match="no project file"):
        Database.open(tmp_path / "mistyped.review")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("content", [b"", b"id,name\n1,Ann\n" * 100])
def test_a_file_that_is_no_database_is_refused(tmp_path, content):
    (tmp_path / "x.review").write_bytes(content)
    assert_refused_untouched(tmp_path / "x.review", "not a reviewapp project")


def test_another_programs_database_is_refused_with_its_log_unreplayed(tmp_path):
    (tmp_path / "copy").mkdir()
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x); INSERT INTO t VALUES (1)")
        for name in ("other.db", "other.db-wal"):
            shutil.copy(tmp_path / name, tmp_path / "copy")
    assert_refused_untouched(tmp_path / "copy" / "other.db", "not a reviewapp project")


def test_a_newer_format_is_refused(path):
    run_sql(path, f"PRAGMA user_version = {file_format.VERSION + 1}")
    assert_refused_untouched(path, "newer reviewapp")


def test_a_file_with_a_trigger_is_refused(path):
    run_sql(path, "CREATE TRIGGER t AFTER INSERT ON decisions BEGIN DELETE FROM decisions; END")
    assert_refused_untouched(path, "triggers")


def test_a_truncated_file_is_refused(path):
    path.write_bytes(path.read_bytes()[:40_000])
    assert_refused_untouched(path, "damaged")


def test_one_changed_letter_in_a_record_is_noticed(path):
    path.write_bytes(path.read_bytes().replace(b"person 1", b"person 7"))
    assert_refused_untouched(path, "damaged")


@pytest.mark.parametrize("version", range(1, file_format.VERSION + 1))
def test_every_released_format_opens_and_ends_as_a_new_file_would(version, path, tmp_path):
    old = shutil.copy(FIXTURES / f"format-{version}.review", tmp_path)
    with Project.open(old) as project:
        assert project.labels()[["left_id", "right_id", "verdict", "note"]].values.tolist() == [
            ["L1", "R1", "match", "same person"]
        ]
        assert len(project.pairs()) == 2
        project.label("L0", "R0", "nonmatch")
        assert project.links().values.tolist() == [["L1", "R1"]]
    assert schema(old) == schema(path)


@pytest.mark.parametrize(("last_step", "works"), [("SELECT 1;", True), ("DROP TABLE absent;", False)])
def test_a_migration_happens_whole_or_not_at_all(path, monkeypatch, last_step, works):
    monkeypatch.setitem(file_format.MIGRATIONS, file_format.VERSION, f"CREATE TABLE later (x);\n{last_step}\n")
    monkeypatch.setattr(file_format, "VERSION", file_format.VERSION + 1)
    if works:
        Database.open(path).close()
        Database.open(path).close()
        assert "later" in schema(path)
    else:
        assert_refused_untouched(path, "damaged")


@posix_only
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o755, 0o600), (0o777, 0o600), (0o2770, 0o660)])
def test_a_new_file_is_private_unless_its_folder_is_for_sharing(tmp_path, folder_mode, file_mode):
    os.chown(tmp_path, -1, os.getgid())
    tmp_path.chmod(folder_mode)
    with Database.creating(tmp_path / "new.review") as made:
        pass
    made.close()
    assert stat.S_IMODE(made.path.stat().st_mode) == file_mode


def test_odd_characters_in_the_path_are_not_taken_for_uri_syntax(path, tmp_path):
    moved = path.rename(tmp_path / "50% of #1 & é.review")
    with Workspace.open(moved) as workspace:
        assert len(workspace.scores) == 2


def test_a_copy_between_two_answers_is_complete(path, tmp_path):
    with Workspace.open(path) as workspace:
        decide(workspace, [Entry((0, 0), "match")])
        copy = shutil.copy(path, tmp_path / "copy.review")
    with Workspace.open(copy) as workspace:
        assert workspace.standing((0, 0)).verdict == "match"


def test_two_programs_see_each_others_answers(path):
    with Project.open(path) as one, Project.open(path) as other:
        one.label("L0", "R0", "match")
        other.label("L0", "R0", "nonmatch")
        one.label("L1", "R1", "match")
        assert one.labels().equals(other.labels())
        assert list(one.labels().verdict) == ["nonmatch", "match"]


def test_a_program_that_holds_the_file_gives_a_message_and_a_retry_works(path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with Project.open(path) as project, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM facts").fetchall()
        with pytest.raises(ProjectError, match="in use by another program"):
            project.label("L0", "R0", "match")
        other.rollback()
        assert project.labels().empty
        project.label("L0", "R0", "match")
        assert len(project.labels()) == 1


def test_a_full_disk_gives_a_message_and_loses_nothing(path):
    with Project.open(path) as project:
        project.label("L0", "R0", "match")
        project.workspace.database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(ProjectError, match="full"):
            project.label("L1", "R1", "match", note="x" * 100_000)
        assert list(project.labels().left_id) == ["L0"]
        project.workspace.database.execute("PRAGMA max_page_count = 100000")
        project.label("L1", "R1", "match", note="x" * 100_000)
        assert len(project.labels()) == 2


def test_a_read_only_project_can_be_read_and_says_why_it_cannot_be_written(path):
    with Project.open(path) as project:
        project.workspace.database.execute("PRAGMA query_only = ON")
        assert len(project.pairs()) == 2
        with pytest.raises(ProjectError, match="read-only"):
            project.label("L0", "R0", "match")


def test_a_closed_project_says_so(path):
    project = Project.open(path)
    project.close()
    project.close()
    with pytest.raises(ProjectError, match="closed"):
        project.pairs()


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE runs SET model = '{', summary = '['",
        "UPDATE runs SET pairing = '[1]'",
        "UPDATE frames SET data = x'00' WHERE name GLOB 'runs/*'",
        "DELETE FROM frames WHERE name GLOB 'runs/*'",
    ],
)
def test_damaged_scores_are_made_again_by_retraining(matched_path, damage):
    with Project.open(matched_path) as project:
        project.label(*project.links().iloc[0], "nonmatch")
        project.workspace.database.execute(damage)
    with Project.open(matched_path) as project:
        with pytest.raises(ProjectError, match="Retrain to make"):
            project.pairs()
        project.retrain()
        assert len(project.links()) > 100
        assert list(project.labels().verdict) == ["nonmatch"]


def test_a_project_has_no_name_until_it_is_whole(tmp_path):
    with Database.creating(tmp_path / "new.review") as made:
        made.set_fact("ready", True)
        assert not made.path.exists()
    assert made.fact("ready")
    assert made.execute("PRAGMA journal_mode") == [("delete",)]
    made.close()
    assert list(tmp_path.iterdir()) == [made.path]


def test_a_file_that_appears_during_creation_is_kept(tmp_path):
    with pytest.raises(ProjectError, match="already exists"), Database.creating(tmp_path / "new.review") as made:
        made.path.write_text("another's")
    assert made.path.read_text() == "another's"
