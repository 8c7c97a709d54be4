"""Learn from corrections: a linear model of what any tagger gets wrong, which is added to its scores.

It is a softmax regression on the SVM's features that starts from the tagger's scores. The words that nobody corrected
hold it to the tagger's own view, so that it moves only as far as the corrections justify.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, softmax
lazy from scipy.optimize import minimize

from reviewapp.text.tagging.corpus import Corpus
from reviewapp.text.tagging.features import feature_matrix
from reviewapp.text.tagging.words import Words

# The strength of the Gaussian prior that nothing changes.
PRIOR = 0.3


@dataclass(frozen=True, eq=False)
class Adaptation:
    buckets: np.ndarray  # (features,)
    weights: np.ndarray  # (features, tags)

    def bonus(self, corpus: Corpus) -> np.ndarray:
        return feature_matrix(Words(corpus))[:, self.buckets] @ self.weights


def adapt(corpus: Corpus, scores: np.ndarray, allowed: np.ndarray) -> Adaptation:
    """`scores` are the tagger's, and `allowed` says which tags the corrections leave open; both (words, tags)."""
    words = Words(corpus)
    corrected = np.asarray(~allowed.all(axis=1))
    # Other uses of a corrected word are probably wrong too, so they hold nothing in place.
    anchors = ~corrected & ~np.isin(words.word, words.word[corrected & words.capital])
    anchors &= words.capital | (np.arange(len(corpus)) % 5 == 0)
    rows = corrected | anchors
    features = feature_matrix(words)
    buckets = np.unique(features[corrected].indices)
    # Corrections are all errors, and so no fair sample: the more words share a feature, the less it may move.
    freedom = (1 + features[anchors].sum(axis=0)[buckets]) ** -0.5
    features, scores = features[rows][:, buckets] * freedom, scores[rows].astype(np.float32)
    targets = softmax(np.where(allowed[rows], scores, -np.inf), axis=1)
    shape = (len(buckets), scores.shape[1])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(scores + features @ flat.reshape(shape).astype(np.float32), axis=1)
        gradient = features.T @ (np.exp(logs) - targets)
        misfit = -(targets * logs).sum(dtype=np.float64)
        return misfit + PRIOR * flat @ flat / 2, gradient.ravel() + PRIOR * flat

    fitted = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 40})
    return Adaptation(buckets, (freedom[:, None] * fitted.x.reshape(shape)).astype(np.float32))
