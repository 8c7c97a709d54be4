"""What each column of a table of known people, organisations or places is for."""

import re
from collections.abc import Mapping
from enum import StrEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError
from reviewapp.tables.headers import meaning
from reviewapp.tables.strings import flat, lengths, matches

_SAMPLE = 2000
_DESCRIPTION_LENGTH = 60


class Role(StrEnum):
    NAME = "name"  # several are joined with spaces, as given name and surname are
    ALIAS = "alias"
    TYPE = "type"
    DESCRIPTION = "description"
    PROMINENCE = "prominence"
    CATEGORY = "category"
    FACT = "fact"
    IGNORE = "ignore"


_HEADERS = {
    Role.ALIAS: r"alias(es)?|aka|a k a|known as|(other|alt\w*|former|short|maiden) names?|nick ?names?|acronyms?"
    r"|abbreviations?|synonyms?|variants?",
    Role.TYPE: r"^(entity )?(type|kind|class|schema)$",
    Role.DESCRIPTION: r"description|summary|abstract|bio(graphy)?|about|notes?|text",
    Role.PROMINENCE: r"prominence|popularity|importance|population|in ?links|(page ?)?views|frequency|followers",
    Role.CATEGORY: r"categor(y|ies)|tags?|topics?|keywords?|sectors?|industry",
}
_NAME_PARTS = ("given", "middle", "surname")


def find_roles(table: pa.Table, chosen: Mapping[str, str] | None = None) -> dict[str, Role]:
    """Each column's role, by its header and values unless `chosen` says. The name columns come first, in order."""
    sample = table.take(np.unique(np.linspace(0, table.num_rows - 1, _SAMPLE).astype(int)))
    fixed = {column: _checked(table, column, role) for column, role in (chosen or {}).items()}
    roles = {column: _role(column, flat(sample[column])) for column in table.column_names} | fixed
    names = [column for column, role in fixed.items() if role is Role.NAME]
    names = names or _name_columns(sample, [column for column in roles if column not in fixed], roles)
    return dict.fromkeys(names, Role.NAME) | {column: role for column, role in roles.items() if column not in names}


def joined(table: pa.Table, roles: Mapping[str, Role], role: Role) -> pa.Array:
    """Each row's values in the columns that have this role, with spaces between them."""
    columns = [flat(table[column]) for column in roles if roles[column] is role]
    if not columns:
        return pa.repeat("", table.num_rows)
    return pc.utf8_trim_whitespace(pc.binary_join_element_wise(*columns, " "))


def _checked(table: pa.Table, column: str, role: str) -> Role:
    if column not in table.column_names:
        raise InputError(f"The table has no column “{column}”. Its columns are: {', '.join(table.column_names)}.")
    if role not in set(Role):
        raise InputError(f"A column's role is one of {', '.join(Role)}; not {role!r}.")
    return Role(role)


def _role(header: str, values: pa.Array) -> Role:
    words = " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower()))
    for role, pattern in _HEADERS.items():
        if re.search(rf"\b({pattern})\b", words):
            return role
    return Role.DESCRIPTION if lengths(values).mean() > _DESCRIPTION_LENGTH else Role.FACT


def _name_columns(sample: pa.Table, free: list[str], roles: Mapping[str, Role]) -> list[str]:
    wordy = [each for each in free if roles[each] is not Role.ALIAS and matches(flat(sample[each]), r"\pL\pL").any()]

    def first_meaning(*wanted: str) -> list[str]:
        return [column for column in wordy if meaning(column) - {"name"} == set(wanted) and meaning(column)][:1]

    given, middle, surname = (first_meaning(part) for part in _NAME_PARTS)
    if given and surname:
        return given + middle + surname
    if whole := first_meaning():
        return given + whole if given else whole + surname
    if not wordy:
        raise InputError("The table has no column of names.")
    return [max(wordy, key=lambda column: (roles[column] is Role.FACT, _name_likeness(column, flat(sample[column]))))]


def _name_likeness(header: str, values: pa.Array) -> float:
    """Names are mostly distinct, and mostly letters. Of columns that are about as good, the first wins."""
    lettered = matches(values, r"^[^\d@]*\pL\pL[^\d@]*$").mean()
    return round(lettered * len(values.unique()) / len(values), 1) + 0.5 * ("name" in meaning(header))
