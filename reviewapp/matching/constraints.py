"""What binds the scores: the reviewers' answers, the lead's rules and the safeguards."""

from dataclasses import dataclass

import numpy as np

from reviewapp.matching.clusters import CERTAIN, ClusterSupport
from reviewapp.matching.rivals import ROUNDS, Rivals


@dataclass(frozen=True)
class Constrained:
    """A context in which some pairs are decided, and the evidence of others is bounded."""

    context: Rivals | ClusterSupport
    decided: np.ndarray  # (pairs,) int8: 1 for a match, -1 for a non-match, 0 where the model decides
    floor: np.ndarray | float
    ceiling: np.ndarray | float

    def posterior(self, evidence: np.ndarray, matches: float, rounds: int = ROUNDS) -> np.ndarray:
        bounded = np.clip(evidence, self.floor, self.ceiling)
        return self.context.posterior(
            np.where(self.decided, np.float32(CERTAIN) * self.decided, bounded), matches, rounds
        )

    def model_view(self, evidence: np.ndarray, matches: float) -> np.ndarray:
        """The posterior, except that a decided pair gets the odds that the model would give it."""
        odds = self.posterior(evidence, matches)
        index = np.flatnonzero(self.decided)
        if isinstance(self.context, Rivals):
            odds[index] += evidence[index] - CERTAIN * self.decided[index]
        else:
            odds[index] = evidence[index]
        return odds
