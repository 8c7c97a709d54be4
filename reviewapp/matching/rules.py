"""A lead's never-link and always-review rules."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from reviewapp.errors import SettingsError
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import Flag
from reviewapp.matching.settings import Columns, Field, Rule
from reviewapp.matching.values import Values
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import lengths

_ORDERED = (Kind.DATE, Kind.NUMBER)


class Rules:
    """A rule does not hold where either value is missing. In one file it is tried both ways round."""

    def __init__(self, prepared: Prepared, rules: Sequence[Rule]) -> None:
        self._one_file = not prepared.sides.right
        self._rules = [(rule, *_operands(prepared, rule)) for rule in rules]

    def flags(self, compared: Compared) -> np.ndarray:
        flags = np.zeros(len(compared), np.uint8)
        for rule, left, right in self._rules:
            holds = _holds(rule, left[compared.first], right[compared.second])
            if self._one_file:
                holds |= _holds(rule, left[compared.second], right[compared.first])
            flags[holds] |= np.uint8(Flag.NEVER_LINK if rule.action == "never-link" else Flag.ALWAYS_REVIEW)
        return flags


def _holds(rule: Rule, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    before, after = left < right, left > right
    return {"before": before, "after": after, "differs": before | after, "equals": left == right}[rule.relation]


def _operands(prepared: Prepared, rule: Rule) -> tuple[np.ndarray, np.ndarray]:
    """For every record, the rule's left and right column as numbers that compare as the values do; NaN if missing."""
    left, right = _as_compared(prepared, rule.left_column, "left"), _as_compared(prepared, rule.right_column, "right")
    if prepared.sides.right:
        fields = [replace(left, right=right.right)]
    else:
        fields = [replace(left, right=left.left), replace(right, left=right.right)]
    ordering = rule.relation in ("before", "after")
    for kind in _ORDERED if ordering or not left.name else {left.kind} & {*_ORDERED}:
        found = [prepared.values_of(replace(field, kind=kind)) for field in fields]
        if all(map(_mostly_readable, found)):
            numbers = [np.append(each.numbers, np.nan)[each.codes[0]] for each in found]
            return numbers[0], numbers[-1]
    if ordering:
        raise SettingsError(
            f"A rule orders {rule.left_column!r} and {rule.right_column!r}, which are not dates or amounts."
        )
    text = pa.concat_arrays([prepared.values_of(replace(field, kind=left.kind)).of_records() for field in fields])
    codes = np.where(lengths(text) > 0, text.dictionary_encode().indices.to_numpy(), np.nan)
    return codes[: prepared.sides.records], codes[-prepared.sides.records :]


def _as_compared(prepared: Prepared, column: str, side: str) -> Field:
    """The field that compares this column, which knows its kind and date order; or else a nameless one."""
    fields = (each.field for each in prepared.values if getattr(each.field, side).names == (column,))
    return next(fields, Field("", Kind.CODE, Columns((column,)), Columns((column,))))


def _mostly_readable(values: Values) -> bool:
    return bool(values.counts @ np.isfinite(values.numbers) >= 0.8 * values.counts.sum())
