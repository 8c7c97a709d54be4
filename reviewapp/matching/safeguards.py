"""Pairs that a person must see, whatever their score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from reviewapp.matching.arrays import group_max
from reviewapp.matching.comparing.names import CLOSE, OTHER_PART
from reviewapp.matching.comparing.outcomes import DIFFERENT, MISSING, SAME, Outcome
from reviewapp.matching.comparing.pairs import SAME_LEVEL, Compared
from reviewapp.matching.comparing.quantities import OTHER_YEAR
from reviewapp.matching.features import WordFeatures, is_wordy
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import Flag
from reviewapp.matching.settings import LinkType
from reviewapp.matching.values import Sides
from reviewapp.tables.kinds import Kind

# Log odds that are in the possible zone, unless the lead has moved the lines.
LEAST_POSSIBLE = float(np.log(0.12 / 0.88))
MOST_POSSIBLE = float(np.log(0.85 / 0.15))

_GENERATION = 15 * 10_000  # years, as a difference of yyyymmdd numbers
_STRONG = 3.0
_SURE = 7.0


@dataclass(frozen=True)
class Safeguards:
    """For each pair, the bounds on what the model may make of it. Evidence is in log odds."""

    flags: np.ndarray  # of `Flag`
    is_held: np.ndarray  # at most a possible link
    floor: np.ndarray  # of the evidence
    ceiling: np.ndarray
    untaught_ceiling: np.ndarray  # of the evidence before answers, which may teach otherwise
    reason: np.ndarray  # the flag to show if the evidence is above that

    @classmethod
    def of(cls, prepared: Prepared, compared: Compared, odds_against_twins: float, *, only_flags: bool = False) -> Self:
        pairs = _Pairs(prepared, compared)
        flags, family = _relatives(pairs)
        family |= _one_word_only(pairs)
        unbounded, nothing = np.full(len(compared), np.inf, np.float32), np.zeros_like(flags)
        if only_flags:
            return cls(flags, nothing > 0, -unbounded, unbounded, unbounded, nothing)
        versions, floor = _versions(pairs), _identical_rows_floor(prepared, compared)
        if prepared.sides.right:
            return cls(
                flags | np.uint8(Flag.VERSIONS) * versions, family | versions, floor, unbounded, unbounded, nothing
            )
        # Several doubtful pairs would add up to a sure merge of two clusters, so none may be better than even.
        siblings = _sibling_ceiling(pairs)
        reason = np.uint8(Flag.SIBLINGS) * (siblings < np.inf) | np.uint8(Flag.VERSIONS) * versions
        untaught = np.minimum(siblings, np.where(versions, 0, unbounded))
        untaught[flags > 0] = np.minimum(untaught[flags > 0], odds_against_twins)
        return cls(flags, family, floor, np.where(family, 0, unbounded), untaught, reason)

    def with_more(self, more: Self) -> Self:
        return type(self)(
            *(np.concatenate([getattr(self, each.name), getattr(more, each.name)]) for each in fields(self))
        )


@dataclass(frozen=True)
class _Pairs:
    prepared: Prepared
    compared: Compared

    def fields(self, *kinds: Kind) -> list[int]:
        return [i for i, each in enumerate(self.prepared.values) if each.kind in kinds]

    def any(self, fields: Sequence[int], test: Callable[[Outcome], bool]) -> np.ndarray:
        found = np.zeros(len(self.compared), bool)
        for field in fields:
            found |= self.prepared.comparisons.where(field, self.compared, test)
        return found

    def agree(self, fields: Sequence[int]) -> np.ndarray:
        return self.any(fields, lambda outcome: not outcome.loose and outcome is not MISSING)

    def generation_apart(self, field: int) -> np.ndarray:
        dates = np.append(self.prepared.values[field].numbers, np.nan)
        ours, theirs = self.prepared.comparisons.codes(field, self.compared)
        return self.any([field], lambda outcome: outcome is DIFFERENT) & (
            abs(dates[ours] - dates[theirs]) >= _GENERATION
        )


def _relatives(pairs: _Pairs) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's twin and parent-child flags, and whether its records could be two members of one family."""
    roles = pairs.prepared.roles
    surnames, whole_names = pairs.fields(Kind.SURNAME), pairs.fields(Kind.NAME)
    own_name = (pairs.fields(Kind.GIVEN_NAME) or whole_names)[:1]
    family = pairs.agree(surnames) | pairs.any(own_name, lambda outcome: outcome is OTHER_PART)
    born_together = pairs.any(roles.dates, lambda outcome: outcome is SAME)
    # Twins are often given names that are alike, such as Christian and Christopher.
    twins = family & born_together & pairs.any(own_name, lambda outcome: outcome.loose or outcome is CLOSE)
    parent = pairs.agree(own_name) & pairs.agree(pairs.fields(Kind.ADDRESS))
    parent &= pairs.generation_apart(roles.dates[0]) if roles.dates else False
    nothing_personal = family & ~pairs.agree([*own_name, *whole_names, *roles.middle_names, *roles.dates])
    unidentified = ~pairs.agree(roles.identifiers)
    flags = np.uint8(Flag.TWINS) * twins | np.uint8(Flag.PARENT_CHILD) * parent
    return flags * unidentified, (twins | parent | nothing_personal) & unidentified


