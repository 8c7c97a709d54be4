import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewapp.matching.settings import LinkType
from reviewapp.tables.reading import read_table
from reviewapp.workflow.deciding import Entry, decide, undo
from reviewapp.workflow.erase import erase
from reviewapp.workflow.export import ExportOptions, export, preview
from reviewapp.workflow.export_entities import carry_ids


@pytest.fixture
def project(scored):
    """Records 0-1 are one entity, 2-4 another, and 5 is alone."""
    return scored({(0, 1): 20, (2, 3): 20, (3, 4): 20}, LinkType.CLUSTERS)


def exported_ids(workspace):
    export(workspace, path := workspace.path.with_suffix(".csv"), ExportOptions("entities"))
    return [int(each) for each in read_table(path).data["entity_id"].to_pylist()]


def id_map(workspace):
    return [tuple(row.values()) for row in preview(workspace, ExportOptions("id-map"))[0].to_pylist()]


def test_ids_stay_from_one_export_to_the_next(project):
    assert exported_ids(project) == exported_ids(project) == [1, 1, 2, 2, 2, 3]
    assert id_map(project) == []


def test_a_merge_keeps_the_oldest_id(project):
    exported_ids(project)
    decide(project, [Entry((1, 2), "match")])
    assert exported_ids(project) == [1, 1, 1, 1, 1, 3]
    assert id_map(project) == [("2", "1", "merged")]


def test_a_split_leaves_the_id_with_the_largest_part(project):
    exported_ids(project)
    decide(project, [Entry((2, 3), "nonmatch")])
    assert exported_ids(project) == [1, 1, 4, 2, 2, 3]
    assert id_map(project) == [("2", "2", "split"), ("2", "4", "split")]
    undo(project)
    assert exported_ids(project) == [1, 1, 2, 2, 2, 3]
    assert id_map(project) == [("4", "2", "merged")]


def test_the_map_leads_from_any_earlier_export_straight_to_today(project):
    exported_ids(project)
    for pair in [(4, 5), (1, 2)]:
        decide(project, [Entry(pair, "match")])
        exported_ids(project)
    assert id_map(project) == [("2", "1", "merged"), ("3", "1", "merged")]


def test_the_id_of_a_removed_entity_is_never_given_again(project):
    exported_ids(project)
    erase(project, "L5")
    decide(project, [Entry((0, 1), "nonmatch")])
    assert exported_ids(project) == [1, 4, 2, 2, 2]
    assert ("3", "", "removed") in id_map(project)


def test_a_preview_hands_out_no_ids(project):
    before = project.path.read_bytes()
    preview(project)
    assert project.path.read_bytes() == before


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=20))
def test_ids_always_name_the_groups_and_then_stand_still(records):
    groups, earlier = np.array(records).T
    groups = np.unique(groups, return_inverse=True)[1]
    ids, next_id = carry_ids(groups, earlier, 6)
    assert len(set(ids)) == len(set(groups)) == len(set(zip(ids, groups, strict=True)))
    assert all(each >= 6 or each in earlier[ids == each] for each in ids)
    again, unchanged = carry_ids(groups, ids, next_id)
    assert (again.tolist(), unchanged) == (ids.tolist(), next_id)
