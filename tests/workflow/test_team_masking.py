import pytest

from reviewapp import Project, ReviewAppError
from reviewapp.matching.results import Agreement
from reviewapp.tables.kinds import Kind
from reviewapp.workflow.team_masking import mask


@pytest.mark.parametrize(
    ("left", "right", "shown"),
    [
        ("Smith", "SMITH", ("••••••", "••••••")),
        ("Smith", "Smyth", ("••×••", "••×••")),
        ("1980-01-02", "1981-01-02", ("•••×••••••", "•••×••••••")),
        ("Amy", "", ("••••••", "")),
        ("Amy", "Elizabeth", ("××××××", "××××××")),
    ],
)
def test_a_mask_shows_only_where_values_differ(left, right, shown):
    assert mask(left, right) == shown


def test_a_mask_does_not_give_a_category_away_by_its_length():
    assert mask("F", "Female", Kind.CATEGORY, Agreement.SAME) == mask("M", "Male", Kind.CATEGORY, Agreement.SAME)
    assert mask("Male", "Female", Kind.CATEGORY, Agreement.DIFFERENT) == ("××××××", "××××××")


def test_a_masked_column_and_its_partner_are_in_no_list_or_search(matched):
    project = Project(matched)
    pair = project.next_pairs(1).iloc[0]

    project.team.mask(["last_name"])

    assert {"last_name", "Surname"} <= set(project.team.masked)
    assert not {"left_last_name", "right_Surname"} & set(project.next_pairs(1).columns)
    assert pair.left_last_name not in repr(project.explain(pair.left_id, pair.right_id))
    assert pair.left_id not in set(project.pairs(text=pair.left_last_name).left_id)


def test_reveals_in_a_packet_come_back_to_the_lead_once(scored, tmp_path):
    project = Project(scored({(0, 1): 0.5}))
    project.team.mask(["name"])
    [path] = project.team.make_packets(tmp_path, ["bo"])

    with Project.open(path) as packet:
        assert packet.explain("L0", "R1").fields[0].left == "•••••••×"
        assert packet.team.reveal("L0", "R1", "name") == ("person 0", "person 1")
        with pytest.raises(ReviewAppError, match="set by the lead"):
            packet.team.mask([])
    project.team.merge([path, path])

    assert project.team.reveals().drop(columns="time").to_numpy().tolist() == [["bo", "name", "L0", "R1"]]
