"""A run's findings in the form that leaves the matcher: the caller's record numbers, and weights in log2."""

from collections.abc import Mapping

import numpy as np

from reviewapp.matching.arrays import chunks, falling_order, in_parallel
from reviewapp.matching.comparing.pairs import MISSING_LEVEL, SAME_LEVEL, Compared
from reviewapp.matching.fellegi_sunter import FellegiSunter
from reviewapp.matching.learning import Lesson
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import Agreement, FieldModel, Level, Model, Scores
from reviewapp.matching.shortlist import Described, Shortlist
from reviewapp.progress import Progress

_LOG2 = np.float32(np.log(2))
_IDLE = "is no evidence: matches differ in it too"


def ranked_scores(
    prepared: Prepared, pairs: Described, odds: np.ndarray, priority: np.ndarray, flags: np.ndarray, progress: Progress
) -> Scores:
    order = falling_order(odds)

    def ranked(chunk: slice) -> tuple[np.ndarray, ...]:
        index = order[chunk]
        compared = pairs.compared.take(index)
        left, right = prepared.outer[compared.first], prepared.outer[compared.second]
        if not prepared.sides.right:
            left, right = np.minimum(left, right), np.maximum(left, right)
        return left, right, compared.levels.T, pairs.weights.take(index, 0), _holders(prepared, compared).T

    parts = zip(*in_parallel(ranked, chunks(len(order)), progress, "Ranking the pairs"), strict=True)
    left, right, *explanation = (np.ascontiguousarray(np.concatenate(part)) for part in parts)
    return Scores(left, right, odds[order].astype(np.float32) / _LOG2, priority[order], flags[order], *explanation)


def _holders(prepared: Prepared, compared: Compared) -> np.ndarray:
    """(fields, pairs): how many records hold the value that is agreed on."""
    counts = np.zeros(compared.levels.shape, np.uint16)
    for field, values in enumerate(prepared.values):
        same = np.flatnonzero(compared.levels[field] == SAME_LEVEL)
        counts[field, same] = np.minimum(values.counts[prepared.comparisons.codes(field, compared, same)[0]], 65_535)
    return counts


def describe_model(prepared: Prepared, shortlist: Shortlist, lesson: Lesson, answers: int) -> Model:
    baseline, sides = shortlist.baseline, prepared.sides
    taught = " An SVM trained on answers then corrected the scores." * bool(lesson.learned.coefficients)
    return Model(
        fields=_field_models(prepared, baseline.model, lesson.cheap_edits),
        link_type=baseline.link_type,
        method=baseline.method + taught,
        prior_weight=float(np.log2(baseline.model.matches / max(sides.pairs - baseline.model.matches, 1))),
        records=(sides.left, sides.right),
        candidates=shortlist.candidates,
        answers=answers,
        parameters=lesson.learned.to_parameters(),
    )


def _field_models(
    prepared: Prepared, model: FellegiSunter, cheap_edits: Mapping[str, tuple[str, ...]]
) -> tuple[FieldModel, ...]:
    def levels(field: int) -> tuple[Level, ...]:
        if field in prepared.idle:
            return (Level(_IDLE, Agreement.MISSING, 1, 1, 0),)
        m, u = model.level_shares(field)
        m[MISSING_LEVEL] = u[MISSING_LEVEL] = 1 - prepared.values[field].filled ** 2 + 1e-15
        shares = zip(prepared.comparisons.outcomes[field], m.clip(0, 1).tolist(), u.clip(0, 1).tolist(), strict=True)
        return tuple(Level(each.label, each.agreement, m, u, float(np.log2(m / u))) for each, m, u in shares)

    names = [each.field.name for each in prepared.values]
    return tuple(FieldModel(name, levels(field), cheap_edits.get(name, ())) for field, name in enumerate(names))
