"""The parameters of the learned edit distance, and how Baum-Welch's M step estimates them.

Characters are drawn by their frequency in the column, which is counted afresh and never saved. What is learned is
how often gaps and substitutions occur, and the *lift* of particular ones: how much commoner they are than the
characters' frequencies would make them. The model is the same in both directions.
"""

import string
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from reviewapp.errors import SettingsError

# Capitals count as small letters, and every other byte as one last symbol.
ALPHABET = string.ascii_lowercase + string.digits + " .,-/'&@#()"
SYMBOLS = len(ALPHABET) + 1

MIN_RATE = 1e-6
MAX_LIFT = 1e4
# The prior counts for as much as this many aligned characters, gap characters, and sightings of an edit.
_PRIOR_ALIGNED = 40
_PRIOR_GAPS = 10
_PRIOR_SIGHTINGS = 3


@dataclass(frozen=True)
class EditModel:
    """The defaults are the prior: about one slip in ten characters, and gaps of two or three."""

    substitution: float = 0.05  # that two aligned characters differ
    gap_start: float = 0.06  # that a gap, in either string, follows two aligned characters
    gap_extend: float = 0.6  # that a gap goes on
    gap_switch: float = 0.04  # that a gap in the other string follows it
    lifts: Mapping[str, float] = field(default_factory=dict)  # "e": dropping it; "ck": one for the other; else 1

    def to_parameters(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_parameters(cls, parameters: Any) -> Self:
        """From JSON data that may have been edited."""
        try:
            model = cls(**parameters)
            if model._is_valid():
                return model
        except TypeError, AttributeError, OverflowError:
            pass
        raise SettingsError("The saved model's learned edit distance is damaged.")

    def moves(self) -> np.ndarray:
        """(3, 3): the transition probabilities between the states of `pair_hmm`."""
        start, extend, switch = self.gap_start, self.gap_extend, self.gap_switch
        close = 1 - extend - switch
        return np.array([[1 - start, start / 2, start / 2], [close, extend, switch], [close, switch, extend]])

    def odds(self, frequency: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each emission's probability over that in random strings: (SYMBOLS, SYMBOLS) paired, (SYMBOLS,) in a gap."""
        paired, gap = 1 - np.eye(SYMBOLS), np.ones(SYMBOLS)
        for edit, lift in self.lifts.items():
            if len(edit) == 1:
                gap[_place(edit)] = lift
            else:
                paired[_place(edit)] = paired[_place(edit[::-1])] = lift
        paired *= self.substitution / (frequency @ paired @ frequency)
        copy = (1 - self.substitution) / frequency
        np.fill_diagonal(paired, copy)
        # No edit may be better evidence than keeping the characters.
        return np.minimum(paired, np.sqrt(np.outer(copy, copy))), np.minimum(gap / (gap @ frequency), np.sqrt(copy))

    def _is_valid(self) -> bool:
        rates = (self.substitution, self.gap_start, self.gap_extend, self.gap_switch, self.gap_extend + self.gap_switch)
        return all(MIN_RATE <= rate <= 1 - MIN_RATE for rate in rates) and all(
            is_single_edit(edit) and 1 / MAX_LIFT <= lift <= MAX_LIFT for edit, lift in self.lifts.items()
        )


PRIOR = EditModel()


def is_single_edit(edit: str) -> bool:
    """Whether this can be a key of `EditModel.lifts`."""
    return 1 <= len(edit) == len(set(edit)) <= 2 and all(character in ALPHABET for character in edit)


def symbols_of(characters: np.ndarray) -> np.ndarray:
    places = [ALPHABET.find(chr(byte).lower()) % SYMBOLS for byte in range(256)]
    return np.array(places, np.uint8)[characters]


def estimate(
    moves: np.ndarray, paired: np.ndarray, gap: np.ndarray, frequency: np.ndarray, edits: Iterable[str]
) -> EditModel:
    """The model for these expected counts, shrunk toward the prior. Only `edits` get a lift of their own."""
    changed = np.triu(paired + paired.T, 1)
    chance = np.triu(np.outer(frequency, frequency), 1)
    edits = sorted(edits)
    return EditModel(
        substitution=_shrunk(changed.sum(), paired.sum(), PRIOR.substitution, _PRIOR_ALIGNED),
        gap_start=_shrunk(moves[0, 1:].sum(), moves[0].sum(), PRIOR.gap_start, _PRIOR_ALIGNED),
        gap_extend=_shrunk(moves[1, 1] + moves[2, 2], moves[1:].sum(), PRIOR.gap_extend, _PRIOR_GAPS),
        gap_switch=_shrunk(moves[1, 2] + moves[2, 1], moves[1:].sum(), PRIOR.gap_switch, _PRIOR_GAPS),
        lifts=_lifts(gap, frequency, [edit for edit in edits if len(edit) == 1])
        | _lifts(changed, chance, [edit for edit in edits if len(edit) == 2]),
    )


def _place(edit: str) -> tuple[int, ...]:
    return tuple(ALPHABET.index(character) for character in edit)


def _shrunk(count: float, total: float, prior: float, strength: float) -> float:
    return max(float((count + prior * strength) / (total + strength)), MIN_RATE)


def _lifts(seen: np.ndarray, chance: np.ndarray, edits: list[str]) -> dict[str, float]:
    """Seen over expected for each edit, relative to that of all the others together."""
    expected = seen.sum() * chance / chance.sum()
    places = [tuple(sorted(_place(edit))) for edit in edits]
    others_seen = seen.sum() - sum(seen[place] for place in places)
    others_expected = expected.sum() - sum(expected[place] for place in places)
    others = (others_seen + _PRIOR_SIGHTINGS) / (others_expected + _PRIOR_SIGHTINGS)
    lifts = ((seen + _PRIOR_SIGHTINGS) / (expected + _PRIOR_SIGHTINGS) / others).clip(1 / MAX_LIFT, MAX_LIFT)
    return {edit: round(float(lifts[place]), 4) for edit, place in zip(edits, places, strict=True)}
