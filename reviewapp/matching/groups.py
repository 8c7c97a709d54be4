"""Groups of one file's records that may be one entity. Inside each, pairs that no pass proposed are compared too."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from reviewapp.matching.arrays import distinct, pairs_within, scramble
from reviewapp.matching.clusters import Members, cut
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.similarity.tokens import ranges

Odds = Callable[[np.ndarray, np.ndarray], np.ndarray]  # the log odds of any pairs (first, second)

_CORE = 0.5  # mean probability of the candidate pairs that join two parts of a core
_LOOSE = 0.1  # and of the fair samples that join two parts of a group
_NEIGHBOURS = -2.0  # log odds of a pair that makes its two cores worth a sample
_SAMPLE = 6  # pairs between two cores
_REACH = 100  # most pairs that a record starts within its group
_ALL_PAIRS = 1_500_000  # within groups, beyond two for each record


@dataclass(frozen=True)
class Groups:
    """A small group has all its pairs compared, and a large one a sample."""

    label: np.ndarray  # (records,)
    coverage: np.ndarray  # (records,): the share of the others in its group that it is paired with
    keys: np.ndarray  # of the pairs, sorted

    @classmethod
    def find(cls, first: np.ndarray, second: np.ndarray, evidence: np.ndarray, mass: np.ndarray, odds: Odds) -> Self:
        """Candidates are chosen for their likeness, and would chain unrelated records if joined loosely.

        So they only form tight cores. Neighbouring cores then join if a fair sample of their pairs bears it out.
        """
        unknown = np.zeros(len(mass))  # the pairs that no pass proposed are no evidence either way
        core = cut(first, second, evidence, Members(mass, unknown), _CORE)
        near = np.flatnonzero((evidence > _NEIGHBOURS) & (core[first] != core[second]))
        ours, theirs = split_keys(distinct(pair_keys(*_ordered(core[first[near]], core[second[near]]))))
        cores = Members(np.ones(len(mass)), unknown)
        return cls.of(cut(ours, theirs, _sampled_odds(core, ours, theirs, odds), cores, _LOOSE)[core])

    @classmethod
    def of(cls, label: np.ndarray) -> Self:
        records, others, reach = len(label), np.bincount(label)[label] - 1, _REACH
        while reach > 8 and np.minimum(others / 2, reach).sum() > _ALL_PAIRS + 2 * records:
            reach //= 2
        mixed = np.argsort(scramble(np.arange(records))).astype(np.int32)
        ours, theirs = (mixed[each] for each in pairs_within(label[mixed], reach))
        held = np.bincount(np.concatenate([ours, theirs]), minlength=records)
        keys = np.sort(pair_keys(*_ordered(ours, theirs)))
        return cls(label, np.where(others > 0, held / np.maximum(others, 1), 1), keys)

    def stands_for(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """How many pairs each of these is a sample of."""
        return np.where(self.label[first] == self.label[second], 1 / self.coverage[first], 1)


def _sampled_odds(core: np.ndarray, ours: np.ndarray, theirs: np.ndarray, odds: Odds) -> np.ndarray:
    """For each two cores, the log odds of the mean probability of a few pairs drawn from between them."""
    sizes = np.bincount(core, minlength=len(core))
    members = np.lexsort((scramble(np.arange(len(core))), core)).astype(np.int32)
    starts = np.cumsum(sizes) - sizes
    draws = np.minimum(np.maximum(sizes[ours], sizes[theirs]), _SAMPLE)
    meeting, turn = np.repeat(np.arange(len(ours)), draws), ranges(ours.astype(np.int64) + theirs, draws)
    drawn = (members[starts[each] + turn % sizes[each]] for each in (ours[meeting], theirs[meeting]))
    return logit(np.bincount(meeting, expit(odds(*_ordered(*drawn))), len(ours)) / draws)


def _ordered(ours: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.minimum(ours, theirs), np.maximum(ours, theirs)
