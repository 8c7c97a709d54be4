"""Asking again about a record that was answered "none of these", once a refresh brings it a likely partner."""

from dataclasses import replace

import numpy as np

from reviewapp.matching.results import Flag, Result
from reviewapp.store.refresh import read_baseline
from reviewapp.workflow.workspace import Workspace


def ask_again(workspace: Workspace, result: Result) -> Result:
    """A person has looked for this record's partner in vain, so the model may not link it by itself now."""
    baseline = read_baseline(workspace.database)
    if baseline is None or not any((refused := _refused_keys(workspace, baseline.round.time)).values()):
        return result
    scores = result.scores
    keys = {"left": workspace.left.keys[scores.left], "right": workspace.right.keys[scores.right]}
    again = np.zeros(len(scores), bool)
    for own, other in (("left", "right"), ("right", "left")):
        changed = baseline.changed_keys.get("left" if workspace.one_file else other, np.empty(0))
        is_fresh = (keys[other] >= baseline.round.first_new_keys[other]) | np.isin(keys[other], changed)
        again |= is_fresh & np.isin(keys[own], list(refused[own])) & (scores.weight > 0)
    flags = scores.flags | again * np.uint8(Flag.ALWAYS_REVIEW)
    priority = np.where(again, scores.priority.max(initial=0) + 1, scores.priority)
    return replace(result, scores=replace(scores, flags=flags, priority=priority))


def _refused_keys(workspace: Workspace, before: str) -> dict[str, set[int]]:
    """For each side, the records that "none of these" was said of: the one that all of a batch's pairs hold."""
    ledger = workspace.ledger
    live = {each.batch for each in ledger.all_live() if each.action.startswith("none") and each.time < before}
    refused: dict[str, set[int]] = {"left": set(), "right": set()}
    for batch in live:
        pairs = [(each.left_key, each.right_key) for each in ledger.batches[batch]]
        for end, keys in enumerate(refused.values()):
            keys |= set.intersection(*(set(pair) if workspace.one_file else {pair[end]} for pair in pairs))
    return refused
