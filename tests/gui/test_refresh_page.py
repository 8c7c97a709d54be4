import pytest

from reviewapp.tables.reading import read_table
from reviewapp.tables.writing import write_table
from reviewapp.workflow import linking
from tests.gui.driving import choose, click, dialog_of, named, press, settle, visit, wait_until, words_on


@pytest.fixture
def linked(window):
    """The ids of one link's two records."""
    workspace = window.project.desk.workspace
    left, right = linking.links(workspace)
    return workspace.left.id_of(left[0]), workspace.right.id_of(right[0])


def preview_of(window, button):
    click(named(visit(window, "Refresh"), "The left source"), button)
    settle(window)
    return dialog_of(window)


def test_a_newer_file_is_previewed_and_its_changed_links_reviewed_and_exported(
    window, sample, linked, choose_file, tmp_path
):
    newer = sample.left.to_pandas()
    newer.loc[newer.id == linked[0], "phone"] = "0"
    newer.iloc[::-1].to_csv(tmp_path / "june.csv", index=False)
    choose_file(tmp_path / "june.csv")
    dialog = preview_of(window, "Newer file")
    assert [figure.value.text() for figure in dialog.figures.values()] == [str(len(newer) - 1), "1", "0", "0"]
    click(dialog, "Replace and match again")
    page = window.project.page
    wait_until(lambda: page.table.rows)
    assert "june.csv" in words_on(page)
    choose(page.change, "Changed links (1)")
    [[_, cause, _, *records]] = page.table.rows
    assert (cause, *(each.split()[0] for each in records)) == ("record changed", *linked)

    choose_file(tmp_path / "changes.csv")
    click(page, "Export")
    settle(window)
    assert linked[0] in read_table(tmp_path / "changes.csv").data["left_id"].to_pylist()

    click(page, "Review these")
    press(window, "Y")
    [decision] = window.project.desk.workspace.ledger.decisions
    assert (decision.left_id, decision.right_id, decision.verdict) == (*linked, "match")


def test_a_truncated_file_cannot_be_used_until_its_warning_is_ticked(window, sample, choose_file, tmp_path):
    write_table(sample.left[:100], tmp_path / "cut.csv")
    choose_file(tmp_path / "cut.csv")
    dialog = preview_of(window, "Newer file")
    assert "may be truncated" in dialog.warnings.text() and not dialog.accept_button.isEnabled()
    click(dialog, "I have read the warnings")
    assert dialog.accept_button.isEnabled()
    click(dialog, "Cancel")
    assert len(window.project.desk.workspace.left) == sample.left.num_rows

    dialog = preview_of(window, "Read again")
    click(dialog, "Reading options")
    named(dialog_of(window), "Encoding").setEditText("utf-9")
    click(dialog_of(window), "Read again")
    settle(window)
    assert "not a known encoding" in dialog.problem.text() and not dialog.accept_button.isEnabled()


def test_a_record_is_shown_before_it_is_erased(window, linked):
    click(visit(window, "Refresh"), "Erase a record")
    named(dialog_of(window), "Id of the record").setText("nobody")
    click(dialog_of(window), "Find the record")
    assert "no record with the id" in dialog_of(window).problem.text()
    named(dialog_of(window), "Id of the record").setText(linked[0])
    click(dialog_of(window), "Find the record")
    assert named(dialog_of(window), "The record").rows[0][0] == "first_name"
    click(dialog_of(window), "Erase for good")
    wait_until(lambda: dialog_of(window))
    assert "Erased 1 source row" in words_on(dialog_of(window))
    assert linked[0] not in window.project.desk.workspace.left.ids.to_pylist()


def test_a_newer_file_with_repeated_ids_can_be_merged(window, sample, choose_file, tmp_path):
    write_table(sample.left.take([0, *range(sample.left.num_rows)]), tmp_path / "june.csv")
    choose_file(tmp_path / "june.csv")
    dialog = preview_of(window, "Newer file")
    assert not dialog.accept_button.isEnabled()
    click(dialog, "One record each")
    settle(window)
    assert dialog.accept_button.isEnabled() and dialog.figures["Added"].value.text() == "0"
