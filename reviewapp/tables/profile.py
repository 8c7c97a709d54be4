"""Describe each column of a table from a sample of its rows."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables.cleaning import letters_and_digits
from reviewapp.tables.headers import Meaning, meaning
from reviewapp.tables.inference import infer_kind
from reviewapp.tables.kinds import Kind
from reviewapp.tables.placeholders import find_placeholders
from reviewapp.tables.sampling import sample_rows
from reviewapp.tables.strings import flat, lengths, matches

SAMPLE_SIZE = 1000
_FEWEST_VALUES = 50
_LONGEST_VALUE = 300
_SERIAL = r"^(?P<prefix>\D{0,12})(?P<number>\d{1,15})(?:\.0)?$"
_SEPARATORS = {";": r"^[^&]+;.*[\pL\pN]", "|": r"[\pL\pN].*\|.*[\pL\pN]", " / ": r"\S{3} / \S{3}"}
_CODE_SEPARATORS = {",": r"(\d\D?){7},\s*\+?\(?(\d\D{0,2}){7}|@\S+,\s*\S+@"}
_SINGLE_VALUED = (Kind.TEXT, Kind.LONG_TEXT, Kind.NUMBER, Kind.CATEGORY)


class Content(Enum):
    EMPTY = auto()
    CONSTANT = auto()
    ROW_NUMBER = auto()  # 1 to n, 0 to n - 1, or distinct numbers under a header like "row"
    SERIAL = auto()  # distinct and nearly consecutive numbers: a row number, or an identifier
    VARIED = auto()

    @property
    def is_numbering(self) -> bool:
        return self in (Content.ROW_NUMBER, Content.SERIAL)


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    meaning: Meaning
    kind: Kind
    content: Content
    cells: pa.Array  # the sampled rows' cells, in the same order for every column of the table
    values: pa.Array  # a sample of single values, without blanks and placeholders
    separator: str | None  # what stands between several values in a cell


def profile_table(table: pa.Table) -> tuple[ColumnProfile, ...]:
    """A profile for each column, in the table's order. The order of the rows makes no difference."""
    sample = sample_rows(table, SAMPLE_SIZE)
    meanings = [meaning(name) for name in table.column_names]
    about_people = any(each & {"birth", "sex"} for each in meanings)
    profiles = [
        _profile(name, header, whole, flat(cells), about_people)
        for name, header, whole, cells in zip(table.column_names, meanings, table.columns, sample.columns, strict=True)
    ]
    return tuple(_as_name_part(profile, profiles) for profile in profiles)


def _profile(name: str, header: Meaning, whole: pa.ChunkedArray, cells: pa.Array, about_people: bool) -> ColumnProfile:
    cells = pc.utf8_slice_codeunits(cells, 0, _LONGEST_VALUE)
    values = _present(cells)
    if len(whole) > len(cells) and (len(values) < _FEWEST_VALUES or _is_constant(values)):
        values = _rare_values(flat(whole), values)
    separator = _separator(values, _SEPARATORS | _CODE_SEPARATORS)
    pieces = _present(pc.split_pattern(values, separator).flatten()) if separator else values
    kind = infer_kind(pieces, header, about_people=about_people)
    if kind in _SINGLE_VALUED or (separator in _CODE_SEPARATORS and kind is not Kind.CODE):
        separator, pieces = None, values
    return ColumnProfile(name, header, kind, _content(whole, values, header), cells, pieces, separator)


def _present(cells: pa.Array) -> pa.Array:
    return cells.filter(~find_placeholders(cells, np.ones(len(cells)), Kind.NAME))


def _rare_values(whole: pa.Array, seen: pa.Array) -> pa.Array:
    """What the sample of rows missed in a column that is nearly empty or nearly constant."""
    distinct = pc.unique(whole)
    unseen = distinct.filter(pc.invert(pc.is_in(distinct, seen)))
    more = flat(sample_rows(pa.table({"value": unseen}), _FEWEST_VALUES).column(0))
    return pa.concat_arrays([seen, _present(pc.utf8_slice_codeunits(more, 0, _LONGEST_VALUE))])


def _separator(values: pa.Array, patterns: dict[str, str]) -> str | None:
    counts = {separator: int(matches(values, pattern).sum()) for separator, pattern in patterns.items()}
    best = max(counts, key=lambda separator: counts[separator])
    return best if counts[best] > 0.01 * len(values) else None


def _is_constant(values: pa.Array) -> bool:
    return len(pc.unique(letters_and_digits(values))) == 1


def _content(whole: pa.ChunkedArray, values: pa.Array, header: Meaning) -> Content:
    if not len(values):
        return Content.EMPTY
    if _is_constant(values):
        return Content.CONSTANT
    if not matches(values, _SERIAL).all() or len(pc.unique(values)) < len(values):
        return Content.VARIED
    if header == {"row"}:
        return Content.ROW_NUMBER
    # The sample rules out most identifiers, which spares a pass over the whole column.
    return _numbering(flat(whole)) if _dense_numbers(values, len(whole)) is not None else Content.VARIED


def _numbering(column: pa.Array) -> Content:
    column = column.filter(lengths(column) > 0)
    numbers = _dense_numbers(column, len(column))
    if numbers is None:
        return Content.VARIED
    if numbers[0] <= 1 and numbers[-1] - numbers[0] + 1 == len(numbers):
        return Content.ROW_NUMBER
    return Content.SERIAL if len(numbers) >= 10 else Content.VARIED


def _dense_numbers(values: pa.Array, rows: int) -> np.ndarray | None:
    """The sorted numbers after a shared prefix, if they are distinct and could number `rows` rows with some gaps."""
    parts = pc.extract_regex(values, _SERIAL)
    if parts.null_count or len(pc.unique(parts.field("prefix"))) > 1:
        return None
    numbers = np.sort(parts.field("number").cast(pa.int64()).to_numpy())
    return numbers if np.diff(numbers).all() and numbers[-1] - numbers[0] < 3 * rows else None


def _as_name_part(profile: ColumnProfile, table: list[ColumnProfile]) -> ColumnProfile:
    """A bare "name" is the surname beside "Vorname", and the given name beside "apellidos"."""
    if profile.meaning != {"name"} or profile.kind in (Kind.CODE, Kind.DATE, Kind.NUMBER, Kind.ORGANISATION):
        return profile
    has_given, has_surname = (
        any(part in other.meaning and other.meaning <= {part, "second"} for other in table)
        for part in ("given", "surname")
    )
    if has_given == has_surname or (profile.kind is Kind.NAME and matches(profile.values, r"\S\s+\S").mean() > 0.8):
        return profile
    part, kind = ("surname", Kind.SURNAME) if has_given else ("given", Kind.GIVEN_NAME)
    return replace(profile, meaning=frozenset({part}), kind=kind)
