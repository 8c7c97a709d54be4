"""Time the review model on a large project, without a window, and print a Markdown table.

    python -m tests.benchmarks.review_speed DATA_DIR [--project FILE]

DATA_DIR holds `left.csv` and, unless it is deduplicated, `right.csv`, with the id column `id`. The project is made by
`reviewapp link` in another process, so the memory shown is a reviewer's alone. `--project` names one made earlier.
"""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from reviewapp.cli.startup import keep_pandas_from_arrow
from reviewapp.matching.results import Agreement
from reviewapp.matching.zones import Thresholds, Zone
from reviewapp.workflow import bulk, related, showing
from reviewapp.workflow.clusters import Clusters
from reviewapp.workflow.pair_detail import pair_detail
from reviewapp.workflow.ranked_list import Query, select
from reviewapp.workflow.review import Review
from reviewapp.workflow.settings import set_tolerance
from reviewapp.workflow.thresholds import ThresholdEditor
from reviewapp.workflow.workspace import Workspace

DECISIONS = 20_000
ANSWERS = 300
SCREENFUL = 40


def report(name, action, repeats=1, possible=lambda: True):
    """Stops early once the action is no longer `possible`, as when a small project's queue runs out."""
    wall, processor = [], []
    while len(wall) < repeats and possible():
        started = time.perf_counter(), time.process_time()
        result = action()
        wall.append(time.perf_counter() - started[0])
        processor.append(time.process_time() - started[1])
    if not wall:
        print(f"| {name}: no pair left | | |", flush=True)
        return None
    name += f", 95th percentile of {len(wall)}" * (len(wall) > 1)
    print(
        f"| {name} | {1000 * np.percentile(wall, 95):,.0f} | {1000 * np.percentile(processor, 95):,.0f} |", flush=True
    )
    return result


def first_pair(path):
    review = Review(Workspace.open(path))
    show(review)
    return review


def show(review):
    if review.current is not None:
        pair_detail(review.workspace, review.current)


def report_on_queue(name, action, review, repeats):
    report(name, lambda: action(review), repeats, possible=lambda: review.current is not None)


def answer(review):
    weight = pair_detail(review.workspace, review.current).row.weight
    if conflict := review.answer("match" if weight > 0 else "nonmatch"):
        review.settle(conflict)
    show(review)
    review.progress()


def surroundings(review):
    related.rivals(review.workspace, review.current)
    related.neighbours(review.workspace, review.current)


def look_around_and_skip(review):
    surroundings(review)
    review.skip()


def time_lists(workspace):
    words = showing.record_texts(workspace, "left", [0])[0].replace("·", "").split()
    queries = {
        "Search for one word": Query(text=words[0]),
        "Search for three words": Query(text=" ".join(words[:3])),
        "Search for one letter": Query(text="a"),
        "Filter by zone and field": Query(Zone.LINK, agreement=((workspace.model.fields[0].name, Agreement.SAME),)),
        "Filter by verdict": Query(verdict="match"),
        "Sort by doubt": Query(sort="doubt"),
        "Sort by left record": Query(sort="left"),
        "Sort by right id": Query(sort="right_id"),
    }
    for name, query in queries.items():
        report(name, lambda query=query: showing.scored_rows(workspace, select(workspace, query)[:SCREENFUL]))


def time_thresholds(review):
    editor, lines = report("Open the thresholds", lambda: ThresholdEditor(review.workspace)), Thresholds(-2.0, 6.0)
    report("Drag a threshold", lambda: (editor.figures(lines), editor.examples(lines.upper)), 50)
    report("Apply thresholds", lambda: (set_tolerance(review.workspace, editor.fixed_at(lines)), review.progress()))


def run(path):
    print("| Step | Wall, ms | Processor, ms |\n|---|--:|--:|")
    review = report("Open to the first pair", lambda: first_pair(path))
    workspace = review.workspace
    report_on_queue("Answer to the next pair", answer, review, ANSWERS)
    plan = bulk.preview(workspace, np.arange(min(DECISIONS, len(workspace.scores) // 2)), "match")
    report(f"Decide {len(plan):,} pairs in bulk", lambda: bulk.apply(workspace, plan))
    workspace.close()
    del review, workspace

    review = report("Open to the first pair, after those", lambda: first_pair(path))
    with review.workspace as workspace:
        report("Prepare the search, in the background", lambda: related.prepare_search(workspace))
        report_on_queue("Answer to the next pair, after those", answer, review, ANSWERS)
        report_on_queue("Rivals and others at the address", look_around_and_skip, review, 50)
        report("Undo", review.undo, 20)
        time_lists(workspace)
        time_thresholds(review)
        if workspace.one_file:
            report("List the clusters", lambda: Clusters(workspace)[0])
        records = sum(workspace.model.records)
        print(f"\n{records:,} records; {psutil.Process().memory_info().rss / 1e6:,.0f} MB resident at the end.")


def main(run, description):
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--project", type=Path)
    arguments = parser.parse_args()
    keep_pandas_from_arrow()
    with TemporaryDirectory() as folder:
        path = Path(folder, "benchmark.review")
        if arguments.project:
            shutil.copy(arguments.project, path)
        else:
            files = [file for name in ("left.csv", "right.csv") if (file := arguments.data / name).exists()]
            command = [sys.executable, Path(__file__).parents[2] / "main.py", "link", *files]
            subprocess.run([*command, "--id", "id", "--project", path], check=True, stdout=subprocess.DEVNULL)
        run(path)


if __name__ == "__main__":
    main(run, __doc__)
