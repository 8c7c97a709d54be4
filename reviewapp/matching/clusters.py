"""Average-linkage clustering of one file's records, over the pairs that were compared."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from reviewapp.matching.arrays import group_max, run_starts, scramble
from reviewapp.matching.results import pair_keys

CERTAIN = 1000.0  # evidence of this size, for or against, is a decision and binds the clusters
_CONFIRMED = 0.9  # the mean that a "yes" gives two clusters: any higher, and it would tear its records out of them
_LOWEST_MERGE = 0.03
_TIE = 0.02  # means this close count as equal, so that a large cluster forms in few rounds
_FEWEST_PAIRS = 0.7  # for each record of the smaller cluster; so that one pair cannot chain two clusters
_SUREST_MERGE = 3  # times the log odds of its mean probability
_MISSED_PAIRS = 0.25  # log odds: even in a true cluster, some pairs have too little in common to look like matches
_NEGLIGIBLE = -4.5  # log odds of a pair that counts as absent
_APART = float(logit(_LOWEST_MERGE))  # added to the log odds of a pair whose clusters never meet


@dataclass(frozen=True)
class Members:
    """How each record counts in the mean between two clusters."""

    mass: np.ndarray  # a sparse record says little about who its cluster is, and so weighs less
    coverage: np.ndarray  # the share of its likely partners that it was compared with; other absent pairs count as 0


@dataclass(frozen=True)
class Merges:
    """Clusters that merge in one round. A cluster goes by the number of one of its records."""

    kept: np.ndarray
    gone: np.ndarray
    height: np.ndarray  # log odds, no lower than those of the merges above it
    joined: np.ndarray  # pairs of records, compared or not, that it brings together

    def mapping(self, records: int) -> np.ndarray:
        into = np.arange(records)
        into[self.gone] = self.kept
        return into


@dataclass(frozen=True)
class Meetings:
    """For each pair, the merge that puts its records in one cluster."""

    odds: np.ndarray
    merge: np.ndarray  # a number that the pairs of one merge share; -1 if the records never meet
    joined: np.ndarray  # how many pairs of records that merge brings together


@dataclass(frozen=True)
class ClusterSupport:
    """Each pair's odds once its records' clusters have had their say. Odds are natural logs."""

    first: np.ndarray
    second: np.ndarray
    members: Members

    leverage = 2.0  # how far the odds of a usual merge move with those of its pairs

    def posterior(self, evidence: np.ndarray, matches: float, rounds: int = 0) -> np.ndarray:
        return self.meetings(evidence).odds

    def meetings(self, evidence: np.ndarray) -> Meetings:
        records = len(self.members.mass)
        tree = average_linkage(self.first, self.second, evidence, self.members)
        label = _labels(tree, records)
        merge = np.full(len(evidence), -1, np.int32)
        waiting = np.flatnonzero(label[self.first] == label[self.second])
        first, second = self.first[waiting], self.second[waiting]
        height, joined = np.zeros((2, records + 1))
        number = np.zeros(records, np.int32)
        for merges in tree:
            # A cluster goes only once, so its number serves as that of the merge.
            height[merges.gone], joined[merges.gone], number[merges.kept] = merges.height, merges.joined, merges.gone
            into = merges.mapping(records)
            first, second = into[first], into[second]
            met = first == second
            merge[waiting[met]] = number[first[met]]
            waiting, first, second = waiting[~met], first[~met], second[~met]
        return Meetings(np.where(merge >= 0, height[merge], np.minimum(evidence, 0) + _APART), merge, joined[merge])


def cut(first: np.ndarray, second: np.ndarray, evidence: np.ndarray, members: Members, mean: float) -> np.ndarray:
    """Each record's cluster, when merging stops at this mean probability."""
    return _labels(average_linkage(first, second, evidence, members, mean), len(members.mass))


def average_linkage(
    first: np.ndarray, second: np.ndarray, evidence: np.ndarray, members: Members, lowest: float = _LOWEST_MERGE
) -> list[Merges]:
    """The dendrogram, as rounds of merges down to a mean probability of `lowest`.

    In each round, all clusters that are each other's nearest merge at once, which for average linkage gives the same
    tree as merging one pair at a time.
    """
    counted = np.flatnonzero((evidence > _NEGLIGIBLE) | (evidence <= -CERTAIN))
    # NumPy would convert narrower indexes at every use.
    first, second, evidence = first[counted].astype(np.intp), second[counted].astype(np.intp), evidence[counted]
    records = len(members.mass)
    size, mass, coverage = np.ones(records), members.mass.copy(), members.coverage.copy()
    weight = mass[first] * mass[second]
    # One "no" between two clusters outweighs any number of "yes".
    decided = (evidence >= CERTAIN) - 1e9 * (evidence <= -CERTAIN)
    sums = np.stack([weight * np.where(decided > 0, _CONFIRMED, expit(evidence.astype(np.float64))), weight, decided])
    rounds = []
    while len(first):
        total, weight, decided = sums
        expected = np.maximum(
            np.minimum(coverage[first], coverage[second]), _FEWEST_PAIRS / np.maximum(size[first], size[second])
        )
        weight = np.maximum(weight, mass[first] * mass[second] * expected)
        mean = np.where(decided > 0, np.maximum(total / weight, _CONFIRMED), total / weight * (decided == 0))
        near = np.flatnonzero(mean >= lowest)
        ours, theirs = first[near], second[near]
        rank = np.ceil(mean[near] / _TIE) + scramble(pair_keys(ours, theirs)) / 2.0**64
        best = np.maximum(group_max(ours, rank, records), group_max(theirs, rank, records))
        merge = near[(rank == best[ours]) & (rank == best[theirs])]
        kept, gone = first[merge], second[merge]
        joined = size[kept] * size[gone]
        height = _merge_odds(mean[merge], joined * weight[merge] / (mass[kept] * mass[gone]))
        rounds.append(Merges(kept, gone, height, joined))
        size[kept] += size[gone]
        mass[kept] += mass[gone]
        coverage[kept] = np.minimum(coverage[kept], coverage[gone])
        into = rounds[-1].mapping(records)
        # A cluster with no neighbour near enough is finished, and so are its edges.
        into[best < 0] = -1
        first, second = into[first], into[second]
        going_on = np.flatnonzero((first != second) & (first >= 0) & (second >= 0))
        first, second, sums = _summed(first[going_on], second[going_on], sums, going_on)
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
    edge = np.full(sums.shape[1], len(starts))
    edge[index[order]] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(keys)))
    return (
        keys[starts] >> 32,
        keys[starts] & 0xFFFFFFFF,
        np.array([np.bincount(edge, each, len(starts) + 1)[:-1] for each in sums]),
    )


def _labels(rounds: list[Merges], records: int) -> np.ndarray:
    label = np.arange(records, dtype=np.int32)
    for merges in reversed(rounds):
        label[merges.gone] = label[merges.kept]
    return label
