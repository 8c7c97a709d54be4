"""What binds the scores: the reviewers' answers, the lead's rules and the safeguards."""

from dataclasses import dataclass

import numpy as np

from reviewapp.matching.clusters import CERTAIN, ClusterSupport, Meetings
from reviewapp.matching.rivals import ROUNDS, Rivals


@dataclass(frozen=True)
class Constrained:
    """A context in which some pairs are decided, and the evidence of others is bounded."""

    context: Rivals | ClusterSupport
    decided: np.ndarray  # (pairs,) int8: 1 for a match, -1 for a non-match, 0 where the model decides
    floor: np.ndarray | float
    ceiling: np.ndarray | float

    def posterior(self, evidence: np.ndarray, matches: float, rounds: int = ROUNDS) -> np.ndarray:
        return self.context.posterior(self._bound(evidence), matches, rounds)

    def outlook(self, evidence: np.ndarray, matches: float) -> tuple[np.ndarray, Meetings | None]:
        """The posterior, except that a decided pair gets the odds that the model would give it; and any merges."""
        if isinstance(self.context, Rivals):
            odds = self.posterior(evidence, matches)
            return np.where(self.decided, odds + (evidence - CERTAIN * self.decided), odds), None
        meetings = self.context.meetings(self._bound(evidence))
        return np.where(self.decided, evidence, meetings.odds), meetings

    def _bound(self, evidence: np.ndarray) -> np.ndarray:
        return np.where(self.decided, np.float32(CERTAIN) * self.decided, np.clip(evidence, self.floor, self.ceiling))
