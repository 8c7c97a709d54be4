"""How quickly the window responds, on a project of any size.

    python -m tests.benchmarks.window DATA_DIR

DATA_DIR holds left.csv, truth.csv and, unless it is one file to deduplicate, right.csv; the id column is `id`.
The window is drawn offscreen at 1366x700 unless QT_QPA_PLATFORM says otherwise. Each time runs from the input event
until everything that it changed has been painted; an answer's, which includes saving it, until the next pair has.
"""

import argparse
import csv
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from reviewapp.cli.startup import collect_garbage_seldom, keep_pandas_from_arrow
from reviewapp.gui.pages.review.filter_dialog import AGREEMENTS, ANSWERS
from reviewapp.gui.pages.review.pair_list import SORTS
from reviewapp.gui.widgets.pair_view import PairView
from reviewapp.workflow.ranked_list import Query
from tests.gui.driving import choose, click, dialog_of, named, open_window, press, settle, spin

ANSWER_COUNT = 200
SECONDS_BETWEEN_ANSWERS = 0.15
DRAG_STEPS = 120
STARTS = 3
BARE_COMMITS = 40
PACED_ANSWERS = 30
LONGEST_WAIT = 60
BULK_PAIRS = 24_000

COMMAND_LINE = "from reviewapp.cli.app import main; main()"
EXIT_AT_FIRST_PAIR = """
import os
from reviewapp.gui.widgets.pair_view import PairView
paint = PairView.paintEvent
PairView.paintEvent = lambda view, event: (paint(view, event), view.sheet and os._exit(0))
"""


def clocks():
    """Milliseconds on the clock, and of this thread's processor time."""
    return 1000 * np.array([time.perf_counter(), time.thread_time()])


def timed(act, *arguments):
    start = clocks()
    act(*arguments)
    spin()
    return clocks() - start


def idle_turns(keep_waiting):
    """The time of each turn of the event loop, as background results land."""
    turns = []
    while keep_waiting():
        time.sleep(0.005)
        turns.append(timed(lambda: None))
    return turns


def bare_commits(folder):
    """What the disk takes to make one row safe, which is the least that an answer can take."""
    with closing(sqlite3.connect(Path(folder) / "bare.db", isolation_level=None)) as database:
        database.executescript("PRAGMA synchronous = EXTRA; CREATE TABLE rows (value)")
        for _ in range(BARE_COMMITS):
            time.sleep(SECONDS_BETWEEN_ANSWERS)
            yield timed(database.execute, "INSERT INTO rows VALUES (1)")


def start_up(project):
    def children_seconds():
        return sum(os.times()[2:4])

    clock, processor = time.perf_counter(), children_seconds()
    subprocess.run([sys.executable, "-c", EXIT_AT_FIRST_PAIR + COMMAND_LINE, "open", project], check=True)
    return 1000 * (time.perf_counter() - clock), 1000 * (children_seconds() - processor)


def truthful_keys(window, truth_file):
    """The right key for each pair in turn. The truth is held as hashes, to add little to the memory measured."""
    with truth_file.open(encoding="utf-8-sig", newline="") as file:
        truth = np.sort([hash(frozenset(row[:2])) for row in csv.reader(file)])
    while detail := window.project.page.detail:
        key = hash(frozenset((detail.row.left_id, detail.row.right_id)))
        yield "Y" if truth[np.searchsorted(truth, key) % len(truth)] == key else "N"


def noting_paints():
    """Gives a list of the times of a pair's paints. Call it before there is a window: Qt looks methods up once."""
    paint, painted_at = PairView.paintEvent, []

    def paint_and_note(view, event):
        paint(view, event)
        painted_at.append(clocks())

    PairView.paintEvent = paint_and_note
    return painted_at


def timed_answer(window, key, painted_at):
    """The times until the next pair is painted, and until the lists around it are too."""
    start = clocks()
    painted_at.clear()
    press(window, key)
    return (painted_at or [clocks()])[0] - start, clocks() - start


def answering(window, truth_file, painted_at):
    desk, presses, while_retraining, screens, turns = window.project.desk, [], [], [], []
    for _, key in zip(range(ANSWER_COUNT), truthful_keys(window, truth_file), strict=False):
        retraining = window.jobs.running is not None
        pair_painted, all_painted = timed_answer(window, key, painted_at)
        presses.append(pair_painted)
        screens.append(all_painted)
        while_retraining += presses[-1:] * retraining
        if dialog_of(window):
            press(window, "Esc", "S")
        next_press = time.monotonic() + SECONDS_BETWEEN_ANSWERS
        turns += idle_turns(lambda until=next_press: time.monotonic() < until)
    return presses, while_retraining, screens, turns + idle_turns(lambda: window.jobs.running or desk.is_scoring)


def noting_rankings(window):
    """Gives a list of the last decision that each ranking to reach the queue has learned from."""
    review, ranked_at = window.project.desk.review, [0]
    rerank = review.rerank
    review.rerank = lambda ranking: (rerank(ranking), ranked_at.append(ranking.last_decision))
    return ranked_at


