"""What hangs on an answer in one file, where it merges or parts two whole clusters."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from reviewapp.matching.arrays import components, rank_within
from reviewapp.matching.clusters import ClusterSupport, Meetings
from reviewapp.matching.comparing.pairs import MISSING_LEVEL, Compared
from reviewapp.matching.links import BEST_GUESS_WEIGHT
from reviewapp.matching.results import pair_keys

_SURE = 10.0  # log odds beyond which a pair makes its records no more typical
_CONFIRMATIONS = 2  # that settle a merge: one slip would otherwise link two large clusters for good


@dataclass(frozen=True)
class Stakes:
    pairs: Compared
    meetings: Meetings
    evidence: np.ndarray  # each pair's log odds taken alone
    decided: np.ndarray  # 1 for a match, -1 for a non-match, 0 where the model decides

    def of(self, queue: np.ndarray, records: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each of these pairs: how many pairs an answer would settle, how many a slip would spoil, and their odds.

        An open merge is put as one question, about full and typical records, since a stray member would speak only
        for itself. Its other pairs settle 0.
        """
        pairs, meetings = self.pairs, self.meetings
        linked = meetings.odds > BEST_GUESS_WEIGHT * np.log(2)
        cluster = components(pairs.first[linked], pairs.second[linked], records)
        index = np.concatenate([queue, np.flatnonzero(self.decided)])
        ours, theirs = cluster[pairs.first[index]], cluster[pairs.second[index]]
        between = pair_keys(np.minimum(ours, theirs), np.maximum(ours, theirs))
        merge = np.unique(np.where(linked[index], -1 - meetings.merge[index], between), return_inverse=True)[1]
        answers = np.bincount(merge, np.where(self.decided[index] < 0, _CONFIRMATIONS, self.decided[index]))
        size = np.bincount(cluster)
        settled = np.where(linked[index], meetings.joined[index], size[ours] * size[theirs])
        # Clusters that stay apart are judged by all their pairs, as a merge would be, and not by the likeliest.
        mean = np.bincount(merge, expit(self.evidence[index]))[merge] / settled
        apart = logit(np.clip(mean, 1e-12, 0.5)) * np.minimum(np.sqrt(settled), ClusterSupport.leverage)
        odds = np.where(linked[index], meetings.odds[index], apart)
        # A wrong "no" parts two clusters. A wrong "yes" is caught by its check, and then moves only one record.
        at_risk = np.where(linked[index], settled - 1, size[ours] + size[theirs] - 2)
        settled, at_risk, odds, merge = (each[: len(queue)] for each in (settled, at_risk, odds, merge))
        chosen = rank_within(merge, self._merit(queue, answers[merge] > 0, linked, records)) == 0
        return settled * (chosen & (answers[merge] < _CONFIRMATIONS)), at_risk, odds

    def _merit(self, queue: np.ndarray, is_check: np.ndarray, linked: np.ndarray, records: int) -> np.ndarray:
        """How well each pair speaks for its merge. A check of an earlier answer is best made on other records."""
        first, second = self.pairs.first, self.pairs.second
        ends = np.concatenate([first[linked], second[linked]])
        support = np.tile(np.clip(self.evidence[linked], -_SURE, _SURE), 2)
        typical = np.bincount(ends, support, records) / np.maximum(np.bincount(ends, minlength=records), 1)
        confirmed = np.concatenate([first[self.decided > 0], second[self.decided > 0]])
        merit = (self.pairs.levels[:, queue] != MISSING_LEVEL).sum(0)
        for side in (first[queue], second[queue]):
            merit = merit + typical[side] - _SURE * (is_check & np.isin(side, confirmed))
        return merit
