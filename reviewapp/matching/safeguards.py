"""Pairs that a person must see, whatever their score."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from reviewapp.matching.arrays import group_max
from reviewapp.matching.clusters import Meetings
from reviewapp.matching.comparing.pairs import SAME_LEVEL, Compared
from reviewapp.matching.features import is_wordy
from reviewapp.matching.look_alikes import (
    Pairs,
    borne_out,
    find_relatives,
    find_versions,
    name_alone,
    other_words,
    similar_names,
)
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import Flag
from reviewapp.matching.settings import LinkType
from reviewapp.matching.values import Sides
from reviewapp.tables.kinds import Kind

# Log odds that are in the possible zone, unless the lead has moved the lines.
LEAST_POSSIBLE = float(np.log(0.12 / 0.88))
MOST_POSSIBLE = float(np.log(0.85 / 0.15))

_STRONG = 3.0
_SURE = 7.0
_SIBLINGS = np.array([0.5, -0.7], np.float32)  # their most evidence, with and without a shared contact


@dataclass(frozen=True)
class Safeguards:
    """For each pair, the bounds on what the model may make of it. Evidence is in log odds."""

    flags: np.ndarray  # of `Flag`
    is_held: np.ndarray  # at most a possible link
    needs_support: np.ndarray  # likewise, unless other pairs join the same two clusters
    floor: np.ndarray  # of the evidence
    ceiling: np.ndarray
    untaught_ceiling: np.ndarray  # of the evidence before answers, which may teach otherwise
    reason: np.ndarray  # the flag to show if the evidence is above that

    @classmethod
    def of(cls, prepared: Prepared, compared: Compared, odds_against_twins: float, *, only_flags: bool = False) -> Self:
        pairs = Pairs(prepared, compared)
        flags, family = find_relatives(pairs)
        one_word, namesakes = name_alone(pairs)
        family |= one_word
        unbounded, nothing = np.full(len(compared), np.inf, np.float32), np.zeros_like(flags)
        if only_flags:
            return cls(flags, nothing > 0, nothing > 0, -unbounded, unbounded, unbounded, nothing)
        versions, floor = find_versions(pairs), _identical_rows_floor(prepared, compared)
        siblings, needs_support = other_words(pairs)
        needs_support |= similar_names(pairs)
        two_people = np.where(borne_out(pairs, flags), np.float32(LEAST_POSSIBLE), unbounded)
        if prepared.sides.right:
            flags |= np.uint8(Flag.VERSIONS) * versions
            return cls(flags, family | namesakes | versions, needs_support, floor, unbounded, two_people, nothing)
        # Several doubtful pairs would add up to a sure merge of two clusters, so none may be better than even.
        reason = np.uint8(Flag.SIBLINGS) * siblings | np.uint8(Flag.VERSIONS) * versions
        # A shared phone or email tips the best guess on siblings to a link.
        untaught = np.where(siblings, np.where(pairs.agree(prepared.roles.contacts), *_SIBLINGS), unbounded)
        untaught = np.minimum(untaught, np.where(versions, 0, two_people))
        untaught[flags > 0] = np.minimum(untaught[flags > 0], odds_against_twins)
        return cls(flags, family | namesakes, needs_support, floor, np.where(family, 0, unbounded), untaught, reason)

    def unsupported(self, meetings: Meetings | None) -> np.ndarray:
        if not meetings:
            return self.needs_support
        merge = meetings.merge + 1
        return self.needs_support & (np.bincount(merge, ~self.needs_support)[merge] == 0)

    def with_more(self, more: Self) -> Self:
        return type(self)(
            *(np.concatenate([getattr(self, each.name), getattr(more, each.name)]) for each in fields(self))
        )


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
    # A whole name counts as a given name and a surname do.
    worth = [each.is_telling * (1 + (each.kind is Kind.NAME and is_wordy(each))) for each in prepared.values]
    full = same[list(roles.naming + roles.dates)].all(0) & (np.array(worth) @ same >= 3)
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
