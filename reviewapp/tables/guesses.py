"""Putting a guessed encoding before the user, who can tell at a glance what no detector can: whether names look right.

The notices quote values, so they are made when they are shown, and never stored.
"""

import re
from collections import Counter
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError
from reviewapp.tables.table import SOURCE_COLUMN, Detected, Format, Table

_USUAL = "windows-1252"
_MOST_EXAMPLES = 8
_VALUES_SAMPLED = 2_000  # in each column
_WORD_BEYOND_ASCII = re.compile(r"[!-~]{0,15}[^\x00-\x7f]\S{0,15}", re.ASCII)


def with_guess(table: Table, file: str) -> Table:
    """Record that the encoding is a guess, unless it is Unicode, which proves itself, or the format states it."""
    found = table.detected
    if not found.encoding or found.encoding.startswith("utf") or found.format in (Format.SPSS, Format.SAS):
        return table
    accents = "".join(each for word in _accented_words(table.data) for each in word if not each.isascii())
    if not accents:
        return replace(table, detected=replace(found, encoding="ascii"))
    # With less than an accent in ten rows, a guess that departs from the usual one is mostly wrong.
    is_thin = len(accents) < min(max(table.data.num_rows // 10, 10), 100)
    if is_thin and accents.encode(found.encoding) != accents.encode(_USUAL, "replace"):
        raise InputError(
            f"It is not plain UTF-8, and has too few accents to tell its encoding: {found.encoding} would give "
            f"{accented_examples(table.data)}. Choose the encoding. For Western European Windows, it is cp1252."
        )
    return replace(table, detected=replace(found, guesses={file: found.encoding}))


def encoding_notices(data: pa.Table, detected: Detected) -> list[str]:
    """One for each file whose encoding was guessed, if any value depends on the guess."""
    return [
        f"{file} is not plain UTF-8, so its encoding is a guess: {encoding}. That gives {examples}. "
        "If these look wrong, choose the encoding. Choosing UTF-8 names the first line that is not."
        for file, encoding in detected.guesses.items()
        if (examples := accented_examples(_rows_from(data, file)))
    ]


def accented_examples(data: pa.Table) -> str:
    """A few quoted words, with different characters beyond ASCII. Symbols come first: a wrong guess makes many."""
    words = _accented_words(data)
    chosen: list[str] = []
    counts = Counter("".join(words))
    for character in sorted(counts, key=lambda each: (each.isalpha(), -counts[each])):
        if len(chosen) < _MOST_EXAMPLES and not character.isascii() and character not in "".join(chosen):
            chosen.append(next(word for word in words if character in word))
    return ", ".join(f"“{word}”" for word in chosen)


def _accented_words(data: pa.Table) -> list[str]:
    values = list(data.column_names)
    for column in data.columns:
        values += pc.unique(column.filter(pc.invert(pc.string_is_ascii(column))))[:_VALUES_SAMPLED].to_pylist()
    return [word for value in values for word in _WORD_BEYOND_ASCII.findall(value)[:_MOST_EXAMPLES]]


def _rows_from(data: pa.Table, file: str) -> pa.Table:
    if SOURCE_COLUMN in data.column_names and (own := data.filter(pc.equal(data[SOURCE_COLUMN], file))).num_rows:
        return own.drop_columns(SOURCE_COLUMN)
    return data
