import os

import pyarrow as pa
import pytest

from reviewapp.errors import InputError, ProjectError
from reviewapp.matching.settings import LinkType
from reviewapp.tables import lazy
from reviewapp.tables.reading import read_table
from reviewapp.workflow import linking, scoring
from reviewapp.workflow.creating import Source, create, create_from_sides
from reviewapp.workflow.deciding import Entry, decide, undo
from reviewapp.workflow.export import ExportOptions, export, preview
from reviewapp.workflow.export_options import DOCUMENT_KINDS, ExportKind
from reviewapp.workflow.identifying import make_side


def rows(workspace, *columns, **options):
    table, _ = preview(workspace, ExportOptions(**options))
    return [tuple(each.values()) for each in table.select(columns).to_pylist()]


@pytest.fixture
def project(scored):
    """L0-R1 is sure, L1-R0 confirmed, L2-R2 possible, L3-R3 sure but rejected, and L4 and R4 have no candidate."""
    workspace = scored({(0, 1): 20, (1, 0): 0.5, (2, 2): 1, (3, 3): 19})
    decide(workspace, [Entry((1, 0), "match", note="=same address"), Entry((3, 3), "nonmatch")])
    return workspace


def test_each_link_says_how_it_was_made(project):
    assert preview(project)[0].to_pydict() == {
        "left_id": ["L0", "L1"],
        "right_id": ["R1", "R0"],
        "link_status": ["automatic", "confirmed"],
        "link_reviewer": ["", "ann"],
        "link_weight": ["20", "0.5"],
        "link_probability": ["0.999999", "0.585786"],
        "left_name": ["person 0", "person 1"],
        "right_name": ["person 1", "person 0"],
    }


def test_a_link_that_only_a_person_proposed_has_no_weight(project):
    decide(project, [Entry((4, 4), "match")])
    assert rows(project, "left_id", "link_status", "link_weight")[-1] == ("L4", "confirmed", "")


def test_every_record_is_accounted_for(project):
    linked = [("L0", "R1", "automatic"), ("L1", "R0", "confirmed")]
    left = [("L2", "", "undecided"), ("L3", "", "unlinked"), ("L4", "", "unlinked")]
    right = [("", "R2", "undecided"), ("", "R3", "unlinked"), ("", "R4", "unlinked")]
    columns = "left_id", "right_id", "link_status"
    assert rows(project, *columns, rows="left") == linked + left
    assert (
        rows(project, *columns, rows="all")
        == rows(project, *columns, kind="crosswalk", rows="all")
        == linked + left + right
    )
    assert rows(project, "side", "id", kind="unmatched") == [("left", each[0]) for each in left] + [
        ("right", each[1]) for each in right
    ]
    assert rows(project, "id", kind="unmatched", side="right") == [("R2",), ("R3",), ("R4",)]


def test_possible_links_are_counted_and_not_merged(project, tmp_path):
    summary = export(project, tmp_path / "out.csv")
    assert summary.describe() == (
        "2 rows. In L.csv, 2 of 5 records linked and 3 not. In R.csv, 2 of 5 records linked and 3 not. "
        "1 possible link left to review: not linked."
    )
    assert rows(project, "left_id", "link_status", best_guess=True)[-1] == ("L2", "best guess")
    decide(project, [Entry((2, 2), "unsure")])
    summary = preview(project)[1]
    assert (summary.rows, summary.possible_links_left, summary.held) == (2, 0, 1)


def test_linked_records_share_an_entity_id(project):
    entity = dict(rows(project, "id", "entity_id", kind="entities"))
    assert entity["L0"] == entity["R1"] and entity["L1"] == entity["R0"]
    assert len(entity) == 10 and len(set(entity.values())) == 8


def test_one_file_is_listed_entity_by_entity(scored):
    workspace = scored({(0, 2): 20, (1, 3): 0}, LinkType.CLUSTERS)
    decide(workspace, [Entry((2, 4), "match")])
    assert rows(workspace, "entity_id", "id", "linked_to", "link_status") == [
        ("1", "L0", "L2", "automatic"),
        ("1", "L2", "L4", "confirmed"),
        ("1", "L4", "L2", "confirmed"),
        ("2", "L1", "", "undecided"),
        ("3", "L3", "", "undecided"),
    ]
    assert rows(workspace, "id", rows="matched") == [("L0",), ("L2",), ("L4",)]
    assert rows(workspace, "id", kind="entities") == [(f"L{number}",) for number in range(5)]


def test_scored_pairs_carry_zone_verdict_and_field_weights(project):
    assert rows(project, "left_id", "zone", "verdict", "reviewer", "weight_name", kind="pairs") == [
        ("L0", "link", "", "", "-3"),
        ("L3", "link", "nonmatch", "ann", "6"),
        ("L2", "possible", "", "", "6"),
        ("L1", "possible", "match", "ann", "-3"),
    ]


def test_the_decision_log_keeps_what_was_taken_back(project):
    decide(project, [Entry((2, 2), "match")])
    undo(project)
    assert rows(project, "left_id", "verdict", "live", "note", kind="decisions") == [
        ("L1", "match", "TRUE", "=same address"),
        ("L3", "nonmatch", "TRUE", ""),
        ("L2", "match", "FALSE", ""),
        ("L2", "withdrawn", "FALSE", ""),
    ]


