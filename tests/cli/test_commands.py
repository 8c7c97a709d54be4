import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from reviewapp import Project
from reviewapp.cli import qt_libraries, window
from reviewapp.cli.app import build_app
from reviewapp.gui import qt_start
from reviewapp.matching.settings import LinkType
from reviewapp.workflow import demo

ROOT = Path(__file__).parents[2]


def rows(printed):
    header, *lines = (line.split("\t") for line in printed.splitlines() if "\t" in line)
    return [dict(zip(header, line, strict=True)) for line in lines]


def in_new_process(arguments, without="", **environment):
    hide = f"import sys; sys.modules.update(dict.fromkeys({without.split()}))"
    script = f"{hide}; from reviewapp.cli.app import main; main()"
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and not name.startswith("QT_")}
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=kept | environment, capture_output=True, encoding="utf-8", timeout=120)


def command_names(command, name="reviewapp"):
    if not hasattr(command, "commands"):
        return [name]
    return [full for each, sub in command.commands.items() for full in command_names(sub, f"{name} {each}")]


def test_every_command_is_documented():
    manual = " ".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert [name for name in command_names(get_command(build_app())) if name not in manual] == []


def test_from_files_through_review_to_an_evaluation(run, sample, sample_files, tmp_path):
    printed = run("link", *sample_files, "--id", "id", "--project", "p.review", "--out", "linked.csv")
    assert "left.csv: 300 records" in printed
    assert (tmp_path / "linked.csv").exists()
    [pair] = rows(run("next", "p.review", "--count", 1))
    ids = pair["left_id"], pair["right_id"]
    run("label", "p.review", *ids, "match", "--note", "rang them")
    assert "rang them" in run("show", "p.review", *ids)
    assert "unanswered" in run("undo", "p.review")
    run("redo", "p.review")
    assert [row["verdict"] for row in rows(run("labels", "p.review"))] == ["match"]
    run("retrain", "p.review")
    assert [row["answers"] for row in rows(run("models", "p.review", "--restore", 1))] == ["0", "1", "0"]
    assert "Answered: 1." in run("status", "p.review")
    (tmp_path / "truth.csv").write_text("left_id,right_id\n" + "\n".join(map(",".join, sample.truth)))
    assert float(rows(run("evaluate", "p.review", "truth.csv"))[1]["f1"]) > 0.9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "no such file"),
        (["--id", "name"], "no column “name”"),
        (["--id", "sex"], "--repeated-ids merge"),
        (["--out", "linked.doc"], "End its name with"),
        (["--out", "absent/linked.csv"], "no such folder"),
        (["--settings", "absent.json"], "Cannot read"),
        (["--widths", "wide"], "whole numbers"),
    ],
)
def test_bad_input_gives_one_message_and_leaves_no_project(run, sample_files, tmp_path, arguments, message):
    [line] = run("link", sample_files[0], *arguments, "--project", "p.review", status=1).splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_link_asks_for_an_ambiguous_date_order(run, tmp_path):
    (tmp_path / "a.csv").write_text("name,born\nAnn Lee,03/04/1980\nBo Fox,05/06/1975\nCy Day,01/02/1990\n")
    (tmp_path / "b.csv").write_text("name;born\nAnn Lee;1980-04-03\nBo Fox;1975-06-05\nCy Day;1990-02-01\n")
    command = "link", "a.csv", "b.csv", "--project", "p.review", "--separator", "comma", "--separator", "semicolon"
    assert "--date-order dmy" in run(*command, status=1)
    run(*command, "--date-order", "dmy")
    assert len(rows(run("pairs", "p.review", "--field", "born=same"))) == 3


def test_a_bulk_decision_is_previewed_until_it_is_confirmed(run, scored):
    path = scored({(0, 0): 20.0, (1, 1): 1.0, (2, 2): -1.0}).path
    command = "pairs", path, "--zone", "possible", "--decide", "nonmatch"
    assert "Pairs to be marked nonmatch: 2." in run(*command)
    assert not rows(run("labels", path))
    run(*command, "--yes")
    assert len(rows(run("labels", path))) == 2


def test_a_second_partner_is_reported_as_a_conflict(run, scored):
    path = scored({(0, 0): 1.0}).path
    run("label", path, "L0", "R0", "match")
    assert "conflict" in run("label", path, "L0", "R1", "match")
    assert [row["right_id"] for row in rows(run("conflicts", path))] == ["R0", "R1"]


def test_the_sample_is_written_once_and_never_over_a_file(run, tmp_path):
    run("sample")
    run("link", "left.csv", "right.csv", "--id", "id", "--project", "p.review")
    assert "1900-01-01" in run("findings", "p.review")
    assert "false links" in run("status", "p.review")
    assert float(rows(run("evaluate", "p.review", "truth.csv"))[0]["precision"]) > 0.95
    (tmp_path / "left.csv").write_text("mine")
    assert "already exists" in run("sample", status=1)
    assert (tmp_path / "left.csv").read_text() == "mine"


