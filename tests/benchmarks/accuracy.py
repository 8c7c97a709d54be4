"""Measure accuracy and the honesty of the zones, and print Markdown tables.

    python -m tests.benchmarks.accuracy DATA_DIR [DATA_DIR ...] [--sets census cora] [--parts accuracy rare]

A set is a folder of `left.csv`, `truth.csv` and, unless it is deduplicated, `right.csv`; those in or under each
DATA_DIR are used. F1 is pairwise, of `links(best_guess=True)` over the whole tables, with default settings.
Answers are taken from the truth for `next_pairs(10)`, with a retrain after each ten.
"""

import argparse
import statistics
from pathlib import Path

import numpy as np

from reviewapp.matching.evaluation import accuracy
from reviewapp.matching.results import split_keys
from tests.benchmarks.accuracy_runs import LinkageSet, matched

WRONG_EVERY = 20
VARIANTS = {
    "SVM and learned distance": {},
    "SVM alone": {"learned_distance": False},
    "Average": {"combination": "average"},
    "Single string": {"combination": "single-string"},
}


def zones(run):
    """How the zones stand with default thresholds."""
    data, pairs, links = run.data, run.project.pairs(), run.links(best_guess=False)
    scored = data.keys(pairs)
    possible = np.setdiff1d(scored[(pairs["zone"] == "possible").to_numpy()], links)
    return {
        "True pairs scored": accuracy(np.union1d(scored, links), data.truth).recall,
        "Precision of links": accuracy(links, data.truth).precision,
        "Recall with possible": accuracy(np.union1d(links, possible), data.truth).recall,
        "Possible per 100 true": f"{100 * len(possible) / max(len(data.truth), 1):.1f}",
    }


def accuracy_rows(data, labels):
    """F1 as answers come in, and the zones before any"""
    with matched(data) as run:
        start, row = zones(run), {"F1, 0": run.f1()}
        history = [run.f1()]
        for count in labels:
            history += [run.f1() for _ in run.review(count)]
            row[f"F1, {count}"] = history[-1]
        retrain = f"{statistics.median(run.retrain_seconds):.2f}" if run.retrain_seconds else ""
        yield (
            row | {"Lowest F1": min(history)} | start | {"Match, s": f"{run.match_seconds:.1f}", "Retrain, s": retrain}
        )


def rare_rows(data, _labels):
    """Rare matches: matched right-hand rows are dropped until few of the rest have a partner"""
    for share in (0.01, 0.001) if data.right is not None else ():
        if not len((rare := data.with_rare_matches(share)).truth):  # too few unmatched rows for even one pair
            continue
        with matched(rare) as run:
            yield {"With a partner": f"{share:.1%}", "True pairs": len(run.data.truth)} | zones(run)


def stranger_rows(data, _labels):
    """Nobody in common: every matched right-hand row is dropped"""
    if data.right is not None and len((strangers := data.with_rare_matches(0)).right) > 1:
        with matched(strangers) as run:
            links = len(run.links(best_guess=False))
            row = {"Records": strangers.records, "Links": links}
            possible = int((run.project.pairs()["zone"] == "possible").sum())
            yield row | {"Links per 10,000": f"{10_000 * links / strangers.records:.1f}", "Possible": possible}


def noisy_rows(data, labels):
    """One answer in twenty wrong: F1 over the pairs that were not answered"""
    with matched(data) as run:
        before = run.links()
        list(run.review(max(labels, default=0), WRONG_EVERY))
        answered = data.keys(run.project.labels())
        truth = np.setdiff1d(data.truth, answered)
        scores = [accuracy(np.setdiff1d(links, answered), truth).f1 for links in (before, run.links())]
        yield {"Answers": run.answers, "F1 before": scores[0], "F1 after": scores[1]}


def stacked_rows(data, labels):
    """Two files stacked into one, and deduplicated"""
    if data.right is None or data.left.shape[1] != data.right.shape[1]:
        return
    with matched(data.stacked()) as run:
        links, row = run.links(best_guess=False), {"F1, 0": run.f1()}
        for count in labels:
            list(run.review(count))
            row[f"F1, {count}"] = run.f1()
        first, second = split_keys(links)
        across = links[(first < len(data.left)) & (second >= len(data.left))]
        precision = [accuracy(each, run.data.truth).precision for each in (links, across)]
        yield row | dict(zip(("Precision of links", "Of those across the sources"), precision, strict=True))


def ablation_rows(data, labels):
    """What the SVM and the learned edit distance each add: F1 after all the answers"""
    row = {}
    for name, settings in VARIANTS.items():
        with matched(data, **settings) as run:
            list(run.review(max(labels, default=0)))
            row[name] = run.f1()
    yield row


PARTS = {
    "accuracy": accuracy_rows,
    "rare": rare_rows,
    "strangers": stranger_rows,
    "noisy": noisy_rows,
    "stacked": stacked_rows,
    "ablation": ablation_rows,
}


def print_table(measure, folders, labels):
    """Rows are printed as they come, because a whole table takes minutes."""
    print(f"\n## {measure.__doc__}\n")
    rows = ({"Set": folder.name} | row for folder in folders for row in measure(LinkageSet.read(folder), labels))
    for number, row in enumerate(rows):
        if number == 0:
            print(f"| {' | '.join(row)} |\n|---|{'---:|' * (len(row) - 1)}")
        cells = (f"{value:.4f}" if isinstance(value, float) else str(value) for value in row.values())
        print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="DATA_DIR")
    parser.add_argument("--sets", nargs="+", help="only the sets with these names")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="only these tables")
    parser.add_argument("--labels", nargs="*", type=int, default=[50, 200], help="numbers of answers to report at")
    arguments = parser.parse_args()
    found = [truth.parent for folder in arguments.folders for truth in sorted(folder.rglob("truth.csv"))]
    if unknown := set(arguments.sets or ()) - {folder.name for folder in found}:
        parser.error(f"no set is named {', '.join(sorted(unknown))}")
    if not found:
        parser.error("there is no truth.csv in or under these folders")
    folders = [folder for folder in found if not arguments.sets or folder.name in arguments.sets]
    for part in arguments.parts:
        print_table(PARTS[part], folders, sorted(arguments.labels))


if __name__ == "__main__":
    main()
