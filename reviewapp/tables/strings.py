"""Operations on whole arrays of strings that Arrow lacks, done on their bytes and on their distinct words."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def flat(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    """One contiguous array of `pa.string()`."""
    values = values.cast(pa.string())
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values


def is_text(values: pa.Array | pa.ChunkedArray) -> bool:
    return pa.types.is_string(values.type) or pa.types.is_large_string(values.type)


def mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def matches(values: pa.Array, pattern: str) -> np.ndarray:
    return mask(pc.match_substring_regex(values, pattern))


def among(values: pa.Array, choices: Collection[str]) -> np.ndarray:
    return mask(pc.is_in(values, pa.array(list(choices), pa.string())))


def lengths(values: pa.Array) -> np.ndarray:
    return pc.binary_length(values).to_numpy()


def change_where(values: pa.Array, where: np.ndarray, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Apply a costly `change` only to the values that need it."""
    if not where.any():
        return values
    return pc.replace_with_mask(values, pa.array(where), change(values.filter(where)))


def look_up(values: pa.Array, table: Mapping[str, str]) -> pa.Array:
    """Each value's entry in `table`, or the value itself where it has none."""
    index = pc.index_in(values, pa.array(list(table), pa.string()))
    return pc.coalesce(pa.array(list(table.values()), pa.string()).take(index), values)


def string_bytes(values: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """All the values' UTF-8 bytes end to end, and the (values + 1,) int64 offsets that divide them."""
    if not len(values):
        return np.empty(0, np.uint8), np.zeros(1, np.int64)
    values = values.cast(pa.large_string())
    _, offsets, data = values.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(values) + 1, 8 * values.offset)
    return np.frombuffer(data, np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def translate(values: pa.Array, table: bytes) -> pa.Array:
    """`bytes.translate` on ASCII values. The bytes that `table` maps to zero are deleted."""
    data, offsets = string_bytes(values)
    translated = data.tobytes().translate(table)
    if b"\0" in translated:
        deleted = np.flatnonzero(np.frombuffer(translated, np.uint8) == 0)
        offsets = offsets - np.searchsorted(deleted, offsets)
        translated = translated.replace(b"\0", b"")
    return pa.StringArray.from_buffers(len(values), pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(translated))


@dataclass(frozen=True)
class Words:
    """The words of many values, in order."""

    text: pa.Array  # (words,)
    owner: np.ndarray  # (words,) rising: the value that each word is from
    values: int

    @classmethod
    def split(cls, values: pa.Array) -> Self:
        lists = pc.ascii_split_whitespace(values)
        return cls(lists.flatten(), pc.list_parent_indices(lists).to_numpy(), len(values)).without_blanks()

    @property
    def first(self) -> np.ndarray:
        return np.diff(self.owner, prepend=-1) != 0

    @property
    def last(self) -> np.ndarray:
        return np.diff(self.owner, append=self.values) != 0

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.owner, minlength=self.values)

    def any(self, flags: np.ndarray) -> np.ndarray:
        """For each value, whether one of its words is flagged."""
        return np.bincount(self.owner[flags], minlength=self.values) > 0

    def without(self, flags: np.ndarray) -> Self:
        return replace(self, text=self.text.filter(~flags), owner=self.owner[~flags]) if flags.any() else self

    def without_blanks(self) -> Self:
        return self.without(lengths(self.text) == 0)

    def changed(self, change: Callable[[pa.Array], pa.Array]) -> Self:
        """Apply `change` once to each distinct word. A word changed to "" is dropped."""
        encoded = self.text.dictionary_encode()
        return replace(self, text=change(encoded.dictionary).take(encoded.indices)).without_blanks()

    def glued(self, to_previous: np.ndarray) -> Self:
        """Make each flagged word the end of the one before it."""
        if not to_previous.any():
            return self
        starts = np.flatnonzero(~to_previous)
        return replace(self, text=_join(self.text, np.append(starts, len(self.text)), ""), owner=self.owner[starts])

    def joined(self) -> pa.Array:
        return _join(self.text, np.append(0, np.cumsum(self.counts)), " ")


def _join(text: pa.Array, offsets: np.ndarray, separator: str) -> pa.Array:
    return pc.binary_join(pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), text), separator)
