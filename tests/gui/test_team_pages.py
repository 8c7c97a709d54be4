import pandas as pd
from PySide6.QtWidgets import QSpinBox

from reviewapp import Project
from reviewapp.workflow import audit_running
from tests.gui.driving import choose, click, dialog_of, named, press, settle, visit, wait_until, words_on


def test_packets_go_out_come_back_and_their_disputes_are_settled(window, open_window, choose_file, tmp_path):
    page = visit(window, "Team")
    click(page, "Make packets")
    dialog = dialog_of(window)
    click(dialog, "Choose a folder")
    assert "name of each reviewer" in dialog.problem.text()
    dialog.reviewers.setText("Bo, Cy")
    dialog.pairs.setValue(2)
    dialog.double_review.setValue(100)
    click(dialog, "phone")
    choose_file(tmp_path / "out")
    click(dialog, "Choose a folder")
    settle(window)

    packets = sorted((tmp_path / "out").iterdir())
    for path, key in zip(packets, "YN", strict=True):
        reviewer = open_window(path)
        assert "Team" not in reviewer.project.tabs
        assert "(left out)" in named(reviewer, "The two records").accessibleDescription()
        press(reviewer, key, key)
        assert "send the file back" in words_on(reviewer)
        reviewer.close()
    choose_file(*packets)
    click(page, "Merge packets")
    settle(window)

    assert [row[1] + row[3] for row in page.packets.rows] == ["Bodone", "Cydone"]
    assert "Agreement: 0.0%" in page.agreement.text()
    assert all(row[-1] != "–" for row in page.reviewers.rows)
    click(page, "Settle the disputes")
    assert "Bo: match; Cy: nonmatch" in page.question.caption.text()
    press(window, "Y", "N")
    assert sorted(Project(window.project.desk.workspace).labels().verdict) == ["match", "nonmatch"]
    assert page.packets.isVisible()
    assert not page.disputed.isVisible()


def test_a_masked_value_is_shown_only_after_a_logged_reveal(window):
    page = visit(window, "Team")
    click(page, "Choose columns")
    click(dialog_of(window), "last_name")
    click(dialog_of(window), "Save")
    desk = window.project.desk
    [surname] = desk.workspace.left.values(desk.review.current[0])["last_name"]

    visit(window, "Review")
    assert surname not in named(window, "The two records").accessibleDescription()
    press(window, "E")
    assert surname in named(window, "The two records").accessibleDescription()

    click(visit(window, "Team"), "Log of reveals")
    assert [row[1] for row in named(dialog_of(window), "Reveals").rows] == [desk.workspace.reviewer]


def test_an_audit_is_answered_blind_and_gives_intervals(window, sample):
    page, workspace = visit(window, "Audit"), window.project.desk.workspace
    click(page, "Draw a sample")
    dialog_of(window).findChild(QSpinBox).setValue(50)
    click(dialog_of(window), "Draw")
    settle(window)
    first = page.question.pair
    press(window, "T", "Return", "U", "Ctrl+Z")
    assert page.question.pair == first and window.project.desk.review.can_redo
    assert "agrees" not in page.question.view.accessibleDescription()

    for _ in range(50):
        left, right = page.question.pair
        press(window, "Y" if (workspace.left.id_of(left), workspace.right.id_of(right)) in sample.truth else "N")
    settle(window)

    assert "95% interval" in page.precision.detail.text()
    assert "never candidates" in words_on(page)
    assert not page.warning.isVisible()
    needed = audit_running.result(workspace).answers_needed(0.01, "precision")
    click(page, "Add them")
    assert f"{needed} pairs left" in page.question.caption.text()


def test_the_links_are_compared_with_known_matches(window, choose_file, sample, tmp_path):
    pd.DataFrame(sorted(sample.truth), columns=["left_id", "right_id"]).to_csv(tmp_path / "truth.csv", index=False)
    choose_file(tmp_path / "truth.csv")
    click(visit(window, "Audit"), "Known matches")
    settle(window)
    assert f"Known matches: {len(sample.truth)}." in words_on(dialog_of(window))


def test_the_report_is_saved(window, choose_file, tmp_path):
    page = visit(window, "Report")
    assert "no audit" in page.audit.text()
    click(page, "town")
    choose_file(tmp_path / "report.html")

    click(page, "Save as a web page")
    settle(window)

    assert "Saved" in page.saved.text()
    assert "<td>sex</td>" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_scores_and_labels_come_in_and_labels_go_out(window, choose_file, sample, tmp_path):
    page = visit(window, "Exchange")
    pairs = pd.DataFrame(sorted(sample.truth)[:8], columns=["a", "b"])
    pairs.assign(score=60).to_csv(tmp_path / "scores.csv", index=False)
    pairs[:3].assign(same="yes").to_csv(tmp_path / "labels.csv", index=False)

    choose(page.scale, "Percent")
    choose_file(tmp_path / "scores.csv")
    click(page, "Import scores")
    wait_until(lambda: page.notice.text() == "Pairs imported: 8.")
    assert len(window.project.desk.workspace.scores) == 8
    choose_file(tmp_path / "labels.csv")
    click(page, "Import labels")
    wait_until(lambda: page.notice.text() == "Labels imported: 3.")

    choose(page.form, "Splink's labels table")
    choose_file(tmp_path / "splink.csv")
    click(page, "Export labels")
    settle(window)
    assert list(pd.read_csv(tmp_path / "splink.csv").clerical_match_score) == [1, 1, 1]
