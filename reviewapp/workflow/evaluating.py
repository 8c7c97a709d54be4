"""Scoring a project against known matches."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from reviewapp.errors import InputError
from reviewapp.matching.arrays import components, distinct, positions
from reviewapp.matching.evaluation import Accuracy, Ranking, accuracy
from reviewapp.matching.results import pair_keys
from reviewapp.matching.zones import Zone
from reviewapp.workflow import linking
from reviewapp.workflow.creating import Data
from reviewapp.workflow.exchange_pairs import read_pairs
from reviewapp.workflow.workspace import Workspace


@dataclass(frozen=True)
class Evaluation:
    links: Accuracy  # automatic and confirmed
    best_guess: Accuracy  # with the model settling the unreviewed possible links too
    within_reach: Accuracy  # the links and every possible link: its recall is the most that review can attain
    ranking: Ranking  # of the scored pairs by weight, whatever the thresholds and answers
    unknown: int  # rows of the known matches left out, as they do not name two of this project's records

    def table(self) -> pa.Table:
        sets = {"links": self.links, "best guess": self.best_guess, "links and possible links": self.within_reach}
        measures = ("links", "false_links", "missed_links", "precision", "recall", "f1")
        rows = [{"pairs": name} | {each: getattr(counts, each) for each in measures} for name, counts in sets.items()]
        return pa.Table.from_pylist(rows)

    def describe(self) -> str:
        """What the table does not say."""
        ranking = self.ranking
        return (
            f"Known matches: {ranking.true_pairs:,}. Among the scored pairs: {ranking.correct.max(initial=0):,}.\n"
            f"Ranking: maximum F1 {ranking.maximum_f1:.3f}, average precision {ranking.average_precision:.3f}."
        ) + f"\nLeft out, as they do not name two of this project's records: {self.unknown:,}." * bool(self.unknown)


def evaluate(workspace: Workspace, known: Data) -> Evaluation:
    """`known` lists every true pair, as `left_id` and `right_id` or else in its first two columns."""
    truth, unknown = _true_pairs(workspace, known)
    scores = workspace.scores
    scored, links = pair_keys(scores.left, scores.right), pair_keys(*linking.links(workspace))
    return Evaluation(
        links=accuracy(links, truth),
        best_guess=accuracy(pair_keys(*linking.links(workspace, best_guess=True)), truth),
        within_reach=accuracy(np.concatenate([links, scored[workspace.zones == Zone.POSSIBLE]]), truth),
        ranking=Ranking.of(scores.weight, positions(truth, scored) >= 0, len(truth)),
        unknown=unknown,
    )


def _true_pairs(workspace: Workspace, known: Data) -> tuple[np.ndarray, int]:
    table, name = read_pairs(known)
    if table.num_columns < 2:
        raise InputError(f"{name} needs two columns: a left id and a right id.")
    first, second = ("left_id", "right_id") if {"left_id", "right_id"} <= set(table.column_names) else (0, 1)
    left, right = workspace.left.numbers_of_ids(table[first]), workspace.right.numbers_of_ids(table[second])
    found = (left >= 0) & (right >= 0)
    if found.mean() < 0.5:
        raise InputError(
            f"Only {found.sum():,} of the {len(found):,} pairs in {name} name two of this project's records. "
            "Check that it uses the project's ids, with the left id first."
        )
    left, right = left[found], right[found]
    if workspace.one_file:
        # Links are counted as every pair inside a cluster, so the truth must be too.
        left, right = linking.cluster_pairs(components(left, right, len(workspace.left)))
    return distinct(pair_keys(left, right)), int((~found).sum())
