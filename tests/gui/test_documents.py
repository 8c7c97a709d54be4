import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCharFormat, QTextCursor

from reviewapp import Project
from reviewapp.gui.commands import Command
from reviewapp.gui.documents_slot import FirstSlot
from reviewapp.text.mentions import Correction
from reviewapp.workflow.deciding import candidates_of, pairs_at
from reviewapp.workflow.documents_correcting import correct
from reviewapp.workflow.documents_mentions import collection_of
from reviewapp.workflow.scoring import needs_match
from reviewapp.workflow.team_masking import set_masked
from tests import newsroom
from tests.gui.driving import (
    choose,
    click,
    dialog_of,
    named,
    press,
    settle,
    spin,
    type_text,
    visit,
    wait_until,
    words_on,
)
from tests.newsroom import mention

RAMAN = mention("film.txt", "Priya Raman")
COMPOSER = mention("film.txt", "John Williams")


@pytest.fixture
def window(open_window, tmp_path):
    with Project.from_documents(tmp_path / "news.review", *newsroom.write(tmp_path), id_column="id") as project:
        project.match()
    return open_window(tmp_path / "news.review")


def show(window, mention_id):
    desk = window.project.desk
    best = candidates_of(desk.workspace, left=desk.workspace.left.number_of(mention_id))[:1]
    desk.show_pair(*pairs_at(desk.workspace, best)[0])
    spin()
    return window.project.page


def answers(window):
    return {
        (each.decision.left_id, each.decision.right_id): each.verdict
        for each in window.project.desk.workspace.standings()
    }


def highlighted(passage):
    return [each.cursor.selectedText() for each in passage.extraSelections() if each.format.fontUnderline()]


def test_from_a_dropped_folder_to_exported_mentions(open_window, choose_file, tmp_path):
    window = open_window()
    articles, table = newsroom.write(tmp_path)
    window.start.take([table])
    window.start.take([articles])
    settle(window)
    click(window, "Find the names")
    settle(window)
    assert "1 document could not be read" in words_on(window)

    page = show(window, COMPOSER)
    assert highlighted(named(page, "The passage")) == ["John Williams"]
    assert [row[2] for row in named(page, "Entries").rows[:2]] == ["composer", "senator"]
    press(window, "2")
    assert answers(window) == {(COMPOSER, "senator"): "match", (mention("film.txt", "Williams"), "senator"): "match"}
    press(window, "Ctrl+Z", "1")

    choose_file(tmp_path / "out.csv")
    click(visit(window, "Export"), "Export…")
    settle(window)
    assert pd.read_csv(tmp_path / "out.csv").set_index("id").entry_id[COMPOSER] == "composer"


def test_a_text_column_needs_no_table(open_window, tmp_path):
    pd.DataFrame({"id": list(newsroom.ARTICLES), "body": list(newsroom.ARTICLES.values())}).to_csv(tmp_path / "t.csv")
    window = open_window()
    window.start.take([tmp_path / "t.csv"])
    settle(window)
    choose(named(window, "What the first file holds"), "Holds texts in “body”")
    click(window, "Find the names")
    settle(window)
    assert highlighted(named(window, "The passage")) and highlighted(named(window, "The other passage"))
    press(window, "Y")
    assert list(answers(window).values()) == ["match"]
    name, document, passage = visit(window, "Groups").members.rows[0]
    assert document in newsroom.ARTICLES and f"«{name}»" in passage[:60]
    for title in window.project.entries:
        assert visit(window, title).isVisible()


def test_none_of_these_settles_the_ticked_mentions_in_one_step(window):
    page = visit(window, "New names")
    assert page.table.rows[0][1:6] == ["Priya Raman", "PER", "3", "2", "Not reviewed"]
    click(page, "Review each once")
    named(window, "Other mentions that the answer covers").item(1).setCheckState(Qt.CheckState.Unchecked)
    press(window, "0")
    assert {left for left, _ in answers(window)} == {RAMAN, mention("harbour.txt", "Priya Raman")}
    assert visit(window, "New names").table.rows[-1][1:6] == ["Priya Raman", "PER", "2", "2", "✓ Confirmed"]
    press(window, "Ctrl+Z")
    assert not answers(window)


def test_picking_an_entry_never_reaches_other_documents(window):
    show(window, RAMAN)
    press(window, "1")
    assert [left for left, _ in answers(window)] == [RAMAN]


def test_a_mention_is_fixed_and_deleted_in_its_passage(window):
    """The name comes after a Windows line break and an emoji, which Qt counts differently."""
    workspace = window.project.desk.workspace
    text = Project(workspace).documents.text("harbour.txt")
    old, new = (mention("harbour.txt", name, text) for name in ("Tobias Quill", "Mr Tobias Quill"))
    passage = named(show(window, old), "The passage")
    assert passage.find("Mr Tobias Quill", passage.document().FindFlag.FindBackward) or passage.find("Mr Tobias Quill")
    press(window, "W")
    settle(window)
    assert new in workspace.left.ids.to_pylist() and old not in workspace.left.ids.to_pylist()
    assert highlighted(passage) == ["Mr Tobias Quill"]
    press(window, "D")
    settle(window)
    assert new not in workspace.left.ids.to_pylist()
    for key, there in [("Ctrl+Z", {new}), ("Ctrl+Z", {old}), ("Ctrl+Shift+Z", {new})]:
        press(window, key)
        settle(window)
        assert {old, new} & set(workspace.left.ids.to_pylist()) == there == {window.project.page.detail.row.left_id}


