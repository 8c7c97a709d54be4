import shutil

import numpy as np
import pytest

from reviewapp import Cancelled
from reviewapp.progress import Progress
from reviewapp.workflow import deciding, scoring
from reviewapp.workflow.export import export
from reviewapp.workflow.report import write_report
from reviewapp.workflow.team_packets import PacketPlan, make_packets
from reviewapp.workflow.workspace import Workspace

JOBS = {
    "retrain": lambda workspace, progress: scoring.retrain(workspace, progress),
    "export": lambda workspace, progress: export(workspace, workspace.path.with_suffix(".xlsx"), progress=progress),
    "report": lambda workspace, progress: write_report(workspace, workspace.path.with_suffix(".html"), None, progress),
    "packets": lambda workspace, progress: make_packets(
        workspace, workspace.path.parent, PacketPlan(["bo", "cy"], 20), progress
    ),
}


def stopping_in(stage):
    def report(name, fraction):
        if name == stage:
            raise Cancelled("Cancelled.")

    return Progress(report)


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_job_stopped_at_any_stage_leaves_nothing_and_can_be_run_again(job, matched, tmp_path_factory):
    deciding.decide(matched, [deciding.Entry(pair, "match") for pair in deciding.pairs_at(matched, np.arange(5))])
    folder, steps = matched.path.parent, []
    with Workspace.open(shutil.copy(matched.path, tmp_path_factory.mktemp("uninterrupted"))) as other:
        job(other, Progress(lambda *step: steps.append(step)))
        expected = other.scores.weight
    files, run = set(folder.iterdir()), matched.scored.run.number

    assert steps
    for stage in dict(steps):
        with pytest.raises(Cancelled):
            job(matched, stopping_in(stage))
        matched.sync()
        assert (set(folder.iterdir()), matched.scored.run.number) == (files, run), stage

    job(matched, Progress())
    assert np.array_equal(matched.scores.weight, expected)
