import pytest

from reviewapp import InputError, ProjectError
from reviewapp.matching.settings import LinkType
from reviewapp.workflow import deciding
from reviewapp.workflow.clusters import Clusters
from reviewapp.workflow.conflicts import standing_conflicts

# Record 0 alone holds the first cluster together. Record 6 may belong to the second.
WEIGHTS = {(0, 1): 20.0, (0, 2): 19.0, (0, 3): 18.0, (4, 5): 12.0, (5, 6): 0.5}
AT_FIRST = [(0, 1, 2, 3), (4, 5)]


@pytest.fixture
def workspace(scored):
    return scored(WEIGHTS, LinkType.CLUSTERS)


def groups(workspace):
    return sorted(cluster.members for cluster in Clusters(workspace))


def test_the_weakest_cluster_comes_first_until_it_is_confirmed(workspace):
    clusters = Clusters(workspace)
    assert [(each.members, each.weakest) for each in clusters] == [((4, 5), 12), ((0, 1, 2, 3), 18)]
    assert [(other.members, weight) for other, weight in clusters.near(clusters[0])] == [((6,), 0.5)]
    clusters.confirm(clusters[0])
    clusters = Clusters(workspace)
    assert [each.confirmed for each in clusters] == [False, True]
    assert (clusters.position_of(5), clusters.position_of(6)) == (1, None)


@pytest.mark.parametrize("confirmed", [False, True])
@pytest.mark.parametrize(
    ("act", "expected"),
    [
        (lambda clusters: clusters.split([0]), [(1, 2, 3), (4, 5)]),
        (lambda clusters: clusters.split([2, 3]), [(0, 1), (2, 3), (4, 5)]),
        (lambda clusters: clusters.dissolve(clusters.of(0)), [(4, 5)]),
        (lambda clusters: clusters.merge(3, 5), [(0, 1, 2, 3, 4, 5)]),
        (lambda clusters: clusters.move([0], 4), [(0, 4, 5), (1, 2, 3)]),
        (lambda clusters: clusters.move([7], 4), [(0, 1, 2, 3), (4, 5, 7)]),
    ],
)
def test_each_act_gives_the_groups_asked_for_and_one_undo_takes_it_back(workspace, confirmed, act, expected):
    if confirmed:
        Clusters(workspace).confirm(Clusters(workspace).of(0))
    act(Clusters(workspace))
    assert groups(workspace) == expected
    assert not standing_conflicts(workspace)
    deciding.undo(workspace)
    assert groups(workspace) == AT_FIRST


def test_merging_overrules_an_earlier_split(workspace):
    Clusters(workspace).split([0])
    Clusters(workspace).merge(0, 2)
    assert groups(workspace) == AT_FIRST
    assert not standing_conflicts(workspace)


@pytest.mark.parametrize("records", [[], [4, 5], [0, 4]])
def test_a_split_needs_part_of_one_cluster(workspace, records):
    with pytest.raises(InputError):
        Clusters(workspace).split(records)


def test_two_files_have_no_clusters(scored):
    with pytest.raises(ProjectError, match="one file"):
        Clusters(scored(WEIGHTS))
