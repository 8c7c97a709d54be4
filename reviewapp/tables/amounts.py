"""Read amounts with currency signs, digit grouping and either decimal mark."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables.strings import change_where, flat, matches

_PLAIN = r"^-?(\d+\.?\d*|\.\d+)([eE][+-]\d{1,2})?$"
_CURRENCY = r"(?:\p{L}{0,2}\p{Sc}|\p{L}{1,3}\.?|(?i:euros?|dollars?|pounds?)|%)"
_GAP = r"[\s\p{Z}]*"
_WRITTEN = (
    rf"^{_GAP}(?P<before>[-−+(]?){_GAP}{_CURRENCY}?{_GAP}(?P<sign>[-−(]?)"
    rf"(?P<digits>[.,]?\d+(?:[.,]\d+|['’\p{{Z}}]\d{{3}})*)(?:[.,]-?)?"
    rf"{_GAP}{_CURRENCY}?{_GAP}(?P<after>[-)]?){_GAP}$"
)


def parse_amounts(values: pa.Array) -> np.ndarray:
    """Each value as float64, or NaN. The other values settle whether "1,234" is above a thousand."""
    values = flat(values)
    plain = matches(values, _PLAIN)
    if plain.all():
        return values.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    parts = pc.extract_regex(values, _WRITTEN)
    before, sign, digits, after = (part.fill_null("") for part in parts.flatten())
    negative = matches(pc.binary_join_element_wise(before, sign, after, ""), r"[-−]|\(\)")
    numbers = _with_decimal_point(pc.replace_substring_regex(digits, r"[^\d.,]", ""))
    numbers = pc.if_else(plain & ~parts.is_valid().to_numpy(zero_copy_only=False), values, numbers)
    amounts = pc.if_else(matches(numbers, _PLAIN), numbers, "nan").cast(pa.float64()).to_numpy()
    return np.where(negative, -amounts, amounts)


def _with_decimal_point(digits: pa.Array) -> pa.Array:
    comma, point = _shows_decimal_mark(digits, ",", r"\."), _shows_decimal_mark(digits, r"\.", ",")
    if comma.sum() > point.sum():
        comma = ~point

    def swap(numbers: pa.Array) -> pa.Array:
        return pc.replace_substring(pc.replace_substring(numbers, ".", ""), ",", ".")

    digits = pc.if_else(matches(digits, r"^\d*([.,]\d+)?$|^\d{1,3}([.,]\d{2,3})*[.,]\d{3}([.,]\d+)?$"), digits, "")
    return pc.replace_substring(change_where(digits, comma, swap), ",", "")


def _shows_decimal_mark(digits: pa.Array, mark: str, other: str) -> np.ndarray:
    """Which values can be read only with `mark` before the fraction and `other` between the groups."""
    fraction = rf"^\d*{mark}(\d{{1,2}}|\d{{4,}})$|^(0?|\d{{4,}}){mark}\d+$|{other}\d+{mark}\d+$"
    return matches(digits, rf"{fraction}|^\d+({other}\d+){{2,}}$")
