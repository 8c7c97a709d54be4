import html
import re

import numpy as np
import pyarrow as pa
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewapp import Project, ReviewAppError
from reviewapp.matching.settings import LinkType, Tolerance
from reviewapp.workflow.report import compose, write_report
from reviewapp.workflow.report_layout import Grid
from reviewapp.workflow.report_subgroups import Group, count_groups, suppress


def text_of(path):
    if path.suffix == ".pdf":
        return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())
    return html.unescape(re.sub(r"<[^>]*>", " ", path.read_text(encoding="utf-8")))


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_both_forms_hold_every_section_and_no_individuals_values(matched, sample, tmp_path, suffix):
    write_report(matched, tmp_path / f"report{suffix}")

    text = text_of(tmp_path / f"report{suffix}")
    assert all(section.title in text for section in compose(matched).sections)
    for column in ("id", "birth_date", "address", "phone", "postcode"):
        assert not [value for value in sample.left[column].to_pylist() if len(value) > 4 and value in text]


def test_the_page_refers_to_no_other_file(matched, tmp_path):
    write_report(matched, tmp_path / "report.html")

    assert not re.search(r"\b(src|href)=|url\(|<script", (tmp_path / "report.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_users_text_stays_text(scored, tmp_path, suffix):
    header = "<b>x</b> #panic() *Фамилия*"
    workspace = scored({(0, 0): 9.0}, left={"name": ["a", "b"], header: ["c", "d"]})

    write_report(workspace, tmp_path / f"report{suffix}")

    assert header in text_of(tmp_path / f"report{suffix}")


def test_the_counts_add_up(scored):
    project = Project(scored({(0, 0): 15.0, (1, 1): 15.0, (2, 2): 0.0, (3, 3): 0.0, (4, 4): -15.0}))
    project.label("L1", "R1", "nonmatch")
    project.label("L2", "R2", "match")
    project.label("L5", "R4", "match")

    by_zone, by_decider = next(each for each in compose(project.workspace).sections if each.title == "Counts").blocks

    assert by_zone.rows == [
        ("Links", "2", "1", "0", "1", "0", "0"),
        ("Possible links", "2", "1", "1", "0", "0", "0"),
        ("Non-links", "1", "1", "0", "0", "0", "0"),
        ("Not scored", "1", "0", "1", "0", "0", "0"),
    ]
    assert [row[1] for row in by_decider.rows] == ["1", "2", "0", "0", "3"]


def test_link_rates_by_subgroup(scored):
    regions = ["north"] * 20 + ["south"] * 20 + ["east"] * 12 + ["west"] * 6
    linked = [*range(15), *range(20, 30), *range(40, 46), 52]
    workspace = scored({(each, each): 15.0 for each in linked}, left={"name": regions, "region": regions})

    sections = {each.title: each for each in compose(workspace, ["region"]).sections}

    rates = next(each for each in sections["Link rates by subgroup"].blocks if isinstance(each, Grid))
    assert [row[1:] for row in rates.rows[1:]] == [
        ("east", "12", "*", "*", "*"),
        ("north", "20", "15", "5", "75.0%"),
        ("south", "20", "10", "10", "50.0%"),
        ("west", "6", "*", "*", "*"),
    ]
    assert sections["Linked against unlinked records"].blocks[1].rows[0] == ("region: north", "46.9%", "19.2%", "0.61")


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), min_size=1, max_size=6))
def test_no_small_count_is_shown_or_can_be_had_by_subtraction(counts):
    groups = suppress([Group(str(place), *each) for place, each in enumerate(counts)])

    shown, hidden = ([each for each in groups if each.suppressed == wanted] for wanted in (False, True))
    assert all(min(each.linked, each.unlinked) >= 5 for each in shown)
    if shown and hidden:
        assert len(hidden) >= 2
        assert min(sum(each.linked for each in hidden), sum(each.unlinked for each in hidden)) >= 5


def test_one_persons_many_records_do_not_make_a_group():
    values = pa.array(["Quixote"] * 8 + ["Smith"] * 8).dictionary_encode()
    individual = np.array([0] * 8 + [*range(1, 9)])

    assert [each.label for each in count_groups(values, individual == 0, individual)] == ["Smith", "(all others)"]


def test_one_file_without_automatic_links_has_a_report(scored, tmp_path):
    project = Project(scored({(0, 1): 15.0}, LinkType.CLUSTERS))
    project.configure(tolerance=Tolerance(automatic_links=False))

    project.report(tmp_path / "report.pdf")

    assert "There are no automatic links" in text_of(tmp_path / "report.pdf")


@pytest.mark.parametrize(
    ("name", "subgroups", "message"), [("r.docx", None, "html or .pdf"), ("r.pdf", ["x"], "no column “x”")]
)
def test_a_bad_request_writes_nothing(matched, tmp_path, name, subgroups, message):
    with pytest.raises(ReviewAppError, match=message):
        write_report(matched, tmp_path / name, subgroups)
    assert not (tmp_path / name).exists()