def taking_effect(window, truth_file):
    """From each key press until a model that has learned from it orders the queue. Half come during a retrain."""
    desk, ranked_at, waiting, delays = window.project.desk, noting_rankings(window), [], []

    def note_arrivals():
        learned = max(desk.workspace.scored.run.last_decision, *ranked_at)
        while waiting and waiting[0][0] <= learned:
            delays.append(clocks() - waiting.pop(0)[1])
        return bool(waiting)

    for number, key in zip(range(PACED_ANSWERS), truthful_keys(window, truth_file), strict=False):
        start = clocks()
        press(window, key)
        if dialog_of(window):
            press(window, "Esc", "S")
            continue
        waiting.append((desk.workspace.ledger.last_sequence, start))
        until = time.monotonic() + (LONGEST_WAIT if number % 2 else SECONDS_BETWEEN_ANSWERS)
        idle_turns(lambda until=until: note_arrivals() and time.monotonic() < until)
    idle_turns(note_arrivals)
    return delays


def in_bulk(window):
    """The longest stalls while the likeliest links are confirmed at once, and while that is undone."""
    desk, pairs = window.project.desk, window.project.page.list

    def longest_stall(*act):
        return np.max([timed(*act), *idle_turns(lambda: window.jobs.running or desk.is_scoring)], axis=0)

    pairs.show_query(Query(min_weight=float(desk.workspace.scores.weight[:BULK_PAIRS][-1])))
    press(window, "Ctrl+B")
    yield f"Preview of {len(pairs.indexes):,} pairs in bulk", timed(choose, named(dialog_of(window), "Answer"), "Match")
    yield "Longest stall in deciding them", longest_stall(click, dialog_of(window), "Decide")
    yield "Longest stall in undoing that", longest_stall(press, window, "Ctrl+Z")


def listing(window):
    page, workspace = window.project.page, window.project.desk.workspace
    pairs = page.list
    words = [word for text in page.list.items.item(0).first.split(" · ")[:3] for word in (text[:1], text[:3], text)]
    field = workspace.model.fields[0].name
    filters = [Query(verdict=each) for each in ANSWERS.values()]
    filters += [Query(agreement=((field, each),)) for each in AGREEMENTS.values() if each]
    return {
        "Search": [timed(pairs.show_query, Query(text=word)) for word in words],
        "Filter": [timed(pairs.show_query, query) for query in (*filters, Query(min_weight=0))],
        "Sort": [timed(pairs.show_query, Query()), *(timed(choose, pairs.sort, name) for name in SORTS)],
    }


def dragging(window):
    histogram, lines = window.project.page.histogram, window.project.desk.workspace.thresholds
    start, left_button = QPoint(round(histogram.x_of(lines.upper)), 80), Qt.MouseButton.LeftButton
    QTest.mousePress(histogram, left_button, pos=start)
    frames = [timed(QTest.mouseMove, histogram, start + QPoint(step, 0)) for step in range(1, DRAG_STEPS)]
    return frames, timed(QTest.mouseRelease, histogram, left_button)


def measure(project, truth_file, folder):
    yield "Start to first pair painted, median", np.median([start_up(project) for _ in range(STARTS)], axis=0)
    painted_at = noting_paints()
    window = open_window(folder, project)
    desk = window.project.desk
    opening = idle_turns(lambda: not desk.is_indexed)
    yield "Until the worker is ready to retrain", timed(lambda: opening.extend(idle_turns(lambda: window.jobs.running)))
    click(window.project.page.list, "All")
    for name, times in listing(window).items():
        yield f"{name}, slowest of {len(times)}", np.max(times, axis=0)
    click(window.project.page.list, "Possible")
    delays = taking_effect(window, truth_file)
    yield f"An answer takes effect on the queue, median of {len(delays)}", np.median(delays, axis=0)
    yield "The same, slowest", np.max(delays, axis=0)
    presses, while_retraining, screens, turns = answering(window, truth_file, painted_at)
    yield f"Key press to next pair, 95th percentile of {len(presses)}", np.percentile(presses, 95, axis=0)
    if while_retraining:
        yield f"The same, for the {len(while_retraining)} during a retrain", np.percentile(while_retraining, 95, axis=0)
    yield "Of which a bare commit on this disk, 95th percentile", np.percentile(list(bare_commits(folder)), 95, axis=0)
    yield "Key press to the lists around it, 95th percentile", np.percentile(screens, 95, axis=0)
    yield "Longest stall while answering and retraining", np.max(screens + turns + opening, axis=0)
    yield "Retrain in the background, until shown", timed(lambda: (press(window, "Ctrl+R"), settle(window)))
    for title in window.project.entries:
        yield f"First visit to {title}", timed(window.project.show_page, title)
        settle(window)
    window.project.show_page("Thresholds")
    spin()
    frames, release = dragging(window)
    yield "Threshold drag, mean frame (33 ms is 30 a second)", np.mean(frames, axis=0)
    yield "Threshold saved", release
    print(f"Window's process: {psutil.Process().memory_info().rss / 2**20:,.0f} MB.", end=" ")
    print(f"{len(desk.workspace.scores):,} pairs of {sum(desk.workspace.model.records):,} records.\n")
    window.project.show_page("Review")
    yield from in_bulk(window)
    window.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    collect_garbage_seldom()  # as the program does
    keep_pandas_from_arrow()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = folder  # keeps the project out of the user's list of recent ones
        project = Path(folder) / "benchmark.review"
        files = [path for path in (data / "left.csv", data / "right.csv") if path.exists()]
        link = [sys.executable, "-c", COMMAND_LINE, "link", *files, "--id", "id", "--project", project]
        subprocess.run(link, check=True, stdout=subprocess.DEVNULL)
        rows = list(measure(project, data / "truth.csv", folder))
    print("| Step | Clock, ms | Processor, ms |\n|---|---:|---:|")
    for name, (clock, processor) in rows:
        print(f"| {name} | {clock:,.0f} | {processor:,.0f} |")


if __name__ == "__main__":
    main()
