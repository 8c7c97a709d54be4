"""Answers given by id, from a script or the command line."""

from reviewapp.errors import InputError
from reviewapp.store.decisions import Decision
from reviewapp.tables.as_text import cell_text
from reviewapp.workflow import deciding
from reviewapp.workflow.workspace import Pair, Workspace


def pair_with_ids(workspace: Workspace, left_id: object, right_id: object) -> Pair:
    return workspace.left.number_of(cell_text(left_id)), workspace.right.number_of(cell_text(right_id))


def label(
    workspace: Workspace,
    left_id: object,
    right_id: object | None,
    verdict: str,
    reviewer: str | None = None,
    note: str | None = None,
    reason: str | None = None,
) -> list[Decision]:
    """Written as given, even in conflict with other answers: `conflicts.standing_conflicts` lists those."""
    answer = deciding.parse_verdict(verdict)
    who, note, reason = cell_text(reviewer).strip() or None, cell_text(note), cell_text(reason)
    if right_id is not None:
        pair = pair_with_ids(workspace, left_id, right_id)
        return deciding.decide(workspace, [deciding.Entry(pair, answer, note, reason, who)])
    if answer != "nonmatch":
        raise InputError('Without a right id the verdict must be "nonmatch": none of the candidates is the partner.')
    number = workspace.left.number_of(cell_text(left_id))
    entries = deciding.refusals(workspace, "left", number, note=note, reason=reason, reviewer=who)
    return deciding.decide(workspace, entries, "none-left")
