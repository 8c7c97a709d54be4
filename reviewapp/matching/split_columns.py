"""Find the columns of one table that the other table keeps in one: given name and surname, or number and street."""

import numpy as np
import pyarrow.compute as pc

from reviewapp.matching.sources import Source, joined
from reviewapp.tables.cleaning import clean
from reviewapp.tables.headers import NAME_PARTS, RELATIVES, header_likeness
from reviewapp.tables.kinds import Kind
from reviewapp.tables.likeness import likeness
from reviewapp.tables.strings import Words, mask

_LEAST_GAIN = 0.02  # in likeness to the whole, for one more part
_STRONG_RIVAL = 0.8  # a column that scores this with another is left for that one


def completed(part: Source, whole: Source, free: dict[int, Source], rivals: np.ndarray) -> Source:
    """Join to `part` the `free` columns of its table that the other table keeps inside `whole`, and remove them.

    `rivals` is each free column's best score with a column that is still unpaired.
    """
    if {part.kind, whole.kind} & {Kind.DATE, Kind.NUMBER, Kind.LONG_TEXT}:
        return part
    parts, current = [part], part
    offered = [index for index in free if rivals[index] < _STRONG_RIVAL and not free[index].content.is_numbering]
    while offered and whole.signature.mean_words > current.signature.mean_words + 0.3:
        trials = {index: joined([*parts, free[index]], whole.meaning, whole.kind) for index in offered}
        gains = {
            index: likeness(trial.signature, whole.signature) + _belongs(free[index], part, whole)
            for index, trial in trials.items()
        }
        best = max(gains, key=lambda index: gains[index])
        if gains[best] < likeness(current.signature, whole.signature) + _LEAST_GAIN:
            break
        current = trials[best]
        parts.append(free.pop(best))
        offered.remove(best)
    return joined(_in_order(parts, whole), whole.meaning, whole.kind) if len(parts) > 1 else part


def _in_order(parts: list[Source], whole: Source) -> list[Source]:
    """As they stand in the whole values. Two surnames, which the values cannot tell apart, go by their headers."""
    places = [_position(part, whole) + 0.1 * ("second" in part.meaning) for part in parts]
    return [parts[index] for index in np.argsort(places, kind="stable")]


def _belongs(column: Source, part: Source, whole: Source) -> float:
    """What the headers add to the case for joining `column` to `part`; a small table's values say too little."""
    if column.meaning & RELATIVES != part.meaning & RELATIVES or header_likeness(column.meaning, whole.meaning) == -1:
        return -1.0
    if column.kind is Kind.CATEGORY:  # a sex or an initial fits anywhere by its shape, so it must be seen there
        words, found = _found(column, whole)
        if words.any(found).mean() < 0.3 * column.filled:
            return -1.0
    is_name = part.meaning & NAME_PARTS and not whole.meaning & NAME_PARTS and column.meaning & {"given", "surname"}
    is_address = whole.kind is Kind.ADDRESS and column.meaning & {"house", "street"}
    return 0.2 if is_name or is_address else 0.0


def _position(part: Source, whole: Source) -> float:
    """Where in the whole values the words of `part` stand, from 0 at the start to 1 at the end."""
    words, found = _found(part, whole)
    place = (np.arange(len(words.owner)) - np.searchsorted(words.owner, words.owner) + 0.5) / words.counts[words.owner]
    return float(place[found].mean()) if found.any() else 0.5


def _found(part: Source, whole: Source) -> tuple[Words, np.ndarray]:
    """The words of the whole values, and which of them are also words of `part`."""
    words, known = (Words.split(clean(each.values, Kind.TEXT)) for each in (whole, part))
    return words, mask(pc.is_in(words.text, known.text))
