"""Scores and a model in the form that tables have them, with a kind of evidence where a table has a field."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reviewapp.matching.arrays import falling_order, in_parallel
from reviewapp.matching.results import Agreement, FieldModel, Level, Model, Result, Scores, probability

_LEVELS = (
    ("counts against", Agreement.DIFFERENT),
    ("says little", Agreement.MISSING),
    ("counts in favour", Agreement.SIMILAR),
    ("counts strongly in favour", Agreement.SAME),
)
_STEPS = (-0.5, 0.5, 3.0)  # the weights that part those levels


@dataclass(frozen=True)
class Evidence:
    names: list[str]
    weights: np.ndarray  # (pairs, kinds) log2 odds
    prior_weight: float


def as_result(
    pairs: tuple[np.ndarray, np.ndarray], weight: np.ndarray, priority: np.ndarray, evidence: Evidence, **model: Any
) -> Result:
    """`model` holds the remaining fields of `Model`."""
    levels = np.zeros(evidence.weights.shape, np.uint8)
    for step in _STEPS:
        levels += evidence.weights >= step
    scores = Scores(
        left=pairs[0].astype(np.int32),
        right=pairs[1].astype(np.int32),
        weight=weight.astype(np.float32),
        priority=priority.astype(np.float32),
        flags=np.zeros(len(weight), np.uint8),
        levels=levels,
        field_weights=evidence.weights.astype(np.float16),
        counts=np.zeros(levels.shape, np.uint16),
    )
    chance = probability(weight)
    kinds = in_parallel(
        lambda kind: _levels(levels[:, kind], evidence.weights[:, kind], chance), range(len(evidence.names))
    )
    fields = tuple(FieldModel(name, each) for name, each in zip(evidence.names, kinds, strict=True))
    described = Model(fields=fields, prior_weight=evidence.prior_weight, candidates=len(weight), **model)
    return Result(scores.take(falling_order(scores.weight)), described)


def _levels(level: np.ndarray, weights: np.ndarray, chance: np.ndarray) -> tuple[Level, ...]:
    """m and u are a level's shares of the expected matches and non-matches among the candidates."""
    level = level.astype(np.intp)
    matches, others, total = (np.bincount(level, each, len(_LEVELS)) for each in (chance, 1 - chance, weights))
    m, u = ((each + 0.5) / (each + 0.5).sum() for each in (matches, others))
    mean = total / (matches + others).clip(1)
    return tuple(Level(*_LEVELS[at], float(m[at]), float(u[at]), float(mean[at])) for at in range(len(_LEVELS)))
