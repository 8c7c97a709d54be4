import itertools
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from reviewapp import Project, ReviewAppError
from reviewapp.matching.settings import LinkType
from reviewapp.workflow import deciding, queue, team_merging, team_review
from reviewapp.workflow.team_packets import PacketPlan, make_packets

DOUBTFUL = {(number, number): 0.5 for number in range(12)}


def answer_all(path, verdict="match", count=1000):
    with Project.open(path) as packet:
        for pair in packet.next_pairs(count).itertuples():
            packet.label(pair.left_id, pair.right_id, verdict)


def pairs_in(path):
    with Project.open(path) as packet:
        return set(zip(packet.pairs().left_id, packet.pairs().right_id, strict=True))


def test_the_queue_is_shared_out_evenly_and_leaves_the_project(scored, tmp_path):
    workspace = scored(DOUBTFUL | {(12, 12): 20.0})

    paths = make_packets(workspace, tmp_path / "out", PacketPlan(["bo", "cy", "di"], double_review=0.5))

    shares = [pairs_in(path) for path in paths]
    assert [len(each) for each in shares] == [6, 6, 6]
    assert [len(one & other) for one, other in itertools.combinations(shares, 2)] == [2, 2, 2]
    assert deciding.pairs_at(workspace, queue.upcoming(workspace, 20)) == [(12, 12)]
    with pytest.raises(ReviewAppError, match="nothing to share out"):
        make_packets(workspace, tmp_path, PacketPlan(["bo"]))


def test_a_packet_holds_only_its_own_records_and_no_answers(scored, tmp_path):
    workspace = scored({(0, 0): 0.5, (1, 1): 0.5, (2, 2): 20.0})
    Project(workspace).label("L1", "R1", "match", note="my secret note")

    [path] = make_packets(workspace, tmp_path, PacketPlan(["bo"]))

    held = path.read_bytes()
    assert b"person 0" in held
    assert not any(text in held for text in (b"person 1", b"person 2", b"secret"))
    with Project.open(path) as packet, pytest.raises(ReviewAppError, match="packet"):
        packet.retrain()


def test_left_out_columns_are_not_in_the_file_under_either_name(matched, sample, tmp_path):
    [path] = make_packets(matched, tmp_path, PacketPlan(["bo"], pairs=200, leave_out=["address", "id"]))

    held = path.read_bytes()
    secrets = sample.left["address"].to_pylist() + sample.right["Home address"].to_pylist()
    secrets += [matched.left.content_hash(number) for number in range(len(matched.left))]
    assert not [each for each in secrets if len(each) > 8 and each.encode() in held]
    assert not [each for each in sample.left["id"].to_pylist() if each.encode() in held]
    with Project.open(path) as packet:
        pair = packet.next_pairs(1).iloc[0]
        [row] = [each for each in packet.explain(pair.left_id, pair.right_id).fields if each.left_out]
        assert row.agreement is not None
    answer_all(path, count=3)
    team_merging.merge_packets(matched, [path])
    assert set(Project(matched).labels().left_id) <= set(sample.left["id"].to_pylist())
    assert list(Project(matched).labels().changed) == [False] * 3


@pytest.mark.parametrize("link_type", [LinkType.ONE_TO_ONE, LinkType.CLUSTERS])
def test_merging_is_repeatable_and_the_order_does_not_matter(scored, tmp_path, link_type):
    workspace = scored({(number, number + 1): 0.5 for number in range(8)}, link_type)
    first, second = make_packets(workspace, tmp_path, PacketPlan(["bo", "cy"], double_review=0.5))
    answer_all(first, "match", count=2)
    early = shutil.copy(first, tmp_path / "early.review")
    with Project.open(first) as packet:
        packet.undo()
    answer_all(first, "nonmatch")
    answer_all(second, "match")

    results = []
    for number, order in enumerate(itertools.permutations([early, first, second])):
        with Project.open(shutil.copy(workspace.path, tmp_path / f"copy{number}.review")) as project:
            for path in order:
                project.team.merge(path)
            assert project.team.merge(order).new == 0
            results.append(project.labels())
    assert len(results[0]) == 8
    assert all(each.equals(results[0]) for each in results)


