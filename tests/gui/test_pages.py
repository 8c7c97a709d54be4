import json
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from reviewapp.matching.settings import BlockingPass, LinkType, Rule
from reviewapp.tables.kinds import DateOrder, Kind
from reviewapp.workflow import scoring
from reviewapp.workflow.creating import Source, create
from tests.gui.driving import choose, click, dialog_of, named, press, settle, type_text, visit, words_on

GROUPS = {(0, 1): 12.0, (1, 2): 10.0, (0, 2): 10.0, (3, 4): 20.0, (2, 5): -12.0, (2, 3): -14.0}


def tick(names, name):
    names.findItems(name, Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)


def test_a_lead_overrides_the_comparison_and_saves_and_loads_it(window, choose_file, tmp_path):
    workspace = window.project.desk.workspace
    page = visit(window, "Data")
    assert "placeholder" in words_on(page)
    fields = page.overview.fields
    click(page, "Change…")
    choose(named(dialog_of(window), "Kind"), "Text")
    choose(named(dialog_of(window), "Compare by"), "jaro")
    click(dialog_of(window), "Detect")
    named(dialog_of(window), "Values that mean missing").setText("none; ?")
    click(dialog_of(window), "Use this field")
    settle(window)
    changed = workspace.settings.fields[0]
    assert (changed.kind, changed.metric, changed.placeholders) == (Kind.TEXT, "jaro", ("none", "?"))
    page.fields.selectRow(len(fields) - 1)
    click(page, "Do not compare")
    settle(window)
    assert len(page.fields.rows) == len(fields) - 1
    assert "Match again to use them" in words_on(page)

    named(page, "Fields and Method and rules").setCurrentIndex(1)
    choose(named(page, "Partners"), "Many to many")
    click(page, "Add a pass")
    click(dialog_of(window), "Add the pass")
    assert dialog_of(window).problem.text()
    tick(named(dialog_of(window), "In these fields"), changed.name)
    click(dialog_of(window), "Add the pass")
    click(page, "Add a rule")
    click(dialog_of(window), "Add the rule")
    chosen = workspace.settings
    assert chosen.link_type is LinkType.MANY_TO_MANY
    assert chosen.blocking == (BlockingPass("exact", (changed.name,)),)
    assert chosen.rules == (Rule("never-link", workspace.left.columns[0], "differs", workspace.right.columns[0]),)

    choose_file(tmp_path / "setup.json")
    click(page, "Save settings")
    settle(window)
    assert json.loads((tmp_path / "setup.json").read_text())["model"]
    choose(named(page, "Scoring"), "Average the fields")
    click(page, "Load settings")
    assert workspace.settings == chosen


def test_an_ambiguous_date_order_is_asked_before_matching(open_window, tmp_path):
    days = range(1, 12)
    (tmp_path / "a.csv").write_text("name,born\n" + "".join(f"Ann {day},{day:02}/04/19{day + 60}\n" for day in days))
    (tmp_path / "b.csv").write_text("name,born\n" + "".join(f"Ann {day},19{day + 60}-04-{day:02}\n" for day in days))
    create(tmp_path / "p.review", Source(tmp_path / "a.csv"), Source(tmp_path / "b.csv")).close()
    window = open_window(tmp_path / "p.review")
    assert not window.project.page.match_button.isEnabled()
    click(window, "Day first")
    settle(window)
    assert window.project.page.match_button.isEnabled()
    assert DateOrder.DAY_FIRST in {field.left.date_order for field in window.project.desk.workspace.settings.fields}


def test_every_page_copes_when_no_pair_was_kept(open_window, scored):
    workspace = scored({(0, 0): 1.0})
    result = workspace.scored.result
    scoring.save_result(workspace, replace(result, scores=result.scores.take(np.arange(0))))
    window = open_window(workspace.path)
    assert "Nothing to review" in words_on(window)
    press(window, "Y", "J", "Z", "Ctrl+B", "Down", "Esc")
    for title in ("History", "Thresholds", "Model"):
        assert not visit(window, title).grab().isNull()
    assert dialog_of(window) is None


