"""Learning from answers: an edit distance for each text field, and an SVM over all the features.

The SVM learns a correction to the no-label odds, so with no answers it changes nothing. Its output is put on the
scale of log odds by how well it predicts answers that it was not trained on.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit

from reviewapp.matching.arrays import in_parallel
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.features import Columns
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.self_training import weighted_sample
from reviewapp.matching.svm import fit_svm
from reviewapp.similarity.edit_model import EditModel
from reviewapp.tables.kinds import Kind

if TYPE_CHECKING:
    from reviewapp.similarity.learned_distance import LearnedDistance

MARGIN = 3.0  # the log odds that the SVM's margin of 1 stands for
COST = 1.0  # of an answer
ANCHOR = 20.0  # of all the no-label model's confident pairs together, in answers
CLIP = 3.0
_FOLDS = 5
_MISTAKES = 0.05  # share of answers that are taken to be slips
_TEXT_FIELDS = 8  # the most that get a learned distance
_NOT_TEXT = (Kind.DATE, Kind.NUMBER, Kind.CATEGORY, Kind.LONG_TEXT)


class EditDistances:
    """The learned affine-gap distances of Bilenko et al. (2003), one for each text field."""

    def __init__(self, prepared: Prepared) -> None:
        self._comparisons = prepared.comparisons
        fields = [i for i, each in enumerate(prepared.values) if each.kind not in _NOT_TEXT and len(each.text)]
        self._fields = sorted(fields, key=lambda i: -prepared.values[i].filled)[:_TEXT_FIELDS]

    @cached_property
    def _distances(self) -> dict[int, "LearnedDistance"]:
        from reviewapp.similarity.learned_distance import LearnedDistance  # loads numba

        return {i: LearnedDistance(self._comparisons.values[i].text, 48) for i in self._fields}

    def fit(self, matches: Compared, weights: np.ndarray) -> dict[str, tuple[EditModel, tuple[str, ...]]]:
        """Each field's model and its cheap edits, by the field's name."""

        def fit(place: int) -> tuple[EditModel, tuple[str, ...]]:
            ours, theirs = self._comparisons.codes(place, matches)
            both = (ours >= 0) & (theirs >= 0)
            return self._distances[place].fit(ours[both], theirs[both], weights[both])

        return dict(zip(map(self._name, self._distances), in_parallel(fit, self._distances), strict=True))

    def features(self, models: Mapping[str, EditModel], pairs: Compared) -> Columns:
        def measure(place: int) -> np.ndarray:
            ours, theirs = self._comparisons.codes(place, pairs)
            both, column = (ours >= 0) & (theirs >= 0), np.zeros(len(pairs), np.float32)
            column[both] = self._distances[place].similarity(models[self._name(place)], ours[both], theirs[both]) - 0.5
            return column

        fields = [i for i in self._fields if self._name(i) in models and i in self._distances]
        names = (f"{self._name(i)}: learned distance" for i in fields)
        return dict(zip(names, in_parallel(measure, fields), strict=True))

    def _name(self, place: int) -> str:
        return self._comparisons.values[place].field.name


def fit_correction(features: np.ndarray, odds: np.ndarray, answered: np.ndarray, is_match: np.ndarray) -> np.ndarray:
    """Coefficients w such that `odds + features @ w` agree with the answers.

    `odds` are the no-label log odds in context, and `answered` indexes the pairs that `is_match` is about.
    """
    confident = np.abs(odds) > MARGIN
    confident[answered] = False
    anchors = np.flatnonzero(confident)
    anchors = anchors[weighted_sample(1 / np.abs(odds[anchors]), 1500)[0]]
    rows = np.concatenate([answered, anchors])
    examples = features[rows].astype(np.float64)
    signs = np.where(np.concatenate([is_match, odds[anchors] > 0]), 1.0, -1.0)
    # An answer that the no-label model finds absurd may be a slip, so it pulls no harder than one that surprises it.
    offset = odds[rows] / MARGIN
    offset = np.where(signs * offset < -CLIP / MARGIN, -signs * CLIP / MARGIN, offset)
    costs = np.concatenate([np.full(len(answered), COST), np.full(len(anchors), COST * ANCHOR / max(len(anchors), 1))])
    coefficients = fit_svm(examples, signs, costs, np.zeros(features.shape[1]), offset)
    unseen = np.zeros(len(answered))
    fold = np.arange(len(rows)) % _FOLDS + _FOLDS * (np.arange(len(rows)) >= len(answered))
    for each in range(min(_FOLDS, len(answered))):
        without = fit_svm(examples, signs, costs * (fold != each), np.zeros(features.shape[1]), offset)
        unseen[fold[: len(answered)] == each] = examples[fold == each] @ without
    return coefficients * _calibration(unseen, offset[: len(answered)] * MARGIN, is_match)


def _calibration(margins: np.ndarray, odds: np.ndarray, is_match: np.ndarray) -> float:
    """Platt scaling without an intercept: the posterior mean of the log odds that a unit of margin is worth."""
    scales = np.linspace(0, 1.5 * MARGIN, 16)
    agreed = expit(np.where(is_match, 1, -1) * (odds + scales[:, None] * margins))
    fit = np.log(_MISTAKES + (1 - 2 * _MISTAKES) * agreed).sum(1)
    return float(np.average(scales, weights=np.exp(fit - fit.max())))