def test_answers_follow_their_records_through_a_refresh(scored, tmp_path):
    workspace = scored({(0, 0): 0.5, (1, 1): 0.5, (2, 2): 0.5})
    [path] = make_packets(workspace, tmp_path, PacketPlan(["bo"]))
    answer_all(path)
    Project(workspace).refresh(
        pd.DataFrame({"id": ["L2", "L1"], "name": ["person 2", "persom 1"]}), "left", accept=True
    )

    summary = team_merging.merge_packets(workspace, [path])

    labels = Project(workspace).labels().sort_values("left_id")
    assert (summary.new, summary.removed) == (2, 1)
    assert labels[["left_id", "right_id", "changed"]].to_numpy().tolist() == [["L1", "R1", True], ["L2", "R2", False]]


def test_a_merge_says_when_two_reviewers_gave_a_record_two_partners(scored, tmp_path):
    workspace = scored({(0, 0): 0.5, (0, 1): 0.5})
    paths = make_packets(workspace, tmp_path, PacketPlan(["bo", "cy"]))
    for path in paths:
        answer_all(path)

    assert team_merging.merge_packets(workspace, paths).conflicts == 1


def _edit(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(sql)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(path.read_bytes()[:40_000]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"person", b"parson")),
        lambda path: path.write_text("id,name\n"),
        lambda path: path.unlink(),
        lambda path: _edit(path, "UPDATE decisions SET left_key = 999"),
        lambda path: _edit(path, "UPDATE decisions SET time = 'noon'"),
        lambda path: _edit(path, "DELETE FROM facts WHERE name = 'packet'"),
    ],
)
def test_one_damaged_packet_and_nothing_is_merged(scored, tmp_path, damage):
    workspace = scored(DOUBTFUL)
    paths = make_packets(workspace, tmp_path, PacketPlan(["bo", "cy"]))
    for path in paths:
        answer_all(path, count=1)
    damage(paths[1])
    before = workspace.path.read_bytes()

    with pytest.raises(ReviewAppError, match=paths[1].name):
        team_merging.merge_packets(workspace, paths)
    assert workspace.path.read_bytes() == before


def test_another_projects_packet_is_refused(scored, tmp_path):
    paths = make_packets(scored(DOUBTFUL), tmp_path, PacketPlan(["bo"]))

    with pytest.raises(ReviewAppError, match="another project"):
        team_merging.merge_packets(scored(DOUBTFUL), paths)


def test_if_one_packet_cannot_be_written_none_is_made(scored, tmp_path):
    workspace = scored(DOUBTFUL)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "scored0-2-cy.review").write_text("mine")

    with pytest.raises(ReviewAppError, match="already exists"):
        make_packets(workspace, tmp_path / "out", PacketPlan(["bo", "cy"]))
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["mine"]
    assert team_merging.packet_statuses(workspace) == []


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (PacketPlan([]), "name of each"),
        (PacketPlan(["bo", "Bo "]), "same name"),
        (PacketPlan(["bo"], double_review=0.2), "two reviewers"),
        (PacketPlan(["bo", "cy"], double_review=20), "between 0 and 1"),
        (PacketPlan(["bo"], leave_out=["nmae"]), "no column “nmae”"),
    ],
)
def test_a_bad_plan_is_explained(scored, tmp_path, plan, message):
    with pytest.raises(ReviewAppError, match=message):
        make_packets(scored(DOUBTFUL), tmp_path, plan)


def test_a_recalled_pair_can_be_given_to_the_same_reviewer_again(scored, tmp_path):
    project = Project(scored({(0, 0): 0.5}))
    [first] = project.team.make_packets(tmp_path, ["bo"])
    answer_all(first)
    with Project.open(first) as packet:
        packet.undo()
    project.team.merge(first)
    project.team.recall(1)
    assert list(project.team.packets().state) == ["recalled"]

    [second] = project.team.make_packets(tmp_path, ["bo"])
    answer_all(second, "nonmatch")
    project.team.merge([second, first])

    assert list(project.labels().verdict) == ["nonmatch"]


def test_a_disputed_pair_neither_links_nor_trains_until_it_is_settled(matched, tmp_path):
    project = Project(matched)
    left_id, right_id = project.links().iloc[0]
    project.label(left_id, right_id, "match", reviewer="bo")
    project.label(left_id, right_id, "nonmatch", reviewer="cy", note="twins")
    project.retrain()

    assert list(project.team.disputes().answers) == ["bo: match; cy: nonmatch (twins)"]
    assert left_id not in set(project.links().left_id)
    assert matched.model.answers == 0

    project.team.adjudicate(left_id, right_id, "match")

    assert team_review.disputes(matched) == []
    assert left_id in set(project.links().left_id)
    assert list(project.team.reviewers().overruled) == [0, 1]
