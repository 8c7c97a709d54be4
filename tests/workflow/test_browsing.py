"""The list, the pair view, the records around a pair, and the thresholds."""

from dataclasses import replace

import pytest

from reviewapp import InputError, Project, SettingsError
from reviewapp.matching.results import Agreement
from reviewapp.matching.settings import Columns, Field, LinkType
from reviewapp.matching.zones import Thresholds, Zone
from reviewapp.tables.kinds import Kind
from reviewapp.workflow import related, scoring, showing
from reviewapp.workflow.deciding import Entry, decide, pairs_at
from reviewapp.workflow.pair_detail import pair_detail
from reviewapp.workflow.ranked_list import Query, select, zone_counts
from reviewapp.workflow.settings import set_tolerance
from reviewapp.workflow.thresholds import ThresholdEditor
from reviewapp.workflow.workspace import Workspace

LEFT = {"name": ["José O'Brien", "Ann Lee", "Zoe Fox", "Иван Петров"], "town": ["Cork", "Leeds", "York", "Тверь"]}
RIGHT = {"name": ["Jose OBrien", "Ann Lee", "Zoe Cox", "Ann Leigh"], "phone": ["021 555", "", "", "0113 496"]}
WEIGHTS = {(0, 0): 20.0, (1, 1): 2.0, (2, 2): 0.5, (1, 3): -1.0, (3, 3): -20.0}


@pytest.fixture
def workspace(scored):
    workspace = scored(WEIGHTS, left=LEFT, right=RIGHT)
    decide(workspace, [Entry((1, 1), "match", note="rang her")])
    return workspace


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Query(zone=Zone.POSSIBLE), [(1, 1), (2, 2), (1, 3)]),
        (Query(zone=Zone.NONLINK), [(3, 3)]),
        (Query(zone="link"), [(0, 0)]),
        (Query(text="JOSÉ o’brien"), [(0, 0)]),
        (Query(text="leeds leigh"), [(1, 3)]),
        (Query(text="петров"), [(3, 3)]),
        (Query(text="r2"), [(2, 2)]),
        (Query(text="'; drop table"), []),
        (Query(verdict="match"), [(1, 1)]),
        (Query(verdict="changed"), []),
        (Query(verdict="unanswered", zone=Zone.POSSIBLE), [(2, 2), (1, 3)]),
        (Query(verdict="open", zone=Zone.POSSIBLE), [(2, 2)]),
        (Query(min_weight=-1, max_weight=1, descending=False), [(1, 3), (2, 2)]),
        (Query(agreement=(("name", Agreement.SAME),)), [(1, 1)]),
        (Query(sort="doubt"), [(2, 2), (1, 3), (1, 1), (0, 0), (3, 3)]),
        (Query(sort="left", descending=False), [(1, 1), (1, 3), (3, 3), (0, 0), (2, 2)]),
        (Query(sort="right_id"), [(1, 3), (3, 3), (2, 2), (1, 1), (0, 0)]),
        (Query(sort="verdict"), [(1, 1), (0, 0), (2, 2), (1, 3), (3, 3)]),
    ],
)
def test_search_filter_and_sort(workspace, query, expected):
    assert pairs_at(workspace, select(workspace, query)) == expected


@pytest.mark.parametrize("filters", [{"zone": "maybe"}, {"sort": "age"}, {"agreement": (("age", "same"),)}])
def test_an_unknown_filter_names_the_choices(workspace, filters):
    with pytest.raises(InputError, match=r"Choose from|The fields are"):
        select(workspace, Query(**filters))


def test_the_pair_view_explains_the_whole_weight_and_hides_no_column(workspace):
    detail = pair_detail(workspace, (1, 1))
    [name] = detail.fields
    assert (name.left, name.evidence) == ("Ann Lee", "name agrees, and is rare: 2 of 8")
    assert detail.prior_weight + name.weight + detail.context_weight == detail.row.weight == 2
    assert [(each.name, each.left, each.right) for each in detail.others] == [("town", "Leeds", ""), ("phone", "", "")]
    assert (detail.row.verdict, detail.decision.note) == ("match", "rang her")


def test_a_partner_that_was_never_proposed_can_be_found_and_shown(workspace):
    [row] = related.search_partners(workspace, "left", 2, "ann 0113")
    assert (row.pair, row.right_text, row.weight) == ((2, 3), "Ann Leigh · 0113 496", None)
    assert pair_detail(workspace, row.pair).fields[0].right == "Ann Leigh"


def test_rivals_are_the_other_candidates_of_either_record(workspace):
    assert [row.pair for row in related.rivals(workspace, (1, 3))] == [(1, 1), (3, 3)]


@pytest.mark.parametrize(
    ("born", "expected"),
    [
        ("1990-02-03", [("L3", "possible twin"), ("L4", "possible parent or child"), ("L2", "")]),
        ("1900-01-01", [("L2", ""), ("L3", ""), ("L4", "")]),
    ],
)
def test_others_at_the_address_come_with_twin_and_parent_warnings(scored, born, expected):
    people = {
        "name": ["Amy Shah", "Amy Shah", "Raj Shah", "Mia Shah", "Amy Shah", "Bo Li"],
        "born": [born, born, "1960-05-06", born, "1962-07-08", born],
        "address": ["1 High St", "1 High St", "1 High St", "1 HIGH ST.", "1 High St", "2 High St"],
    }
    workspace = scored({(0, 1): 1.0}, LinkType.CLUSTERS, left=people)
    kinds = {"name": Kind.NAME, "born": Kind.DATE, "address": Kind.ADDRESS}
    fields = tuple(Field(name, kind, Columns((name,)), Columns((name,))) for name, kind in kinds.items())
    scoring.save_result(workspace, replace(workspace.scored.result, fields=fields))
    found = [(each.id, each.warning.partition(":")[0]) for each in related.neighbours(workspace, (0, 1))]
    assert found == expected


def test_trying_thresholds_changes_nothing_until_they_are_applied(workspace):
    editor, lines = ThresholdEditor(workspace), Thresholds(-25, 1)
    figures = editor.figures(lines)
    assert (figures.errors.links, figures.errors.possible, figures.to_review) == (2, 3, 2)
    assert figures.errors.false_links == pytest.approx(0.2, abs=0.001)
    assert [row.pair for row in editor.examples(1, count=2)] == [(1, 1), (2, 2)]
    assert zone_counts(workspace)[Zone.LINK] == 1
    set_tolerance(workspace, editor.fixed_at(lines))
    with Workspace.open(workspace.path) as again:
        assert zone_counts(again) == {Zone.LINK: 2, Zone.POSSIBLE: 3, Zone.NONLINK: 0}
        assert not scoring.needs_match(again)


def test_impossible_thresholds_are_refused(workspace):
    with pytest.raises(SettingsError):
        set_tolerance(workspace, ThresholdEditor(workspace).fixed_at(Thresholds(5, 1)))


def test_text_that_most_records_share_does_not_lead_a_line(sample, tmp_path):
    people = sample.left.to_pandas()
    sources = [f"Extract of the county register, volume {number % 3} of the second series" for number in range(300)]
    people.insert(0, "origin", sources)
    with Project.create(tmp_path / "one.review", people, id_column="id") as project:
        project.match()
        as_text = [replace(each, kind=Kind.TEXT) if each.name == "origin" else each for each in project.fields]
        project.configure(fields=sorted(as_text, key=lambda each: each.name != "origin"))
        project.match()
        assert project.workspace.fields[0].name == "origin"
        columns = showing.leading_columns(project.workspace, "left")
        assert columns.index("origin") > columns.index("address")
