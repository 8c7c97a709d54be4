"""The manual's examples run, its links lead somewhere, and the commands that it names exist."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from reviewapp.cli.app import build_app

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, *MANUAL]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def blocks(page, language=None):
    return [code for name, code in FENCED.findall(page.read_text(encoding="utf-8")) if language in (None, name)]


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def links(page):
    return [target for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in target]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def command_lines(code):
    return re.findall(r"^reviewapp (.*)", code.replace("\\\n", " "), re.MULTILINE)


@each_of([page for page in PAGES if blocks(page, "python")])
def test_the_python_examples_run(page, sample_files, tmp_path, monkeypatch):
    for file in sample_files:
        shutil.copy(file, tmp_path)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for number, code in enumerate(blocks(page, "python"), 1):
        exec(compile(code, f"{page.name}, example {number}", "exec"), namespace)


@each_of([README, ROOT / "docs" / "lead-guide.md"])
def test_the_shell_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    commands = [shlex.split(line, comments=True) for code in blocks(page, "sh") for line in command_lines(code)]
    for arguments in commands:
        if arguments[0] != "open":
            with pytest.raises(SystemExit) as stop:
                build_app()(arguments)
            assert stop.value.code == 0, (arguments, capsys.readouterr().err)
    assert Path("linked.xlsx").exists()


@each_of(PAGES)
def test_the_commands_and_options_named_exist(page):
    lines = re.findall(r"`reviewapp ([^`]+)`", prose(page)) + command_lines("\n".join(blocks(page)))
    for line in lines:
        command = get_command(build_app())
        words = line.split()
        while hasattr(command, "commands") and words and re.fullmatch(r"[a-z][a-z-]*", words[0]):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        options = {"--help"} | {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", line)) <= options, line


@each_of(PAGES)
def test_the_links_lead_somewhere(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in MANUAL} <= set(links(README))


def test_the_code_map_names_files_that_exist():
    names = re.findall(r"`([\w./*]+(?:\.py|/))`", prose(ROOT / "docs" / "code-map.md"))
    assert names
    assert [name for name in names if not any([*ROOT.glob(name), *(ROOT / "reviewapp").glob(name)])] == []


def test_the_tasks_need_only_the_standard_library():
    script = "import runpy, main, reviewapp.cli.qt_libraries; runpy.run_path('packaging/tasks.py', run_name='__main__')"
    finished = subprocess.run([sys.executable, "-S", "-c", script], cwd=ROOT, capture_output=True, text=True)
    tasks = re.findall(r"^  (\w+)", finished.stderr, re.MULTILINE)
    manual = " ".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert "test" in tasks, finished.stderr
    assert [task for task in tasks if task != "start" and f"packaging/tasks.py {task}" not in manual] == []
