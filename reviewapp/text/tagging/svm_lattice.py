"""SVM-Lattice (Mayfield, McNamee, Piatko and Pearce, 2003): SVM margins become probabilities in a tag lattice.

There is a linear SVM for each tag, as well as one for each type and two for the edges of a name, which let rare tags
share what they learn. A softmax, fitted on text that the SVMs have not seen, turns their margins into probabilities.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax
lazy from scipy.optimize import minimize
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.svm import LinearSVC

from reviewapp.progress import SILENT, Progress
from reviewapp.text.tagging import lattice
from reviewapp.text.tagging.corpus import Corpus, Span
from reviewapp.text.tagging.features import feature_matrix, learn_casing, with_usual_casing
from reviewapp.text.tagging.words import BUCKETS, Words, bucket

COST = 0.1
# Words far from any capital or name are many and teach little, so only this share of them is used.
PLAIN_WORD_SHARE = 0.1
# Every third block of this many words is held out to fit the softmax.
HELD_OUT_BLOCK = 4000
# Weights are whole multiples of this, and a feature with none above NEGLIGIBLE steps is dropped.
WEIGHT_STEP = 1 / 128
NEGLIGIBLE = 1
# The weights of `_evidence` where too little text is held out to fit them.
USUAL_CALIBRATION = np.array([2.0, 0.5, 0.5, 0.5, 0.0])
# Exact spans need all their words right, so the likeliest path has too few names. This evens precision and recall.
OUTSIDE_PENALTY = 1.0
# The features already see the neighbouring words, so at full weight the transitions would count them twice.
TRANSITION_WEIGHT = 0.15


@dataclass(frozen=True, eq=False)
class SvmLattice:
    types: tuple[str, ...]
    buckets: np.ndarray  # (features,) those that have weights
    weights: np.ndarray  # (features, machines) in WEIGHT_STEPs
    casing: np.ndarray  # (BUCKETS,)
    calibration: np.ndarray  # (5,)
    transitions: np.ndarray  # (tags, tags)

    def scores(self, corpus: Corpus) -> np.ndarray:
        words = Words(with_usual_casing(corpus, self.casing))
        features = feature_matrix(words, self.casing[bucket(words.word)])
        margins = features[:, self.buckets] @ self.weights.astype(np.float32) * WEIGHT_STEP
        scores = _evidence(margins, words, len(self.transitions)) @ self.calibration
        scores[:, lattice.OUTSIDE] -= OUTSIDE_PENALTY
        return log_softmax(scores, axis=1)


def train_svm_lattice(corpus: Corpus, spans: Sequence[Span], progress: Progress = SILENT) -> SvmLattice:
    progress.step("Extracting features", 0)
    types = lattice.types_of(spans)
    count, tags = lattice.tag_count(types), lattice.to_tags(spans, types, len(corpus))
    words = Words(corpus)
    casing, casing_elsewhere = learn_casing(words)
    features = feature_matrix(words, casing_elsewhere)
    examples = _examples(words, tags)
    buckets = np.flatnonzero(np.bincount(features[examples].indices, minlength=BUCKETS) > 1)
    features = features[:, buckets]
    answers = np.concatenate(_machines(count)).T[tags]

    calibration = USUAL_CALIBRATION
    held_out = np.arange(len(corpus)) // HELD_OUT_BLOCK % 3 == 2
    if np.count_nonzero(tags[held_out]) >= 100:
        seen, unseen = examples & ~held_out, examples & held_out
        margins = features @ _fit_machines(features[seen], answers[seen], progress.part(0.1, 0.45))
        calibration = _calibrate(_evidence(margins, words, count)[unseen], tags[unseen])

    weights = _fit_machines(features[examples], answers[examples], progress.part(0.45, 1))
    steps = np.round(weights / WEIGHT_STEP).astype(np.int16)
    kept = np.abs(steps).max(axis=1) > NEGLIGIBLE
    transitions = TRANSITION_WEIGHT * lattice.transition_logs(tags, count, corpus.opens_sentence)
    return SvmLattice(types, buckets[kept].astype(np.int32), steps[kept], casing, calibration, transitions)


def _machines(count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The tags that each SVM says yes to, as (machines, tags) truths: for tags, for types, for the two edges."""
    number, place = lattice.type_numbers(count), lattice.places(count)
    edges = [(number > 0) & np.isin(place, (edge, lattice.ONLY)) for edge in (lattice.FIRST, lattice.LAST)]
    return np.eye(count, dtype=bool), number == np.arange(1, number.max() + 1)[:, None], np.array(edges)


def _examples(words: Words, tags: np.ndarray) -> np.ndarray:
    telling = words.capital | (tags != lattice.OUTSIDE)
    beside = words.corpus.shifted(telling, -1) | words.corpus.shifted(telling, 1)
    share = max(PLAIN_WORD_SHARE, HELD_OUT_BLOCK / len(tags))
    return telling | beside | (np.random.default_rng(0).random(len(tags)) < share)


def _fit_machines(features: sparse.csr_array, answers: np.ndarray, progress: Progress) -> np.ndarray:
    """(features, machines) weights, from (examples, machines) truths."""
    features = features.astype(np.float64)
    weights = np.zeros((features.shape[1], answers.shape[1]), np.float32)
    for machine, answer in enumerate(answers.T):
        progress.step("Training the tagger", machine / answers.shape[1])
        if answer.all() or not answer.any():
            # There is no boundary to find: give every word a margin of about one on the only side.
            weights[:, machine] = (1 if answer.all() else -1) * features.mean(axis=0) ** 2
            weights[:, machine] /= np.abs(features @ weights[:, machine]).mean()
            continue
        svm = LinearSVC(C=COST, dual=True, fit_intercept=False, tol=0.2, max_iter=15, random_state=0)
        # Accuracy stops rising long before the solver is content.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            weights[:, machine] = svm.fit(features, answer).coef_[0]
    return weights


def _evidence(margins: np.ndarray, words: Words, count: int) -> np.ndarray:
    """(words, tags, 5): a tag's own margin, its type's, its edges', the vote of the word's other uses, and a bias."""
    _, type_tags, edge_tags = _machines(count)
    own, types, edges = margins[:, :count], margins[:, count:-2], margins[:, -2:]
    belief = softmax(3 * np.column_stack([own[:, lattice.OUTSIDE], types]), axis=1) * words.capital[:, None]
    votes = np.column_stack([words.uses.total(column) for column in belief.T]) * words.capital[:, None]
    votes /= votes.sum(axis=1, keepdims=True) + 0.5
    number = lattice.type_numbers(count)
    bias = np.broadcast_to(number == 0, own.shape)
    return np.stack([own, types @ type_tags, edges @ edge_tags, votes[:, number], bias], axis=2, dtype=np.float32)


def _calibrate(evidence: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """The softmax weights that make `tags` likeliest, with a Gaussian prior around the usual ones."""
    rows = np.arange(len(tags))
    observed = evidence[rows, tags].sum(axis=0, dtype=np.float64)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs, change = log_softmax(evidence @ weights, axis=1), weights - USUAL_CALIBRATION
        expected = np.einsum("wt,wte->e", np.exp(logs), evidence)
        return 5 * change @ change - logs[rows, tags].sum(), 10 * change + expected - observed

    return minimize(loss, USUAL_CALIBRATION, jac=True, method="L-BFGS-B").x
