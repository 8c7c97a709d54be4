"""Importing pairs that were scored elsewhere, to review them and retrain on them."""

from typing import Literal, get_args

import numpy as np
from scipy.special import logit

from reviewapp.errors import InputError, ProjectError
from reviewapp.matching.results import pair_keys
from reviewapp.progress import SILENT, Progress
from reviewapp.store.exchange import GivenScores, read_given, write_given
from reviewapp.workflow import scoring
from reviewapp.workflow.creating import Data
from reviewapp.workflow.exchange_pairs import (
    DETECT,
    ImportSummary,
    PairColumns,
    find_column,
    id_columns,
    numbers,
    read_pairs,
    record_numbers,
)
from reviewapp.workflow.workspace import Workspace

Scale = Literal["probability", "percent", "weight"]

# Splink's weight comes before its probability, which rounds to 1 for all strong pairs.
_SCORE_COLUMNS = ("score", "match_weight", "match_probability", "weight", "probability")
_LARGEST_WEIGHT = 100.0


def import_scores(
    workspace: Workspace,
    data: Data,
    columns: PairColumns = DETECT,
    scale: Scale | None = None,
    progress: Progress = SILENT,
) -> ImportSummary:
    """Make these pairs the project's candidates, and score them. Answers are kept, and trained on."""
    workspace.sync()
    progress.step("Reading the scores", 0)
    table, name = read_pairs(data)
    others = [each for each in table.column_names if each not in id_columns(workspace, table, name, columns)]
    usual = _SCORE_COLUMNS[1:] if "match_weight" in others else _SCORE_COLUMNS
    column = find_column(table, name, columns.value, usual, others)
    weight = as_weight(numbers(table, column, name), column, scale)
    left, right = record_numbers(workspace, table, name, columns)
    known = np.flatnonzero(left >= 0)
    best_first = known[np.argsort(-weight[known], kind="stable")]
    kept = best_first[np.unique(pair_keys(left[best_first], right[best_first]), return_index=True)[1]]
    given = GivenScores(name, workspace.left.keys[left[kept]], workspace.right.keys[right[kept]], weight[kept])
    _rescore_with(workspace, given, progress.part(0.2, 1))
    return ImportSummary("Pairs", len(kept), unknown=len(left) - len(known))


def forget_scores(workspace: Workspace, progress: Progress = SILENT) -> None:
    """Go back to the project's own candidates and scores."""
    _rescore_with(workspace, None, progress)


def as_weight(score: np.ndarray, column: str, scale: Scale | None) -> np.ndarray:
    """Log2 odds, as float32."""
    scale = scale or _evident_scale(score, column)
    if scale not in get_args(Scale):
        raise InputError(f'The scale is "probability", "percent" or "weight", not {scale!r}.')
    if scale != "weight":
        top = 100 if scale == "percent" else 1
        if score.min() < 0 or score.max() > top:
            raise InputError(f"The column “{column}” is no {scale}: it has values outside 0 to {top}.")
        score = logit(score / top) / np.log(2)
    return np.clip(score, -_LARGEST_WEIGHT, _LARGEST_WEIGHT).astype(np.float32)


def _evident_scale(score: np.ndarray, column: str) -> Scale:
    if "weight" in column.casefold() or score.min() < 0:
        return "weight"
    if score.max() <= 1:
        return "probability"
    raise InputError(
        f"The column “{column}” runs from {score.min():g} to {score.max():g}. "
        "Say whether its scale is percent or weight (log2 odds)."
    )


def _rescore_with(workspace: Workspace, given: GivenScores | None, progress: Progress) -> None:
    if workspace.is_packet:
        raise ProjectError("Scores cannot be imported into a work packet.")
    before = read_given(workspace.database)
    write_given(workspace.database, given)
    workspace.engine = None
    try:
        scoring.retrain(workspace, progress)
    except BaseException:
        write_given(workspace.database, before)
        workspace.engine = None
        raise
