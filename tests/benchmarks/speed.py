"""Time and memory of whole jobs, beside Splink's, as Markdown tables. Run it on a quiet machine.

    python -m tests.benchmarks.speed SHARED_DIR WORK_DIR --splink-python PATH [--parts PART ...] [--shapes SHAPE ...]

SHARED_DIR holds data/linkage, tools/make_people.py and tools/peer_splink.py. PATH is a Python that has Splink.
Generated sets are kept in WORK_DIR. The parts are:

    splink     `reviewapp link`, from files to saved project and exported CSV, against Splink
    text       the same on one column of names, and of product titles
    first-run  the first run after installing, against a later one
    project    the window, review, team work, import and export with a million records
    huge       ten million records (not run unless named)
    wide       every feature through Python, the window and the command line, on awkward shapes and on documents,
               at a usual size and ten times that (not run unless named)
"""

import argparse
import json
import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.speed_process import best_guess_f1, elsewhere, link, run

PUBLIC_SETS = ("historical", "transactions", "febrl4", "dblp-acm")
LARGE, HUGE, TEXT_ROWS = 500_000, 5_000_000, 200_000
RUNS = 3  # of each against Splink, turn about; the one with the median ratio is shown
USUAL_ROWS = {
    "people": 5_000,
    "columns": 5_000,
    "text": 5_000,
    "identical": 5_000,
    "clusters": 5_000,
    "screening": 200_000,
    "one_file": 100_000,
    "documents": 5_000,
}

# The search for Splink's best threshold comes after its timed part, and is cut short here.
SPLINK = """
import time
started = time.perf_counter()
import peer_splink
print(time.perf_counter() - started)
peer_splink.WEIGHTS = (1,)
peer_splink.main(peer_splink.SETUPS)
"""


@dataclass(frozen=True)
class Bench:
    shared: Path
    work: Path
    scratch: Path
    splink_python: Path | None
    shapes: list[str]

    @property
    def project(self):
        return self.scratch / "benchmark.review"

    def public(self, name):
        return self.shared / "data" / "linkage" / name

    def generated(self, shape, rows):
        return elsewhere(call, "speed_data", "generate", self.shared, self.work, shape, rows)


def call(module, function, *arguments):
    """Imports late, so that pandas and the product stay out of the process that measures."""
    return getattr(import_module(f"tests.benchmarks.{module}"), function)(*arguments)


def print_header(title, *names):
    print(f"\n## {title}\n\n| {' | '.join(names)} |\n|---|{'--:|' * (len(names) - 1)}")


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def splink(bench, data):
    """Its script's own seconds plus its imports, its peak memory and its F1."""
    output = run(bench.splink_python, "-B", "-c", SPLINK, data, PYTHONPATH=str(bench.shared / "tools")).output
    lines = output.splitlines()
    result = json.loads(lines[-1])
    return float(lines[0]) + result["seconds"], result["peak_mb"], result["f1"]