def test_a_large_project_links_corrected_names_in_the_background(window, monkeypatch):
    monkeypatch.setattr("reviewapp.gui.desk.MOST_LINKED_WHILE_WAITING", 0)
    desk, said = window.project.desk, []
    desk.said.connect(lambda _: said.append((needs_match(desk.workspace), desk.is_scoring, window.jobs.blocker)))
    page = visit(window, "Documents")
    page.passage.find("orchestra")
    click(page, "Mark the selection")
    wait_until(lambda: said)
    assert said == [(True, True, None)]
    page.passage.moveCursor(QTextCursor.MoveOperation.Start)
    page.passage.find("Priya Raman")
    page.corrections.handlers[Command.NOT_A_NAME]()  # while the first correction is being linked
    settle(window)
    left = desk.workspace.left
    assert not needs_match(desk.workspace) and RAMAN not in left.ids.to_pylist()
    assert len(candidates_of(desk.workspace, left=left.number_of(mention("film.txt", "orchestra"))))


def test_names_left_unlinked_are_pointed_out(window):
    desk = window.project.desk
    correct(desk.workspace, [Correction("film.txt", 0, 3, "")], score=False)
    desk.reload()
    wait_until(lambda: "The names have changed" in words_on(window))
    spin()
    click(window, "Link the names")
    settle(window)
    assert "The names have changed" not in words_on(window)


def test_messages_and_the_history_call_a_mention_by_its_name(window):
    show(window, COMPOSER)
    press(window, "Y")
    assert window.status.message.text().startswith("✓ Match: “John Williams” and “John Williams")
    page = visit(window, "History")
    press(window, "/")
    type_text(window, "john")
    press(window, "Return")
    [cells] = page.table.rows
    assert cells[3].startswith("John Williams · film.txt")


def test_the_refresh_page_sends_documents_to_their_own_page(window):
    click(named(visit(window, "Refresh"), "The left source"), "Add or erase documents")
    assert window.project.entry.title == "Documents"


def test_the_documents_page_adds_names_and_sets_roles(window):
    page = visit(window, "Documents")
    assert page.skipped.rows == [["empty.txt", "It is empty."]]
    click(page, "Mark the selection")
    assert "Select the whole name" in words_on(dialog_of(window))
    press(window, "Esc")
    page.passage.find("orchestra")
    choose(named(page, "Type of name"), "Organisation")
    click(page, "Mark the selection")
    settle(window)
    assert ("orchestra", "ORG") in [(each.text, each.type) for each in page.passage.mentions]

    click(page, "The table's columns")
    choose(named(dialog_of(window), "popularity"), "Ignore")
    click(dialog_of(window), "Link again")
    settle(window)
    assert Project(window.project.desk.workspace).documents.roles["popularity"] == "ignore"


def test_documents_are_added_and_erased_on_their_page(window, choose_file, tmp_path):
    (tmp_path / "talk.txt").write_text("Mr Tobias Quill met Ann Reed.")
    choose_file(tmp_path / "talk.txt")
    page = visit(window, "Documents")
    click(page, "Add documents…")
    settle(window)
    page.documents.setCurrentRow(3)
    assert [each.text for each in page.passage.mentions] == ["Tobias Quill", "Ann Reed"]

    def erase(what):
        click(page, f"Erase the {what}…")
        click(dialog_of(window), "Erase for good")
        wait_until(lambda: dialog_of(window) and "Erased" in words_on(dialog_of(window)))
        press(window, "Esc")

    page.passage.find("Ann Reed")
    erase("name")
    assert page.passage.toPlainText() == "Mr Tobias Quill met ████████."
    erase("document")
    assert page.documents.count() == 3 and page.passage.document_id == "senate.txt"


def test_what_refers_to_the_mention_is_marked_in_its_passage(window):
    passage = named(show(window, mention("senate.txt", "John Williams")), "The passage")
    dotted = QTextCharFormat.UnderlineStyle.DotLine
    marks = [each for each in passage.extraSelections() if each.format.underlineStyle() == dotted]
    assert [each.cursor.selectedText() for each in marks] == ["the senator"]


def test_the_chosen_tagger_is_the_one_that_runs(open_window, choose_file, tmp_path):
    window = open_window()
    window.start.take([newsroom.write(tmp_path)[0]])
    settle(window)
    choose_file(tmp_path)
    choose(named(window, "How to find the names"), "Names by a transformer in a folder…")
    assert window.findChild(FirstSlot).documents().tagger == f"transformer:{tmp_path}"
    choose(named(window, "How to find the names"), "Names by simple rules")
    click(window, "Find the names")
    settle(window)
    assert collection_of(window.project.desk.workspace).tagger == "rules"


def test_an_audit_shows_the_passage_without_the_evidence(window):
    Project(window.project.desk.workspace).audit.draw(50, seed=1)
    page = visit(window, "Audit")
    assert highlighted(named(page, "The passage")) and not named(page, "The evidence").text()


def test_every_page_opens_and_a_mask_hides_the_texts(window):
    set_masked(window.project.desk.workspace, ["name"])
    for title in window.project.entries:
        assert "Williams" not in words_on(visit(window, title))
    assert "Williams" not in visit(window, "Documents").passage.toPlainText()
    assert named(visit(window, "Review"), "The two records").isVisible()
