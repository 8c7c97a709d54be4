import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtWidgets import QAbstractItemView, QAbstractSpinBox, QComboBox, QHeaderView, QLabel, QLineEdit, QWidget

from reviewapp.gui import help, theme
from reviewapp.gui.commands import Command
from reviewapp.gui.page_list import PAGES
from reviewapp.workflow.sample import make_sample
from tests.gui.driving import activate, choose, click, dialog_of, named, press, settle, type_text, visit, words_on


def drop(window, *paths):
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(path) for path in paths])
    window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, files, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    )
    settle(window)


def contrast(one: QColor, other: QColor):
    """The ratio of WCAG 2."""

    def luminance(colour):
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour.getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(one), luminance(other)) / min(luminance(one), luminance(other))


def test_bad_files_get_a_message_and_leave_no_project(open_window, tmp_path):
    window = open_window()
    (tmp_path / "empty.csv").touch()
    drop(window, tmp_path / "empty.csv")
    assert "It is empty" in words_on(window)
    assert not window.start.create_button.isEnabled()
    click(window, "Remove")

    (tmp_path / "people.csv").write_text("Patients\nid;name\n1;Ann\n2;Bob\n2;Robert\n")
    drop(window, tmp_path / "people.csv")
    click(window, "Reading options")
    named(dialog_of(window), "Header row (0 for none)").setValue(2)
    choose(named(dialog_of(window), "Separator"), "Semicolon")
    click(dialog_of(window), "Read again")
    settle(window)
    choose(window.start.left.id_column, "Column “id”")
    click(window, "Look for duplicates")
    settle(window)
    assert "is repeated in rows 2, 3" in words_on(window)
    assert not list(tmp_path.glob("*.review"))
    click(window, "One record each")
    assert "Reading the files" in words_on(window)
    settle(window)
    assert len(window.project.desk.workspace.left) == 2


def test_a_recent_project_reopens_and_a_foreign_file_leaves_it_open(window, choose_file, tmp_path):
    pair = window.project.page.detail.row.pair
    press(window, "Ctrl+W")
    assert window.project is None
    press(window, "Return")
    (tmp_path / "letter.review").write_text("Dear registrar")
    choose_file(tmp_path / "letter.review")
    press(window, "Ctrl+O")
    assert "not a reviewapp project" in words_on(dialog_of(window))
    assert window.project.page.detail.row.pair == pair


def test_an_unexpected_error_gives_one_message_and_work_goes_on(window):
    for _ in range(3):
        window.report(ZeroDivisionError("division by zero"))
    assert "is saved" in words_on(dialog_of(window))
    press(window, "Y")
    assert len(window.project.desk.workspace.answers) == 0
    press(window, "Esc", "Y")
    assert len(window.project.desk.workspace.answers) == 1


def test_answers_carry_the_chosen_name(window):
    window.commands.actions[Command.REVIEWER].trigger()
    press(window, "Ctrl+A")
    type_text(window, "second desk\r")
    press(window, "N")
    assert window.project.desk.workspace.ledger.decisions[0].reviewer == "second desk"


def test_every_page_fits_a_small_screen_names_its_inputs_and_shows_plain_text(window):
    inputs = (QLineEdit, QComboBox, QAbstractSpinBox, QAbstractItemView)
    for title in window.project.entries:
        page = visit(window, title)
        assert page.size() == page.parentWidget().size(), title
        for widget in page.findChildren(QWidget):
            if isinstance(widget, inputs) and not isinstance(widget, QHeaderView) and widget.isVisible():
                assert widget.accessibleName() or isinstance(widget.parent(), QAbstractSpinBox), (title, widget)
            if isinstance(widget, QLabel) and widget.text():
                assert widget.textFormat() == Qt.TextFormat.PlainText, (title, widget.text())


def test_both_themes_are_readable_and_text_can_be_enlarged(window, qtbot):
    readable = [(ink, paper) for ink in ("text", "muted", "accent") for paper in ("window", "surface", "accent_soft")]
    readable += [(tone, f"{tone}_soft") for tone in ("good", "warning", "bad")]
    surfaces = set()
    for _ in range(2):
        press(window, "Ctrl+D")
        surfaces.add(window.grab().toImage().pixelColor(600, 4).name())
        for ink, paper in [*readable, ("text", "mark"), ("on_accent", "accent")]:
            assert contrast(theme.colour(ink), theme.colour(paper)) >= 4.5, (ink, paper)
    assert len(surfaces) == 2
    view = named(window, "The two records")
    usual = view.sheet.height
    press(window, *["Ctrl+="] * 4)
    assert view.sheet.height > usual
    qtbot.waitUntil(lambda: window.project.page.width() == window.project.page.parentWidget().width())
    press(window, "Ctrl+0")
    assert view.sheet.height == usual


def test_the_start_page_fits_a_small_screen_with_the_largest_text(open_window, tmp_path):
    window = open_window()
    press(window, *["Ctrl+="] * 10)
    for files in ([], make_sample(rows=50).write(tmp_path)):
        for path in files:
            window.start.take([path])
        settle(window)
        assert window.start.width() == window.start.parentWidget().width()
    press(window, "Ctrl+0")


def test_the_shortcut_sheet_and_the_guide_name_every_key_and_no_key_has_two_meanings(window):
    keys = [key for command in Command for key in command.value.keys]
    assert len(keys) == len(set(keys))
    press(window, "?")
    sheet, guide = words_on(dialog_of(window)).splitlines(), (help.MANUAL / help.FIRST_PAGE).read_text("utf-8")
    for command in (each for each in Command if each.value.keys):
        assert command.key_text in sheet
        assert f"`{command.value.keys[0]}`" in guide


def test_f1_opens_the_manual_at_the_page_on_screen(window):
    press(window, "N")
    visit(window, "History")
    press(window, "F1")
    manual = window.findChild(help.Manual)
    activate(manual)
    assert manual.view.cursorForPosition(manual.view.viewport().rect().topLeft()).block().text() == "History"
    press(manual, "Ctrl+Z")
    assert len(window.project.desk.workspace.answers) == 1
    for row in range(manual.contents.count()):
        manual.contents.setCurrentRow(row)
        document = manual.view.document()
        document.size()  # finishes the layout
        paragraphs = [block for block in map(document.findBlockByNumber, range(document.blockCount())) if block.text()]
        assert paragraphs
        assert [block.text() for block in paragraphs if not block.layout().lineCount()] == []


@pytest.mark.parametrize("entry", PAGES, ids=lambda entry: entry.title)
def test_each_page_has_its_topic_in_the_manual(entry):
    name, _, heading = entry.topic.partition("#")
    assert f"# {heading.replace('-', ' ')}" in (help.MANUAL / name).read_text("utf-8").lower()
