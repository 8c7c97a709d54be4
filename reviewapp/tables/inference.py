"""Tell a column's kind from its values. The header decides only among kinds that the values allow."""

from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables import vocabulary
from reviewapp.tables.amounts import parse_amounts
from reviewapp.tables.cleaning import clean
from reviewapp.tables.dates import parse_dates
from reviewapp.tables.headers import Meaning
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import Words, among, lengths, matches, string_bytes

_CODE_HEADERS = {"id", "phone", "fax", "postcode", "house", "email", "website", "row"}
_TEXT_HEADERS = {"title", "text", "authors", "city", "region", "country", "occupation"}
_SURNAME_ENDING = r"..(ov|ova|ev|eva|enko|ski|ska|sky|skiy|skaya|czyk|vich|ez|son|sen|mann|escu|oglu|poulos)$"
_EMAIL_OR_URL = r"^\s*(\S+@\S+\.\S+|(https?://|www\.)\S+)\s*$"


class _Values:
    """A sample of one column's values, none of them blank, and what is measured on it."""

    def __init__(self, raw: pa.Array) -> None:
        self.raw = raw
        self.text = clean(raw, Kind.TEXT)
        self.words = Words.split(self.text)
        self.mean_words = float(self.words.counts.mean())
        self.mean_length = float(lengths(self.text).mean())

    @cached_property
    def digit_share(self) -> float:
        characters, _ = string_bytes(self.words.text)
        return float(np.mean(characters <= ord("9"))) if len(characters) else 0.0

    @cached_property
    def few_values(self) -> bool:
        """Whether a dozen values, each seen several times, make up nearly all of the column."""
        counts = np.sort(pc.value_counts(self.text).field("counts").to_numpy())[::-1]
        return bool(counts[:12].sum() >= 0.93 * len(self.text) and len(self.text) >= 4 * len(counts))

    def share(self, pattern: str) -> float:
        return float(matches(self.raw, pattern).mean())

    def holding(self, flags: np.ndarray) -> float:
        """The share of the values that hold a flagged word."""
        return float(self.words.any(flags).mean())


def infer_kind(values: pa.Array, header: Meaning = frozenset(), *, about_people: bool = False) -> Kind:
    """The kind of a sample of `values` without blanks. `about_people`: other columns show that rows are people."""
    if not len(values):
        return Kind.TEXT
    column = _Values(values)
    if column.share(r"\pN") >= 0.6 and column.mean_words <= 10 and (kind := _numeric_kind(column, header)):
        return kind
    if column.share(_EMAIL_OR_URL) >= 0.6 or (header & _CODE_HEADERS and column.mean_words < 1.5):
        return Kind.CATEGORY if column.few_values else Kind.CODE
    if column.mean_words > 15:
        return Kind.LONG_TEXT
    if column.mean_length < 1.5:
        return Kind.CATEGORY
    return _kind_by_header(column, header, about_people) or _kind_by_words(column, header)


def _numeric_kind(column: _Values, header: Meaning) -> Kind | None:
    if _holds_dates(column, header):
        return Kind.DATE
    if np.isfinite(parse_amounts(column.raw)).mean() >= 0.9 and _holds_amounts(column, header):
        return Kind.NUMBER
    is_code = column.digit_share >= (0.6 if header & {"address", "street"} or column.mean_words > 2.5 else 0.3)
    if is_code or (column.mean_words < 1.5 and not header & {*_TEXT_HEADERS, "name"}):
        return Kind.CATEGORY if column.few_values and column.mean_length < 4 else Kind.CODE
    return None


