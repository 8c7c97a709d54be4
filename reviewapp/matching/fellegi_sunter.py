"""The model of Fellegi and Sunter (1969), fitted by EM as in Winkler (1988).

Given a pair's class, its fields are independent. A plain match draws each field's level from m, and a random pair
from u. The other classes mix the two, field by field:

- matches who have moved share what names them, and perhaps nothing else;
- near misses, such as two members of a household, differ in what names them and share much of the rest;
- namesakes share their names, and nothing else.

Logs are natural.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit

from reviewapp.matching.arrays import chunks, in_parallel
from reviewapp.matching.comparing.outcomes import DIFFERENT, Outcome
from reviewapp.matching.comparing.pairs import MISSING_LEVEL, SAME_LEVEL, Compared, Comparisons
from reviewapp.matching.results import Agreement
from reviewapp.matching.roles import Roles
from reviewapp.matching.values import Sides, Values
from reviewapp.progress import SILENT, Progress
from reviewapp.tables.kinds import PART_KINDS, PERSONAL_KINDS, Kind

STAGE = "Learning the field weights"
MATCH, MOVED, RANDOM, HOUSEHOLD = range(4)  # the classes; households are the first of any near misses
RARITIES = 64  # steps in which a value's rarity is counted
_USUAL_RARITY = 16
_RARITY = (np.arange(RARITIES) - _USUAL_RARITY) / 4  # the log of how much rarer than usual a value is, at each step
_PRIOR_MATCHES = 20  # the usual m counts for as many pairs
_PRIOR_PAIRS = 300  # and the usual u for as many
_TWINS = 0.04  # at most this share of near misses agree in a field that tells them apart
_USUAL_TWINS = 0.01
# The most matches, as a share, that are only loosely alike in a field of this kind that names them.
_MOST_UNLIKE = dict.fromkeys((*PERSONAL_KINDS, Kind.DATE), 0.2) | {Kind.ORGANISATION: 0.3}
_MOST_MOVED = 0.25  # for each plain match
_FEWEST_MOVED_FIRMS = 0.2  # with only a name to go by, EM cannot tell them from chance agreement and would drop them
_SAME_PLACE = 0.2  # at most this share of those who have moved keep a part of their address


def cells(comparisons: Comparisons, compared: Compared, progress: Progress = SILENT) -> np.ndarray:
    """(fields, pairs) uint16: each level with the rarity of the value agreed on, as `level * RARITIES + step`."""
    found = compared.levels.astype(np.uint16) * RARITIES + _USUAL_RARITY

    def add_rarity(field: int) -> None:
        values = comparisons.values[field]
        same = np.flatnonzero(compared.levels[field] == SAME_LEVEL)
        found[field][same] += _steps(values.rarity[comparisons.codes(field, compared, same)[0]])
        if values.kind in PART_KINDS:
            # A common name has more look-alikes too, though not in proportion.
            alike = np.flatnonzero(comparisons.where(field, compared, lambda each: each.agreement is Agreement.SIMILAR))
            ours, theirs = comparisons.codes(field, compared, alike)
            found[field][alike] += _steps(np.minimum(values.rarity[ours], values.rarity[theirs]) / 2)

    in_parallel(add_rarity, range(len(found)), progress, STAGE)
    return found


def _steps(rarity: np.ndarray) -> np.ndarray:
    """Steps from the usual rarity. A negative one wraps round, and comes right when added."""
    steps = np.clip(np.round(4 * rarity), -_USUAL_RARITY, RARITIES - _USUAL_RARITY - 1)
    return steps.astype(np.int16).view(np.uint16)


@dataclass(frozen=True)
class FellegiSunter:
    m: tuple[np.ndarray, ...]  # for each field, P(level | match, not missing)
    u: tuple[np.ndarray, ...]  # and P(level | random pair, not missing)
    shared: np.ndarray  # (classes, fields): the probability that the field follows m
    alike: tuple[np.ndarray, ...]  # for each field, (classes, levels): the probability of a mere likeness
    sizes: np.ndarray  # (classes,) expected pairs

    @property
    def matches(self) -> float:
        return float(self.sizes[:RANDOM].sum())

    @property
    def odds_against_twins(self) -> float:
        """Log odds that a pair which differs only in its given name, or in its birth date, is a match.

        EM cannot tell such matches from twins and namesake children, so this rests on the usual share of each.
        """
        return float(np.log(DIFFERENT.m * self.matches / (_USUAL_TWINS * self.sizes[HOUSEHOLD:][:1].sum() + 1e-9)))

    def level_shares(self, field: int) -> tuple[np.ndarray, np.ndarray]:
        """The field's m over all classes of matches, and its u over all classes of non-matches."""
        pairs = self.sizes[:, None] * self.sources[field].sum(0)[:, :, _USUAL_RARITY]
        return _shares(pairs[:RANDOM].sum(0)), _shares(pairs[RANDOM:].sum(0))

    def field_weights(self, field: int) -> np.ndarray:
        """log(m / u) for each of the field's cells; 0 where it is missing."""
        return self._weights[field]

    def evidence(self, cells: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
        """Each pair's log odds of being a match."""
        parts = in_parallel(lambda chunk: self.classify(cells[:, chunk])[0], chunks(cells.shape[1]), progress, STAGE)
        return np.concatenate(parts)

    def classify(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log odds of a match, and (classes, pairs) each class's share of the matches or of the non-matches."""
        total = np.tile(np.log(self.sizes).astype(np.float32), (cells.shape[1], 1))
        for table, cell in zip(self._log_likelihoods, cells, strict=True):
            total += table.take(cell, axis=0)
        shares = np.ascontiguousarray(total.T)
        return _normalise(shares[:RANDOM]) - _normalise(shares[RANDOM:]), shares

    @cached_property
    def sources(self) -> list[np.ndarray]:
        """For each field, (3, classes, levels, rarities): the likelihood that comes from m, mere likeness, and u."""
        found = []
        for m, u, shared, alike in zip(self.m, self.u, self.shared.T[..., None], self.alike, strict=True):
            random = np.maximum(1 - shared - alike.sum(1, keepdims=True), 1e-3 * (shared < 1))
            by_level = np.stack([shared * m, alike, random * u])
            found.append(by_level[..., None] * np.exp(np.outer([0, 0, -1], _RARITY))[:, None, None])
        return found

    @cached_property
    def _likelihoods(self) -> list[np.ndarray]:
        """For each field, (cells, classes); 1 where it is missing."""
        found = [np.ascontiguousarray(each.sum(0).reshape(len(self.sizes), -1).T) for each in self.sources]
        for each in found:
            each[:RARITIES] = 1
        return found

    @cached_property
    def _log_likelihoods(self) -> list[np.ndarray]:
        return [np.log(each).astype(np.float32) for each in self._likelihoods]

    @cached_property
    def _weights(self) -> list[np.ndarray]:
        def mean(likelihood: np.ndarray, classes: slice) -> np.ndarray:
            return np.average(likelihood[:, classes], 1, self.sizes[classes])

        ratios = (mean(each, slice(RANDOM)) / mean(each, slice(RANDOM, None)) for each in self._likelihoods)
        return [np.log(each).astype(np.float32) for each in ratios]


@dataclass(frozen=True)
class Estimator:
    """The E and M steps, with what is believed before any pair is seen."""

    usual: FellegiSunter
    bounds: tuple[np.ndarray, np.ndarray]  # of `shared`; they keep each class to its meaning
    loose: tuple[np.ndarray, ...]  # for each field, a mask of the levels of a mere likeness
    most_unlike: tuple[float, ...]  # and the share of the matches that can have them
    fewest_moved: float  # for each plain match
    elsewhere: tuple[np.ndarray, ...]  # level counts among the pairs that are not candidates
    missed: float  # matches that are not candidates

    @classmethod
    def prepare(
        cls, comparisons: Comparisons, roles: Roles, sides: Sides, random: Compared, others: float, missed: float = 0
    ) -> Self:
        """`random` is a sample of the non-matches that are not candidates, of which there are `others`."""
        least, most = _classes(comparisons.values, roles)
        shared = np.full(least.shape, 0.7)
        # The two classes that live apart start from sharing little, or they would learn just what the others do.
        shared[MOVED] = shared[RANDOM + 1 + len(roles.naming) :][:1] = 0.3
        # So do households, or they would get no pairs in a table with many columns of personal detail.
        shared[HOUSEHOLD:][least[HOUSEHOLD:].any(1)] = 0.3
        shared = np.clip(shared, least, most)
        loose = [np.array([each.loose for each in outcomes]) for outcomes in comparisons.outcomes]
        matches = 0.2 * min(sides.left, sides.right or sides.left)
        usual = FellegiSunter(
            m=tuple(_shares(np.array([each.m for each in outcomes])) for outcomes in comparisons.outcomes),
            u=tuple(map(_usual_u, comparisons.values, comparisons.outcomes, strict=True)),
            shared=shared,
            alike=tuple(np.outer(most[:, i] == _TWINS, 0.4 * each / each.sum()) for i, each in enumerate(loose)),
            sizes=np.array(
                [matches + missed, 0.1 * matches, max(sides.pairs, 1), *[matches] * len(most[RANDOM + 1 :])]
            ),
        )
        elsewhere = tuple(others / max(len(random), 1) * counts for counts in _level_counts(random, usual))
        kinds = [each.kind for each in comparisons.values]
        unlike = tuple(_MOST_UNLIKE.get(kind, 1) if i in roles.identity else 1 for i, kind in enumerate(kinds))
        are_firms = {kinds[i] for i in roles.naming} == {Kind.ORGANISATION}
        return cls(usual, (least, most), tuple(loose), unlike, _FEWEST_MOVED_FIRMS * are_firms, elsewhere, missed)

    def start(self, candidates: Compared) -> FellegiSunter:
        """Before the first step, every candidate counts toward u."""
        counts = _level_counts(candidates, self.usual)
        return replace(self.usual, u=tuple(self._u(field, count) for field, count in enumerate(counts)))

    def expect(self, model: FellegiSunter, cells: np.ndarray, context: np.ndarray) -> np.ndarray:
        """(classes, pairs): each class's probability. `context` is what rivals add to a pair's log odds."""
        evidence, membership = model.classify(cells)
        match = expit(evidence + context)
        membership[:RANDOM] *= match
        membership[RANDOM:] *= 1 - match
        return membership

    def maximise(self, model: FellegiSunter, cells: np.ndarray, membership: np.ndarray) -> FellegiSunter:
        """`membership` is (classes, pairs): how many pairs of each class these pairs stand for."""
        m, u, alike, shared = [], [], [], model.shared.copy()
        membership = membership.astype(np.float64)
        for field, cell in enumerate(cells.astype(np.intp)):
            sources = model.sources[field]
            counts = np.array([np.bincount(cell, each, sources[0, 0].size) for each in membership])
            counts[:, :RARITIES] = 0  # missing
            from_m, from_likeness, from_u = (sources / sources.sum(0) * counts.reshape(sources[0].shape)).sum(-1)
            m.append(self._m(field, from_m[:RANDOM].sum(0)))
            u.append(self._u(field, from_u[RANDOM:].sum(0)))
            shared[:, field] = (from_m.sum(1) + self.usual.shared[:, field]) / (counts.sum(1) + 1)
            alike.append((from_likeness + self.usual.alike[field]) / (counts.sum(1, keepdims=True) + 1))
        sizes = membership.sum(1) + 0.01
        sizes[MATCH] += self.missed
        sizes[MOVED] = np.clip(sizes[MOVED], self.fewest_moved * sizes[MATCH], _MOST_MOVED * sizes[MATCH])
        sizes[RANDOM] = max(self.usual.sizes[RANDOM] - sizes.sum() + sizes[RANDOM], 1)
        return FellegiSunter(tuple(m), tuple(u), np.clip(shared, *self.bounds), tuple(alike), sizes)

    def _m(self, field: int, among_matches: np.ndarray) -> np.ndarray:
        """Most matches agree in what names them. Where matches are rare, EM would otherwise call households matches."""
        m, loose = _shares(among_matches + _PRIOR_MATCHES * self.usual.m[field]), self.loose[field]
        share, most = m[loose].sum(), self.most_unlike[field]
        return m if share <= most else _shares(m * np.where(loose, most / share, (1 - most) / (1 - share)))

    def _u(self, field: int, among_candidates: np.ndarray) -> np.ndarray:
        counts = among_candidates + self.elsewhere[field] + _PRIOR_PAIRS * self.usual.u[field]
        # A rare level can be absent from the sample, but is never much rarer than exact agreement.
        return _shares(np.maximum(counts, min(0.3 * counts[SAME_LEVEL], 1e-4 * counts.sum())))


def _classes(values: Sequence[Values], roles: Roles) -> tuple[np.ndarray, np.ndarray]:
    """(classes, fields): the least and the most probability with which each class may share each field."""
    everything = np.ones(len(values))
    most = [everything, everything.copy(), 0 * everything]
    most[MOVED][list(roles.places)] = _SAME_PLACE
    people = sum(values[i].kind in PERSONAL_KINDS for i in roles.naming)
    for field in (*roles.naming, *roles.naming[: people > 0]) if len(values) > 1 else ():
        most.append(0.999 * everything)
        most[-1][[field, *roles.dates]], most[-1][list(roles.identifiers)] = _TWINS, 0
    if sum(each.kind in PERSONAL_KINDS for each in values) > 1:
        most.append(0.999 * np.array([each.kind in {*PERSONAL_KINDS, Kind.CATEGORY} for each in values]))
    least = np.zeros((len(most), len(values)))
    least[MATCH] = least[MOVED, list(roles.identity)] = 1
    if people > 1:  # a household, and relatives who live apart
        least[RANDOM + 3, roles.naming[1]] = 0.9
        addresses = np.flatnonzero([each.kind is Kind.ADDRESS for each in values])[:1]
        least[HOUSEHOLD, addresses], most[RANDOM + 3][list(roles.places)] = 0.9, 0
    return least, np.array(most)


def _normalise(logs: np.ndarray) -> np.ndarray:
    """Turn (classes, pairs) logs into shares, in place, and give the log of their sum."""
    top = logs.max(0)
    np.exp(logs - top, out=logs)
    total = logs.sum(0)
    logs /= total
    return top + np.log(total)


def _level_counts(compared: Compared, model: FellegiSunter) -> list[np.ndarray]:
    return [np.bincount(levels, minlength=len(m)) for levels, m in zip(compared.levels, model.m, strict=True)]


def _shares(counts: np.ndarray) -> np.ndarray:
    """Shares of the levels other than "missing", whose own entry is never used."""
    shares = np.maximum(counts / counts[MISSING_LEVEL + 1 :].sum(), 1e-15)
    shares[MISSING_LEVEL] = 1
    return shares


def _usual_u(values: Values, outcomes: Sequence[Outcome]) -> np.ndarray:
    same = values.chance if values.kind is Kind.CATEGORY else min(values.chance, 0.002)
    return _shares(np.array([0.0, same, *[0.002] * (len(outcomes) - 3), 1 - same]))
