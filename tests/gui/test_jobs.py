import os

import pytest

from reviewapp.errors import Cancelled, InputError, ReviewAppError
from reviewapp.gui import jobs as jobs_module
from reviewapp.gui.jobs import Jobs
from reviewapp.gui.worker import JobCrashed
from tests.gui import sample_jobs
from tests.gui.driving import wait_until


@pytest.fixture
def jobs(qapp):
    jobs = Jobs()
    yield jobs
    jobs.shut_down()


def outcome_of(jobs, function, *arguments, meanwhile=None):
    outcomes = []
    jobs.submit("Working", function, *arguments, done=outcomes.append, failed=outcomes.append)
    if meanwhile:
        meanwhile()
    wait_until(lambda: outcomes)
    return outcomes[0]


def test_one_other_process_runs_job_after_job_whatever_becomes_of_each(jobs):
    worker = outcome_of(jobs, os.getpid)
    assert worker != os.getpid()
    assert isinstance(outcome_of(jobs, sample_jobs.refuse), InputError)
    assert isinstance(outcome_of(jobs, abs, "x"), JobCrashed)

    stages = []
    jobs.progressed.connect(lambda stage, _: (stages.append(stage), jobs.cancel()))
    assert isinstance(outcome_of(jobs, sample_jobs.count_for_ever), Cancelled)
    assert stages[0] == "Counting"

    results = []
    for number in range(3):
        jobs.submit("Working", abs, number, done=results.append, key="preview")
    assert outcome_of(jobs, os.getpid) == worker
    assert results == [2]


def test_a_dead_worker_is_reported_and_replaced_and_a_deaf_one_is_ended(qapp, monkeypatch):
    monkeypatch.setattr(jobs_module, "PATIENCE_MS", 200)
    jobs = Jobs()
    death = outcome_of(jobs, os._exit, 1)
    assert isinstance(death, ReviewAppError)
    assert "Every answer is saved" in str(death)
    assert outcome_of(jobs, abs, -1) == 1
    assert isinstance(outcome_of(jobs, sample_jobs.ignore_everything, meanwhile=jobs.cancel), Cancelled)


def test_closing_during_an_export_leaves_no_part_of_it(jobs, tmp_path):
    stages = []
    jobs.progressed.connect(lambda stage, _: stages.append(stage))
    jobs.submit("Exporting", sample_jobs.write_for_ever, tmp_path / "linked.csv")
    wait_until(lambda: stages)
    jobs.shut_down()
    assert not list(tmp_path.iterdir())


def test_stop_is_for_the_job_that_the_user_sees(jobs):
    outcomes = []
    jobs.submit("Learning", sample_jobs.count_for_ever, quiet=True)
    jobs.submit("Working", abs, -1, done=outcomes.append, failed=outcomes.append)
    assert jobs.shown.title == "Working"
    jobs.stop()
    assert [type(each) for each in outcomes] == [Cancelled]
    assert (jobs.shown, jobs.running.cancelled) == (None, False)
