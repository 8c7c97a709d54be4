"""Masked review: chosen columns show only whether and where they differ, and each look behind the mask is logged.

A mask keeps values off the screen. To keep them out of a reviewer's hands, leave them out of the packet.
"""

import secrets
from collections.abc import Iterable

from reviewapp.errors import InputError, ProjectError
from reviewapp.matching.results import Agreement
from reviewapp.matching.settings import Field
from reviewapp.store.team import Reveal, add_reveals
from reviewapp.tables.kinds import Kind
from reviewapp.workflow import deciding
from reviewapp.workflow.differences import Span, differences
from reviewapp.workflow.documents_hiding import with_repeats
from reviewapp.workflow.workspace import Pair, Workspace

SAME, DIFFERENT = "•", "×"
LEFT_OUT = "(left out)"
_PLAIN_WIDTH = 6


def masked_columns(workspace: Workspace) -> frozenset[str]:
    return with_partners(workspace, workspace.database.fact("masked", []))


def left_out_columns(workspace: Workspace) -> frozenset[str]:
    """In a packet, the columns that are blank because their values were never put in the file."""
    return frozenset(workspace.database.fact("left_out", []))


def set_masked(workspace: Workspace, columns: Iterable[str]) -> None:
    if workspace.is_packet:
        raise ProjectError("The masks of a work packet are set by the lead who made it.")
    known = [*workspace.left.columns, *workspace.right.columns]
    chosen = with_repeats(workspace, checked_columns(columns, known), ids_are_shown=True)
    # With their partners, so that a column stays masked if a refresh renames it.
    workspace.database.set_fact("masked", sorted(with_partners(workspace, chosen)))


def checked_columns(columns: Iterable[str], known: list[str]) -> list[str]:
    chosen = [columns] if isinstance(columns, str) else list(columns)
    for name in chosen:
        if name not in known:
            raise InputError(f"There is no column “{name}” to hide. Choose from: {', '.join(dict.fromkeys(known))}.")
    return chosen


def with_partners(workspace: Workspace, columns: Iterable[str]) -> frozenset[str]:
    """These columns and all that are compared with them: in a match, one side's value gives away the other's."""
    hidden = set(columns)
    groups = [columns_of(field) for field in workspace.fields] if hidden and workspace.scoring else []
    while touched := [group for group in groups if group & hidden and not group <= hidden]:
        hidden.update(*touched)
    return frozenset(hidden)


def columns_of(field: Field) -> set[str]:
    return {*field.left.names, *field.left.aliases, *field.right.names, *field.right.aliases}


def mask(left: str, right: str, kind: Kind | None = None, agreement: Agreement | None = None) -> tuple[str, str]:
    """One symbol a character, which says only whether it differs.

    Where there is no place to point at, the width is fixed: a length alone tells "Male" from "Female".
    """
    spans = ([], []) if agreement in (Agreement.SAME, Agreement.MISSING) else differences(left, right)
    shown = _symbols(left, spans[0]), _symbols(right, spans[1])
    differs = agreement is Agreement.DIFFERENT or any(spans)
    if any(spans) and kind is not Kind.CATEGORY and SAME in "".join(shown):
        return shown
    plain = (DIFFERENT if differs else SAME) * _PLAIN_WIDTH
    return left and plain, right and plain


def log_reveals(workspace: Workspace, pair: Pair, fields: Iterable[str]) -> None:
    """On disk before the values may be shown."""
    keys, time = workspace.keys_of(pair), deciding.now()
    add_reveals(
        workspace.database, [Reveal(secrets.token_hex(12), *keys, field, workspace.reviewer, time) for field in fields]
    )


def _symbols(text: str, differing: list[Span]) -> str:
    places = {place for start, end in differing for place in range(start, end)}
    return "".join(DIFFERENT if place in places else SAME for place in range(len(text)))
