"""Average-linkage clustering of one file's records, over the pairs that were compared."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from reviewapp.matching.arrays import group_max, pairs_within, run_starts, scramble
from reviewapp.matching.results import pair_keys, split_keys

CERTAIN = 1000.0  # evidence of this size, for or against, is a decision and binds the clusters
_CONFIRMED = 0.9  # the mean that a "yes" gives two clusters: any higher, and it would tear its records out of them
_LOWEST_MERGE = 0.03
_LOOSE_MERGE = 0.15
_TIE = 0.02  # means this close count as equal, so that a large cluster forms in few rounds
_FEWEST_PAIRS = 0.7  # for each record of the smaller cluster; so that one pair cannot chain two clusters
_SUREST_MERGE = 3  # times the log odds of its mean probability
_MISSED_PAIRS = 0.25  # log odds: even in a true cluster, some pairs have too little in common to look like matches
_NEGLIGIBLE = -4.5  # log odds of a pair that counts as absent
_APART = -6.0  # added to the log odds of a pair whose clusters never meet
_REACH = 100  # most pairs that a record starts within its group
_ALL_PAIRS = 1_500_000  # within groups, beyond two for each record


@dataclass(frozen=True)
class Merges:
    """Clusters that merge in one round. A cluster goes by the number of one of its records."""

    kept: np.ndarray
    gone: np.ndarray
    height: np.ndarray  # log odds, no lower than those of the merges above it

    def mapping(self, records: int) -> np.ndarray:
        into = np.arange(records, dtype=np.int32)
        into[self.gone] = self.kept
        return into


@dataclass(frozen=True)
class ClusterSupport:
    """Each pair's odds once its records' clusters have had their say. Odds are natural logs."""

    first: np.ndarray
    second: np.ndarray
    coverage: np.ndarray

    leverage = 2.0  # how far the odds of a usual merge move with those of its pairs

    def posterior(self, evidence: np.ndarray, matches: float, rounds: int = 0) -> np.ndarray:
        records = len(self.coverage)
        counted = np.flatnonzero((evidence > _NEGLIGIBLE) | (evidence <= -CERTAIN))
        tree = average_linkage(self.first[counted], self.second[counted], evidence[counted], self.coverage)
        label = _labels(tree, records)
        posterior = np.minimum(evidence, 0) + _APART
        waiting = np.flatnonzero(label[self.first] == label[self.second])
        first, second = self.first[waiting], self.second[waiting]
        height = np.zeros(records)
        for merges in tree:
            into = merges.mapping(records)
            height[merges.kept] = merges.height
            first, second = into[first], into[second]
            met = first == second
            posterior[waiting[met]] = height[first[met]]
            waiting, first, second = waiting[~met], first[~met], second[~met]
        return posterior


@dataclass(frozen=True)
class Groups:
    """Loose groups of records, inside which a small group has all its pairs compared and a large one a sample."""

    label: np.ndarray  # (records,)
    coverage: np.ndarray  # (records,): the share of the others in its group that it is paired with
    keys: np.ndarray  # of the pairs, sorted

    @classmethod
    def find(cls, first: np.ndarray, second: np.ndarray, evidence: np.ndarray, records: int) -> Self:
        label = _labels(average_linkage(first, second, evidence, np.zeros(records), _LOOSE_MERGE), records)
        others, reach = np.bincount(label)[label] - 1, _REACH
        while reach > 8 and np.minimum(others / 2, reach).sum() > _ALL_PAIRS + 2 * records:
            reach //= 2
        mixed = np.argsort(scramble(np.arange(records))).astype(np.int32)
        ours, theirs = (mixed[each] for each in pairs_within(label[mixed], reach))
        held = np.bincount(np.concatenate([ours, theirs]), minlength=records)
        keys = np.sort(pair_keys(np.minimum(ours, theirs), np.maximum(ours, theirs)))
        return cls(label, np.where(others > 0, held / np.maximum(others, 1), 1), keys)

    def stands_for(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """How many pairs each of these is a sample of."""
        return np.where(self.label[first] == self.label[second], 1 / self.coverage[first], 1)


def average_linkage(
    first: np.ndarray, second: np.ndarray, evidence: np.ndarray, coverage: np.ndarray, lowest: float = _LOWEST_MERGE
) -> list[Merges]:
    """The dendrogram, as rounds of merges down to a mean probability of `lowest`.

    `coverage` is, for each record, the share of its likely partners that it was compared with. Pairs
    that are absent beyond that count as non-matches. In each round, all clusters that are each other's
    nearest merge at once, which for average linkage gives the same tree as merging one pair at a time.
    """
    records = len(coverage)
    size, coverage = np.ones(records), coverage.copy()
    # One "no" between two clusters outweighs any number of "yes".
    decided = (evidence >= CERTAIN) - 1e9 * (evidence <= -CERTAIN)
    sums = np.stack([expit(evidence.astype(np.float64)), np.ones(len(first)), decided])
    rounds = []
    while len(first):
        total, count, decided = sums
        count = np.maximum(count, size[first] * size[second] * np.minimum(coverage[first], coverage[second]))
        count = np.maximum(
            count, np.minimum(size[first] * size[second], _FEWEST_PAIRS * np.minimum(size[first], size[second]))
        )
        mean = np.where(decided > 0, np.maximum(total / count, _CONFIRMED), total / count * (decided == 0))
        near = np.flatnonzero(mean >= lowest)
        ours, theirs = first[near], second[near]
        rank = np.ceil(mean[near] / _TIE) + scramble(pair_keys(ours, theirs)) / 2.0**64
        best = np.maximum(group_max(ours, rank, records), group_max(theirs, rank, records))
        merge = near[(rank == best[ours]) & (rank == best[theirs])]
        kept, gone = first[merge], second[merge]
        rounds.append(Merges(kept, gone, _merge_odds(mean[merge], count[merge])))
        size[kept] += size[gone]
        coverage[kept] = np.minimum(coverage[kept], coverage[gone])
        into = rounds[-1].mapping(records)
        # A cluster with no neighbour near enough is finished, and so are its edges.
        going_on = np.flatnonzero((best[first] >= 0) & (best[second] >= 0) & (into[first] != into[second]))
        first, second, sums = _summed(into[first[going_on]], into[second[going_on]], sums, going_on)
    above = np.full(records, -np.inf)
    for merges in reversed(rounds):
        merges.height[:] = above[merges.kept] = above[merges.gone] = np.maximum(merges.height, above[merges.kept])
    return rounds


def _merge_odds(mean: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Several pairs that lean one way are surer than one, though far from independent."""
    root = np.sqrt(pairs)
    return (logit(np.clip(mean, 1e-7, 1 - 1e-7)) + _MISSED_PAIRS * (1 - 1 / root)) * np.minimum(root, _SUREST_MERGE)


def _summed(
    first: np.ndarray, second: np.ndarray, sums: np.ndarray, index: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Make one edge of those that now join the same two clusters. `index` gives each one's column of `sums`."""
    keys = pair_keys(np.minimum(first, second), np.maximum(first, second))
    order = np.argsort(keys)
    keys = keys[order]
    starts = run_starts(keys)
    return *split_keys(keys[starts]), np.add.reduceat(sums.take(index[order], axis=1), starts, axis=1) if len(
        keys
    ) else sums


def _labels(rounds: list[Merges], records: int) -> np.ndarray:
    label = np.arange(records, dtype=np.int32)
    for merges in reversed(rounds):
        label[merges.gone] = label[merges.kept]
    return label
