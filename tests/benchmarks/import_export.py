"""Time and peak memory of importing a large CSV file and of exporting it.

    python -m tests.benchmarks.import_export WORK_DIR [--rows 1000000] [--formats csv parquet]

The records are generated in a temporary folder under WORK_DIR. Their links are made up, four records in five
having a partner, so that no time goes on matching. Each step runs in a process of its own.
"""

import argparse
import multiprocessing
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa

from reviewapp.matching.results import Model, Result, Scores
from reviewapp.matching.settings import LinkType
from reviewapp.tables.lazy import LazyTable
from reviewapp.tables.reading import read_table
from reviewapp.tables.writing import write_table
from reviewapp.workflow import scoring
from reviewapp.workflow.creating import Source, create
from reviewapp.workflow.export import ExportOptions, export
from reviewapp.workflow.sample import make_sample
from reviewapp.workflow.workspace import Workspace


def generate(folder, rows):
    people, random = make_sample(rows=3000).left.drop_columns("id"), np.random.default_rng(1)

    def piece(start, count):
        ids = np.arange(start, min(start + count, rows))
        columns = {name: people[name].take(random.integers(len(people), size=len(ids))) for name in people.column_names}
        return pa.table({"id": pa.array(ids).cast(pa.string()), **columns})

    write_table(LazyTable(rows, piece), folder / "people.csv")
    with create(folder / "linked.review", *[Source(folder / "people.csv", "id")] * 2) as workspace:
        pairs = rows * 4 // 5
        left, right = (random.permutation(rows)[:pairs].astype(np.int32) for _ in range(2))
        weight = np.linspace(40, 10, pairs, dtype=np.float32)
        scores = Scores(left, right, weight, weight, np.zeros(pairs, np.uint8), *np.empty((3, pairs, 0)))
        scoring.save_result(
            workspace, Result(scores, Model((), LinkType.ONE_TO_ONE, "Made up.", 0, (rows, rows), pairs))
        )


def read(folder):
    read_table(folder / "people.csv")


def import_file(folder):
    create(folder / "imported.review", Source(folder / "people.csv", "id")).close()


def export_table(folder, name, options):
    with Workspace.open(folder / "linked.review") as workspace:
        export(workspace, folder / name, options)
    (folder / name).unlink()


def measured(step, *arguments):
    """Seconds, CPU seconds and peak bytes."""
    process, peaks, done = psutil.Process(), [0], threading.Event()

    def watch():
        while not done.wait(0.02):
            peaks.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start, cpu_start = time.perf_counter(), time.process_time()
    step(*arguments)
    done.set()
    return time.perf_counter() - start, time.process_time() - cpu_start, max(peaks)


def in_own_process(step, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measured, step, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work_dir", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--formats", nargs="+", default=["csv", "parquet"])
    arguments = parser.parse_args()
    steps = {"Read the CSV file": (read,), "Import it into a new project": (import_file,)}
    for suffix in arguments.formats:
        steps[f"Open, and export the linked table as {suffix}"] = (
            export_table,
            f"out.{suffix}",
            ExportOptions(rows="left"),
        )
    steps["Open, and export the left source with entity ids as csv"] = (
        export_table,
        "out.csv",
        ExportOptions("entities", side="left"),
    )
    with tempfile.TemporaryDirectory(dir=arguments.work_dir) as name:
        folder = Path(name)
        in_own_process(generate, folder, arguments.rows)
        print(f"{arguments.rows:,} rows of 9 columns a side, {(folder / 'people.csv').stat().st_size / 1e6:,.0f} MB\n")
        print("| Step | Seconds | CPU seconds | Peak memory, MB |\n|---|--:|--:|--:|")
        for title, (step, *rest) in steps.items():
            seconds, cpu, peak = in_own_process(step, folder, *rest)
            print(f"| {title} | {seconds:.1f} | {cpu:.1f} | {peak / 1e6:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
