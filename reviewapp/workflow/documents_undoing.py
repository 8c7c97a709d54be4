"""Undo and redo for corrections of mentions, which take their turn among a reviewer's answers."""

from dataclasses import replace

import numpy as np

from reviewapp.progress import SILENT, Progress
from reviewapp.store import documents as stored
from reviewapp.store.correction_steps import Span, Step, Steps, read_steps, write_steps
from reviewapp.store.sides import Side
from reviewapp.workflow.deciding import Reversal, candidates_of, pairs_at
from reviewapp.workflow.documents_correcting import replacing_mentions
from reviewapp.workflow.documents_mentions import collection_of, mention_at, mention_id, mentions_of, mentions_side
from reviewapp.workflow.workspace import Pair, Workspace


def next_correction(workspace: Workspace, action: Reversal) -> Step | None:
    """The step that undo or redo comes to next, unless that is one of answers."""
    steps = read_steps(workspace.database, workspace.reviewer)
    if not (stack := steps.done if action == "undo" else steps.undone):
        return None
    step, depth = stack[-1], len(workspace.ledger.undoable[workspace.reviewer])
    if action == "undo":
        return step if depth <= step.depth else None
    return step if depth == step.depth and _next_redo(workspace) == step.redo_after else None


def revert_correction(
    workspace: Workspace, action: Reversal, progress: Progress = SILENT, *, score: bool = True
) -> bool:
    """Put the mentions back as they were, with their answers. False, and nothing done, if answers come first."""
    workspace.sync()
    if (step := next_correction(workspace, action)) is None:
        return False
    database, steps, undoing = workspace.database, read_steps(workspace.database, workspace.reviewer), action == "undo"
    side = _exchanged(workspace, step.come, step.gone) if undoing else _exchanged(workspace, step.gone, step.come)
    with replacing_mentions(workspace, side, progress, score):
        if undoing:
            stored.drop_last_corrections(database, len(step.corrections))
            done, undone = steps.done[:-1], [*steps.undone, replace(step, redo_after=_next_redo(workspace))]
        else:
            stored.add_corrections(database, step.corrections)
            done, undone = [*steps.done, step], steps.undone[:-1]
        write_steps(database, Steps(workspace.reviewer, done, undone))
        learned = step.learned[0 if undoing else 1]
        stored.write_collection(database, replace(collection_of(workspace), corrections_learned=learned))
    return True


def corrected_pair(workspace: Workspace, step: Step) -> Pair | None:
    """The best pair of the mention that stands now where the step corrected one."""
    for each in step.corrections if workspace.scoring else ():
        for number, mention in enumerate(mentions_of(workspace.left)):
            if mention.document == each.document and mention.start < each.end and each.start < mention.end:
                return next(iter(pairs_at(workspace, candidates_of(workspace, left=number)[:1])), None)
    return None


def _next_redo(workspace: Workspace) -> str:
    return "".join(workspace.ledger.redoable[workspace.reviewer][-1:])


def _exchanged(workspace: Workspace, leaving: list[Span], returning: list[Span]) -> Side:
    documents = stored.read_documents(workspace.database)
    by_id = {each.id: each for each in documents}
    back = {mention_at(by_id[each.document], each.start, each.end, each.type): each.key for each in returning}
    staying = np.flatnonzero(~np.isin(workspace.left.keys, [each.key for each in leaving]))
    side = mentions_side(documents, [*mentions_of(workspace.left, staying), *back], workspace.left)
    keys = side.keys.copy()
    keys[[side.number_of(mention_id(each)) for each in back]] = list(back.values())
    return replace(side, keys=keys)
