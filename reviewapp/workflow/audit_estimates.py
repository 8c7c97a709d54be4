"""Precision and recall, with 95% intervals, from the answers to a stratified sample.

Errors are rare and the strata's sampling weights differ a hundredfold, so a normal interval would be far too
narrow: it has no width at all when no error was seen. Each count of errors is bounded as a weighted sum of rare
events instead, by the gamma method of Fay and Feuer (1997), with a finite population correction.
"""

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reviewapp.workflow.audit_sampling import Stratum, sampling_order
from reviewapp.workflow.report_layout import percent

Measure = Literal["precision", "recall", "both"]

TAIL = 0.025
DRAWS = 10_000


@dataclass(frozen=True)
class Tally:
    """What the answers say of each stratum. An error is a link that is no match, or a match that is no link."""

    strata: list[Stratum]
    answered: np.ndarray  # (strata,) answers other than "unsure"
    errors: np.ndarray  # (strata,)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """The distance to the farther end of the interval."""
        return max(self.value - self.low, self.high - self.value)

    def __str__(self) -> str:
        return f"{percent(self.value)} (95% interval {percent(self.low)} to {percent(self.high)})"


@dataclass(frozen=True)
class _Count:
    """A count of errors: its estimate, and draws from the distributions that give its lower and upper limit."""

    value: float
    fewest: np.ndarray
    most: np.ndarray


def precision_and_recall(tally: Tally) -> tuple[Estimate | None, Estimate | None]:
    """Precision is None without links, and recall is None where no true match is known."""
    random = np.random.default_rng(0)  # the same answers must give the same figures
    links = sum(each.size for each in tally.strata if each.linked)
    false, missed = _count_errors(tally, True, random), _count_errors(tally, False, random)
    precision = recall = None
    if links:
        precision = _estimate(1 - false.value / links, 1 - false.most / links, 1 - false.fewest / links)
    if matches := links - false.value + missed.value:
        worst, best = _recall(links - false.most, missed.most), _recall(links - false.fewest, missed.fewest)
        recall = _estimate((links - false.value) / matches, worst, best)
    return precision, recall


def answers_needed(tally: Tally, drawn: int, margin: float, limit: int, measure: Measure = "both") -> int | None:
    """How many pairs beyond the `drawn` would bring the measure's margin down to `margin`, if errors keep their rates.

    None if a sample of `limit` pairs would not be enough.
    """
    order = sampling_order(tally.strata, limit)
    error_rate = tally.errors / np.maximum(tally.answered, 1)

    def is_enough(more: int) -> bool:
        answered = tally.answered + np.bincount(order[drawn : drawn + more], minlength=len(tally.strata))
        precision, recall = precision_and_recall(replace(tally, answered=answered, errors=error_rate * answered))
        wanted = {"precision": [precision], "recall": [recall], "both": [precision, recall]}[measure]
        return all(each.margin <= margin for each in wanted if each)

    choices = range(len(order) - drawn + 1)
    needed = bisect_left(choices, True, key=is_enough)
    return needed if needed in choices else None


def _count_errors(tally: Tally, linked: bool, random: np.random.Generator) -> _Count:
    chosen = np.array([each.linked == linked for each in tally.strata])
    size = np.array([each.size for each in tally.strata])[chosen]
    seen = tally.answered[chosen] > 0
    unknown = size[~seen].sum()  # strata without an answer: anything from none to all of their pairs
    size, answered, errors = size[seen], tally.answered[chosen][seen], tally.errors[chosen][seen]

    stands_for = size / answered - 1  # unsampled pairs for each sampled one
    unseen = (stands_for * errors).sum()
    variance = (stands_for * (stands_for + 1) * errors * (1 - errors / (answered + 1))).sum()
    # The upper limit allows for one more error, in the stratum where it would count for most.
    largest = stands_for.max(initial=0)
    fewest = np.floor(_gamma(unseen, variance, random))  # errors come whole, and the sample may hold them all
    most = _gamma(unseen + largest, variance + largest * (largest + 1), random)
    found, unsampled = errors.sum(), (size - answered).sum()
    return _Count(
        found + unseen + unknown / 2,
        found + np.minimum(fewest, unsampled),
        found + np.minimum(most, unsampled) + unknown,
    )


def _gamma(mean: float, variance: float, random: np.random.Generator) -> np.ndarray:
    return random.gamma(mean**2 / variance, variance / mean, DRAWS) if mean > 0 else np.zeros(DRAWS)


def _recall(found: np.ndarray, missed: np.ndarray) -> np.ndarray:
    return np.divide(found, found + missed, out=np.zeros(DRAWS), where=found > 0)


def _estimate(value: float, worst: np.ndarray, best: np.ndarray) -> Estimate:
    low, high = np.quantile(worst, TAIL), np.quantile(best, 1 - TAIL)
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))
