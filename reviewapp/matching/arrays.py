"""Grouped and chunked array operations that NumPy lacks."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from reviewapp.progress import SILENT, Progress
from reviewapp.similarity.tokens import ranges

CORES = os.cpu_count() or 1
CHUNK = 1 << 17


_thread = threading.local()


def in_parallel[T, R](
    work: Callable[[T], R], items: Iterable[T], progress: Progress = SILENT, stage: str = ""
) -> list[R]:
    """`work` on each item, on all cores: NumPy, SciPy and Arrow release the GIL. An error drops the rest."""
    items = list(items)
    if getattr(_thread, "is_worker", False):  # the cores are taken already
        return list(map(work, items))
    pool = ThreadPoolExecutor(CORES, initializer=setattr, initargs=(_thread, "is_worker", True))
    try:
        results: list[R] = []
        for future in [pool.submit(work, item) for item in items]:
            progress.step(stage, len(results) / len(items))
            results.append(future.result())
        return results
    finally:
        pool.shutdown(cancel_futures=True)


def chunks(count: int, size: int = CHUNK) -> list[slice]:
    """Even slices of at most `size` that cover `range(count)`, as many for each core if there is enough to share.

    There is at least one, so that results keep their shape.
    """
    parts = -(-count // (size * CORES)) * CORES if count > size // 16 else 1
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(first)


def distinct(keys: np.ndarray) -> np.ndarray:
    """Sorted distinct values. `np.unique` hashes, which is several times slower on millions of integers."""
    ordered = np.sort(keys)
    return ordered[run_starts(ordered)]


def coded(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order of appearance, and each key's index among them. Arrow hashes faster than NumPy."""
    encoded = pa.array(keys).dictionary_encode()
    return encoded.dictionary.to_numpy(), encoded.indices.to_numpy()


def positions(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The index of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)


def group_max(group: np.ndarray, values: np.ndarray, groups: int, empty: float = -np.inf) -> np.ndarray:
    best = np.full(groups, empty, values.dtype)
    np.maximum.at(best, group, values)
    return best


def falling_order(score: np.ndarray) -> np.ndarray:
    """A stable argsort from the highest float32 down. Sorting score and index as one integer is far faster."""
    return np.sort((-_as_integers(score) << 32) + np.arange(len(score))) & 0xFFFFFFFF


def _as_integers(score: np.ndarray) -> np.ndarray:
    """int64 below 2**31 in size, in the order of the scores as float32."""
    bits = np.asarray(score, np.float32).view(np.int32).astype(np.int64)
    return np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)


def rank_within(group: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each item's place in its group, from 0 for the highest score. Ties keep their order."""
    order = np.argsort((group.astype(np.int64) << 32) - _as_integers(score), kind="stable")
    starts = run_starts(group[order])
    rank = np.empty(len(group), np.int32)
    rank[order] = np.arange(len(group)) - np.repeat(starts, np.diff(starts, append=len(group)))
    return rank


def scramble(keys: np.ndarray) -> np.ndarray:
    """A fixed hash of integers, as uint64, for keys and for choices that must look random yet repeat."""
    mixed = (keys.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(31)
    return mixed * np.uint64(0xD6E8FEB86659FD93)


def components(first: np.ndarray, second: np.ndarray, nodes: int) -> np.ndarray:
    """Each node's connected component, given the edges."""
    # SciPy sorts the edges, which is slow for millions. One edge for each node already joins most of a cluster.
    partner = np.arange(nodes)
    partner[second] = first
    rough = _components(np.arange(nodes), partner, nodes)
    first, second = rough[first], rough[second]
    between = first != second
    return _components(first[between], second[between], int(rough.max(initial=-1)) + 1)[rough]


def _components(first: np.ndarray, second: np.ndarray, nodes: int) -> np.ndarray:
    graph = coo_array((np.ones(len(first), bool), (first, second)), shape=(nodes, nodes))
    return connected_components(graph, directed=False)[1]


def pairs_within(label: np.ndarray, reach: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Every (i, j) with i < j and one label; with `reach`, only each member's next so many."""
    order = np.argsort(label, kind="stable").astype(np.int32)
    starts = run_starts(label[order])
    sizes = np.diff(starts, append=len(label))
    place = np.arange(len(label))
    later = np.minimum(np.repeat(starts + sizes, sizes) - place - 1, len(label) if reach is None else reach)
    return np.repeat(order, later), order[ranges(place + 1, later)]
