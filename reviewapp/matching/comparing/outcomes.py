"""The outcomes that several kinds of comparison share."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from reviewapp.matching.results import Agreement


@dataclass(frozen=True)
class Outcome:
    label: str
    m: float  # its usual share among true matches: where EM starts, and what a small table falls back on
    agreement: Agreement = Agreement.SIMILAR
    loose: bool = False  # related but different things are often this alike


MISSING = Outcome("is missing", 0.0, Agreement.MISSING)
SAME = Outcome("agrees", 0.6, Agreement.SAME)
SWAPPED = Outcome("is swapped with another field", 0.005)
SLIP = Outcome("is one typing slip apart", 0.08)
PART = Outcome("is cut short on one side", 0.03)
DIFFERENT = Outcome("differs", 0.04, Agreement.DIFFERENT, loose=True)


def agrees(outcome: Outcome) -> bool:
    return not outcome.loose and outcome is not MISSING


class Comparer(Protocol):
    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Those between SAME and DIFFERENT, the closest first."""
        ...

    def __call__(self, first: np.ndarray, second: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        """For unequal value codes: a mask for each outcome (the first true one counts), and a similarity, 0 to 1."""
        ...


def first_true(masks: list[np.ndarray]) -> np.ndarray:
    """For each pair, the index of the first mask that holds; `len(masks)` if none does."""
    index = np.full(len(masks[0]), len(masks), np.uint8)
    for place in reversed(range(len(masks))):
        index[masks[place]] = place
    return index
