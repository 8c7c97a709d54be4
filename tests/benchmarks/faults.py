"""Kill the program at random moments, and check what it leaves behind.

    python -m tests.benchmarks.faults WORK_DIR [--kills 200] [--seed 1]

One project, made from the sample in a temporary folder under WORK_DIR, suffers all the kills in turn. Before each,
a new process opens it, gives an answer, and repeats one activity. It reports each answer once `label` has returned.
"""

import argparse
import itertools
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

from reviewapp import Project, ReviewAppError
from reviewapp.tables.reading import read_table
from reviewapp.workflow.sample import make_sample
from reviewapp.workflow.scoring import needs_match

ACTIVITIES = ("labelling", "matching", "retraining", "exporting", "refreshing")
EXPORTS = ("out.csv", "out.xlsx", "out.parquet", "out.sqlite")
FAULTS = ("Decisions lost", "Project unusable", "Exports not whole", "Stray files with values")
ROWS = 300


def work(folder, activity, name, reports):
    """The victim. It repeats an answer and its activity until it is killed."""
    tempfile.tempdir = str(folder)
    sample, chance, notes = make_sample(ROWS), random.Random(name), (f"{name}/{each}" for each in itertools.count())
    project = Project.open(folder / "project.review")
    pairs = list(project.pairs()[["left_id", "right_id"]].itertuples(index=False, name=None))

    def label():
        pair, note = chance.choice(pairs), next(notes)
        project.label(*pair, "match" if pair in sample.truth else "nonmatch", note=note)
        reports.send(note)

    act = {
        "labelling": lambda: [label() for _ in range(5)],
        "matching": project.match,
        "retraining": project.retrain,
        "exporting": lambda: project.export(folder / chance.choice(EXPORTS), "entities"),
        "refreshing": lambda: project.refresh(
            sample.left.to_pandas().sample(frac=1, random_state=chance.getrandbits(32)), "left"
        ),
    }[activity]
    while True:
        label()
        start = time.perf_counter()
        act()
        reports.send(time.perf_counter() - start)


def processes():
    """Where there is a fork server, the imports are paid for once."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["reviewapp.project", "reviewapp.matching.matcher"])
    return context


@contextmanager
def running(folder, activity, name):
    """Runs a victim, and kills it when the block ends. Gives its reports: notes, and the seconds of each round."""
    context = processes()
    receiver, sender = context.Pipe(duplex=False)
    victim = context.Process(target=work, args=(folder, activity, name, sender))
    victim.start()
    sender.close()
    reports = []
    try:
        # The first round includes imports, so only the next one shows how long a round takes.
        while len(reports) - len(notes_in(reports)) < 2:
            reports.append(receiver.recv())
        yield reports
        assert victim.is_alive(), "the victim failed by itself"
    finally:
        victim.kill()
        victim.join()
    with suppress(EOFError, BrokenPipeError):
        while True:
            reports.append(receiver.recv())


def notes_in(reports):
    return {each for each in reports if isinstance(each, str)}


def faults_left(folder, acknowledged, sample):
    """How many of each of `FAULTS` there are."""
    stray = strays(folder, sample)  # before opening the project sweeps them up
    try:
        with Project.open(folder / "project.review") as project:
            lost = acknowledged - {each.note for each in project.workspace.ledger.decisions}
            project.label(*min(sample.truth), "match")
            stray += folder.glob("*-journal")  # it is part of the project only until the next write
            if needs_match(project.workspace):
                project.retrain()
            project.next_pairs()
            project.export(folder / "check.csv")
    except ReviewAppError:
        return [0, 1, 0, 0]
    records = sample.left.num_rows + sample.right.num_rows
    broken = [name for name in EXPORTS if (folder / name).exists() and rows_in(folder / name) != records]
    return [len(lost), 0, len(broken), len(stray)]


def strays(folder, sample):
    expected = {folder / name for name in ("project.review", "project.review-journal", "check.csv", *EXPORTS)}
    values = [b"PK\x03\x04", b"PAR1", *(each.encode() for each in sample.left["address"].to_pylist() if each)]
    others = [path for path in folder.rglob("*") if path.is_file() and path not in expected]
    return [path for path in others if any(map(path.read_bytes().__contains__, values))]


def rows_in(path):
    try:
        return read_table(path).data.num_rows
    except ReviewAppError:
        return None


def run(folder, kills, seed=1, activities=ACTIVITIES):
    """For each activity, the count of kills, of acknowledged decisions, and of each fault."""
    sample, chance = make_sample(ROWS), random.Random(seed)
    with Project.create(
        folder / "project.review", sample.left.to_pandas(), sample.right.to_pandas(), id_column="id"
    ) as project:
        project.match()
    counts, acknowledged = {activity: Counter() for activity in activities}, set()
    for number, activity in zip(range(kills), itertools.cycle(activities), strict=False):
        with running(folder, activity, f"{seed}/{number}") as reports:
            time.sleep(chance.uniform(0, 2 * reports[-1]))
        answers = notes_in(reports)
        acknowledged |= answers
        faults = dict(zip(FAULTS, faults_left(folder, acknowledged, sample), strict=True))
        counts[activity].update({"Kills": 1, "Decisions acknowledged": len(answers), **faults})
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work_dir", type=Path)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.work_dir) as folder:
        counts = run(Path(folder), arguments.kills, arguments.seed)
    columns = ("Kills", "Decisions acknowledged", *FAULTS)
    print(f"| Killed while | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for activity, count in counts.items():
        print(f"| {activity} | {' | '.join(f'{count[name]:,}' for name in columns)} |")
    sys.exit(any(count[fault] for count in counts.values() for fault in FAULTS))


if __name__ == "__main__":
    main()
