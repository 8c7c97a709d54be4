"""The paper's second phase: a ranking SVM over each query's candidates and NIL."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize

from reviewapp.matching.arrays import group_max, rank_within

COST = 1 / 6
SHARPNESS = 3.0  # log odds for each unit of score, until answers say otherwise
_SHARPNESSES = SHARPNESS * 2 ** np.linspace(-1.5, 1.5, 25)
_SHARPNESS_SPREAD = 0.25  # of its logarithm, before any answer
_FOLDS = 4
_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Options:
    """Each query's candidates and its NIL, and what reviewers have said of them."""

    features: np.ndarray  # (options, features) float32
    query: np.ndarray  # (options,)
    confirmed: np.ndarray  # (options,) bool
    refused: np.ndarray  # (options,) bool

    def take(self, which: np.ndarray) -> Options:
        query = np.unique(self.query[which], return_inverse=True)[1]
        return Options(self.features[which], query, self.confirmed[which], self.refused[which])

    def any(self, flags: np.ndarray) -> np.ndarray:
        """For each option, whether one of its query's is flagged."""
        return np.bincount(self.query, flags)[self.query] > 0

    @property
    def wrong(self) -> np.ndarray:
        return ~self.confirmed & (self.refused | self.any(self.confirmed))


@dataclass(frozen=True)
class Ranker:
    coefficients: np.ndarray
    sharpness: float = SHARPNESS

    def logits(self, features: np.ndarray) -> np.ndarray:
        return self.sharpness * (features @ self.coefficients.astype(np.float32)).astype(np.float64)


def train(options: Options, start: Ranker) -> Ranker:
    """Move from `start` as far as the answers justify. Probabilities are calibrated on held-out queries."""
    answered = options.take(options.any(options.wrong))
    if not len(answered.query):
        return start
    held_out = np.empty(len(answered.query))
    for fold in range(_FOLDS):
        inside = answered.query % _FOLDS == fold
        held_out[inside] = answered.features[inside] @ _fit(answered.take(~inside), start.coefficients)
    return Ranker(_fit(answered, start.coefficients), _sharpness(answered, held_out, start.sharpness))


def probabilities(logits: np.ndarray, query: np.ndarray) -> np.ndarray:
    """The softmax within each query."""
    odds = np.exp(logits - group_max(query, logits, query.max(initial=-1) + 1)[query])
    return odds / np.bincount(query, odds)[query]


def _fit(options: Options, start: np.ndarray) -> np.ndarray:
    """The right option must lead the best wrong one by the margin. After a bare "no", the best one left stands for it.

    Only the first place counts, so a query has one hinge (Crammer and Singer, 2001) and not one for each rival.
    Its maximum is softened into a log-sum-exp, which is the softmax-margin loss of Gimpel and Smith (2010).
    """
    if not len(options.query):
        return start
    right = rank_within(options.query, np.where(options.wrong, -np.inf, options.features @ start)) == 0
    kept = right | options.wrong
    features, query, right = options.features[kept].astype(np.float64), options.query[kept], right[kept]

    def loss_and_gradient(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        chance = probabilities(SHARPNESS * (features @ coefficients + ~right), query)
        hinges, slope = -np.log(chance[right].clip(1e-300)).sum() / SHARPNESS, (chance - right) @ features
        shift = coefficients - start
        return shift @ shift / 2 + COST * hinges, shift + COST * slope

    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=_TOLERANCE).x


def _sharpness(options: Options, scores: np.ndarray, start: float) -> float:
    allowed = ~options.wrong

    def log_posterior(sharpness: float) -> float:
        right = np.bincount(options.query, probabilities(sharpness * scores, options.query) * allowed)
        return float(np.log(right + 1e-3).sum() - (np.log(sharpness / start) / _SHARPNESS_SPREAD) ** 2 / 2)

    return float(max(_SHARPNESSES, key=log_posterior))
