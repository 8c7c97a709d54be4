"""Faults that the operating system brings about: kills, a full disk, a read-only folder, a second program."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from reviewapp import Project, ReviewAppError
from tests.benchmarks import faults

posix_only = pytest.mark.skipif(os.name != "posix", reason="brought about with POSIX limits and permissions")
NOBODY = 65534


def test_kills_lose_no_decision_and_leave_a_project_that_goes_on(tmp_path):
    counts = faults.run(tmp_path, kills=4)
    assert sum(count["Decisions acknowledged"] for count in counts.values()) >= 4
    assert not any(count[fault] for count in counts.values() for fault in faults.FAULTS)


def test_the_harness_notices_each_fault(matched_path, sample, tmp_path):
    matched_path.rename(tmp_path / "project.review")
    (tmp_path / "out.csv").write_text("id\n1\n")
    (tmp_path / "left.tmp").write_text(max(sample.left["address"].to_pylist()), encoding="utf-8")
    assert faults.faults_left(tmp_path, {"never written"}, sample) == [1, 0, 1, 1]
    (tmp_path / "project.review").write_bytes(b"")
    assert faults.faults_left(tmp_path, set(), sample) == [0, 1, 0, 0]


def test_opening_a_project_removes_an_abandoned_draft_beside_it(matched_path):
    draft = matched_path.with_name(".reviewapp-draft-old")
    draft.mkdir()
    (draft / "draft").write_text("Ann")
    os.utime(draft, (0, 0))
    Project.open(matched_path).close()
    assert not draft.exists()


@contextmanager
def files_no_longer_than(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@posix_only
def test_a_full_disk_gives_a_message_and_changes_nothing(matched_path, sample, tmp_path):
    first, second = sorted(sample.truth)[:2]
    with Project.open(matched_path) as project:
        project.label(*first, "match")
        project.retrain()
        exports = [tmp_path / name for name in faults.EXPORTS]
        for path in exports:
            project.export(path)
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        steps = [
            lambda: project.label(*second, "match"),
            project.retrain,
            lambda: project.refresh(sample.left.to_pandas(), "left"),
            lambda: project.erase(first[0], "left"),
            *(lambda path=path: project.export(path, rows="all") for path in exports),
        ]
        for step in steps:
            with pytest.raises(ReviewAppError, match=r"is full|Cannot write"), files_no_longer_than(10_000):
                step()
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
        project.label(*second, "match")
        assert len(project.labels()) == 2


@contextmanager
def read_only(folder):
    """Permissions do not bind root, who therefore stands down for the while."""
    user = os.geteuid()
    for path in (*folder.iterdir(), folder):
        path.chmod(0o555)
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


@posix_only
def test_a_project_in_a_read_only_folder_can_be_read_and_exported_elsewhere(matched_path, sample):
    with tempfile.TemporaryDirectory() as shelf, tempfile.TemporaryDirectory() as desk:
        path, out = Path(shutil.copy(matched_path, shelf)), Path(desk, "out.csv")
        out.parent.chmod(0o777)
        with Project.open(path) as project:
            summary = project.export(out, "entities")
        with read_only(path.parent), Project.open(path) as project:
            assert project.export(out, "entities") == summary
            with pytest.raises(ReviewAppError, match="read-only"):
                project.label(*min(sample.truth), "match")
            with pytest.raises(ReviewAppError, match="read-only"):
                project.export(path.with_suffix(".csv"))


def test_two_programs_answer_at_once_and_a_copy_between_answers_holds_it_all(matched_path, sample, tmp_path):
    folder = matched_path.rename(tmp_path / "project.review").parent
    with Project.open(folder / "project.review") as project:
        with faults.running(folder, "labelling", "other") as reports:
            for pair in sorted(sample.truth)[:20]:
                project.label(*pair, "match", reviewer="ann", note=f"ann/{pair}")
        project.label(*min(sample.truth), "match")
        with Project.open(shutil.copy(project.path, tmp_path / "copy.review")) as copy:
            notes = [each.note for each in copy.workspace.ledger.decisions]
    assert faults.notes_in(reports) <= set(notes)
    assert sum(note.startswith("ann/") for note in notes) == 20
