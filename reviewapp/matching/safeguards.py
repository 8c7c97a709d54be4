"""Pairs that a person must see, or that may never link, whatever their score."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from reviewapp.errors import SettingsError
from reviewapp.matching.comparing.names import OTHER_PART
from reviewapp.matching.comparing.pairs import MISSING_LEVEL, SAME_LEVEL, Compared
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import Agreement, Flag
from reviewapp.matching.settings import Columns, Field, Rule
from reviewapp.matching.values import Values
from reviewapp.tables.kinds import DateOrder, Kind
from reviewapp.tables.strings import lengths

_GENERATION = 15 * 10_000  # years, as a difference of yyyymmdd numbers


def relatives(prepared: Prepared, compared: Compared) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's twin and parent-child flags, and whether its records could be two members of one family."""
    comparisons, roles = prepared.comparisons, prepared.roles
    nothing = np.zeros(len(compared), bool)

    def of_kind(*kinds: Kind) -> list[int]:
        return [i for i, each in enumerate(prepared.values) if each.kind in kinds]

    def agree(fields: Sequence[int]) -> np.ndarray:
        """In any of the fields, closely."""
        found = nothing.copy()
        for field in fields:
            close = [not each.loose and each.agreement is not Agreement.MISSING for each in comparisons.outcomes[field]]
            found |= np.array(close)[compared.levels[field]]
        return found

    if not of_kind(Kind.SURNAME, Kind.NAME):
        return np.zeros(len(compared), np.uint8), nothing
    own_names = of_kind(Kind.GIVEN_NAME)[:1] or of_kind(Kind.NAME)[:1]
    family, other_name = agree(of_kind(Kind.SURNAME)), nothing
    for field in own_names:
        other_name = ~agree([field]) & (compared.levels[field] != MISSING_LEVEL)
        family |= np.array([each is OTHER_PART for each in comparisons.outcomes[field]])[compared.levels[field]]
    twins = parent = nothing
    for field in roles.dates:
        twins = family & other_name & (compared.levels[field] == SAME_LEVEL)
        ours, theirs = (
            np.append(prepared.values[field].numbers, np.nan)[each] for each in comparisons.codes(field, compared)
        )
        older = comparisons.has(field, compared, Agreement.DIFFERENT) & (np.abs(ours - theirs) >= _GENERATION)
        parent = older & agree(own_names) & (family | (not of_kind(Kind.SURNAME))) & agree(of_kind(Kind.ADDRESS))
    identified = agree(roles.identifiers)
    nothing_personal = family & ~agree([*of_kind(Kind.GIVEN_NAME, Kind.NAME), *roles.dates])
    flags = np.uint8(Flag.TWINS) * twins | np.uint8(Flag.PARENT_CHILD) * parent
    return flags * ~identified, (twins | parent | nothing_personal) & ~identified


class Rules:
    """A lead's never-link and always-review rules. A rule does not hold where either value is missing."""

    def __init__(self, prepared: Prepared, rules: Sequence[Rule]) -> None:
        self._one_file = not prepared.sides.right
        self._rules = [(rule, *_rule_values(prepared, rule)) for rule in rules]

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


def _rule_values(prepared: Prepared, rule: Rule) -> tuple[np.ndarray, np.ndarray]:
    """For every record, the rule's left and right column as numbers that compare as the values do; NaN if missing."""
    left = Columns((rule.left_column,), date_order=_date_order(prepared, rule.left_column, "left"))
    right = Columns((rule.right_column,), date_order=_date_order(prepared, rule.right_column, "right"))
    layouts = [(left, right)] if prepared.sides.right else [(left, left), (right, right)]
    for kind in (Kind.DATE, Kind.NUMBER):
        found = [prepared.values_of(Field("", kind, *layout)) for layout in layouts]
        if all(_mostly_readable(each) for each in found):
            numbers = [np.append(each.numbers, np.nan)[each.codes[0]] for each in found]
            return numbers[0], numbers[-1]
    if rule.relation in ("before", "after"):
        raise SettingsError(
            f"A rule orders {rule.left_column!r} and {rule.right_column!r}, which are not dates or amounts."
        )
    text = pa.concat_arrays([prepared.values_of(Field("", Kind.CODE, *layout)).of_records() for layout in layouts])
    codes = np.where(lengths(text) > 0, text.dictionary_encode().indices.to_numpy(), np.nan)
    return codes[: prepared.sides.records], codes[-prepared.sides.records :]


def _date_order(prepared: Prepared, name: str, side: str) -> DateOrder | None:
    chosen = (getattr(each.field, side) for each in prepared.values)
    return next((columns.date_order for columns in chosen if columns.names == (name,)), None)


def _mostly_readable(values: Values) -> bool:
    return bool(values.counts @ np.isfinite(values.numbers) >= 0.8 * values.counts.sum())