def test_clusters_can_be_corrected(run, scored):
    path = scored({(0, 1): 20.0, (1, 2): 19.0, (3, 4): 12.0}, LinkType.CLUSTERS).path
    assert [row["id"] for row in rows(run("clusters", "list", path, "--count", 1))] == ["L3", "L4"]
    assert "L2, L3, L4." in run("clusters", "move", path, "L2", "--to", "L4")
    assert ": L4." in run("clusters", "split", path, "L4")
    assert "L0, L1, L4." in run("clusters", "merge", path, "L0", "L4")
    run("clusters", "confirm", path, "L0")
    assert {row["confirmed"] for row in rows(run("clusters", "list", path))} == {"True"}
    assert ": L0." in run("clusters", "dissolve", path, "L0")


def test_settings_can_be_changed_saved_and_loaded(run, matched_path):
    assert run("settings", "set", matched_path, "--upper", 9, "--no-automatic-links") == "Saved.\n"
    run("settings", "set", matched_path, "--false-links", 0.01, "--link-type", "many-to-one")
    run("settings", "field", matched_path, "place", "--left", "town", "--right", "City", "--kind", "text")
    run("settings", "block", matched_path, "token", "place")
    assert "retrain" in run("settings", "rule", matched_path, "always-review", "sex", "differs", "Gender")
    assert "psychic" in run("settings", "field", matched_path, "place", "--metric", "psychic", status=1)
    shown = json.loads(run("settings", "show", matched_path))["settings"]
    assert (shown["tolerance"]["upper"], shown["tolerance"]["automatic_links"]) == (None, False)
    assert (shown["fields"][-1]["name"], len(shown["blocking"]), len(shown["rules"])) == ("place", 1, 1)
    run("settings", "save", matched_path, "setup.json")
    run("settings", "reset", matched_path)
    assert json.loads(run("settings", "show", matched_path))["settings"]["rules"] == []
    run("settings", "load", matched_path, "setup.json")
    assert json.loads(run("settings", "show", matched_path))["settings"] == shown


def test_values_cannot_steer_the_terminal(run, scored):
    path = scored({(0, 0): 1.0}, left={"name": ["\x1b[2J[bold]Ann\tLee\n"]}).path
    assert rows(run("next", path))[0]["left_name"] == " [2J[bold]Ann Lee "


def test_the_demo_keeps_its_answers_until_a_fresh_one_is_asked_for(run, monkeypatch, tmp_path, sample):
    shown = []
    monkeypatch.setattr(demo, "user_data_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(demo, "make_sample", lambda: sample)
    monkeypatch.setattr(window, "_require_qt", lambda: None)
    monkeypatch.setattr(window, "show_window", shown.append)
    counts = []
    for options in ([], [], ["--fresh"]):
        run("demo", *options)
        with Project.open(shown[-1]) as project:
            counts.append(len(project.labels()))
            project.label(*project.next_pairs(1).iloc[0, :2], "unsure")
    assert counts == [0, 1, 0]


def test_redirected_output_is_utf8_whatever_the_code_page(scored):
    workspace = scored({(0, 0): 1.0}, left={"name": ["Юрий", "Ann"]})
    assert "Юрий" in in_new_process(["show", workspace.path, "L0", "R0"], PYTHONIOENCODING="cp1252").stdout


def test_link_works_without_qt_and_the_window_says_what_to_install(sample_files, tmp_path):
    linked = in_new_process(["link", *sample_files, "--project", tmp_path / "p.review"], without="PySide6")
    assert (linked.returncode, linked.stderr) == (0, "")
    opened = in_new_process(["open", tmp_path / "p.review"], without="PySide6")
    assert opened.returncode == 1
    assert "pip install PySide6-Essentials" in opened.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_gives_advice_and_not_a_crash():
    finished = in_new_process([], QT_QPA_PLATFORM="xcb")
    assert finished.returncode == 1
    assert "no display" in finished.stderr
    assert "reviewapp link" in finished.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt's wheel has all that it needs")
def test_a_missing_system_library_is_named_by_its_package(monkeypatch):
    monkeypatch.setattr(qt_libraries, "PACKAGES", {"libc.so.6": ("libc6", "glibc"), "libabsent.so.1": ("deb", "rpm")})
    monkeypatch.setattr(qt_start, "start_qt", lambda explain: sys.exit(explain()))
    with pytest.raises(SystemExit, match="sudo apt-get install deb\n  sudo dnf install rpm\n"):
        window.show_window()


def test_a_command_loads_no_other():
    assert in_new_process(["link", "--help"], without="reviewapp.cli.team reviewapp.cli.documents").returncode == 0


def test_the_look_ups_print_what_python_gives(run, matched_path):
    with Project.open(matched_path) as project:
        left, right = next(pair for pair in project.links().to_numpy() if len(project.neighbours(*pair)))
        neighbours, weights, edits = project.neighbours(left, right), project.weights(), project.cheap_edits()
    assert right in [row["right_id"] for row in rows(run("find", matched_path, left, right))]
    assert left in [row["left_id"] for row in rows(run("find", matched_path, right, left, "--side", "right"))]
    assert [row["id"] for row in rows(run("neighbours", matched_path, left, right))] == list(neighbours.id)
    assert [row["level"] for row in rows(run("weights", matched_path))] == list(weights.level)
    assert run("weights", matched_path, "--edits").splitlines() == ["field\tedit", *map("\t".join, edits.to_numpy())]
