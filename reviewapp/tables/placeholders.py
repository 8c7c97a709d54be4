"""Find the values that only stand where a real one is missing."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from reviewapp.tables import vocabulary
from reviewapp.tables.cleaning import clean, letters_and_digits
from reviewapp.tables.dates import parse_dates
from reviewapp.tables.kinds import PERSONAL_KINDS, Kind
from reviewapp.tables.strings import among, flat, lengths, matches

# The first days of common calendars: of spreadsheets, databases and forms.
_DEFAULT_DATES = (19000101, 19000100, 18991230, 18991231, 18000101, 17530101, 11111111, 20991231)
_IMPOSSIBLE_DATE = r"^(0+|9+|99991231|31129999|12319999|00010101|01010001|110001)(t?[0-9]{6}z?)?$"
_NO_CODE = r"^(0+|9{7,}|x{2,}|0?123456789?0?|(no|none|unknown|test|email|mail|noreply){2,}(com|org|net))$"
_REPEATED_DIGIT = "^(" + "|".join(f"{digit}{{5,}}" for digit in range(1, 10)) + ")$"
# What spreadsheets and databases write in place of a value.
_ERROR_MARK = r"^\s*(#(NAME\?|(VALUE|REF|NUM|NULL|DIV/0|SPILL|CALC)!)|\\N)\s*$"
# A long number that a spreadsheet has cut to six digits, which strangers then share.
_ROUNDED_CODE = r"^\d([.,]\d{1,5})?E\+\d\d$"
_SPIKE_FACTOR = 10
_MOST_SPIKES = 3


def find_placeholders(
    values: pa.Array, counts: np.ndarray, kind: Kind, is_real: Callable[[str], bool] | None = None
) -> np.ndarray:
    """Which of one column's distinct `values`, each held by `counts` rows, mean "missing". Blanks are among them.

    `is_real` may vouch for a value whose only fault is that it is very frequent.
    """
    values, counts = flat(values), np.asarray(counts)
    bare = letters_and_digits(values)
    found = (lengths(bare) == 0) | matches(values, _ERROR_MARK) | _placeholder_words(values, bare, counts, kind)
    if kind is Kind.DATE:
        found |= matches(bare, _IMPOSSIBLE_DATE) | np.isin(parse_dates(values), _DEFAULT_DATES)
    elif kind is Kind.CODE:
        found |= matches(bare, _NO_CODE) | _repeated(bare, counts, _REPEATED_DIGIT) | among(values, ["-1"])
        found |= matches(values, _ROUNDED_CODE)
    elif kind is Kind.NUMBER:
        found |= _repeated(values, counts, r"^(-9{3,}|9{6,})$")
    if kind in (Kind.DATE, Kind.CODE):
        for spike in np.flatnonzero(_spikes(np.where(found, 0, counts), near_unique=kind is Kind.CODE)):
            found[spike] = not (is_real and is_real(values[spike].as_py()))
    return found


def _placeholder_words(values: pa.Array, bare: pa.Array, counts: np.ndarray, kind: Kind) -> np.ndarray:
    certain, doubtful = vocabulary.words("placeholders"), vocabulary.words("placeholders-or-names")
    found = among(bare, [word.replace(" ", "") for word in (*certain, *doubtful)] + ["xxx", "xxxx", "xxxxx"])
    suspects = np.flatnonzero(found)
    text = clean(values.take(suspects), Kind.TEXT)
    # Two letters are a placeholder only with a mark between them: "n/d" is one, North Dakota is not.
    found[suspects] = (lengths(bare.take(suspects)) > 2) | among(text, (*certain, *doubtful))
    if kind in PERSONAL_KINDS:
        # Null and Na are surnames. Only an export's habit makes them common, and it does not write them as names.
        common = counts[suspects] >= max(5, 0.01 * counts.sum())
        habit = common & ~matches(values.take(suspects), r"^\s*N[a-z]{1,2}\s*$")
        found[suspects] &= ~among(text, doubtful) | habit
    return found


def _repeated(values: pa.Array, counts: np.ndarray, pattern: str) -> np.ndarray:
    """Values like 11111 are real when rare, so they must also be held far more often than the usual value."""
    found = counts >= max(3, 3 * float(np.median(counts))) if len(counts) else np.zeros(0, bool)
    found[found] = matches(values.filter(found), pattern)
    return found


def _spikes(counts: np.ndarray, near_unique: bool) -> np.ndarray:
    """The few values held ten times as often as any other. A truly frequent value has others close behind it."""
    ranked = np.sort(counts[counts > 0])[::-1]
    for spikes in range(_MOST_SPIKES, 0, -1):
        rest = ranked[spikes:]
        if len(rest) < 30 or (near_unique and 3 * len(rest) < rest.sum()):
            continue
        if ranked[spikes - 1] >= max(_SPIKE_FACTOR * rest[0], 0.002 * ranked.sum()):
            return counts >= ranked[spikes - 1]
    return np.zeros(len(counts), bool)
