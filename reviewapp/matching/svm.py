"""A linear support vector machine that is shrunk toward a starting model, not toward zero."""

import numpy as np

MAX_STEPS = 30


def fit_svm(
    features: np.ndarray, signs: np.ndarray, costs: np.ndarray, start: np.ndarray, offset: np.ndarray | float = 0.0
) -> np.ndarray:
    """The w that minimises |w - start|² / 2 + sum(costs * max(0, 1 - signs * (features @ w + offset))²).

    `features` is (examples, d), with its own constant column if one is wanted; `signs` are +1 or -1.
    Newton's method in the primal, which ends once the set of support vectors stops changing.
    scikit-learn's SVMs take neither a start nor an offset.
    """
    features = np.asarray(features, np.float64)

    def slack(coefficients: np.ndarray) -> np.ndarray:
        return np.maximum(1 - signs * (features @ coefficients + offset), 0)

    def loss(coefficients: np.ndarray) -> float:
        return float(np.sum((coefficients - start) ** 2) / 2 + costs @ slack(coefficients) ** 2)

    coefficients = np.array(start, np.float64)
    for _ in range(MAX_STEPS):
        shortfall = slack(coefficients)
        support = shortfall > 0
        weighted = features[support].T * (2 * costs[support])
        gradient = coefficients - start - weighted @ (signs * shortfall)[support]
        step = np.linalg.solve(np.eye(len(start)) + weighted @ features[support], gradient)
        before = loss(coefficients)
        while loss(coefficients - step) > before and np.abs(step).max() > 1e-9:
            step /= 2
        coefficients -= step
        if np.abs(step).max() < 1e-4:
            break
    return coefficients
