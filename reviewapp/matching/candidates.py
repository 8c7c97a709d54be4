"""Candidate pairs, as a union of bounded passes that the data choose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.matching.arrays import distinct, group_max, in_parallel, run_starts, scramble
from reviewapp.matching.comparing.pairs import NAME_KINDS
from reviewapp.matching.results import pair_keys
from reviewapp.matching.values import Sides, Values
from reviewapp.progress import Progress
from reviewapp.similarity.tokens import document_frequencies, ranges
from reviewapp.tables.kinds import Kind

DD = 1
MAX_PASSES = 40
_SMALL_BUDGET = 5000  # pairs that one pass may propose, however few the records
_LARGEST_CLUSTER = 10_000
_TEXT_KINDS = (Kind.NAME, Kind.ORGANISATION, Kind.ADDRESS, Kind.TEXT)


@dataclass(frozen=True)
class Key:
    """Something of each record that its partner is likely to share."""

    field: int
    codes: np.ndarray  # (slots, records), -1 where missing
    chance: float  # that two random records share it
    coverage: float  # share of the pairs in which both records have it
    whole: bool = False  # the field's value itself, not a part of it


def key_pairs(values: Sequence[Values], sides: Sides, progress: Progress) -> np.ndarray:
    """Sorted keys of the pairs that share a rare key or two keys at once, or whose amounts are near."""
    budget = max(_SMALL_BUDGET, sides.records // 2 if sides.right else DD * sides.records)
    keys = [key for found in in_parallel(lambda i: _keys(i, values[i], sides), range(len(values))) for key in found]
    passes: list[Callable[[], np.ndarray]] = [
        partial(exact_pairs, [key.codes for key in group], sides, budget) for group in _choose(keys, sides, budget)
    ]
    names = [each for each in values if each.kind in NAME_KINDS]
    passes += [partial(_swapped_pairs, pair, sides, budget) for pair in combinations(names[:3], 2)]
    passes += [partial(_near_pairs, each, key, sides) for each, key in _near_passes(values, keys)]

    def run(place: int) -> np.ndarray:
        progress.step("Finding candidate pairs", place / len(passes))
        return passes[place]()

    return distinct(np.concatenate([np.empty(0, np.int64), *in_parallel(run, range(len(passes)))]))


def exact_pairs(parts: Sequence[np.ndarray], sides: Sides, budget: int) -> np.ndarray:
    """Pairs that agree in every part, from the smallest blocks up, until `budget` pairs."""
    key, held = scramble(parts[0]), parts[0] >= 0
    for part in parts[1:]:
        key = scramble(key[:, None] + part[None].astype(np.uint64)).reshape(-1, sides.records)
        held = (held[:, None] & (part >= 0)[None]).reshape(-1, sides.records)
    # Key and record share one integer, because a plain sort is several times faster than argsort.
    bits = np.uint64(sides.records.bit_length())
    packed = np.sort((key >> bits << bits | np.arange(sides.records, dtype=np.uint64))[held])
    repeated = np.concatenate([[False], (packed[1:] ^ packed[:-1]) >> bits == 0, [False]])
    packed = packed[repeated[1:] | repeated[:-1]] if len(packed) else packed
    if not len(packed):
        return np.empty(0, np.int64)
    record = (packed & ((np.uint64(1) << bits) - np.uint64(1))).astype(np.int32)
    starts = run_starts(packed >> bits)
    sizes = np.diff(starts, append=len(record))
    lefts = np.add.reduceat(record < sides.left, starts, dtype=np.int64)
    kept = _within_budget(lefts * (sizes - lefts) if sides.right else sizes * (sizes - 1) // 2, budget)
    # In one file an oversized block may be one large cluster, which a few of its pairs will reveal.
    oversized = ~kept & (sizes <= _LARGEST_CLUSTER) & (not sides.right)
    member = ranges(starts[oversized], sizes[oversized])
    across = np.repeat(starts[oversized], sizes[oversized])
    across += (scramble(packed[member]) >> np.uint64(40)).astype(np.int64) % np.repeat(
        sizes[oversized], sizes[oversized]
    )
    every = max(3, len(member) // budget)
    probes = ordered_keys(record[member[::every]], record[across[::every]], sides)
    starts, sizes, lefts = starts[kept], sizes[kept], lefts[kept]
    place = ranges(starts, lefts)
    partner = np.repeat(starts + lefts, lefts) if sides.right else place + 1
    partners = np.repeat(starts + sizes, lefts) - partner
    return np.append(ordered_keys(np.repeat(record[place], partners), record[ranges(partner, partners)], sides), probes)


def ordered_keys(first: np.ndarray, second: np.ndarray, sides: Sides) -> np.ndarray:
    """Keys of those of the pairs that may be linked, the lower record number first."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    allowed = (low < sides.left) & (high >= sides.left) if sides.right else low < high
    return pair_keys(low[allowed], high[allowed])


def window_pairs(order: np.ndarray, width: int, sides: Sides) -> np.ndarray:
    """The sorted neighbourhood method: pairs at most `width` places apart in `order`."""
    return np.concatenate([ordered_keys(order[:-gap], order[gap:], sides) for gap in range(1, width + 1)])


