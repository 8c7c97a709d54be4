"""Three simulated reviewers, one of them careless, from packets to the report."""

import random

from reviewapp import Project
from reviewapp.workflow.deciding import Entry, decide
from reviewapp.workflow.review import Review
from reviewapp.workflow.workspace import Workspace

# Each reviewer's share of wrong answers, and seconds a pair.
HABITS = {"Asha": (0.02, 9.0), "Ben": (0.02, 11.0), "Carl": (0.3, 1.5)}


def work_through(path, truth, chance):
    with Workspace.open(path) as packet:
        errors, seconds = HABITS[packet.reviewer]
        review = Review(packet)
        while pair := review.current:
            is_match = (packet.left.id_of(pair[0]), packet.right.id_of(pair[1])) in truth
            verdict = "match" if is_match != (chance.random() < errors) else "nonmatch"
            decide(packet, [Entry(pair, verdict, seconds=seconds * chance.uniform(0.5, 1.5))])
            review.move_on_if_settled()


def test_the_careless_reviewer_stands_out(matched, sample, tmp_path):
    project, chance = Project(matched), random.Random(1)

    def true_verdict(pair):
        return "match" if (pair.left_id, pair.right_id) in sample.truth else "nonmatch"

    packets = project.team.make_packets(tmp_path, list(HABITS), pairs=300, double_review=0.6)
    for path in packets:
        work_through(path, sample.truth, chance)
    summary = project.team.merge(packets)

    reviewers = project.team.reviewers().set_index("reviewer")
    assert list(project.team.packets().state) == ["done"] * 3
    assert project.team.agreement().double_reviewed == 180
    assert reviewers.kappa.idxmin() == reviewers.seconds_per_pair.idxmin() == "Carl"
    assert list(reviewers.concerns.map(len)) == [0, 0, 2]
    assert summary.disputed == len(project.team.disputes()) > 10

    for pair in project.team.disputes().itertuples():
        project.team.adjudicate(pair.left_id, pair.right_id, true_verdict(pair))
    assert project.team.reviewers().set_index("reviewer").overruled.idxmax() == "Carl"

    project.retrain()
    project.audit.draw(150, seed=1)
    for pair in project.audit.next_pairs().itertuples():
        project.audit.label(pair.left_id, pair.right_id, true_verdict(pair))
    links = set(map(tuple, project.links().to_numpy()))
    precision = project.audit.result().precision
    assert precision.low <= len(links & sample.truth) / len(links) <= precision.high

    project.report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Carl stands out" in report
    assert report.count("stands out") == 1
    assert str(precision) in report
    assert "never candidates" in report
