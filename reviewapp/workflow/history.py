"""The decision log as people read it, newest first. To change a decision, go to its pair and answer again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reviewapp.store.decisions import Decision
from reviewapp.store.sides import SideName
from reviewapp.workflow.showing import have_changed, is_mention, record_texts, visible_columns
from reviewapp.workflow.workspace import Pair, Workspace


@dataclass(frozen=True)
class HistoryRow:
    decision: Decision
    pair: Pair | None  # None once either record has been removed
    left_text: str  # with its id, unless it is a mention
    right_text: str
    is_live: bool  # nothing has replaced it
    changed: bool  # a record has changed or gone since


def decisions(workspace: Workspace, text: str = "", live_only: bool = False) -> list[Decision]:
    """Newest first. `text` is looked for in the ids, a mention's name, reviewer, verdict, reason and note.

    Audits stay blind.
    """
    found = [each for each in reversed(workspace.ledger.decisions) if each.purpose != "audit"]
    if live_only:
        live = {each.sequence for each in workspace.ledger.all_live()}
        found = [each for each in found if each.sequence in live]
    names = _mention_names(workspace) if text else {}
    for word in text.casefold().split():
        found = [each for each in found if word in _searched(each, names)]
    return found


def history_rows(workspace: Workspace, shown: Sequence[Decision]) -> list[HistoryRow]:
    """For a screenful of `decisions`."""
    changed = have_changed(workspace, shown).tolist()
    return [_row(workspace, *each) for each in zip(shown, changed, strict=True)]


def _row(workspace: Workspace, decision: Decision, changed: bool) -> HistoryRow:
    pair = workspace.pair_of((decision.left_key, decision.right_key))
    left = _text(workspace, "left", pair[0]) if pair else decision.left_id
    right = _text(workspace, "right", pair[1]) if pair else decision.right_id
    return HistoryRow(decision, pair, left, right, _is_live(workspace, decision), changed)


def _text(workspace: Workspace, which: SideName, number: int) -> str:
    [text] = record_texts(workspace, which, [number])
    return text if is_mention(workspace, which) else f"{workspace.side(which).id_of(number)}: {text}"


def _is_live(workspace: Workspace, decision: Decision) -> bool:
    latest = workspace.ledger.latest((decision.left_key, decision.right_key), decision.reviewer, decision.purpose)
    return decision.verdict is not None and latest is not None and latest.uid == decision.uid


def _mention_names(workspace: Workspace) -> dict[str, str]:
    if not is_mention(workspace, "left") or "name" not in visible_columns(workspace, "left"):
        return {}
    return dict(zip(workspace.left.ids.to_pylist(), workspace.left.table["name"].to_pylist(), strict=True))


def _searched(each: Decision, names: Mapping[str, str]) -> str:
    records = " ".join(f"{own} {names.get(own, '')}" for own in (each.left_id, each.right_id))
    return f"{records} {each.reviewer} {each.verdict or ''} {each.reason} {each.note}".casefold()
