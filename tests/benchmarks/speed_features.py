"""Every feature in turn on one set: through Python, or through the command line."""

import time

import numpy as np
import pandas as pd
import psutil

from reviewapp import Project
from reviewapp.progress import Progress
from reviewapp.workflow import bulk, team_packets
from reviewapp.workflow.forecast import matching_memory
from reviewapp.workflow.report import write_report
from tests.benchmarks.speed_process import REVIEWAPP, run, sources

EXPORTS = {"linked": "csv", "crosswalk": "xlsx", "entities": "parquet", "merged": "csv", "pairs": "sqlite"}
PACKET_PAIRS = 1000


class Stopwatch:
    """Times steps. A job can be stopped only when it reports progress, so its longest silence is the wait for that."""

    def __init__(self):
        self.seconds, self.silences = {}, []

    def time(self, name, action, *arguments, **options):
        started = time.perf_counter()
        result = action(*arguments, **options)
        self.seconds[name] = time.perf_counter() - started
        return result

    def time_job(self, name, job, *arguments, **options):
        reports = [(time.perf_counter(), "before the first report")]
        progress = Progress(lambda stage, _: reports.append((time.perf_counter(), stage)))
        result = self.time(name, job, *arguments, progress=progress, **options)
        waits = np.diff([when for when, _ in reports], append=time.perf_counter())
        self.silences.append((waits.max(), name, reports[waits.argmax()][1]))
        return result

    def longest_silence(self):
        wait, job, stage = max(self.silences)
        return f"{wait:.1f} ({job}: {stage})"


def forecast(path):
    """The peak, in MB, that a match is expected to reach: what is in use with the records read, and its estimate."""
    with Project.open(path) as project:
        sides = dict.fromkeys((project.workspace.left, project.workspace.right))
        needed = matching_memory(*(side.records.table for side in sides))
        return (psutil.Process().memory_info().rss + needed) / 2**20


def first_match(watch, path, files):
    with watch.time_job("Create", Project.create, path, *files, id_column="id") as project:
        watch.time_job("Match", project.match)
        decide_and_retrain(watch, project)


def decide_and_retrain(watch, project):
    """Two decisions for every five records of the left, up to 20,000, spread over the ranking."""
    workspace = project.workspace
    count = min(20_000, len(workspace.left) * 2 // 5, len(workspace.scores) // 2)
    spread = np.linspace(0, len(workspace.scores) - 1, count).astype(int)
    likely = workspace.scores.weight[spread] > 0

    def decide():
        for verdict, indexes in (("match", spread[likely]), ("nonmatch", spread[~likely])):
            bulk.apply(workspace, bulk.preview(workspace, indexes, verdict))

    watch.time("Decide in bulk", decide)
    watch.time("Undo and redo", lambda: (project.undo(), project.redo()))
    watch.time_job("Retrain", project.retrain)


def listings(watch, project, truth):
    watch.time("Next pairs", project.next_pairs)
    watch.time("Links", project.links, best_guess=True)
    watch.time("Labels and conflicts", lambda: (project.labels(), project.conflicts()))
    watch.time("Findings", project.findings)
    watch.time("Evaluate", project.evaluate, truth)


def outputs(watch, project):
    beside = project.path.with_name
    for kind, suffix in EXPORTS.items():
        watch.time_job(f"Export {kind} as {suffix}", project.export, beside(f"{kind}.{suffix}"), kind)
    watch.time("Export labels", project.exchange.export_labels, beside("labels.csv"))
    watch.time("Import labels", project.exchange.import_labels, beside("labels.csv"))
    plan = team_packets.PacketPlan(["reviewer"], PACKET_PAIRS)
    packets = watch.time_job("Make a packet", team_packets.make_packets, project.workspace, project.path.parent, plan)
    watch.time("Merge it", project.team.merge, packets)
    watch.time("Draw an audit", project.audit.draw)
    watch.time_job("Report", write_report, project.workspace, beside("report.html"))


def changes(watch, project, left_file):
    """The refresh drops one row in a hundred."""
    newer, rows = project.path.with_name("newer.csv"), pd.read_csv(left_file, dtype=str, keep_default_na=False)
    rows[rows.index % 100 != 99].to_csv(newer, index=False)
    watch.time_job("Refresh and match again", project.refresh, newer, "left", accept=True)
    watch.time("Erase a record", project.erase, rows.id[0], "left")


def through_python(data, path):
    """Seconds for each step, and the longest silence of any job."""
    watch, files = Stopwatch(), sources(data)
    first_match(watch, path, files)
    with Project.open(path) as project:
        listings(watch, project, data / "truth.csv")
        outputs(watch, project)
        changes(watch, project, files[0])
    return watch.seconds, watch.longest_silence()


def through_commands(data, path):
    """Seconds for each whole process, on the project and the files that `through_python` left."""
    with Project.open(path) as project:
        pair = project.next_pairs(1).iloc[0][["left_id", "right_id"]].tolist()
    beside = path.with_name
    commands = {
        "status": (),
        "next": (),
        "show": pair,
        "label": (*pair, "match"),
        "undo": (),
        "labels": (),
        "conflicts": (),
        "pairs": ("--search", "an"),
        "findings": (),
        "evaluate": (data / "truth.csv",),
        "retrain": (),
        "export": (beside("linked.xlsx"),),
        "report": (beside("report.pdf"),),
        "team split": (beside("packets"), "second", "--pairs", str(PACKET_PAIRS)),
        "team status": (),
        "audit draw": (),
        "exchange export-labels": (beside("labels.json"),),
        "exchange import-scores": (beside("pairs.sqlite"),),
        "refresh": (data / "left.csv", "--side", "left", "--yes"),
        "erase": (pair[0], "--side", "left", "--yes"),
    }
    return {name: run(*REVIEWAPP, *name.split(), path, *rest).seconds for name, rest in commands.items()}
