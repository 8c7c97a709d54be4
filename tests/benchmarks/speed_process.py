"""Running one process to its end, and what that cost. Needs `os.wait4`, which Windows lacks."""

import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

REVIEWAPP = (Path(sys.executable).with_name("reviewapp"),)
_AS_INSTALLED = {"PYTHONDONTWRITEBYTECODE": ""}
_PEAK_UNITS_IN_MB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float
    output: str


def run(*command, **environment):
    """A child's peak memory starts at its parent's, so the caller must stay small: see `elsewhere`."""
    environment = os.environ | _AS_INSTALLED | environment
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    processor = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - started, processor, usage.ru_maxrss / _PEAK_UNITS_IN_MB, output)


def elsewhere(function, *arguments):
    """The function's result, worked out in a new process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def sources(data):
    return [path for path in (data / "left.csv", data / "right.csv") if path.exists()]


def link(data, project, **environment):
    """`reviewapp link` with default settings, from the files to a saved project and an exported CSV file."""
    project.unlink(missing_ok=True)
    options = "--id", "id", "--project", project, "--out", project.with_suffix(".csv")
    return run(*REVIEWAPP, "link", *sources(data), *options, **environment)


def best_guess_f1(project, data):
    rows = run(*REVIEWAPP, "evaluate", project, data / "truth.csv").output.splitlines()
    return next(float(row.split("\t")[-1]) for row in rows if row.startswith("best guess"))
