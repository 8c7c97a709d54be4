"""Find the fields that describe a record and not its subject, such as an account number or the date of entry.

They differ even between duplicates. The models expect matches to agree, and would take every duplicate for a near miss.
A field is tested on anchors: pairs that the names alone, or with an address or birth date, show to be likely matches.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from reviewapp.matching.arrays import distinct, scramble
from reviewapp.matching.candidates import exact_pairs, rarest_word
from reviewapp.matching.comparing.outcomes import agrees
from reviewapp.matching.comparing.pairs import MISSING_LEVEL, SAME_LEVEL, Compared, Comparisons
from reviewapp.matching.features import is_wordy
from reviewapp.matching.results import split_keys
from reviewapp.matching.roles import Roles, headers_of, holds_births
from reviewapp.matching.values import Sides, Values
from reviewapp.tables.headers import RELATIVES
from reviewapp.tables.kinds import PART_KINDS, PERSONAL_KINDS, Kind

# In a file with no duplicates, these are all that tells a father from his son.
_PERSONAL = {"birth", "death", "sex", "national", "measure", "middle", "suffix", *RELATIVES}
_CLERICAL = {"created", "updated", "modified", "entered", "added", "imported", "registered", "scraped"}
_FEWEST_ANCHORS = 8
_SAMPLE = 2000
_MOST_TEXTS = 4  # that are tried as the name of a thing
_ALIKE = 0.6 * 255  # similarity
_BEYOND_CHANCE = 10  # times as many anchors as exact agreement by chance would make
_SLIGHT = 0.03  # share of the anchors that may be alike in an idle field, beyond chance
_WIDEST_ERROR = 0.25


def idle_fields(comparisons: Comparisons, roles: Roles, sides: Sides) -> frozenset[int]:
    values, test = comparisons.values, _Test(comparisons, sides)
    details = {*roles.places, *roles.contacts, *(i for i, each in enumerate(values) if holds_births(each))}
    details -= {i for i in details if "website" in headers_of(values[i])}  # which may be that of one shop's listing
    suspects = {i for i, each in enumerate(values) if i not in details and not _always_counts(each)}
    if not roles.naming or not suspects - set(roles.naming):
        return frozenset()
    if values[roles.naming[0]].kind in PERSONAL_KINDS:
        names, anchors = roles.naming, test.same_people(roles.naming, details)
    else:
        names, anchors = test.same_things(roles.naming, suspects)
    idle = test.unrelated(suspects - set(names), anchors)
    # Among a payer's many payments, the few that match are lost. They show in pairs that share an amount or a code.
    for field in sorted(idle):
        if field in idle and values[field].is_telling and len(found := test.borne_out(field, names)):
            idle = test.unrelated(idle - {field}, found) if len(found) >= _FEWEST_ANCHORS else idle - {field}
    return frozenset(idle if details else idle - _marking_occasions(values, idle))


def _marking_occasions(values: Sequence[Values], idle: set[int]) -> set[int]:
    """Where nothing matches, one payer's payments or one title's editions are the anchors, and must stay apart."""
    dates = {i for i in idle if values[i].kind is Kind.DATE and not headers_of(values[i]) & _CLERICAL}
    if dates and (amounts := {i for i in idle if values[i].kind is Kind.NUMBER}):
        return dates | amounts
    return {i for i in dates if headers_of(values[i]) == {"date"} or not np.any(values[i].numbers % 100 > 0)}


def _always_counts(field: Values) -> bool:
    """A lead who has chosen a metric for a field wants it compared."""
    return bool(field.field.metric or field.kind in PART_KINDS or headers_of(field) & _PERSONAL)


@dataclass(frozen=True)
class _Test:
    comparisons: Comparisons
    sides: Sides

    def same_people(self, names: Sequence[int], details: set[int]) -> Compared:
        """Pairs that agree in the names and the most telling detail, if there are far more than chance would make."""
        values = self.comparisons.values
        usable = [i for i in sorted(details) if values[i].is_telling and values[i].filled > 0.5]
        key = [*names, *sorted(usable, key=lambda i: values[i].chance)[:1]]
        # One of the fields may have a slip.
        proposed = self._sharing([values[i].codes[:1] for i in part] for part in combinations(key, len(key) - 1 or 1))
        pairs = self._sampled(proposed)
        agree = np.all([self.comparisons.where(i, pairs, agrees) for i in key], axis=0)
        by_chance = self.sides.pairs * math.prod(values[i].chance for i in key) if usable else 0
        is_beyond_chance = agree.sum() * len(proposed) > _BEYOND_CHANCE * by_chance * len(pairs)
        is_whole_name = len(names) > 1 or is_wordy(values[names[0]])  # a surname and an address would make housemates
        return pairs.take(np.flatnonzero(agree & is_beyond_chance & is_whole_name))

    def same_things(self, naming: tuple[int, ...], suspects: set[int]) -> tuple[tuple[int, ...], Compared]:
        """The text that names the records, and pairs alike in it. Remarks are as varied as titles, but never alike."""
        values = self.comparisons.values
        texts = [i for i in sorted(suspects) if values[i].kind is Kind.TEXT and values[i].is_telling]
        texts = [i for i in texts if values[i].filled > 0.5 and i not in naming][:_MOST_TEXTS]
        for field in [naming[0], *texts]:
            word = np.append(rarest_word(values[field]), -1).astype(np.int32)[values[field].codes[:1]]
            pairs = self._sampled(self._sharing([[values[field].codes[:1]], [word]]))
            anchors = pairs.take(np.flatnonzero(pairs.similarity[field] > _ALIKE))
            if len(anchors) >= _FEWEST_ANCHORS:
                return naming if field in naming else (field,), anchors
        return naming, self._sampled(np.empty(0, np.int64))

    def unrelated(self, fields: set[int], anchors: Compared) -> set[int]:
        """Those of the fields that are no more alike on the anchors than on the same records paired wrongly."""
        shuffled = self._shuffled(anchors)
        return {i for i in fields if _is_no_closer(anchors.levels[i], shuffled.levels[i])}

    def borne_out(self, field: int, names: Sequence[int]) -> Compared:
        """The pairs that share the field and are alike in name too, if they are more than chance would make."""
        pairs = self._sampled(self._sharing([[self.comparisons.values[field].codes]]))
        seen, by_chance = ((each.similarity[list(names)] > _ALIKE).all(0) for each in (pairs, self._shuffled(pairs)))
        is_beyond_chance = seen.sum() > by_chance.sum() + 3 * np.sqrt(2 * by_chance.sum() + 1) or seen.all()
        return pairs.take(np.flatnonzero(seen & is_beyond_chance))

    def _sharing(self, keys: Iterable[list[np.ndarray]]) -> np.ndarray:
        """Pairs that share any of the keys, from the rarest values up."""
        return distinct(np.concatenate([exact_pairs(parts, self.sides, _SAMPLE) for parts in keys]))

    def _sampled(self, keys: np.ndarray) -> Compared:
        return self.comparisons.compare(*split_keys(keys[np.argsort(scramble(keys))[:_SAMPLE]]))

    def _shuffled(self, pairs: Compared) -> Compared:
        first, second = pairs.first.copy(), pairs.second.copy()
        if not self.sides.right:  # records are numbered by their content, so the lower values would all be on one side
            first[::2], second[::2] = pairs.second[::2], pairs.first[::2]
        return self.comparisons.compare(first, np.roll(second, 1))


def _is_no_closer(seen: np.ndarray, by_chance: np.ndarray) -> bool:
    """Kolmogorov and Smirnov's test on a field's levels, which run from the closest. False if the pairs are too few."""
    seen, by_chance = seen[seen != MISSING_LEVEL], by_chance[by_chance != MISSING_LEVEL]
    if (count := min(len(seen), len(by_chance))) < _FEWEST_ANCHORS:
        return False
    ours, theirs = (np.bincount(each, minlength=256).cumsum() / len(each) for each in (seen, by_chance))
    error = 2.5 * np.sqrt((ours * (1 - ours) + theirs * (1 - theirs)) / count)
    return bool(error[SAME_LEVEL] < _WIDEST_ERROR and (ours - theirs < _SLIGHT + error).all())
