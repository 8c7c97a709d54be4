"""Learning from answers: an edit distance for each text field, and an SVM over all the features.

The SVM learns a correction to the no-label odds, so with no answers it changes nothing. Its output is put on the
scale of log odds by how well it predicts answers that it was not trained on.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from reviewapp.matching.arrays import positions
from reviewapp.matching.clusters import ClusterSupport
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.edit_distances import EditDistances
from reviewapp.matching.features import Columns
from reviewapp.matching.rivals import Rivals
from reviewapp.matching.saved_model import Learned
from reviewapp.matching.self_training import weighted_sample
from reviewapp.matching.shortlist import Described
from reviewapp.matching.svm import fit_svm

_MARGIN = 3.0  # the log odds that the SVM's margin of 1 stands for
_ANSWER_COST = 1.5
_ANCHORS = 1500  # pairs that the no-label model is sure of, which the SVM should not overturn
_ANCHORS_COST = 30.0  # of all of them together
_MOST_SURPRISE = 4.5  # an answer against higher log odds may be a slip, and pulls no harder
MISTAKES = 0.05  # share of answers that are taken to be slips
_FEW_ANSWERS = 10  # with this many, the correction counts half
_FOLDS = 5
_IN_DOUBT = 40_000  # pairs that are scored again, or a tenth of all if that is more
_SURE_MATCHES = 300  # that join the confirmed ones in training the edit distances
_SURE_MATCH_WEIGHT = 0.3


@dataclass(frozen=True)
class Taught:
    index: np.ndarray  # of the answered pairs
    is_match: np.ndarray


@dataclass(frozen=True)
class Lesson:
    correction: np.ndarray  # (pairs,) to add to the log odds
    learned: Learned
    cheap_edits: dict[str, tuple[str, ...]]


def learn(
    pairs: Described,
    odds: np.ndarray,
    context: Rivals | ClusterSupport,
    taught: Taught,
    distances: EditDistances | None,
    saved: Learned,
) -> Lesson:
    """`odds` are the no-label log odds in their `context`.

    What was `saved` from other files is the starting point.
    """
    live, leverage = _in_doubt(odds, taught), context.leverage
    columns: Columns = {}
    if isinstance(context, ClusterSupport):
        columns["other partners"] = _other_partners(pairs.compared, odds)[live]
    models = saved.edit_models
    cheap_edits: dict[str, tuple[str, ...]] = {}
    if distances:
        if len(taught.index):
            index, weights = _likely_matches(odds, taught)
            models, cheap_edits = distances.fit(pairs.compared.take(index), weights)
        columns |= distances.features(models, pairs.compared.take(live))
    names = pairs.features.names + tuple(columns)
    features = np.column_stack([pairs.features.rows(live), *columns.values()])
    coefficients = saved.vector(names)
    if len(taught.index):
        among_live = Taught(positions(live, taught.index), taught.is_match)
        coefficients += (
            fit_correction(features, odds[live] + leverage * (features @ coefficients), among_live) / leverage
        )
    correction = np.zeros(len(odds), np.float32)
    correction[live] = features @ coefficients.astype(np.float32)
    return Lesson(correction, Learned(dict(zip(names, coefficients.tolist(), strict=True)), models), cheap_edits)


def _other_partners(pairs: Compared, odds: np.ndarray) -> np.ndarray:
    """From 0 to 1: whether either record has a partner besides the other.

    Questions favour large merges. Without this feature, what holds for a sparse record beside somebody else's cluster
    would be learned for all sparse records.
    """
    chance = expit(odds)
    partners = np.bincount(np.concatenate([pairs.first, pairs.second]), np.tile(chance, 2))
    return np.clip(partners[pairs.first] + partners[pairs.second] - 2 * chance, 0, 1)


def fit_correction(features: np.ndarray, odds: np.ndarray, taught: Taught) -> np.ndarray:
    """Coefficients w such that `odds + features @ w` agree with the answers."""
    answers, anchors = len(taught.index), np.setdiff1d(np.flatnonzero(np.abs(odds) > _MARGIN), taught.index, True)
    anchors = anchors[weighted_sample(1 / np.abs(odds[anchors]), _ANCHORS)[0]]
    rows = np.concatenate([taught.index, anchors])
    examples, start = features[rows].astype(np.float64), np.zeros(features.shape[1])
    signs = np.where(np.concatenate([taught.is_match, odds[anchors] > 0]), 1.0, -1.0)
    offset = signs * np.maximum(signs * odds[rows], -_MOST_SURPRISE) / _MARGIN
    costs = np.concatenate(
        [np.full(answers, _ANSWER_COST), np.full(len(anchors), _ANCHORS_COST / max(len(anchors), 1))]
    )
    fold = np.concatenate([np.arange(answers) % _FOLDS, np.full(len(anchors), -1)])
    unseen = np.zeros(len(rows))
    for each in range(min(_FOLDS, answers)):
        unseen[fold == each] = examples[fold == each] @ fit_svm(examples, signs, costs * (fold != each), start, offset)
    scale = _calibration((signs * unseen)[:answers], _MARGIN * (signs * offset)[:answers])
    return fit_svm(examples, signs, costs, start, offset) * scale * answers / (answers + _FEW_ANSWERS)


def _calibration(margins: np.ndarray, odds: np.ndarray) -> float:
    """Platt scaling without an intercept: the posterior mean of the log odds that a unit of margin is worth.

    Both arguments are positive where they favour the answer that was given.
    """
    scales = np.linspace(0, 1.5 * _MARGIN, 16)
    fit = np.log(MISTAKES + (1 - 2 * MISTAKES) * expit(odds + scales[:, None] * margins)).sum(1)
    return float(np.average(scales, weights=np.exp(fit - fit.max())))


def _in_doubt(odds: np.ndarray, taught: Taught) -> np.ndarray:
    sureness = np.abs(odds)
    sureness[taught.index] = -1
    size = max(_IN_DOUBT + len(taught.index), len(odds) // 10)
    return np.flatnonzero(sureness <= (np.partition(sureness, size)[size] if len(odds) > size else np.inf))


def _likely_matches(odds: np.ndarray, taught: Taught) -> tuple[np.ndarray, np.ndarray]:
    """Indexes and weights of the confirmed matches, and of a sample of those that the no-label model is sure of."""
    confirmed, sure = taught.index[taught.is_match], np.setdiff1d(np.flatnonzero(odds > _MARGIN), taught.index, True)
    sure = sure[weighted_sample(np.ones(len(sure)), _SURE_MATCHES)[0]]
    weights = np.concatenate([np.ones(len(confirmed)), np.full(len(sure), _SURE_MATCH_WEIGHT)])
    return np.concatenate([confirmed, sure]), weights
