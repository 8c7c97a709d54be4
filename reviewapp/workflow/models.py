"""The models that a project has had: what each retrain changed, and whether answers still teach."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from reviewapp.matching import links, questions, zones
from reviewapp.matching.results import (
    Agreement,
    Answers,
    FieldModel,
    Level,
    Result,
    Scores,
    Verdict,
    pair_keys,
    split_keys,
)
from reviewapp.store.runs import Run, RunSummary, read_changes, read_runs
from reviewapp.workflow.workspace import Pair, Workspace

_CHANGES_KEPT = 10_000


@dataclass(frozen=True)
class Change:
    pair: Pair
    gained: bool  # the model now takes it for a match; otherwise it no longer does


def history(workspace: Workspace) -> list[Run]:
    """Every model, oldest first. Their summaries are the learning curve."""
    return read_runs(workspace.database)


def levels_in_order(field: FieldModel) -> list[Level]:
    """From the closest agreement to none, leaving out blanks."""
    levels = [level for level in field.levels if level.agreement is not Agreement.MISSING]
    return sorted(levels, key=lambda each: (-list(Agreement).index(each.agreement), -each.weight))


def has_levelled_off(workspace: Workspace) -> bool:
    """Whether the last few retrains that had new answers left the unanswered pairs as they were."""
    summaries = [run.summary for run in read_runs(workspace.database, latest=20) if run.summary.tested]
    return questions.has_levelled_off([(each.gained + each.lost) / max(each.links, 1) for each in summaries])


def last_changes(workspace: Workspace) -> list[Change]:
    """Unanswered pairs that the last retrain moved across even odds."""
    if workspace.scoring is None:
        return []
    table = read_changes(workspace.database)
    left, right, present = workspace.numbers_of(np.asarray(table["left"]), np.asarray(table["right"]))
    rows = zip(left.tolist(), right.tolist(), table["gained"].to_pylist(), present, strict=True)
    return [Change((first, second), gained) for first, second, gained, is_present in rows if is_present]


def compare_runs(workspace: Workspace, result: Result) -> tuple[RunSummary, pa.Table]:
    """How `result` differs from the workspace's present scores: a summary, and the pairs that moved, by key."""
    scores, answers = result.scores, workspace.answers
    gained = lost = np.empty(0, np.int64)
    foreseen = np.empty(0, bool)
    if workspace.scoring is not None:
        before, after = _likely(workspace.scores, answers), _likely(scores, answers)
        gained, lost = np.setdiff1d(after, before, assume_unique=True), np.setdiff1d(before, after, assume_unique=True)
        foreseen = _foreseen(workspace)
    sizes = np.bincount(zones.zones(scores, zones.thresholds(scores.weight, workspace.settings.tolerance)), minlength=3)
    probability = scores.probability[questions.open_pairs(scores, answers, result.model.link_type)]
    summary = RunSummary(
        answers=result.model.answers,
        links=int(sizes[zones.Zone.LINK]),
        possible=int(sizes[zones.Zone.POSSIBLE]),
        nonlinks=int(sizes[zones.Zone.NONLINK]),
        expected_errors=float(np.minimum(probability, 1 - probability).sum()),
        gained=len(gained),
        lost=len(lost),
        tested=len(foreseen),
        foreseen=int(foreseen.sum()),
    )
    gained, lost = gained[:_CHANGES_KEPT], lost[:_CHANGES_KEPT]
    left, right = split_keys(np.concatenate([gained, lost]))
    moved = {
        "left": workspace.left.keys[left],
        "right": workspace.right.keys[right],
        "gained": np.arange(len(left)) < len(gained),
    }
    return summary, pa.table(moved)


def _likely(scores: Scores, answers: Answers) -> np.ndarray:
    keep = (scores.weight > 0) & ~links.answered(scores.left, scores.right, answers, slice(None))
    return np.sort(pair_keys(scores.left[keep], scores.right[keep]))


def _foreseen(workspace: Workspace) -> np.ndarray:
    """For each definite answer given while the present model was the latest, whether that model agrees."""
    answers, scores, number = workspace.answers, workspace.scores, workspace.scored.run.number
    fresh = np.array([each.decision.run == number for each in workspace.standings()], bool)
    fresh &= answers.verdict != Verdict.HELD
    likely = (scores.weight > 0) & links.answered(scores.left, scores.right, answers, fresh)
    predicted = np.isin(pair_keys(answers.left, answers.right), pair_keys(scores.left[likely], scores.right[likely]))
    return (predicted == (answers.verdict == Verdict.MATCH))[fresh]