def test_an_unsteady_click_moves_no_threshold_and_undo_there_takes_back_no_answer(open_window, scored):
    window = open_window(scored({(0, 0): 0.5, (1, 1): 1.0}).path)
    window.project.desk.set_learning(False)
    press(window, "Y")
    histogram, workspace = visit(window, "Thresholds").histogram, window.project.desk.workspace
    usual, far_off = workspace.thresholds, QPoint(round(histogram.x_of(9)), 80)
    QTest.mousePress(histogram, Qt.MouseButton.LeftButton, pos=far_off)
    QTest.mouseMove(histogram, far_off + QPoint(1, 0))
    QTest.mouseRelease(histogram, Qt.MouseButton.LeftButton, pos=far_off)
    assert workspace.thresholds == usual
    press(window, "Right")
    assert workspace.thresholds != usual
    press(window, "Ctrl+Z", "Ctrl+Z")
    assert (workspace.thresholds, len(workspace.answers)) == (usual, 1)


def test_thresholds_follow_a_drag_a_key_and_a_typed_rate(window):
    workspace = window.project.desk.workspace
    page = visit(window, "Thresholds")
    usual, links = workspace.thresholds, page.links.value.text()
    start, end = (QPoint(round(page.histogram.x_of(weight)), 80) for weight in (usual.upper, usual.upper + 6))
    QTest.mousePress(page.histogram, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(page.histogram, end)
    assert page.links.value.text() != links
    assert workspace.thresholds == usual
    QTest.mouseRelease(page.histogram, Qt.MouseButton.LeftButton, pos=end)
    assert abs(workspace.thresholds.upper - usual.upper - 6) < 0.1
    press(window, "Down", "Left", "Left")
    assert abs(workspace.thresholds.lower - usual.lower + 0.5) < 0.02
    assert all(table.rows for table in page.examples)

    page.false.setFocus()
    page.false.selectAll()
    type_text(window, "2\r")
    assert (workspace.settings.tolerance.false_links, workspace.settings.tolerance.upper) == (0.02, None)
    click(page, "Link automatically")
    assert page.links.value.text() == "0"
    click(page, "Use the usual lines")
    assert workspace.thresholds == usual


def test_the_model_page_shows_a_retrain_and_goes_back_before_it(window):
    workspace = window.project.desk.workspace
    press(window, *["N"] * 10)
    page = visit(window, "Model")
    assert page.weights.rows
    assert [answers for answers, _ in page.curve.points] == [0, 10]
    assert "Possible links went from" in words_on(page)
    named(page, "The last retrain and Earlier models").setCurrentIndex(1)
    page.models.selectRow(1)
    click(page, "Go back to this model")
    settle(window)
    assert (workspace.model.answers, len(workspace.answers), page.learning.isChecked()) == (0, 10, False)


def test_groups_are_split_merged_moved_and_confirmed_weakest_first(open_window, scored):
    window = open_window(scored(GROUPS, LinkType.CLUSTERS).path)
    page = visit(window, "Groups")
    assert page.cluster.members == (0, 1, 2)
    press(window, "X")
    assert "First select records" in words_on(dialog_of(window))
    press(window, "Esc")
    page.members.selectRow(2)
    press(window, "X")
    assert page.cluster.members == (0, 1)
    press(window, "Ctrl+Z")
    assert page.cluster.members == (0, 1, 2)
    press(window, "C", "M")
    assert page.cluster.members == (0, 1, 2, 5)
    page.members.selectRow(2)
    press(window, "/")
    type_text(window, "person 4")
    press(window, "Return", "V")
    assert page.cluster.members == (0, 1, 5)
    press(window, "Y")
    assert page.cluster.members == (2, 3, 4)
    press(window, "N")
    assert "1 group · 1 confirmed" in words_on(page)


def test_the_export_preview_follows_the_choices_and_a_source_is_never_replaced(window, choose_file, sample_files):
    page = visit(window, "Export")
    linked_only = page.summary.text()
    choose(page.rows, "All of both files")
    settle(window)
    assert page.summary.text() != linked_only
    for _ in range(page.kinds.count() - 1):
        press(window, "Down")
        settle(window)
        assert page.summary.text()
    page.kinds.setCurrentRow(0)
    before = sample_files[0].read_bytes()
    choose_file(sample_files[0])
    click(page, "Export…")
    settle(window)
    assert "could not be done" in words_on(dialog_of(window))
    assert sample_files[0].read_bytes() == before