def _holds_dates(column: _Values, header: Meaning) -> bool:
    years = parse_dates(column.raw) // 10_000
    if header & {"date", "year", "birth", "death"} and not header & _CODE_HEADERS:
        return bool(np.mean(years > 0) >= 0.6)
    if column.share(r"^\s*\d+(\.\d+)?\s*$") < 0.5:
        return bool(np.mean(years > 0) >= 0.7 and column.share(r"\d\D+\d+\D+\d|\pL{3}|\d{4}") >= 0.7)
    # Bare numbers: most of five or six digits could be a date, and so could some postcodes and prices.
    plausible = (years >= 1850) & (years <= 2050) & np.isin(lengths(column.text), (4, 8))
    return bool(plausible.mean() >= 0.9 and not header & {*_CODE_HEADERS, "amount"})


def _holds_amounts(column: _Values, header: Meaning) -> bool:
    if header & _CODE_HEADERS:
        return False
    if header & {"amount", "measure"} or column.share(r"\p{Sc}|^\D*\d+[.,]\d*[1-9]\d*\D*$|\d[.,]\d\d\D*$") >= 0.2:
        return True
    # Identifiers have one width, or leading zeros; whole amounts spread over several widths.
    widths = np.bincount(lengths(column.text)) / len(column.text)
    return bool(widths.max() < 0.7 and widths[4:].sum() > 0.5 and column.share(r"^0|\pL") < 0.02)


def _kind_by_header(column: _Values, header: Meaning, about_people: bool) -> Kind | None:
    if header & {"address", "street"}:
        return Kind.ADDRESS
    if header & _TEXT_HEADERS:
        return None
    if "organisation" in header:
        return Kind.ORGANISATION
    if column.digit_share > 0.1 or column.mean_words > 6:
        return None
    if {"given", "surname"} <= header:
        return Kind.NAME
    if header & {"given", "middle"}:
        return Kind.GIVEN_NAME
    if "surname" in header:
        return Kind.SURNAME
    if "name" in header and ("person" in header or (about_people and header <= {"name", "other"})):
        return Kind.NAME
    return None


def _kind_by_words(column: _Values, header: Meaning) -> Kind:
    longest_category = 4 if header & {*_TEXT_HEADERS, "name"} else 12  # longer values are open to misspelling
    if column.few_values and column.mean_length <= longest_category:
        return Kind.CATEGORY
    if header & _TEXT_HEADERS:
        return Kind.TEXT
    streets = Words.split(clean(column.raw, Kind.ADDRESS))
    on_street = streets.any(among(streets.text, vocabulary.groups("street-words"))).mean()
    if on_street >= 0.6 or (on_street >= 0.25 and column.share(r"\d") >= 0.6):
        return Kind.ADDRESS
    firms = Words.split(clean(column.raw, Kind.ORGANISATION))
    marks = {
        *vocabulary.groups("legal-forms"),
        *vocabulary.groups("organisation-words"),
        *vocabulary.words("trade-words"),
    }
    if firms.any(among(firms.text, marks) & ~(firms.first & firms.last)).mean() >= 0.25 and column.mean_words <= 7:
        return Kind.ORGANISATION
    return _personal_kind(column) or Kind.TEXT


def _personal_kind(column: _Values) -> Kind | None:
    if column.digit_share > 0.02 or column.mean_words > 5:
        return None
    words = column.words.text
    given = column.holding(among(words, _common("given-names")) | among(words, ("mr", "mrs", "ms", "dr")))
    listed = column.holding(among(words, _common("surnames")))
    surname = max(listed, column.holding(matches(words, _SURNAME_ENDING)) - 0.1)
    if column.mean_words < 1.7 and max(given, surname) >= 0.12:
        return Kind.GIVEN_NAME if given > surname else Kind.SURNAME
    if given >= 0.2 or (surname >= 0.3 and column.share(r"\b\pL\b") >= 0.3):  # "J. Smith"
        return Kind.NAME
    return Kind.SURNAME if surname >= 0.4 and column.mean_words < 2.3 else None


@cache
def _common(name: str) -> list[str]:
    entries = [entry for group in vocabulary.groups(name).values() for entry in group]
    return clean(pa.array(entries), Kind.TEXT).to_pylist()
