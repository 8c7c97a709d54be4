"""What the table as a whole knows: which names its entries cite, and which words belong to one topic.

These stand in for the paper's counts of Wikipedia's in-links and for its categories of a document.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array
lazy from sklearn.utils.extmath import randomized_svd

from reviewapp.similarity.tokens import document_frequencies
from reviewapp.text.linking.contexts import Contexts
from reviewapp.text.linking.entries import Entries
from reviewapp.text.linking.phrases import phrase_counts
from reviewapp.text.linking.queries import Queries

_CITING = 100_000  # entries read for citations
_TOPIC_ENTRIES = 20_000
_TOPICS = 100
_FEWEST_FOR_TOPICS = 500  # terms and entries


@dataclass(frozen=True)
class Background:
    entry_citations: np.ndarray  # (entries,) entries whose name or text holds this entry's whole name, itself included
    query_citations: np.ndarray  # (queries,)
    topic_terms: np.ndarray
    topic_axes: np.ndarray  # (topic terms, topics): latent semantic analysis of the entries

    @classmethod
    def of(cls, queries: Queries, entries: Entries, contexts: Contexts) -> Self:
        by_name = pc.sort_indices(entries.label).to_numpy()

        def sample(most: int) -> np.ndarray:
            return by_name[:: len(entries) // most + 1]

        citing = sample(_CITING)
        texts = pc.binary_join_element_wise(entries.label.take(citing), entries.text.take(citing), " ")
        counts = phrase_counts(pa.concat_arrays([entries.label, pa.array(queries.label, pa.string())]), texts)
        return cls(counts[: len(entries)], counts[len(entries) :], *_topics(contexts.whole[sample(_TOPIC_ENTRIES)]))

    def topics(self, vectors: csr_array) -> np.ndarray:
        """(rows, topics) float32, each of length 1 or 0."""
        return unit(vectors[:, self.topic_terms] @ self.topic_axes)


def unit(rows: np.ndarray) -> np.ndarray:
    norms = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(norms > 1e-4, norms, np.inf)


def _topics(vectors: csr_array) -> tuple[np.ndarray, np.ndarray]:
    terms = np.flatnonzero(document_frequencies(vectors) > 1)
    if min(len(terms), vectors.shape[0]) < _FEWEST_FOR_TOPICS:
        return terms[:0], np.empty((0, 0), np.float32)
    axes = randomized_svd(vectors[:, terms], _TOPICS + 1, n_iter=3, random_state=0)[2]
    return terms, np.ascontiguousarray(axes[1:].T, np.float32)  # the first axis is what all texts have in common
