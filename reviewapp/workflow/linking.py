"""The project's links as they stand: the model's, with every human decision laid over them."""

import numpy as np

from reviewapp.matching import links as link_rules
from reviewapp.matching.arrays import pairs_within, positions
from reviewapp.matching.questions import open_pairs
from reviewapp.matching.results import pair_keys
from reviewapp.matching.zones import Zone
from reviewapp.memory import require_memory
from reviewapp.workflow.forecast import LISTING_PER_PAIR
from reviewapp.workflow.workspace import Pair, Workspace


def links(workspace: Workspace, best_guess: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """(left, right) record numbers; with one file, every pair inside a cluster."""
    if workspace.one_file:
        return cluster_pairs(cluster_labels(workspace, best_guess))
    return link_rules.links(workspace.scores, workspace.thresholds, workspace.answers, workspace.link_type, best_guess)


def cluster_pairs(label: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of records with one label. They grow as the square of a cluster's size, and so may not fit."""
    sizes = np.bincount(label)
    pairs = int(sizes @ (sizes - 1)) // 2
    require_memory(LISTING_PER_PAIR * pairs, f"Listing the {pairs:,} pairs inside the clusters")
    return pairs_within(label)


def cluster_labels(workspace: Workspace, best_guess: bool = False) -> np.ndarray:
    """With one file, a cluster number for each record."""
    records = len(workspace.left)
    return link_rules.clusters(workspace.scores, workspace.thresholds, workspace.answers, records, best_guess)


def unreviewed(workspace: Workspace) -> np.ndarray:
    """Indexes into the scores of the possible links that no answer settles."""
    possible = np.flatnonzero(workspace.zones == Zone.POSSIBLE)
    return possible[open_pairs(workspace.scores.take(possible), workspace.answers, workspace.link_type)]


def answer_places(workspace: Workspace) -> np.ndarray:
    """For each scored pair, its place in `workspace.answers` and `workspace.standings()`, or -1."""
    scores, answers = workspace.scores, workspace.answers
    return places(scores.left, scores.right, answers.left, answers.right)


def places(left: np.ndarray, right: np.ndarray, among_left: np.ndarray, among_right: np.ndarray) -> np.ndarray:
    """Where each pair stands among other pairs, or -1."""
    found = np.full(len(left), -1, np.intp)
    near = np.flatnonzero(np.isin(left, among_left, kind="table"))
    keys = pair_keys(among_left, among_right)
    order = np.argsort(keys)
    wanted = pair_keys(left[near], right[near])
    rising = np.argsort(wanted)  # a million searches are several times faster in order
    near, at = near[rising], positions(keys[order], wanted[rising])
    found[near[at >= 0]] = order[at[at >= 0]]
    return found


def index_of(workspace: Workspace, pair: Pair) -> int | None:
    """The pair's index into the scores; None if it was never proposed."""
    left, right = workspace.ordered(pair)
    scores = workspace.scores
    same_left = np.flatnonzero(scores.left == left)
    found = same_left[scores.right[same_left] == right]
    return int(found[0]) if len(found) else None
