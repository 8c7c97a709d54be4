"""The names of mentions or of entries, in the forms in which they are compared."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from reviewapp.matching.arrays import chunks
from reviewapp.matching.neighbours import nearest
from reviewapp.progress import SILENT, Progress
from reviewapp.similarity.tokens import ranges
from reviewapp.tables.cleaning import LEGAL_FORMS, clean
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import Words, among, lengths
from reviewapp.text.word_classes import words_of

LONGEST_NAME = 96

_WORK = 40_000  # index entries read for one name
_GENERIC = ("city", "town", "village", "province", "state", "county", "region", "district", "republic", "group", "of")


class Form(IntEnum):
    NAME = 0
    SHORT = 1  # the name without its qualifier: "Portland" of "Portland, Oregon"
    ALIAS = 2


@dataclass(frozen=True)
class Names:
    """Every name of some mentions or entries, sorted by owner."""

    plain: pa.Array  # (names,) cleaned
    core: pa.Array  # (names,) without titles, legal forms and words such as "city"
    owner: np.ndarray  # (names,) int32
    form: np.ndarray  # (names,) int8 of `Form`
    starts: np.ndarray  # (owners + 1,) where each owner's names begin

    @classmethod
    def of(cls, written: pa.Array, owner: np.ndarray, form: np.ndarray, owners: int) -> Self:
        """Blank aliases are dropped. A blank name stays, so that every owner has one."""
        plain = plain_names(written)
        kept = np.flatnonzero((lengths(plain) > 0) | (form == Form.NAME))
        kept = kept[np.argsort(owner[kept], kind="stable")]
        plain, owner = plain.take(kept), owner[kept].astype(np.int32)
        core = pa.concat_arrays([_core(plain[chunk]) for chunk in chunks(len(plain))])
        return cls(plain, core, owner, form[kept].astype(np.int8), np.searchsorted(owner, np.arange(owners + 1)))

    def __len__(self) -> int:
        return len(self.owner)

    def owned_by(self, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(place in `owners`, name) for each name of each of them."""
        counts = self.starts[owners + 1] - self.starts[owners]
        return np.repeat(np.arange(len(owners)), counts), ranges(self.starts[owners], counts)


def plain_names(written: pa.Array) -> pa.Array:
    """Cleaned as organisations are, which joins initials and spells abbreviations one way, and harms no other name."""

    def plain(part: pa.Array) -> pa.Array:
        return pc.utf8_slice_codeunits(clean(part, Kind.ORGANISATION), 0, LONGEST_NAME)

    return pa.concat_arrays([plain(written[chunk]) for chunk in chunks(len(written))])


def equal_strings(asked: pa.Array, known: pa.Array, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """(index into `asked`, index into `known`) for equal strings that are not blank: for each, the first `most`."""
    coded = asked.dictionary_encode()
    code = pc.index_in(known, coded.dictionary).fill_null(-1).to_numpy()
    held = np.flatnonzero((code >= 0) & (lengths(known) > 0))
    held = held[np.argsort(code[held], kind="stable")]
    asker, place = rows_for(code[held], coded.indices.to_numpy(), most)
    return asker, held[place]


def rows_for(ordered: np.ndarray, wanted: np.ndarray, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """(index into `wanted`, index into `ordered`) for every two equal values: for each wanted, the first `most`."""
    starts = np.searchsorted(ordered, wanted)
    counts = (np.searchsorted(ordered, wanted, "right") - starts).clip(0, most)
    return np.repeat(np.arange(len(wanted)), counts), ranges(starts, counts)


def numbered(values: pa.Array) -> np.ndarray:
    """Equal numbers for equal strings, counting from 0 in order of appearance."""
    return values.dictionary_encode().indices.to_numpy()


def nearest_by_name(
    rows: csr_array, name: np.ndarray, targets: csr_array, count: int, progress: Progress = SILENT
) -> tuple[np.ndarray, np.ndarray]:
    """(row, target) of each row's `count` nearest. Rows with one `numbered` name are equal, and share a search."""
    searched, target, _ = nearest(rows[np.unique(name, return_index=True)[1]], targets, count, _WORK, progress)
    row, place = rows_for(searched, name)
    return row, target[place]


def _core(plain: pa.Array) -> pa.Array:
    words = Words.split(plain)
    titles, generic = _dispensable()
    spare = among(words.text, generic) | (among(words.text, titles) & words.first & (words.counts[words.owner] > 2))
    return words.without(spare & words.any(~spare)[words.owner]).joined()


@cache
def _dispensable() -> tuple[list[str], list[str]]:
    titles, generic = (plain_names(pa.array(list(words))).to_pylist() for words in (words_of("title"), _GENERIC))
    return titles, [*generic, *LEGAL_FORMS]