def random_pairs(sides: Sides, count: int) -> np.ndarray:
    """Sorted keys of about `count` different pairs, the same ones each time."""
    random = np.random.default_rng(0)
    second = random.integers(sides.left if sides.right else 0, sides.records, count)
    return distinct(ordered_keys(random.integers(0, sides.left, count), second, sides))


def _within_budget(pairs: np.ndarray, budget: int) -> np.ndarray:
    """The blocks up to the largest size at which all fit."""
    by_size = np.bincount(np.minimum(pairs, budget + 1))
    largest = np.searchsorted(np.cumsum(by_size * np.arange(len(by_size))), budget, side="right") - 1
    return (pairs > 0) & (pairs <= max(largest, 1))


def _keys(field: int, values: Values, sides: Sides) -> list[Key]:
    """The whole value, and for names and text the parts that survive a slip elsewhere in it."""
    if values.kind is Kind.LONG_TEXT or not len(values.text):
        return []
    held = values.codes[0] >= 0
    coverage = held[: sides.left].mean() * held[-sides.right :].mean()
    keys = [Key(field, values.codes, values.chance, coverage, whole=True)]
    parts = []
    if values.kind in (Kind.GIVEN_NAME, Kind.SURNAME):
        parts = [_start(values.text, 1 if values.kind is Kind.GIVEN_NAME else 3)]
    elif values.kind in _TEXT_KINDS and values.words[0].nnz > 1.5 * len(values.text):
        parts = [_start(values.text, 4), _rarest_word(values)]
    for part in parts:
        codes = np.append(part, -1).astype(np.int32)[values.codes]
        counts = np.bincount(codes[codes >= 0]).astype(np.float64)
        keys.append(Key(field, codes, (counts @ (counts - 1) + 1) / (counts.sum() ** 2 + 1), coverage))
    return keys


def _start(text: pa.Array, length: int) -> np.ndarray:
    return pc.utf8_slice_codeunits(text, 0, length).dictionary_encode().indices.to_numpy()


def _rarest_word(values: Values) -> np.ndarray:
    """Of each value's words that another record has too, the rarest; -1 if there is none."""
    counts, words = values.words
    holders = document_frequencies(counts, values.counts).astype(np.int64)[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    shared = holders > 1
    best = -group_max(rows[shared], -(holders * len(words) + counts.indices)[shared], counts.shape[0], -(1 << 62))
    return np.where(best < 1 << 62, best % len(words), -1)


def _choose(keys: list[Key], sides: Sides, budget: int) -> list[tuple[Key, ...]]:
    """Single keys, then pairs of the keys too common to stand alone, that chance alone would not flood."""

    def load(group: tuple[Key, ...]) -> float:
        return sides.pairs * reduce(lambda product, key: product * key.chance * key.coverage, group, 1.0) / budget

    alone = [key for key in keys if load((key,)) <= 1]
    common = [key for key in keys if load((key,)) > 1]
    groups = [(key,) for key in common if key.whole] + [
        pair for pair in combinations(common, 2) if pair[0].field != pair[1].field
    ]
    groups = [group for group in groups if load(group) <= 10]
    groups.sort(key=lambda group: max(load(group), 0.3) / min(key.coverage for key in group) ** 2)
    return [*((key,) for key in sorted(alone, key=lambda key: -key.coverage)), *groups][:MAX_PASSES]


def _swapped_pairs(names: Sequence[Values], sides: Sides, budget: int) -> np.ndarray:
    """Pairs with the same two names in either order."""
    shared = pa.concat_arrays([each.text for each in names]).dictionary_encode().indices.to_numpy()
    one, other = (
        np.append(part, -1)[each.codes[0]]
        for part, each in zip(np.split(shared, [len(names[0].text)]), names, strict=True)
    )
    return exact_pairs([np.minimum(one, other)[None], np.maximum(one, other)[None]], sides, budget)


def _near_passes(values: Sequence[Values], keys: list[Key]) -> list[tuple[Values, Key | None]]:
    """Amounts, and dates where little else identifies a record, are sorted alone and within text keys."""
    kinds = (Kind.NUMBER, Kind.DATE) if len(values) <= 4 else (Kind.NUMBER,)
    near = sorted((each for each in values if each.kind in kinds), key=lambda each: each.chance)[:2]
    within = [key for key in keys if values[key.field].kind in (*_TEXT_KINDS, *NAME_KINDS, Kind.CODE)]
    within.sort(key=lambda key: (key.whole, -key.coverage))
    return [(each, key) for each in near for key in (None, *within[:3]) if key or each.kind is Kind.NUMBER]


def _near_pairs(values: Values, key: Key | None, sides: Sides) -> np.ndarray:
    number = np.append(values.numbers, np.nan)[values.codes[0]]
    block = np.zeros(sides.records, np.int32) if key is None else key.codes[0]
    records = np.flatnonzero(np.isfinite(number) & (block >= 0))
    # Equal amounts are mixed, or each side's would stand in a run of its own.
    order = records[np.lexsort((scramble(records), number[records], block[records]))]
    keys = window_pairs(order, 4, sides)
    return keys[block[keys >> 32] == block[keys & 0xFFFFFFFF]]
