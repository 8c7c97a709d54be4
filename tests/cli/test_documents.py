import pandas as pd

from tests import newsroom
from tests.newsroom import mention


def test_from_a_folder_to_mentions_corrections_and_new_entries(run, tmp_path):
    files = newsroom.write(tmp_path)
    printed = run("documents", "link", *files, "--project", "p.review", "--id", "id", "--out", "mentions.csv")
    assert "Not read: empty.txt. It is empty." in printed
    rows = pd.read_csv("mentions.csv").set_index("id")
    assert f"{len(rows)} mentions in 3 documents." in printed

    run("documents", "delete", "p.review", mention("senate.txt", "NPA"))
    run("documents", "add", "p.review", *mention("film.txt", "orchestra").split(":"), "--type", "ORG")
    assert "orchestra" in run("documents", "new", "p.review")
    run("documents", "new", "p.review", "--confirm", rows.new_entity[mention("film.txt", "Priya Raman")])
    (tmp_path / "talk.txt").write_text("Mr Tobias Quill spoke.")
    assert "Added 1 document, with 1 name." in run("documents", "add-documents", "p.review", "talk.txt")
    assert "Erased 22 characters of text" in run("erase", "p.review", "talk.txt", "--side", "left", "--yes")
    run("documents", "retag", "p.review")
    run("export", "p.review", "new.csv", "--kind", "new-entries")
    assert pd.read_csv("new.csv").query("status == 'confirmed'").name.tolist() == ["Priya Raman"]


def test_mistakes_get_one_message_and_leave_no_project(run, tmp_path, matched_path):
    files = newsroom.write(tmp_path)
    start = ("documents", "link", *files, "--project", "p.review")
    assert "COLUMN=ROLE" in run(*start, "--role", "name", status=1)
    assert "a source of this project" in run(*start, "--out", files[1], status=1)
    assert not (tmp_path / "p.review").exists()
    assert "has no documents" in run("export", matched_path, "out.csv", "--kind", "mentions", status=1)
