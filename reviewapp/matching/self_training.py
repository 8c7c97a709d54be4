"""Learning without labels from the pairs' own context: their rivals, or their clusters.

A kind of pair that often loses to a rival is a kind that non-matches have, and a kind that clusters keep
pulling together is one that matches have. EM draws on this. Its E step is the context's posterior, and its M step a
logistic regression of those probabilities on the features, which needs no independence between fields.
"""

from functools import partial
from typing import Protocol

import numpy as np
from scipy.special import expit

from reviewapp.matching.arrays import scramble
from reviewapp.matching.features import Features
from reviewapp.progress import Progress

SAMPLE = 30_000
RIDGE = 0.2


class Context(Protocol):
    def posterior(self, evidence: np.ndarray, matches: float, rounds: int = ...) -> np.ndarray:
        """Each pair's log odds in context, from its log odds alone."""
        ...


def weighted_sample(interest: np.ndarray, size: int = SAMPLE) -> tuple[np.ndarray, np.ndarray]:
    """Indexes of about `size` pairs, the more interesting more often, and how many pairs each stands for."""
    if len(interest) <= size:
        return np.arange(len(interest)), np.ones(len(interest))
    chance = interest * (size / interest.sum())
    for _ in range(3):
        chance = np.minimum(chance * (size / chance.sum()), 1)
    index = np.flatnonzero(scramble(np.arange(len(interest))) < chance * 2.0**64)
    return index, 1 / chance[index]


def self_train(
    start: np.ndarray, features: Features, context: Context, rounds: int, progress: Progress
) -> tuple[np.ndarray, float]:
    """Coefficients w such that `start + features @ w` are the pairs' log odds alone; and the number of matches."""
    coefficients = np.zeros(len(features.names), np.float32)
    evidence, matches = start, float(expit(start).sum()) / 2
    for done in range(rounds):
        part, in_context = (
            progress.part(done / rounds, (done + 1) / rounds),
            partial(context.posterior, evidence, matches, 6),
        )
        posterior = expit(part.wait_for("Weighing the evidence", in_context, len(start) / 3e6))
        matches, alone = float(posterior.sum()), expit(evidence)
        index, weights = weighted_sample(np.sqrt(alone * (1 - alone) + np.abs(posterior - alone)) + 0.003)
        fitted = fit_logistic(features.rows(index), posterior[index], weights, start[index], coefficients)
        coefficients = fitted.astype(np.float32)
        evidence = start + features.dot(coefficients)
    return coefficients, matches


def fit_logistic(
    features: np.ndarray, targets: np.ndarray, weights: np.ndarray, offset: np.ndarray, guess: np.ndarray
) -> np.ndarray:
    """A few Newton steps from `guess` on the ridge-penalised log loss. Targets may lie between 0 and 1."""

    def loss(odds: np.ndarray, coefficients: np.ndarray) -> float:
        return float(weights @ (np.logaddexp(0, odds) - targets * odds) + RIDGE * coefficients @ coefficients / 2)

    coefficients, odds = guess, offset + features @ guess
    for _ in range(3):
        fitted = expit(odds)
        gradient = (weights * (fitted - targets)).astype(np.float32) @ features + RIDGE * coefficients
        scaled = features * np.sqrt(weights * fitted * (1 - fitted), dtype=np.float32)[:, None]
        step = np.linalg.solve(scaled.T @ scaled + RIDGE * np.eye(len(guess)), gradient)
        change, before = features @ step.astype(np.float32), loss(odds, coefficients)
        share = next((s for s in 0.5 ** np.arange(10) if loss(odds - s * change, coefficients - s * step) <= before), 0)
        coefficients, odds = coefficients - share * step, odds - share * change
    return coefficients
