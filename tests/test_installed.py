"""The installed command, run outside the checkout. Each test reaches libraries or files that a build can leave out.

REVIEWAPP_COMMAND names the wheel's or the bundle's command; by default it is this Python's.
"""

import os
import shutil
import subprocess
import sysconfig
import time
from contextlib import suppress

import docx
import pandas as pd
import psutil
import pyreadstat
import pytest

from reviewapp import Project

COMMAND = os.environ.get("REVIEWAPP_COMMAND") or shutil.which("reviewapp", path=sysconfig.get_path("scripts"))

pytestmark = pytest.mark.skipif(COMMAND is None, reason="reviewapp is not installed")


@pytest.fixture
def run(tmp_path):
    def run(*arguments):
        finished = subprocess.run([COMMAND, *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert (finished.returncode, finished.stderr) == (0, "")
        return finished.stdout

    return run


def test_it_links_learns_exports_and_reports(run, sample, tmp_path):
    sample.left.to_pandas().to_excel(tmp_path / "left.xlsx", index=False)
    sample.right.to_pandas().to_csv(tmp_path / "right.csv", index=False, encoding="utf-16")
    run("link", "left.xlsx", "right.csv", "--id", "id", "--project", "p.review")
    with Project.open(tmp_path / "p.review") as project:
        asked = pd.concat([project.next_pairs(10), project.pairs().head(30)])
        for pair in zip(asked.left_id, asked.right_id, strict=True):
            project.label(*pair, "match" if pair in sample.truth else "nonmatch")
    run("retrain", "p.review")
    run("export", "p.review", "linked.xlsx")
    run("report", "p.review", "report.pdf")
    linked = pd.read_excel(tmp_path / "linked.xlsx", dtype=str, engine="calamine")
    assert len(set(zip(linked.left_id, linked.right_id, strict=True)) & sample.truth) > 0.8 * len(sample.truth)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_it_links_the_names_in_documents(run, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "page.html").write_text("<p>Mr. Omar Haddad spoke on Monday.</p>", encoding="utf-8")
    letter = docx.Document()
    letter.add_paragraph("The prize went to Ms. Maria Lindqvist last year.")
    letter.save(tmp_path / "texts" / "letter.docx")
    people = pd.DataFrame({"id": ["1", "2"], "name": ["Omar Haddad", "Maria Lindqvist"]})
    pyreadstat.write_sav(people, str(tmp_path / "people.sav"))
    run("documents", "link", "texts", "people.sav", "--id", "id", "--project", "p.review", "--out", "names.parquet")
    found = pd.read_parquet(tmp_path / "names.parquet").to_csv()
    assert "Omar Haddad" in found
    assert "Maria Lindqvist" in found


@pytest.mark.skipif(not psutil.LINUX, reason="elsewhere the sample would be made among the user's own data")
def test_the_demo_opens(tmp_path):
    own = {"QT_QPA_PLATFORM": "offscreen", "XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    with psutil.Popen([COMMAND, "demo"], cwd=tmp_path, env=os.environ | own) as window:
        try:
            # The window remembers a project among the recent ones once it has opened it.
            deadline = time.monotonic() + 120
            while not any("Sample.review" in each.read_text() for each in tmp_path.rglob("*.ini")):
                assert window.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.1)
        finally:
            with suppress(psutil.NoSuchProcess):
                window.kill()  # its worker ends when the pipe closes
