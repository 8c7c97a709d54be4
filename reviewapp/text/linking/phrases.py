"""How many texts hold each of many phrases."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.matching.arrays import distinct, positions, scramble
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.similarity.tokens import chunks
from reviewapp.tables.cleaning import clean
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import Words, lengths

_LONGEST = 6  # words; a longer phrase is known by its first so many
_BATCH_BYTES = 8_000_000


def phrase_counts(phrases: pa.Array, texts: pa.Array) -> np.ndarray:
    """(phrases,): the texts that hold each phrase, whatever their case, accents and punctuation."""
    words = Words.split(clean(phrases, Kind.TEXT))
    coded = words.text.dictionary_encode()
    codes, sizes = coded.indices.to_numpy(), np.minimum(words.counts, _LONGEST)
    starts = np.cumsum(words.counts) - words.counts
    hashes = np.zeros(len(phrases), np.uint64)
    for place in range(_LONGEST):
        longer = sizes > place
        hashes[longer] = _extended(hashes[longer], codes[starts[longer] + place])
    wanted, phrase = np.unique(hashes, return_inverse=True)
    counts = np.zeros(len(wanted), np.int64)
    for chunk in chunks(lengths(texts), _BATCH_BYTES):
        counts += np.bincount(_found(wanted, coded.dictionary, texts[chunk]), minlength=len(wanted))
    return counts[phrase]


def _found(wanted: np.ndarray, vocabulary: pa.Array, texts: pa.Array) -> np.ndarray:
    """Indexes into the sorted hashes, once for each text that holds the phrase."""
    words = Words.split(clean(texts, Kind.TEXT))
    codes = np.append(pc.index_in(words.text, vocabulary).fill_null(-1).to_numpy(), -1)
    last = words.last
    at = np.flatnonzero(codes >= 0)
    hashes = np.zeros(len(at), np.uint64)
    keys = []
    for _ in range(_LONGEST):
        hashes = _extended(hashes, codes[at])
        place = positions(wanted, hashes)
        keys.append(pair_keys(place[place >= 0], words.owner[at[place >= 0]]))
        goes_on = ~last[at] & (codes[at + 1] >= 0)
        at, hashes = at[goes_on] + 1, hashes[goes_on]
    return split_keys(distinct(np.concatenate(keys)))[0]


def _extended(hashes: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return scramble(hashes + codes.astype(np.uint64))
