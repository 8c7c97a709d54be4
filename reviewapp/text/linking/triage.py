"""The paper's first phase: a short list of entries for each query, by names, aliases and acronyms."""

import numpy as np

from reviewapp.matching.arrays import chunks, distinct, group_max, in_parallel, positions, rank_within
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.progress import SILENT, Progress
from reviewapp.similarity.tokens import row_dots
from reviewapp.text.linking.contexts import Contexts
from reviewapp.text.linking.name_index import NameIndex
from reviewapp.text.linking.names import nearest_by_name
from reviewapp.text.linking.terms import share_found

SHORT_LIST = 16  # where a few entries have the very name
LONG_LIST = 40  # where none has, or many do
_NEIGHBOURS = 40
_LEAST_LIKENESS = 0.2


def shortlist(index: NameIndex, contexts: Contexts, prominence: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
    """Sorted keys of the (query, entry) pairs to rank. Every query has one at least, so that it can be answered."""
    keys = _pool(index, contexts, progress.part(0, 0.6))
    query, entry = split_keys(keys)
    likeness, fit = np.empty((2, len(keys)), np.float32)

    def compare(chunk: slice) -> None:
        likeness[chunk] = _likeness(index, contexts, keys[chunk])
        fit[chunk] = row_dots(contexts.around, query[chunk], contexts.whole, entry[chunk])

    in_parallel(compare, chunks(len(keys)), progress.part(0.6, 1), "Choosing the likeliest entries")
    rank = rank_within(query, likeness + np.sqrt(fit) * 0.7 + prominence[entry] / 5)
    namesakes = np.bincount(split_keys(index.equal)[0], minlength=contexts.near.shape[0])
    room = np.where((namesakes == 0) | (namesakes > SHORT_LIST / 2), LONG_LIST, SHORT_LIST)
    return keys[(rank == 0) | ((rank < room[query]) & (likeness >= _LEAST_LIKENESS))]


def _pool(index: NameIndex, contexts: Contexts, progress: Progress) -> np.ndarray:
    everyone = np.arange(contexts.near.shape[0])
    found = [index.equal, index.synonyms, index.abbreviates, index.spells_out, index.contracts]
    for part, vectors in enumerate((index.words, index.roots, index.trigrams)):
        searching = progress.part(part / 4, (part + 1) / 4)
        asked, known = nearest_by_name(vectors.asked, index.core, vectors.known, _NEIGHBOURS, searching)
        found.append(pair_keys(index.asked.owner[asked], index.known.owner[known]))
    # An entry's text often gives its other names.
    query, entry = nearest_by_name(contexts.query_name, index.label, contexts.whole, SHORT_LIST, progress.part(0.75, 1))
    return distinct(np.concatenate([*found, pair_keys(query, entry), pair_keys(everyone, 0 * everyone)]))


def _likeness(index: NameIndex, contexts: Contexts, keys: np.ndarray) -> np.ndarray:
    query, entry = split_keys(keys)
    pair, asked, known = index.name_pairs(query, entry)
    letters = index.trigrams.cosine(asked, known)
    words = (index.words.asked_found(asked, known) + index.roots.asked_found(asked, known)) / 2
    signs = [
        group_max(pair, np.maximum(letters, (letters + words) / 2), len(keys)),
        0.6 * share_found(contexts.query_name, query, contexts.whole, entry),
        0.8 * (positions(index.synonyms, keys) >= 0),
        0.7 * (positions(index.abbreviates, keys) >= 0),
        0.5 * (positions(index.spells_out, keys) >= 0),
        0.5 * (positions(index.contracts, keys) >= 0),
    ]
    return np.max(signs, axis=0)
