"""The paper's Table 5: the learned edit distance against the one with fixed costs."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from reviewapp.matching.arrays import pairs_within
from reviewapp.matching.blocking import canopy_pairs
from reviewapp.matching.evaluation import Ranking
from reviewapp.matching.results import split_keys
from reviewapp.similarity.edit_model import PRIOR
from reviewapp.similarity.learned_distance import LONGEST, LearnedDistance
from reviewapp.similarity.metrics import METRICS
from tests.benchmarks.paper_data import DataSet, print_table

SPLITS = 20
FIXED, LEARNED = "Fixed affine gap", "Learned"


def closure_ranking(
    score: np.ndarray, left: np.ndarray, right: np.ndarray, entity: np.ndarray, true_pairs: int
) -> Ranking:
    """Merge the most similar records first, counting every pair inside a cluster as a link."""
    # Only the edges of a spanning tree ever join two clusters.
    tree = minimum_spanning_tree(coo_array((1.0 + score.max() - score, (left, right)), (len(entity),) * 2)).tocoo()
    cluster = [[record] for record in range(len(entity))]
    links = correct = 0
    counts = {}
    for cost, first, second in sorted(zip(tree.data, *tree.coords, strict=True)):
        links += len(cluster[first]) * len(cluster[second])
        members = Counter(entity[cluster[first]])
        correct += sum(members[each] for each in entity[cluster[second]])
        merged = cluster[first] + cluster[second]
        for record in merged:
            cluster[record] = merged
        counts[cost] = links, correct
    return Ranking(*np.array(list(counts.values())).T, true_pairs)


def training_folds(entity: np.ndarray) -> Iterator[np.ndarray]:
    """A mask of records for each half of each split. An entity's records stay together."""
    for seed in range(SPLITS):
        half = (np.random.default_rng(seed).permutation(entity.max() + 1) % 2 == 0)[entity]
        yield from (half, ~half)


def maximum_f1s(strings: pa.Array, entity: np.ndarray, left: np.ndarray, right: np.ndarray) -> dict[str, np.ndarray]:
    """Each method's maximum F1 on each test fold, given the candidate pairs."""
    distance = LearnedDistance(strings, LONGEST)
    matches = np.array(pairs_within(entity))
    fixed = METRICS["affine-gap"](strings)(left, right)
    untrained = {
        FIXED: fixed,
        "Fixed, ties going to the matches": fixed + 1e-6 * (entity[left] == entity[right]),
        "Untrained pair HMM": distance.similarity(PRIOR, left, right),
    }
    folds = []
    for training in training_folds(entity):
        tested = ~training[left] & ~training[right]
        pairs, taught = (left[tested], right[tested]), matches[:, training[matches[0]]]
        five = np.random.default_rng(0).permutation(taught, axis=1)[:, :5]
        model, _ = distance.fit(*taught)
        scores = {name: score[tested] for name, score in untrained.items()} | {
            "Learned from five pairs": distance.similarity(distance.fit(*five)[0], *pairs),
            LEARNED: distance.similarity(model, *pairs),
            "Learned, ranked by plain probability": distance.log_odds(model, *pairs)
            - distance.information[pairs[0]]
            - distance.information[pairs[1]],
        }
        true_pairs = matches.shape[1] - taught.shape[1]
        folds.append(
            {name: closure_ranking(score, *pairs, entity, true_pairs).maximum_f1 for name, score in scores.items()}
        )
    return {name: np.array([fold[name] for fold in folds]) for name in folds[0]}


def print_table_5(folder: Path) -> None:
    restaurants, cora = DataSet.read(folder / "restaurants"), DataSet.read(folder / "cora")
    every_pair = np.triu_indices(len(restaurants.entity), 1)
    results = [
        maximum_f1s(restaurants.columns["name"], restaurants.entity, *every_pair),
        maximum_f1s(restaurants.columns["address"], restaurants.entity, *every_pair),
        maximum_f1s(cora.strings, cora.entity, *split_keys(canopy_pairs(cora.strings, None))),
    ]
    print_table(
        f"Table 5: maximum F1 after transitive closure, mean of {2 * SPLITS} folds",
        ("Distance", "Restaurant name", "Restaurant address", "Citations"),
        [
            ("Paper: fixed", 0.290, 0.749, "0.893 to 0.952"),
            ("Paper: learned", 0.354, 0.787, "0.907 to 0.966"),
            *((name, *(result[name].mean() for result in results)) for name in results[0]),
            ("Folds where learned beats fixed", *(int(np.sum(result[LEARNED] > result[FIXED])) for result in results)),
        ],
    )
