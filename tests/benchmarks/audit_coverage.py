"""Simulate audits, and print how often their 95% intervals hold the truth.

    python -m tests.benchmarks.audit_coverage DATA_DIR [DATA_DIR ...] [--size 400] [--draws 200]

Each set in or under a DATA_DIR is matched with no labels and default thresholds. Each sample is answered from
`truth.csv`. Recall is over the pairs that an audit can see; the last column says how much of the truth that is.
"""

import argparse
from pathlib import Path

import numpy as np

from reviewapp.matching.results import pair_keys
from reviewapp.workflow.audit_estimates import Tally, precision_and_recall
from reviewapp.workflow.audit_running import DEFAULT_SIZE, population
from reviewapp.workflow.audit_sampling import draw, sampling_order, stratify
from tests.benchmarks.accuracy_runs import LinkageSet, matched


def simulate(everyone, is_match, size, draws):
    """For precision and for recall: the true value, the share of intervals that hold it, and their median width."""
    correct = (is_match & everyone.linked).sum()
    truths = correct / max(everyone.linked.sum(), 1), correct / is_match.sum()
    strata, members = stratify(everyone)
    order, random = sampling_order(strata, size), np.random.default_rng(0)
    is_error, estimates = is_match != everyone.linked, []
    for _ in range(draws):
        errors = np.bincount(order, is_error[draw(members, order, random)])
        estimates.append(precision_and_recall(Tally(strata, np.bincount(order), errors)))
    cells = []
    for truth, found in zip(truths, zip(*estimates, strict=True), strict=True):
        low, high = np.array([(each.low, each.high) if each else (0, 1) for each in found]).T
        covered = (low - 1e-9 <= truth) & (truth <= high + 1e-9)
        cells += [f"{truth:.3f}", f"{covered.mean():.1%}", f"{np.median(high - low):.3f}"]
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--size", type=int, default=DEFAULT_SIZE)
    parser.add_argument("--draws", type=int, default=200)
    arguments = parser.parse_args()
    print("| Set | Precision | Covered | Width | Recall | Covered | Width | True pairs seen |\n|---" + "|--:" * 7 + "|")
    for truth in sorted(path for folder in arguments.data for path in folder.rglob("truth.csv")):
        data = LinkageSet.read(truth.parent)
        with matched(data) as run:
            left, right, everyone = population(run.project.workspace)
        is_match = np.isin(pair_keys(left, right), data.truth)
        cells = simulate(everyone, is_match, arguments.size, arguments.draws)
        print(f"| {data.name} | {' | '.join(cells)} | {is_match.sum() / len(data.truth):.3f} |", flush=True)


if __name__ == "__main__":
    main()
