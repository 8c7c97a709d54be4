"""The signs that two records, though much alike, are of different people or things."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from reviewapp.matching.comparing.names import ALL_ALIKE, CLOSE, OTHER_PART
from reviewapp.matching.comparing.outcomes import DIFFERENT, SAME, SWAPPED, Outcome, agrees
from reviewapp.matching.comparing.pairs import SAME_LEVEL, Compared
from reviewapp.matching.comparing.quantities import OTHER_YEAR
from reviewapp.matching.comparing.words import OwnWords, are_two_names, expected_namesakes
from reviewapp.matching.features import WordFeatures, is_wordy
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import Flag
from reviewapp.tables.kinds import Kind

_GENERATION = 15 * 10_000  # years, as a difference of yyyymmdd numbers
_NAMESAKES = 0.01  # expected in the table, from which a name alone is no proof


@dataclass(frozen=True)
class Pairs:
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
        return self.any(fields, agrees)

    def generation_apart(self, field: int) -> np.ndarray:
        dates = np.append(self.prepared.values[field].numbers, np.nan)
        ours, theirs = self.prepared.comparisons.codes(field, self.compared)
        # A date that could not be read may be any distance from the other.
        is_near = abs(dates[ours] - dates[theirs]) < _GENERATION
        return self.any([field], lambda outcome: outcome is DIFFERENT) & ~is_near


def find_relatives(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's twin and parent-child flags, and whether its records could be two members of one family."""
    roles = pairs.prepared.roles
    surnames, whole_names = pairs.fields(Kind.SURNAME), pairs.fields(Kind.NAME)
    own_name = (pairs.fields(Kind.GIVEN_NAME) or whole_names)[:1]
    family = pairs.agree(surnames) | pairs.any(own_name, lambda outcome: outcome is OTHER_PART)
    same_home = pairs.agree([*pairs.fields(Kind.ADDRESS), *roles.contacts])
    born_together = pairs.any(roles.dates, lambda outcome: outcome is SAME)
    # Twins are often given names that are alike, such as Christian and Christopher.
    other_name = pairs.any(own_name, lambda outcome: outcome.loose or outcome in (CLOSE, ALL_ALIKE))
    twins = (family | same_home) & born_together & other_name
    parent = pairs.agree(own_name) & same_home
    parent &= pairs.generation_apart(roles.dates[0]) if roles.dates else False
    nothing_personal = family & ~pairs.agree([*own_name, *whole_names, *roles.middle_names, *roles.dates])
    unidentified = ~pairs.agree(roles.identifiers)
    flags = np.uint8(Flag.TWINS) * twins | np.uint8(Flag.PARENT_CHILD) * parent
    return flags * unidentified, (twins | parent | nothing_personal) & unidentified


def borne_out(pairs: Pairs, flags: np.ndarray) -> np.ndarray:
    """Those possible parents and children who each have another partner with their own names and birth date.

    A wrong date is seldom written twice. Twins get no such test, since a second given name is.
    """
    are_relatives = flags & np.uint8(Flag.PARENT_CHILD) > 0
    if not are_relatives.any():
        return are_relatives
    compared, roles = pairs.compared, pairs.prepared.roles
    is_same = np.all([pairs.agree([field]) for field in roles.naming + roles.dates], axis=0) & ~are_relatives
    has_partner = compared.best_of_records(is_same.astype(np.float32), pairs.prepared.sides.records) > 0
    return are_relatives & has_partner[compared.first] & has_partner[compared.second]


def name_alone(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """Pairs with too little beside a whole name: those where it is a single word, and those where it is common."""
    prepared, roles = pairs.prepared, pairs.prepared.roles
    for field in set(roles.naming[:1]) & set(pairs.fields(Kind.NAME)):
        if is_wordy(values := prepared.values[field]):
            ours, theirs = prepared.comparisons.codes(field, pairs.compared)
            others = {i for i, each in enumerate(prepared.values) if each.is_telling} - {field}
            is_single = np.append(np.diff(values.words[0].indptr) == 1, False)
            one_word = (is_single[ours] | is_single[theirs]) & ~pairs.agree(
                sorted(others - {*roles.places, *roles.contacts})
            )
            if not prepared.is_text:  # Fellegi-Sunter weighs a name's rarity itself
                return one_word, np.zeros_like(one_word)
            is_common = np.append(expected_namesakes(values) > _NAMESAKES, False)
            return one_word, (is_common[ours] | is_common[theirs]) & ~pairs.agree(sorted(others))
    nothing = np.zeros(len(pairs.compared), bool)
    return nothing, nothing


def similar_names(pairs: Pairs) -> np.ndarray:
    """In one file: two names that are spelled alike, with no date or identifier to show that one is a slip.

    Between two files, each loses to its true partner.
    """
    prepared, roles = pairs.prepared, pairs.prepared.roles
    found = np.zeros(len(pairs.compared), bool)
    for field in (pairs.fields(Kind.GIVEN_NAME) or pairs.fields(Kind.NAME))[: not prepared.sides.right]:
        is_alike = pairs.agree([field]) & ~pairs.any([field], lambda outcome: outcome in (SAME, SWAPPED))
        index = np.flatnonzero(is_alike & ~pairs.agree(roles.dates + roles.identifiers))
        found[index] = are_two_names(prepared.values[field], *prepared.comparisons.codes(field, pairs.compared, index))
    return found


def find_versions(pairs: Pairs) -> np.ndarray:
    """Pairs compared as text whose date or amount plainly differs, as with two editions or sizes of one thing."""
    telling = pairs.fields(Kind.DATE, Kind.NUMBER) if pairs.prepared.is_text else []
    differ = pairs.any(telling, lambda outcome: outcome in (DIFFERENT, OTHER_YEAR))
    return differ & ~pairs.agree(pairs.prepared.roles.identifiers)


def other_words(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """Names and titles that differ in whole words: those that are likely siblings, and those that need support.

    Siblings are such as sister companies, or two volumes of one work. Between two files they lose to their true
    partners, but one file has nothing to tell them by until there are answers.
    """
    prepared, compared, roles = pairs.prepared, pairs.compared, pairs.prepared.roles
    siblings, needs_support = np.zeros((2, len(compared)), bool)
    for field in set(roles.naming[:1]) & set(pairs.fields(Kind.ORGANISATION, Kind.TEXT)):
        values = prepared.values[field]
        # Two sources' listings of one thing nearly always differ in some words, and have other columns to go by.
        if prepared.sides.right and values.kind is Kind.TEXT and len(prepared.values) > 1:
            continue
        unequal = np.flatnonzero((compared.levels[field] > SAME_LEVEL) & ~pairs.agree(roles.identifiers))
        if prepared.model_codes:
            unequal = unequal[prepared.model_codes.agreement(compared.first[unequal], compared.second[unequal]) < 0.5]
        codes = prepared.comparisons.codes(field, compared, unequal)
        own = OwnWords(values)(*codes)
        needs_support[unequal] = own.all(0) if prepared.sides.right else own.any(0)
        if not prepared.sides.right:
            is_loose = pairs.any([field], lambda outcome: outcome.loose)[unequal]
            differs = is_loose if values.kind is Kind.ORGANISATION else own.all(0)
            siblings[unequal] = differs | (WordFeatures(values)(*codes)["numbers conflict"] > 0)
    others = [i for i in {*pairs.fields(Kind.CODE, Kind.ADDRESS), *roles.contacts} if prepared.values[i].is_telling]
    return siblings, needs_support & ~pairs.agree(others)
