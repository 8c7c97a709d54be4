"""Matching and retraining: run the project's engine on the answers so far, and keep the result as a run."""

from bisect import bisect_right
from dataclasses import replace
from operator import attrgetter
from typing import cast

import numpy as np

from reviewapp.errors import InputError, ProjectError
from reviewapp.matching import settings_json
from reviewapp.matching.results import Answers, Engine, Result
from reviewapp.matching.settings import Tolerance
from reviewapp.matching.settings_json import Setup
from reviewapp.memory import require_memory
from reviewapp.progress import SILENT, Progress
from reviewapp.store.exchange import read_given
from reviewapp.store.runs import Run, read_runs, write_run
from reviewapp.workflow import deciding
from reviewapp.workflow.documents_mentions import has_documents
from reviewapp.workflow.forecast import matching_memory
from reviewapp.workflow.ledger import Ledger
from reviewapp.workflow.models import compare_runs
from reviewapp.workflow.queue import Order, Ranking, ranking_by
from reviewapp.workflow.refresh_questions import ask_again
from reviewapp.workflow.settings import settled_fields, start_model, use_setup
from reviewapp.workflow.workspace import Scoring, Workspace
lazy from reviewapp.matching.matcher import Matcher
lazy from reviewapp.workflow.documents_engine import DocumentsEngine


def match(workspace: Workspace, progress: Progress = SILENT) -> Run:
    """Score without learning from any answer. Answers still override the scores."""
    workspace.sync()
    return _score(workspace, _setup(workspace), Answers(), 0, progress)


def retrain(workspace: Workspace, progress: Progress = SILENT) -> Run:
    """Score again, learning from the answers so far. With none, this is `match`."""
    workspace.sync()
    return _score(workspace, _setup(workspace), workspace.answers, workspace.ledger.last_sequence, progress)


def rerank(workspace: Workspace, order: Order, progress: Progress = SILENT) -> Ranking:
    """Retrain for the queue's sake alone. Nothing is saved, so it is cheap enough to follow every answer."""
    workspace.sync()
    result = _result(workspace, _setup(workspace), workspace.answers, progress)
    if not len(workspace.answers) and workspace.engine and isinstance(engine := workspace.engine[1], Matcher):
        engine.prepare_to_learn()
    return ranking_by(workspace, result.scores, order)


def restore(workspace: Workspace, number: int, progress: Progress = SILENT) -> Run:
    """Go back to an earlier model, and its settings, by training as it was trained. No answer is lost."""
    workspace.sync()
    run = next((each for each in read_runs(workspace.database) if each.number == number), None)
    if run is None:
        raise InputError(f"This project has no model {number}.")
    then = Ledger([each for each in workspace.ledger.decisions if each.sequence <= run.last_decision])
    setup = settings_json.setup_from_json(run.setup)
    restored = _score(workspace, setup, workspace.answers_of(then), run.last_decision, progress, restores=number)
    use_setup(workspace, replace(setup, settings=replace(setup.settings, tolerance=workspace.settings.tolerance)))
    return restored


def needs_match(workspace: Workspace) -> bool:
    """Whether the records or the settings are no longer those that were scored."""
    if workspace.scoring is None:
        return True
    run = workspace.scoring.run
    current = settings_json.to_json(_setup(workspace))
    return not workspace.is_packet and (run.generation, run.setup) != (workspace.generation, current)


def untrained_answers(workspace: Workspace) -> int:
    """Decisions that the present model has not seen. After `restore`, only those made since."""
    decisions, run = workspace.ledger.decisions, workspace.scored.run
    unseen = decisions[bisect_right(decisions, run.last_decision, key=attrgetter("sequence")) :]
    return sum(each.purpose != "audit" and (run.restores is None or each.time > run.time) for each in unseen)


def save_result(
    workspace: Workspace,
    result: Result,
    progress: Progress = SILENT,
    *,
    setup: Setup | None = None,
    last_decision: int = 0,
    restores: int | None = None,
) -> Run:
    """Make `result` the project's scores."""
    summary, changes = compare_runs(workspace, result)
    run = Run(
        number=0,
        time=deciding.now(),
        generation=workspace.generation,
        last_decision=last_decision,
        restores=restores,
        setup=settings_json.to_json(setup or _setup(workspace)),
        pairing=settings_json.to_json(result.fields),
        model=settings_json.to_json(result.model),
        summary=summary,
    )
    scores = result.scores
    by_key = replace(scores, left=workspace.left.keys[scores.left], right=workspace.right.keys[scores.right])
    run = write_run(workspace.database, run, by_key, changes, progress)
    workspace.scoring = Scoring(run, result, workspace.generation)
    return run


def _score(
    workspace: Workspace,
    setup: Setup,
    answers: Answers,
    last_decision: int,
    progress: Progress,
    restores: int | None = None,
) -> Run:
    groups_names = has_documents(workspace) and not workspace.one_file
    result = _result(workspace, setup, answers, progress.part(0, 0.85 if groups_names else 0.95))
    if groups_names and workspace.engine:
        cast("DocumentsEngine", workspace.engine[1]).store_groups(result.scores, progress.part(0.85, 0.95))
    saving = progress.part(0.95, 1)
    return save_result(workspace, result, saving, setup=setup, last_decision=last_decision, restores=restores)


def _result(workspace: Workspace, setup: Setup, answers: Answers, progress: Progress) -> Result:
    if workspace.is_packet:
        raise ProjectError("A work packet cannot be matched or retrained. Answer its pairs and send it back.")
    progress.step("Preparing", 0)
    if workspace.engine is None or workspace.engine[0] != setup:
        workspace.engine = None  # so that two engines are never in memory at once
        workspace.engine = (setup, _build_engine(workspace, setup))
    return ask_again(workspace, workspace.engine[1].score(answers, progress.part(0.03, 1)))


def _setup(workspace: Workspace) -> Setup:
    """All that an engine is built from, but the records. Thresholds cut the scores, and do not change them."""
    return Setup(replace(workspace.settings, tolerance=Tolerance()), start_model(workspace))


def _build_engine(workspace: Workspace, setup: Setup) -> Engine:
    if has_documents(workspace):
        return DocumentsEngine(workspace, setup.settings)
    left, right = workspace.left.records, None if workspace.one_file else workspace.right.records
    sides = [left] if right is None else [left, right]
    require_memory(matching_memory(*(side.table for side in sides)), f"Matching {sum(map(len, sides)):,} records")
    settings = replace(setup.settings, fields=settled_fields(workspace, setup.settings))
    return Matcher(left, right, settings, start=setup.model, given=_given_pairs(workspace))


def _given_pairs(workspace: Workspace) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """Pairs scored elsewhere, without those of removed records."""
    if (given := read_given(workspace.database)) is None:
        return None
    left, right, present = workspace.numbers_of(given.left_keys, given.right_keys)
    return left[present], right[present], given.weight[present]