def _one_word_only(pairs: _Pairs) -> np.ndarray:
    """In a list of people's whole names: pairs in which one is a single word, with nothing else to go by."""
    found = np.zeros(len(pairs.compared), bool)
    for field in pairs.fields(Kind.NAME)[:1] if pairs.prepared.is_text else []:
        values = pairs.prepared.values[field]
        is_single = np.append(np.diff(values.words[0].indptr) == 1, False)
        if is_wordy(values):
            ours, theirs = pairs.prepared.comparisons.codes(field, pairs.compared)
            others = [i for i, each in enumerate(pairs.prepared.values) if i != field and each.is_telling]
            found = (is_single[ours] | is_single[theirs]) & ~pairs.agree(others)
    return found


def _versions(pairs: _Pairs) -> np.ndarray:
    """Pairs compared as text whose date or amount plainly differs, as with two editions or sizes of one thing."""
    telling = pairs.fields(Kind.DATE, Kind.NUMBER) if pairs.prepared.is_text else []
    differ = pairs.any(telling, lambda outcome: outcome in (DIFFERENT, OTHER_YEAR))
    return differ & ~pairs.agree(pairs.prepared.roles.identifiers)


def _sibling_ceiling(pairs: _Pairs) -> np.ndarray:
    """The most no-label evidence, in one file, for sister companies and for titles with different numbers.

    Between two files such look-alikes lose to their true partners, but one file has nothing to tell them by until
    there are answers. A shared phone or email tips the best guess to a link.
    """
    prepared, compared, roles = pairs.prepared, pairs.compared, pairs.prepared.roles
    siblings = np.zeros(len(compared), bool)
    for field in roles.naming[:1]:
        values = prepared.values[field]
        if values.kind in (Kind.ORGANISATION, Kind.TEXT):
            unequal = np.flatnonzero(compared.levels[field] > SAME_LEVEL)
            words = WordFeatures(values)(*prepared.comparisons.codes(field, compared, unequal))
            siblings[unequal] = words["numbers conflict"] > 0
        if values.kind is Kind.ORGANISATION:
            siblings |= pairs.any([field], lambda outcome: outcome.loose)
    siblings &= ~pairs.agree(roles.identifiers)
    if prepared.model_codes:  # one code, written with other hyphens
        siblings[siblings] = prepared.model_codes.agreement(compared.first[siblings], compared.second[siblings]) < 0.5
    return np.where(siblings, np.where(pairs.agree(roles.contacts), 0.5, -0.7), np.inf).astype(np.float32)


def _identical_rows_floor(prepared: Prepared, compared: Compared) -> np.ndarray:
    """The least evidence for two named records that differ in nothing, however seldom the table has a match.

    Full records are a link, and sparse ones a possible link.
    """
    floor = np.full(len(compared), -np.inf, np.float32)
    index = np.flatnonzero((compared.levels <= SAME_LEVEL).all(0))
    same, roles = compared.levels[:, index] == SAME_LEVEL, prepared.roles
    identical = same[list(roles.naming)].any(0) & (same.sum(0) >= 2)
    for values in prepared.values:
        identical &= (values.codes[0][compared.first[index]] < 0) == (values.codes[0][compared.second[index]] < 0)
    full = same[list(roles.naming + roles.dates)].all(0) & (
        same[[each.is_telling for each in prepared.values]].sum(0) >= 3
    )
    floor[index[identical]] = np.where(full[identical], _SURE, -1)
    return floor


def ties(compared: Compared, evidence: np.ndarray, odds: np.ndarray, link_type: LinkType, sides: Sides) -> np.ndarray:
    """Strong pairs that stand level with a rival, for a record that can have only one partner."""
    tied = np.zeros(len(odds), bool)
    strong = np.flatnonzero((evidence > _STRONG) & (odds > -8))
    single = (link_type.left_has_one_partner, link_type.right_has_one_partner)
    for side, limited in zip((compared.first[strong], compared.second[strong]), single, strict=True):
        top = limited & (odds[strong] >= group_max(side, odds[strong], sides.records)[side] - 1e-4)
        tied[strong] |= top & (np.bincount(side[top], minlength=sides.records)[side] > 1)
    return tied
