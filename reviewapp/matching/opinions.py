"""Ways to score pairs that need no fitting, for where Fellegi-Sunter has too little to learn from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from reviewapp.matching import combination
from reviewapp.matching.arrays import distinct, group_max, positions
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.comparing.texts import SLIPS
from reviewapp.matching.features import Columns, is_wordy
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.record_text import RecordText
from reviewapp.matching.results import pair_keys
from reviewapp.matching.settings import Settings
from reviewapp.matching.values import Sides
from reviewapp.tables.kinds import PERSONAL_KINDS, Kind

Given = tuple[np.ndarray, np.ndarray, np.ndarray]  # left, right and log2 odds of pairs scored elsewhere

# Only a start, which self-training moves to where each table's matches are.
_EVEN_ODDS = 0.58  # similarity
_STEEPNESS = 9
_USUAL_RUNNER_UP = 0.4
_UNLIKE = 30.0  # log odds against a pair with nothing in common
_MODEL_CODE = 6  # log odds of sharing a code that no other record has
_SLIPPED = 0.9  # the most similarity that agreement but for slips can give
_TEXTS = (Kind.TEXT, Kind.ORGANISATION, Kind.ADDRESS)
_CROWDING = 6  # log odds lost when the runners-up are a whole unit more similar


@dataclass(frozen=True)
class Opinion:
    odds: Callable[[Compared], np.ndarray]  # of each pair taken alone, as natural logs
    method: str
    of_text_only: bool = False


class Likeness:
    """The cosines of whole records, and how near each record's runner-up among `pairs` comes."""

    _MIX = np.array([0.5, 0.25, 0.25], np.float32)

    def __init__(self, text: RecordText, pairs: Compared, prepared: Prepared) -> None:
        sides = prepared.sides
        self._text, self._two_files = text, bool(sides.right)
        self._has_columns, self._codes = len(prepared.values) > 1, prepared.model_codes
        self._names = [i for i in prepared.roles.naming[:1] if prepared.values[i].kind in PERSONAL_KINDS]
        self._comparisons = prepared.comparisons
        self._texts = [i for i, each in enumerate(prepared.values) if each.kind in _TEXTS and each.filled > 0.3]
        self._keys, self._known = pair_keys(pairs.first, pairs.second), text.similarities(pairs.first, pairs.second)
        self._runner_up = _second_best(pairs, self._similarity(pairs), sides.records)
        self._shift = 0.0
        self._shift = _rarity_shift(pairs, self.odds(pairs), sides)

    def odds(self, pairs: Compared) -> np.ndarray:
        odds = _odds(self._similarity(pairs)) - _CROWDING * self._crowding(pairs) + self._shift
        return odds + _MODEL_CODE * self._codes.agreement(pairs.first, pairs.second) if self._codes else odds

    def features(self, pairs: Compared, with_crowding: bool) -> Columns:
        names = ("letters of the record", "words of the record", "words of all its text")
        columns = dict(zip(names, self._cosines(pairs) - 0.5, strict=True))
        if self._has_columns:  # a maker or a model may stand in another column of the other record
            found = [self._text.coverage(pairs.first, pairs.second), self._text.coverage(pairs.second, pairs.first)]
            ours, theirs = found if self._two_files else np.sort(found, axis=0)
            columns |= {"words found in the other": ours - 0.5, "words of the other found": theirs - 0.5}
        if self._codes:
            columns["model code"] = self._codes.agreement(pairs.first, pairs.second)
        return columns | {"look-alikes": self._crowding(pairs)} if with_crowding else columns

    def _similarity(self, pairs: Compared) -> np.ndarray:
        similarity = self._MIX @ self._cosines(pairs)
        similarity = np.maximum(similarity, self._as_typed(pairs))
        # Nicknames and initials share few letters with their names. The power makes one differing word count for much.
        for field in self._names:
            similarity = 0.3 * similarity + 0.7 * (pairs.similarity[field] / np.float32(255)) ** 4
        return similarity

    def _as_typed(self, pairs: Compared) -> np.ndarray:
        """The likeness of records that differ only in typing slips, else 0. TF-IDF takes each for a rare new word."""
        if len(self._texts) < 2:  # with no other text to bear it out, one letter may well make another name
            return np.zeros(len(pairs), np.float32)
        likeness = pairs.similarity[self._texts] / np.float32(255)
        slips = [self._comparisons.where(i, pairs, lambda outcome: outcome is SLIPS) for i in self._texts]
        return _SLIPPED * likeness.mean(0) * ((likeness == 1) | slips).all(0)

    def _crowding(self, pairs: Compared) -> np.ndarray:
        """Likeness counts for less among look-alikes. In one file those are the record's own duplicates."""
        return self._two_files * ((self._runner_up[pairs.first] + self._runner_up[pairs.second]) / 2 - _USUAL_RUNNER_UP)

    def _cosines(self, pairs: Compared) -> np.ndarray:
        index = positions(self._keys, pair_keys(pairs.first, pairs.second))
        cosines, new = np.empty((len(self._MIX), len(pairs)), np.float32), index < 0
        cosines[:, ~new] = self._known[:, index[~new]]
        cosines[:, new] = self._text.similarities(pairs.first[new], pairs.second[new])
        return cosines


