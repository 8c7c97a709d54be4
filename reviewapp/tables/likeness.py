"""How alike two columns' contents are: Bhattacharyya coefficients between histograms of their values."""

import zlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.tables.amounts import parse_amounts
from reviewapp.tables.cleaning import clean
from reviewapp.tables.dates import parse_dates
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import Words, lengths, string_bytes

_BINS = 1 << 15


@dataclass(frozen=True)
class Signature:
    """Square roots of shares, so that the dot product of two is their coefficient."""

    shape: np.ndarray  # lengths, and shares of digits
    grams: np.ndarray  # pairs of neighbouring characters
    words: np.ndarray
    scale: np.ndarray | None  # the years of dates, or the magnitudes of amounts
    kind: Kind
    mean_words: float


def signature(values: pa.Array, kind: Kind) -> Signature:
    text = clean(values, kind if kind in (Kind.CODE, Kind.CATEGORY, Kind.ADDRESS) else Kind.TEXT)
    words = Words.split(text)
    return Signature(
        _shape(text), _grams(text), _words(words), _scale(values, kind), kind, len(words.text) / max(len(text), 1)
    )


def likeness(left: Signature, right: Signature) -> float:
    """From 0 to 1. Two columns of one thing usually reach 0.6, and unrelated ones stay below 0.5."""
    if left.kind is right.kind and left.scale is not None and right.scale is not None:
        return 0.2 + 0.55 * float(left.scale @ right.scale)  # the spelling of dates and amounts says nothing
    if (left.kind is Kind.DATE) != (right.kind is Kind.DATE):
        return 0.0
    shape, grams, words = left.shape @ right.shape, left.grams @ right.grams, left.words @ right.words
    return float(0.2 * shape * grams**0.5 + 0.3 * grams**2 + 0.5 * words**0.5)


def _roots(bins: np.ndarray, size: int, weights: np.ndarray | None = None) -> np.ndarray:
    counts = np.bincount(bins, weights, size).astype(np.float32)
    return np.sqrt(counts / np.maximum(counts.sum(), 1))


def _shape(text: pa.Array) -> np.ndarray:
    data, offsets = string_bytes(text)
    digits = np.diff(np.append(0, np.cumsum((data >= ord("0")) & (data <= ord("9"))))[offsets])
    sizes = lengths(text)
    digit_class = np.ceil(3 * digits / np.maximum(sizes, 1)).astype(int)
    return _roots(4 * np.minimum(4 * np.log2(sizes + 1), 39).astype(int) + digit_class, 160)


def _grams(text: pa.Array) -> np.ndarray:
    data, _ = string_bytes(pc.binary_join_element_wise("", text, "", " "))
    codes = np.where(data >= ord("a"), data - 86, np.where(data >= ord("0"), data - 47, 0)).astype(int)
    pairs = codes[:-1] * 37 + codes[1:]
    return _roots(pairs[pairs > 0], 37 * 37)


def _words(words: Words) -> np.ndarray:
    distinct, counts = pc.value_counts(words.text).flatten()
    bins = np.array([zlib.crc32(word) % _BINS for word in distinct.cast(pa.binary()).to_pylist()], int)
    return _roots(bins, _BINS, counts.to_numpy())


def _scale(values: pa.Array, kind: Kind) -> np.ndarray | None:
    if kind is Kind.DATE:
        dates = parse_dates(values)
        return _roots(dates[dates > 0] // 50_000, 440)
    if kind is Kind.NUMBER:
        amounts = parse_amounts(values)
        return _roots(np.minimum(np.log2(np.abs(amounts[np.isfinite(amounts)]) + 1), 63).astype(int), 64)
    return None
