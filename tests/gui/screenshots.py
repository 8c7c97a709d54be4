"""Regenerates the manual's screenshots from the sample.

python -m tests.gui.screenshots
"""

import os
import tempfile
from collections import Counter
from pathlib import Path

import pyarrow as pa
from PySide6.QtGui import QPainter

from reviewapp.gui import help, preferences, theme
from reviewapp.matching.results import Agreement
from reviewapp.tables.writing import write_table
from reviewapp.workflow import deciding, linking, related, scoring
from reviewapp.workflow.creating import Source, create
from reviewapp.workflow.pair_detail import pair_detail
from reviewapp.workflow.sample import ID_COLUMN, make_sample
from tests.gui.driving import SMALL_SCREEN, open_window, press, settle, visit

IMAGES = help.MANUAL / "images"
HEIGHT = 768
ANSWERS = 30


def matched_project(path, *files):
    with create(path, *(Source(each, ID_COLUMN) for each in files)) as workspace:
        scoring.match(workspace)
    return path


def telling_pair(workspace):
    """The possible link that shows most: full records that are near in several ways, with others around them."""

    def interest(pair):
        detail = pair_detail(workspace, pair)
        ways = Counter(field.agreement for field in detail.fields)
        near = ways[Agreement.SAME] + 2 * ways[Agreement.SIMILAR]
        return near + 2 * bool(detail.warnings) + min(len(related.rivals(workspace, pair)), 3)

    return max(deciding.pairs_at(workspace, linking.unreviewed(workspace)), key=interest)


def stacked(sample, fields):
    """Both of the sample's tables as one, under the left one's headers."""
    headers = {field.right.names[0]: field.left.names[0] for field in fields} | {ID_COLUMN: ID_COLUMN}
    right = sample.right.select(list(headers)).rename_columns(headers)
    return pa.concat_tables([sample.left, right], promote_options="default")


def save(window, name):
    settle(window)
    picture = window.grab()
    with QPainter(picture) as painter:
        painter.setPen(theme.colour("edge"))
        painter.drawRect(window.rect().adjusted(0, 0, -1, -1))
    picture.save(str(IMAGES / f"{name}.png"), quality=0)


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    IMAGES.mkdir(exist_ok=True)
    sample = make_sample()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        left, right = sample.write(folder)
        window = open_window(folder)
        window.resize(SMALL_SCREEN[0], HEIGHT)
        save(window, "start")
        preferences.REVIEWER.set("clerk")
        window.open_project(matched_project(folder / "Sample.review", left, right))
        desk = window.project.desk
        desk.show_pair(*telling_pair(desk.workspace))
        save(window, "review")
        for title in ("Data", "Thresholds", "Export"):
            visit(window, title)
            save(window, title.lower())

        page = visit(window, "Review")
        for _ in range(ANSWERS):
            press(window, "Y" if (page.detail.row.left_id, page.detail.row.right_id) in sample.truth else "N")
            settle(window)
        press(window, "Ctrl+D")
        visit(window, "Model")
        save(window, "model")
        press(window, "Ctrl+D")

        both = folder / "both.csv"
        write_table(stacked(sample, desk.workspace.fields), both)
        window.open_project(matched_project(folder / "Duplicates.review", both))
        page = visit(window, "Groups")
        for _ in range(page.groups.count):
            if len(page.cluster.members) < 3:
                press(window, "J")
        save(window, "groups")
        window.close()


if __name__ == "__main__":
    main()