def test_a_source_column_named_like_ours_is_kept(scored):
    workspace = scored({(0, 1): 20}, LinkType.CLUSTERS, left={"name": ["a", "a"], "entity_id": ["x", "y"]})
    assert rows(workspace, "entity_id", "entity_id (2)") == [("1", "x"), ("1", "y")]


def test_rows_that_share_an_id_all_come_out(tmp_path):
    left = pa.table({"id": ["1", "2", "1"], "name": ["Ann Lee", "Bob Ng", "Ann Shah"]})
    right = pa.table({"name": ["Ann Shah", "Cy Roe"]})
    sides = make_side(left, "left", "id", "merge"), make_side(right, "right", None)
    with create_from_sides(tmp_path / "p.review", *sides) as workspace:
        scoring.match(workspace)
        decide(workspace, [Entry((0, 0), "match"), Entry((1, 1), "nonmatch")])
        assert rows(workspace, "left_name", "right_id", rows="left") == [
            ("Ann Lee", "1"),
            ("Ann Shah", "1"),
            ("Bob Ng", ""),
        ]
        assert rows(workspace, "left_ids", "right_ids", "name", kind="merged")[0] == ("1", "1", "Ann Shah")


@pytest.mark.parametrize("kind", [kind for kind in ExportKind if kind not in ("changes", "id-map", *DOCUMENT_KINDS)])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".sqlite"])
def test_the_file_is_the_preview_even_when_written_in_pieces(project, tmp_path, monkeypatch, kind, suffix):
    undo(project)
    decide(project, [Entry((1, 0), "match")])
    monkeypatch.setattr(lazy, "_PIECE_CELLS", 30)
    options = ExportOptions(kind, rows="all")
    shown, summary = preview(project, options)
    assert export(project, tmp_path / f"out{suffix}", options) == summary
    written = read_table(tmp_path / f"out{suffix}").data
    varies_by_format = [name for name in ("live", "note") if name in shown.column_names]
    assert written.drop_columns(varies_by_format) == shown.drop_columns(varies_by_format)


def test_a_project_without_links_exports_a_header(scored, tmp_path):
    workspace = scored({(0, 0): -20})
    assert export(workspace, tmp_path / "out.csv").rows == 0
    assert (tmp_path / "out.csv").read_text().startswith('"left_id","right_id"')
    assert len(rows(workspace, "name", kind="merged")) == 4


def test_the_linked_table_holds_exactly_the_links(matched, tmp_path):
    export(matched, tmp_path / "out.parquet")
    written = read_table(tmp_path / "out.parquet").data.to_pydict()
    expected = [(matched.left.id_of(a), matched.right.id_of(b)) for a, b in zip(*linking.links(matched), strict=True)]
    assert expected and sorted(zip(written["left_id"], written["right_id"], strict=True)) == sorted(expected)


def test_an_export_never_replaces_a_source_or_the_project(tmp_path):
    source = tmp_path / "people.csv"
    source.write_text("name\nAnn\n")
    os.link(source, tmp_path / "alias.csv")
    with create(tmp_path / "people.sqlite", Source(source)) as workspace:
        for name in ("people.csv", "alias.csv", "people.sqlite"):
            with pytest.raises(InputError, match="Choose another name"):
                export(workspace, tmp_path / name, ExportOptions("decisions"))
        with pytest.raises(ProjectError, match="not been matched"):
            export(workspace, tmp_path / "out.csv")
    assert source.read_text() == "name\nAnn\n"


def test_an_unknown_choice_lists_the_known_ones():
    with pytest.raises(InputError, match="“some” is not one of: matched, left, all"):
        ExportOptions(rows="some")


@pytest.fixture
def one_person(scored):
    left = {
        "name": ["Ann Lee", "unknown", "Ann Lee"],
        "town": ["York", "", "Hull"],
        "seen": ["2020-01-05", "2024-06-01", "2024-02-01 13:00"],
    }
    right = {"name": ["Annabel Lee"], "town": [""], "seen": ["2024-02-01 9:00"], "phone": ["0123"]}
    return scored({(0, 0): 20, (1, 0): 20, (2, 0): 20}, LinkType.MANY_TO_ONE, left, right)


@pytest.mark.parametrize(
    ("rule", "name", "town"),
    [
        ("most-common", "Ann Lee", "York"),
        ("left", "Ann Lee", "York"),
        ("right", "Annabel Lee", "York"),
        ("longest", "Annabel Lee", "York"),
        ("most-recent", "Ann Lee", "Hull"),
    ],
)
def test_a_merge_rule_picks_a_value_but_never_a_blank_or_placeholder(one_person, rule, name, town):
    merged = rows(
        one_person, "left_ids", "right_ids", "name", "town", "phone", kind="merged", rule=rule, date_column="seen"
    )
    assert merged == [("L0; L1; L2", "R0", name, town, "0123")]


def test_each_column_may_have_its_own_rule(one_person):
    options = {"kind": "merged", "rules": {"name": "right", "town": "most-recent"}}
    assert rows(one_person, "name", "town", **options, date_column="seen") == [("Annabel Lee", "Hull")]
    for date_column, message in [(None, "choose the column"), ("when", "no column “when”"), ("town", "holds no dates")]:
        with pytest.raises(InputError, match=message):
            rows(one_person, **options, date_column=date_column)
