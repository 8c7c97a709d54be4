from tests.gui.driving import choose, click, dialog_of, named, settle


def test_a_guessed_encoding_is_shown_and_another_can_be_tried(open_window, choose_file, tmp_path):
    rows = "".join(f"{number},Ann Smith\n" for number in range(3_000))
    (tmp_path / "people.csv").write_bytes(f"id,name\n{rows}x,Wiśniewski\n".encode("cp1250"))
    window = open_window()
    choose_file(tmp_path / "people.csv")
    click(window, "Choose the first file")
    settle(window)
    slot = window.start.left
    assert "is a guess: windows-1252. That gives “Wiœniewski”." in slot.problem.text()
    click(slot, "Reading options")
    choose(named(dialog_of(window), "Encoding"), "Central European (Windows)")
    click(dialog_of(window), "Read again")
    settle(window)
    assert slot.problem.text() == "Read as cp1250, it gives “Wiśniewski”."
    assert slot.source().options.encoding == "cp1250"


def test_an_unusual_separator_can_be_typed(open_window, tmp_path):
    (tmp_path / "people.txt").write_text("id^name\n1^Ann\n")
    window = open_window()
    window.start.left.choose([tmp_path / "people.txt"])
    settle(window)
    assert "Choose that as the separator" in window.start.left.problem.text()
    click(window.start.left, "Reading options")
    named(dialog_of(window), "Separator").setEditText("^")
    click(dialog_of(window), "Read again")
    settle(window)
    assert window.start.left.glance.preview.column_names == ["id", "name"]
