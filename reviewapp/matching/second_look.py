"""A search by whole-record text for partners that the exact keys may have missed."""

import numpy as np

from reviewapp.matching.arrays import distinct, scramble
from reviewapp.matching.candidates import ordered_keys
from reviewapp.matching.combination import joined
from reviewapp.matching.neighbours import nearest
from reviewapp.matching.prepared import Prepared
from reviewapp.similarity.tokens import ngram_counts, tf_idf

_QUERIES = 1000
_TARGETS = 100_000
_WORK = 5000


def missed_pairs(prepared: Prepared, alone: np.ndarray) -> np.ndarray:
    """Keys that pair a sample of the records `alone`, which have no partner, each with the most like it among them."""
    sides = prepared.sides
    alone = alone[np.argsort(scramble(alone))]
    queries = alone[alone < sides.left][:_QUERIES]
    targets = (alone[alone >= sides.left] if sides.right else alone)[:_TARGETS]
    if not len(queries) or not len(targets):
        return np.empty(0, np.int64)
    records = np.concatenate([queries, targets])
    vectors = tf_idf(ngram_counts(joined([each.of_records(records) for each in prepared.values]), 4))
    # In one file a record's nearest neighbour is itself.
    query, target, _ = nearest(vectors[: len(queries)], vectors[len(queries) :], 1 if sides.right else 2, _WORK)
    return distinct(ordered_keys(queries[query], targets[target], sides))
