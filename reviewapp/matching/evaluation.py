"""How well links, or a ranking of pairs, agree with the known matches.

The ranking measures are those of Bilenko et al. (2003), "Adaptive Name Matching in Information Integration".
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reviewapp.matching.arrays import distinct

RECALL_POINTS = np.arange(11) / 10


@dataclass(frozen=True)
class Accuracy:
    """Pairwise counts. With no links nothing is false, and with no true pairs nothing is missed."""

    links: int
    true_pairs: int
    correct: int

    @property
    def false_links(self) -> int:
        return self.links - self.correct

    @property
    def missed_links(self) -> int:
        return self.true_pairs - self.correct

    @property
    def precision(self) -> float:
        return self.correct / self.links if self.links else 1.0

    @property
    def recall(self) -> float:
        return self.correct / self.true_pairs if self.true_pairs else 1.0

    @property
    def f1(self) -> float:
        total = self.links + self.true_pairs
        return 2 * self.correct / total if total else 1.0


def accuracy(links: np.ndarray, truth: np.ndarray) -> Accuracy:
    """Compare two arrays of `pair_keys`. A pair given twice counts once."""
    links, truth = distinct(links), distinct(truth)
    return Accuracy(len(links), len(truth), len(np.intersect1d(links, truth, assume_unique=True)))


@dataclass(frozen=True)
class Ranking:
    """The counts at every threshold, from the strictest down. No threshold can part tied pairs."""

    links: np.ndarray  # (thresholds,) pairs at or above the threshold
    correct: np.ndarray  # (thresholds,) true pairs among them
    true_pairs: int  # including those that were never ranked

    @classmethod
    def of(cls, score: np.ndarray, is_match: np.ndarray, true_pairs: int) -> Self:
        """From a score and a bool for each ranked pair; a higher score is more alike."""
        thresholds, threshold = np.unique(score, return_inverse=True)
        links = np.bincount(threshold, minlength=len(thresholds))
        correct = np.bincount(threshold[np.asarray(is_match, bool)], minlength=len(thresholds))
        return cls(links[::-1].cumsum(), correct[::-1].cumsum(), true_pairs)

    @property
    def precision(self) -> np.ndarray:
        return self.correct / self.links

    @property
    def recall(self) -> np.ndarray:
        return self.correct / max(self.true_pairs, 1)

    @property
    def maximum_f1(self) -> float:
        return float(np.max(2 * self.correct / (self.links + self.true_pairs), initial=0))

    @property
    def average_precision(self) -> float:
        """The mean over the true pairs of the precision just below each; one that was never ranked counts as 0."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    @property
    def interpolated_precision(self) -> np.ndarray:
        """(11,): the best precision at or beyond each of `RECALL_POINTS`; 0 where that recall is not reached."""
        precision, recall = self.precision, self.recall
        return np.array([precision.max(where=recall >= point, initial=0) for point in RECALL_POINTS])
