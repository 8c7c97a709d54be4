"""The learned edit distance with affine gaps of Bilenko et al. (2003): a pair HMM trained by Baum-Welch.

    distance = LearnedDistance(values)  # distinct, cleaned ASCII strings; keep it between retrains
    model, cheap_edits = distance.fit(left, right, weights)  # indexes of matching values
    distance.similarity(model, left, right)

The paper ranks by the probability of the pair, which favours short strings. Here it is divided by that of two random
strings, and the logarithm is taken as a share of what the strings score against themselves.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.similarity.common_edits import CommonEdits
from reviewapp.similarity.edit_model import PRIOR, SYMBOLS, EditModel, estimate, symbols_of
from reviewapp.similarity.pair_hmm import Pairs, Steps, add_expected_counts, likelihoods
from reviewapp.tables.strings import string_bytes

# Each character's odds are scaled by the fourth root of its frequency. Under these two limits, every pair that is
# likelier than chance then has a scaled likelihood between 1e-295 and 1e295.
LONGEST = 256
_MIN_FREQUENCY = 1 / 200

_ROUNDS = 5
_TRAINING_PAIRS = 500
_FULL_LENGTH_TRAINING_PAIRS = 100
_UNRELATED_ODDS = 0.1  # that a match's two values have nothing to do with each other, as after a move or a marriage


class LearnedDistance:
    def __init__(self, values: pa.Array, max_length: int = 64) -> None:
        """Characters after the first `max_length` (at most `LONGEST`) are ignored: a pair costs up to its square."""
        max_length = min(max_length, LONGEST)
        # Cutting bytes, not characters, is what keeps the kernels inside their tables.
        self._values = pc.binary_slice(pc.ascii_lower(values).cast(pa.large_binary()), 0, max_length)
        characters, self._offsets = string_bytes(self._values)
        self._symbols = symbols_of(characters)
        self._lengths = np.diff(self._offsets)
        self._table_shape = (max_length + 1, max_length + 1, 3)
        counts = np.bincount(self._symbols, minlength=SYMBOLS) + 1
        self._frequency = counts / counts.sum()
        self._floored = np.maximum(self._frequency, _MIN_FREQUENCY)
        running = np.append(0, np.cumsum(-np.log(self._floored)[self._symbols]))
        self.information = np.diff(
            running[self._offsets]
        )  # (values,) nats: minus the log probability as a random string

    def fit(
        self, left: np.ndarray, right: np.ndarray, weights: np.ndarray | None = None
    ) -> tuple[EditModel, tuple[str, ...]]:
        """Learn from matching pairs, and say which edits are cheap. A sure match has weight 1."""
        left, right, weights = self._training_pairs(left, right, np.ones(len(left)) if weights is None else weights)
        if not len(left):
            return PRIOR, ()
        edits = CommonEdits.of(list(zip(self._texts(left), self._texts(right), strict=True)))
        unrelated = _UNRELATED_ODDS * np.exp(-self._log_scale(left, right))
        forward, backward = np.empty((2, *self._table_shape))
        pairs, model = self._pairs(left, right), PRIOR
        for _ in range(_ROUNDS):
            counts = Steps(np.zeros((3, 3)), np.zeros((SYMBOLS, SYMBOLS)), np.zeros(SYMBOLS))
            add_expected_counts(pairs, self._scaled(model), weights, unrelated, forward, backward, counts)
            model = estimate(*counts, self._frequency, edits.single)
        return model, edits.describe(model)

    def log_odds(self, model: EditModel, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """(pairs,) nats: how much likelier the strings are as variants of one another than as random strings."""
        totals = np.empty(len(left))
        likelihoods(self._pairs(left, right), self._scaled(model), np.empty(self._table_shape), totals)
        return np.log(np.maximum(totals, np.finfo(float).tiny)) + self._log_scale(left, right)

    def similarity(self, model: EditModel, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """(pairs,) float32 from 0 to 1, which is for equal strings. An empty string agrees with nothing."""
        present = (self._lengths[left] > 0) & (self._lengths[right] > 0)
        similarity = present.astype(np.float32)
        differing = present & (left != right)
        left, right = left[differing], right[differing]
        length = (self._lengths[left] + self._lengths[right]) / 2
        information = (self.information[left] + self.information[right]) / 2
        itself = information + length * np.log((1 - model.substitution) * (1 - model.gap_start))
        shortfall = np.maximum(itself - self.log_odds(model, left, right), 0)
        similarity[differing] = np.exp(-shortfall / information)
        return similarity

    def _training_pairs(
        self, left: np.ndarray, right: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A bounded sample of the different pairs of unequal strings, surest first, whatever their order."""
        useful = (left != right) & (self._lengths[left] > 0) & (self._lengths[right] > 0) & (weights > 0)
        used, ends = np.unique(np.stack([left[useful], right[useful]]), return_inverse=True)
        _, value_of_rank, rank = np.unique(np.array(self._texts(used), str), return_index=True, return_inverse=True)
        low, high = np.sort(rank[ends], axis=0)
        keys, pair = np.unique((low * len(used) + high)[low != high], return_inverse=True)
        surest = np.zeros(len(keys))
        np.maximum.at(surest, pair, weights[useful][low != high])
        chosen = np.lexsort((np.random.default_rng(0).permutation(len(keys)), -surest))[:_TRAINING_PAIRS]
        left, right = (used[value_of_rank[end]] for end in np.divmod(keys[chosen], len(used)))
        cells = np.cumsum(self._lengths[left] * self._lengths[right])
        affordable = cells <= _FULL_LENGTH_TRAINING_PAIRS * self._table_shape[0] ** 2
        return left[affordable], right[affordable], surest[chosen][affordable]

    def _texts(self, indexes: np.ndarray) -> list[str]:
        return [text.decode("ascii", "replace") for text in self._values.take(indexes).to_pylist()]

    def _pairs(self, left: np.ndarray, right: np.ndarray) -> Pairs:
        return Pairs(self._symbols, self._offsets, left.astype(np.int64), right.astype(np.int64))

    def _scaled(self, model: EditModel) -> Steps:
        paired, gap = model.odds(self._floored)
        scale = self._floored**0.25
        return Steps(model.moves(), paired * np.outer(scale, scale), gap * scale)

    def _log_scale(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return (self.information[left] + self.information[right]) / 4