def text_opinion(likeness: Likeness) -> Opinion:
    method = "Records were compared as text, since they have few fields such as surnames, addresses, dates or codes."
    return Opinion(likeness.odds, method, of_text_only=True)


def fixed_combination(prepared: Prepared, settings: Settings, candidates: Compared, usual_odds: np.ndarray) -> Opinion:
    """The lead's combination ranks the pairs. It has no scale of its own, so each rank takes that rank's usual odds."""
    # Mostly blank columns would drown the rest.
    values = [each for each in prepared.values if each.filled > 0.3] or prepared.values
    columns = [each.of_records() for each in values]
    if settings.combination == "average":
        metrics = [each.field.metric or ("soft-tf-idf" if is_wordy(each) else "levenshtein") for each in values]
        measure = partial(combination.average, columns, metrics)
        method = "Pairs were scored by the average similarity of their fields, as chosen in the settings."
    else:
        metric = next((each.field.metric for each in prepared.values if each.field.metric), "soft-tf-idf")
        measure = partial(combination.single_string, columns, metric)
        method = f"Each record was joined into one string and compared by {metric}, as chosen in the settings."
    # A point at 0 keeps the scale defined when there are no candidates.
    grades, counts = np.unique(np.append(measure(candidates.first, candidates.second), 0), return_counts=True)
    odds = np.append(-_UNLIKE, np.sort(usual_odds).clip(-_UNLIKE))[np.cumsum(counts) - 1 - counts // 2]
    return Opinion(lambda pairs: np.interp(measure(pairs.first, pairs.second), grades, odds).astype(np.float32), method)


def imported(prepared: Prepared, given: Given) -> tuple[np.ndarray, Opinion]:
    """The pairs' sorted keys and their scores. Any other pair that a reviewer names starts from even odds."""
    listed = pair_keys(*prepared.inner(*given[:2]))
    keys = distinct(listed)
    odds = np.zeros(len(keys) + 1, np.float32)
    odds[positions(keys, listed)] = np.clip(given[2] * np.log(2), -100, 100)
    method = "Pairs and their scores were imported from another program."
    return keys, Opinion(lambda pairs: odds[positions(keys, pair_keys(pairs.first, pairs.second))], method)


def _odds(similarity: np.ndarray) -> np.ndarray:
    return (_STEEPNESS * np.log((similarity + 0.02) / _EVEN_ODDS)).astype(np.float32)


def _rarity_shift(pairs: Compared, odds: np.ndarray, sides: Sides) -> float:
    """The odds suit tables in which a quarter of the records have a partner. Where fewer do, likeness means less."""
    side = pairs.second if 0 < sides.right < sides.left else pairs.first
    best, shift = group_max(side, odds, sides.records), 0.0
    for _ in range(10):
        shift = np.log(np.clip(4 * expit(best + shift).sum() / min(sides.left, sides.right or sides.left), 0.08, 1))
    return float(shift)


def _second_best(pairs: Compared, similarity: np.ndarray, records: int) -> np.ndarray:
    record, both = np.concatenate([pairs.first, pairs.second]), np.concatenate([similarity, similarity])
    best = group_max(record, both, records, 0)
    top = both == best[record]
    tied = np.bincount(record[top], minlength=records) > 1
    return np.where(tied, best, group_max(record[~top], both[~top], records, 0))
