"""The decision log as people read it, newest first. To change a decision, go to its pair and answer again."""

from collections.abc import Sequence
from dataclasses import dataclass

from reviewapp.store.decisions import Decision
from reviewapp.workflow.showing import have_changed, record_texts
from reviewapp.workflow.workspace import Pair, Workspace


@dataclass(frozen=True)
class HistoryRow:
    decision: Decision
    pair: Pair | None  # None once either record has been removed
    left_text: str
    right_text: str
    is_live: bool  # nothing has replaced it
    changed: bool  # a record has changed or gone since


def decisions(workspace: Workspace, text: str = "", live_only: bool = False) -> list[Decision]:
    """Newest first. `text` is looked for in the ids, reviewer, verdict, reason and note. Audits stay blind."""
    found = [each for each in reversed(workspace.ledger.decisions) if each.purpose != "audit"]
    if live_only:
        live = {each.sequence for each in workspace.ledger.all_live()}
        found = [each for each in found if each.sequence in live]
    for word in text.casefold().split():
        found = [each for each in found if word in _searched(each)]
    return found


def history_rows(workspace: Workspace, shown: Sequence[Decision]) -> list[HistoryRow]:
    """For a screenful of `decisions`."""
    changed = have_changed(workspace, shown).tolist()
    return [_row(workspace, *each) for each in zip(shown, changed, strict=True)]


def _row(workspace: Workspace, decision: Decision, changed: bool) -> HistoryRow:
    pair = workspace.pair_of((decision.left_key, decision.right_key))
    left = record_texts(workspace, "left", pair[:1])[0] if pair else ""
    right = record_texts(workspace, "right", pair[1:])[0] if pair else ""
    return HistoryRow(decision, pair, left, right, _is_live(workspace, decision), changed)


def _is_live(workspace: Workspace, decision: Decision) -> bool:
    latest = workspace.ledger.latest((decision.left_key, decision.right_key), decision.reviewer, decision.purpose)
    return decision.verdict is not None and latest is not None and latest.uid == decision.uid


def _searched(each: Decision) -> str:
    return f"{each.left_id} {each.right_id} {each.reviewer} {each.verdict or ''} {each.reason} {each.note}".casefold()
