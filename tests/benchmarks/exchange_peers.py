"""Check the exchange formats against the real Splink and dedupe, and print a Markdown table.

    python -m tests.benchmarks.exchange_peers --splink PYTHON --dedupe PYTHON

Each PYTHON is the interpreter of an environment with that library: splink==5.0.0, or dedupe==3.0.3 with
BTrees==6.1. It runs `exchange_splink.py` or `exchange_dedupe.py` on the sample, as two files and as one.
"""

import argparse
import json
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from reviewapp import Project
from reviewapp.workflow.sample import make_sample

LABELS = 60  # of each verdict


def write_sources(folder, one_file):
    """The sample under shared column names, as both libraries need; returns the paths and the true pairs."""
    sample = make_sample(rows=600)
    left, right = sample.left.to_pandas(), sample.right.to_pandas()
    names = {"Forename": "first_name", "Surname": "last_name", "Home address": "address", "Post code": "postcode"}
    columns = ["id", *names.values()]
    # Splink orders the files by name, so it will have "claims" on its left.
    tables = {"people": left[columns], "claims": right.rename(columns=names)[columns]}
    if one_file:
        tables = {"people": pd.concat(tables.values())}
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    # Without its id, a record that has a twin in these columns cannot be found again.
    everyone = pd.concat(tables.values()).set_index("id")
    twins = set(everyone.index[everyone.map(str.lower).replace(r"\W", "", regex=True).duplicated(keep=False)])
    return [folder / f"{name}.csv" for name in tables], sorted(pair for pair in sample.truth if twins.isdisjoint(pair))


def run_peer(python, script, folder):
    # -P keeps this folder, with its own module names, off the peer's path.
    command = [python, "-P", Path(__file__).with_name(script)]
    return json.loads(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1])


def verdicts(project):
    return {frozenset(row[:2]): row[2] for row in project.labels().itertuples(index=False)}


def checks(folder, one_file, splink, dedupe):
    sources, truth = write_sources(folder, one_file)
    Project.create(folder / "empty.review", *sources, id_column="id").close()

    def fresh(name):
        return Project.open(shutil.copy(folder / "empty.review", folder / f"{name}.review"))

    with fresh("ours") as project:
        project.match()
        for (left, right), (_, other) in pairwise(truth[: LABELS + 1]):
            project.label(left, right, "match")
            project.label(left, other, "nonmatch")
        project.exchange.export_labels(folder / "labels.csv", "splink")
        project.exchange.export_labels(folder / "training.json")
        ours = verdicts(project)

    seen = run_peer(splink, "exchange_splink.py", folder)
    yield "Splink scores our labels table", seen == {"matches": LABELS, "nonmatches": LABELS}
    seen = run_peer(dedupe, "exchange_dedupe.py", folder)
    yield "dedupe trains on our training file", seen == {"match": LABELS, "distinct": LABELS}
    for what, name in (
        ("Splink's labels table", "splink_labels.csv"),
        ("dedupe's training file, without ids", "dedupe.json"),
    ):
        with fresh(name) as project:
            project.exchange.import_labels(folder / name)
            yield f"We read {what}", verdicts(project) == ours
    for name in ("predictions.csv", "predictions.parquet"):
        with fresh(name) as project:
            project.exchange.import_scores(folder / name)
            yield f"We read Splink's {name}", has_splinks_weights(project, folder)
            for pair in project.next_pairs(20).itertuples():
                is_match = (pair.left_id, pair.right_id) in truth
                project.label(pair.left_id, pair.right_id, "match" if is_match else "nonmatch")
            project.retrain()
            yield f"We retrain on Splink's {name}", project.workspace.model.answers == 20


def has_splinks_weights(project, folder):
    theirs = pd.read_parquet(folder / "predictions.parquet")
    ours = {frozenset(row[:2]): place for place, row in enumerate(project.pairs().itertuples(index=False))}
    at = [ours[frozenset(pair)] for pair in zip(theirs.id_l, theirs.id_r, strict=True)]
    if project.workspace.one_file:  # there the weights also count the support of a pair's cluster
        return len(ours) == len(at)
    pairs = project.pairs().iloc[at].reset_index()
    kept = np.isclose(pairs.weight, theirs.match_weight, atol=1e-3)
    # The matcher sends some kinds of pair to review whatever their score, such as possible relatives.
    return len(ours) == len(at) and kept.mean() > 0.5 and (pairs.zone[~kept] == "possible").all()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--splink", required=True)
    parser.add_argument("--dedupe", required=True)
    arguments = parser.parse_args()
    results = []
    for one_file in (False, True):
        with TemporaryDirectory() as folder:
            results.append(dict(checks(Path(folder), one_file, arguments.splink, arguments.dedupe)))
    print("| Check | Two files | One file |\n|---|---|---|")
    for check in results[0]:
        print(f"| {check} | {' | '.join('passed' if each[check] else 'FAILED' for each in results)} |")
    sys.exit(not all(passed for each in results for passed in each.values()))


if __name__ == "__main__":
    main()