def against_splink(bench):
    names = "Seconds", "Splink's", "Ratio", "MB", "Splink's", "Ratio", "F1", "Splink's"
    print_header("Against Splink", "Set", *names)
    link(bench.public(PUBLIC_SETS[-1]), bench.project)  # so that no row is a first run
    sets = {f"people, {rows:,} a side": bench.generated("people", rows) for rows in (LARGE, LARGE // 10)}
    for name, data in (sets | {name: bench.public(name) for name in PUBLIC_SETS}).items():
        runs = [(link(data, bench.project), splink(bench, data)) for _ in range(RUNS)]
        ours, (seconds, megabytes, f1) = sorted(runs, key=lambda each: each[0].seconds / each[1][0])[RUNS // 2]
        print_row(
            name,
            *(f"{ours.seconds:.1f}", f"{seconds:.1f}", f"{ours.seconds / seconds:.2f}"),
            *(f"{ours.megabytes:,.0f}", f"{megabytes:,.0f}", f"{ours.megabytes / megabytes:.2f}"),
            *(f"{best_guess_f1(bench.project, data):.3f}", f"{f1:.3f}"),
        )


def print_links(bench, title, *sets):
    print_header(title, "Set", "Seconds", "Processor seconds", "MB", "F1")
    for shape, rows in sets:
        data = bench.generated(shape, rows)
        cost = link(data, bench.project)
        figures = f"{cost.seconds:.1f}", f"{cost.processor_seconds:.1f}", f"{cost.megabytes:,.0f}"
        print_row(f"{shape}, {rows:,} a side", *figures, f"{best_guess_f1(bench.project, data):.3f}")
        yield cost


def free_text(bench):
    list(print_links(bench, "One column of free text", ("names", TEXT_ROWS), ("titles", TEXT_ROWS)))


def huge(bench):
    large, larger = print_links(bench, "Ten million records", ("people", LARGE), ("people", HUGE))
    print(f"\nTen times the records take {larger.seconds / large.seconds:.1f} times as long.")


def first_run(bench):
    """Harder than an install by pip, which compiles: here not even the standard library has bytecode."""
    print_header("With no bytecode and no numba cache", "Set", "First run, seconds", "Second run", "Difference")
    for name in ("febrl4", "dblp-acm"):
        caches = {each: str(bench.scratch / name / each) for each in ("PYTHONPYCACHEPREFIX", "NUMBA_CACHE_DIR")}
        first, second = (link(bench.public(name), bench.project, **caches).seconds for _ in range(2))
        print_row(name, f"{first:.1f}", f"{second:.1f}", f"{first - second:.1f}")


def million_records(bench):
    data = bench.generated("people", LARGE)
    link(data, bench.project)
    benchmarks = {
        "the window": ("window", data),
        "the review model": ("review_speed", data, "--project", bench.project),
        "team work, audit and report": ("team_speed", data, "--project", bench.project),
        "import and export": ("import_export", bench.scratch),
    }
    for title, (module, *arguments) in benchmarks.items():
        output = run(sys.executable, "-m", f"tests.benchmarks.{module}", *arguments).output
        print(f"\n## A million records: {title}\n\n{output}", end="", flush=True)


def wide(bench):
    print_header("Awkward shapes", "Set", "Link, seconds", "MB", "Forecast, MB", "F1", "Longest wait to stop, seconds")
    python, window, stalls, commands = {}, {}, {}, {}
    for shape, rows in ((shape, times * USUAL_ROWS[shape]) for shape in bench.shapes for times in (1, 10)):
        name, data = f"{shape} {rows:,}", bench.generated(shape, rows)
        features = "speed_documents" if shape == "documents" else "speed_features"
        with TemporaryDirectory(dir=bench.scratch) as folder:
            path = Path(folder, "wide.review")
            python[name], silence = elsewhere(call, features, "through_python", data, path)
            window[name], stalls[name] = elsewhere(call, "speed_window", "through_window", path)
            if shape in ("people", "documents"):
                commands[name] = elsewhere(call, features, "through_commands", data, path)
        print_row(name, *([""] * 4 if shape == "documents" else link_figures(bench, data)), silence)
    print_seconds("Seconds through Python", python)
    print_seconds("Seconds through the window, until the result is shown", window)
    print_seconds("The window's longest stall in each step, seconds", stalls)
    if commands:
        print_seconds("Seconds through the command line", commands)


def link_figures(bench, data):
    cost = link(data, bench.project)
    f1, forecast = best_guess_f1(bench.project, data), elsewhere(call, "speed_features", "forecast", bench.project)
    return f"{cost.seconds:.1f}", f"{cost.megabytes:,.0f}", f"{forecast:,.0f}", f"{f1:.3f}"


def print_seconds(title, by_set):
    print_header(title, "Step", *by_set)
    for step in dict.fromkeys(step for seconds in by_set.values() for step in seconds):
        print_row(step, *(f"{seconds[step]:.2f}" if step in seconds else "" for seconds in by_set.values()))


USUAL_PARTS = {"splink": against_splink, "text": free_text, "first-run": first_run, "project": million_records}
PARTS = USUAL_PARTS | {"huge": huge, "wide": wide}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--splink-python", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(USUAL_PARTS), metavar="PART")
    parser.add_argument("--shapes", nargs="+", choices=USUAL_ROWS, default=list(USUAL_ROWS), help="for `wide`")
    arguments = parser.parse_args()
    if "splink" in arguments.parts and not arguments.splink_python:
        parser.error("the part `splink` needs --splink-python")
    arguments.work.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=arguments.work) as scratch:
        folders = arguments.shared.resolve(), arguments.work.resolve(), Path(scratch)
        bench = Bench(*folders, arguments.splink_python, arguments.shapes)
        for part in arguments.parts:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
