"""Candidate pairs, as a union of bounded passes that the data choose."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations, product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.matching.arrays import CORES, distinct, group_max, in_parallel, run_starts, scramble
from reviewapp.matching.comparing.quantities import day_numbers
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.matching.values import Sides, Values, in_one_vocabulary
from reviewapp.progress import Progress
from reviewapp.similarity.tokens import document_frequencies, ranges
from reviewapp.tables.kinds import PART_KINDS, PERSONAL_KINDS, Kind

STAGE = "Finding candidate pairs"
MAX_PASSES = 40
_SMALL_BUDGET = 5000  # pairs that one pass may propose, however few the records
_WINDOW = 5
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
    budget = _budget(sides)
    by_field = in_parallel(lambda i: _keys(i, values[i], sides), range(len(values)), progress.part(0, 0.1), STAGE)
    groups = _choose([key for keys in by_field for key in keys], sides, budget)
    passes = [partial(exact_pairs, [key.codes for key in group], sides, budget) for group in groups]
    passes += [partial(_near_pairs, each, block, sides) for each, block in _near_passes(values, sides)]
    found = in_parallel(operator.call, passes, progress.part(0.1, 0.85), STAGE)
    return progress.part(0.85, 1).wait_for(STAGE, partial(_union, found), sides.records / 4e6)


def _union(found: list[np.ndarray]) -> np.ndarray:
    """Sorted keys. Most pairs come from several passes, so each core first thins out its share."""
    shares = in_parallel(
        lambda core: distinct(np.concatenate([np.empty(0, np.int64), *found[core::CORES]])), range(CORES)
    )
    merged = np.sort(np.concatenate(shares), kind="stable")  # which merges the runs
    return merged[run_starts(merged)]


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
    probes = _probes(packed, record, starts[oversized], sizes[oversized], sides, budget)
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


def _probes(
    packed: np.ndarray, record: np.ndarray, starts: np.ndarray, sizes: np.ndarray, sides: Sides, budget: int
) -> np.ndarray:
    """Some members of these blocks, each paired with another that its key and number pick as if at random."""
    member = ranges(starts, sizes)
    pick = (scramble(packed[member]) >> np.uint64(40)).astype(np.int64)
    partner = np.repeat(starts, sizes) + pick % np.repeat(sizes, sizes)
    every = max(3, len(member) // budget)
    return ordered_keys(record[member[::every]], record[partner[::every]], sides)


def _budget(sides: Sides) -> int:
    return max(_SMALL_BUDGET, sides.records // 2 if sides.right else 2 * sides.records)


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
    if values.kind in PART_KINDS:
        parts = [_start(values.text, 1 if values.kind is Kind.GIVEN_NAME else 3)]
    elif values.kind in _TEXT_KINDS and values.words[0].nnz > 1.5 * len(values.text):
        parts = [_start(values.text, 4), rarest_word(values)]
    for part in parts:
        codes = np.append(part, -1).astype(np.int32)[values.codes]
        counts = np.bincount(codes[codes >= 0]).astype(np.float64)
        keys.append(Key(field, codes, float((counts @ (counts - 1) + 1) / (counts.sum() ** 2 + 1)), coverage))
    return keys


def _start(text: pa.Array, length: int) -> np.ndarray:
    return pc.utf8_slice_codeunits(text, 0, length).dictionary_encode().indices.to_numpy()


def rarest_word(values: Values) -> np.ndarray:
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
        return sides.pairs * reduce(lambda share, key: share * key.chance * key.coverage, group, 1.0) / budget

    alone = [key for key in keys if load((key,)) <= 1]
    common = [key for key in keys if load((key,)) > 1]
    groups: list[tuple[Key, ...]] = [(key,) for key in common if key.whole]
    groups += [pair for pair in combinations(common, 2) if pair[0].field != pair[1].field]
    groups = [group for group in groups if load(group) <= 10]
    groups.sort(key=lambda group: max(load(group), 0.3) / min(key.coverage for key in group) ** 2)
    return [*((key,) for key in sorted(alone, key=lambda key: -key.coverage)), *groups][:MAX_PASSES]


def swapped_pairs(names: Sequence[Values], sides: Sides) -> np.ndarray:
    """Pairs with the same two names in either order."""
    _, one, other = in_one_vocabulary(*names)
    return exact_pairs([np.minimum(one, other)[None], np.maximum(one, other)[None]], sides, _budget(sides))


def _near_passes(values: Sequence[Values], sides: Sides) -> list[tuple[Values, np.ndarray]]:
    """What to sort on, and the block that each record is sorted in (-1 for none).

    Amounts are sorted alone, within the starts of the most telling text, and within its initial and the fortnight.
    Dates are sorted the same way where a table has little else.
    """
    by_chance = sorted((each for each in values if each.filled > 0.3), key=lambda each: each.chance)
    amounts, dates = ([each for each in by_chance if each.kind is kind][:1] for kind in (Kind.NUMBER, Kind.DATE))
    if not amounts and len(values) > 3:
        return []
    texts = [each for each in by_chance if each.kind in (*_TEXT_KINDS, *PERSONAL_KINDS)][:1]
    starts = [np.append(_start(each.text, length), -1)[each.codes[0]] for each in texts for length in (1, 3, 9)]
    starts = starts or [np.zeros(sides.records, np.int64)]
    blocks = [np.zeros(sides.records, np.int64), *starts[1:]]
    for date, shift in product(dates, (0, 7)):
        fortnight = (np.append(day_numbers(date.numbers), np.nan)[date.codes[0]] + shift) // 14
        blocks.append(np.where(starts[0] >= 0, np.nan_to_num(fortnight % 10_000, nan=-np.inf) + 10_000 * starts[0], -1))
    return [*product(amounts, blocks), *product([] if amounts else dates, starts[1:])]


def _near_pairs(values: Values, block: np.ndarray, sides: Sides) -> np.ndarray:
    number = np.append(values.numbers, np.nan)[values.codes[0]]
    records = np.flatnonzero(np.isfinite(number) & (block >= 0))
    # Equal amounts are mixed, or each side's would stand in a run of its own.
    order = records[np.lexsort((scramble(records), number[records], block[records]))]
    first, second = split_keys(keys := window_pairs(order, _WINDOW, sides))
    return keys[block[first] == block[second]]
