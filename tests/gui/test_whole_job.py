import csv

from reviewapp.workflow.workspace import Workspace
from tests.gui.driving import click, dialog_of, press, settle, visit, words_on


def test_load_answer_retrain_reopen_and_export(open_window, choose_file, sample, tmp_path):
    left, right = sample.write(tmp_path)
    window = open_window()
    for path, which in ((left, "first"), (right, "second")):
        choose_file(path)
        click(window, f"Choose the {which} file")
    settle(window)
    assert window.start.left.id_column.value() == "id"
    click(window, "Link these files")
    settle(window)
    click(window, "Find matches")
    settle(window)

    answers = {}
    for _ in range(20):
        row = window.project.page.detail.row
        ids = row.left_id, row.right_id
        assert ids not in answers
        answers[ids] = ids in sample.truth
        press(window, "Y" if answers[ids] else "N")
    assert dialog_of(window) is None
    settle(window)
    workspace = window.project.desk.workspace
    assert workspace.model.answers >= 10
    press(window, "Ctrl+R")
    settle(window)
    assert workspace.model.answers == 20
    place, path = window.project.page.detail.row.pair, workspace.path
    window.close()
    with Workspace.open(path) as on_disk:
        assert len(on_disk.answers) == 20

    window = open_window(path)
    assert window.project.page.detail.row.pair == place
    assert "20 answered" in words_on(window)
    page = visit(window, "Export")
    assert page.preview.rows
    choose_file(tmp_path / "linked.csv")
    click(page, "Export…")
    settle(window)
    assert "Saved linked.csv" in words_on(page)
    with (tmp_path / "linked.csv").open(encoding="utf-8-sig", newline="") as file:
        linked = {(row["left_id"], row["right_id"]) for row in csv.DictReader(file)}
    assert {ids: ids in linked for ids in answers} == answers
    assert len(linked & set(sample.truth)) > 0.9 * len(sample.truth)
