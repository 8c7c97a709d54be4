"""Records and pairs as one line each, for lists."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from reviewapp.matching.results import Agreement, Flag, probability
from reviewapp.matching.settings import Field
from reviewapp.matching.zones import Zone
from reviewapp.store.decisions import Decision
from reviewapp.store.sides import SideName
from reviewapp.tables.kinds import Kind
from reviewapp.workflow.deciding import pairs_at
from reviewapp.workflow.documents_mentions import from_mention_on, has_documents
from reviewapp.workflow.ledger import StandingVerdict
from reviewapp.workflow.linking import index_of
from reviewapp.workflow.team_masking import masked_columns
from reviewapp.workflow.workspace import Pair, Workspace

_LINE_LENGTH = 160
_CATEGORY_AGREEMENT = 0.1  # the chance that two unrelated records agree


@dataclass(frozen=True)
class PairRow:
    pair: Pair
    left_id: str
    right_id: str
    left_text: str
    right_text: str
    verdict: StandingVerdict | None
    changed: bool  # a record has changed since the verdict was given
    weight: float | None = None  # these three are None for a pair that was never scored
    probability: float | None = None
    zone: Zone | None = None
    flags: Flag | None = None


def visible_columns(workspace: Workspace, which: SideName) -> list[str]:
    """The columns, id included, that a list may show and a search may look in."""
    masked = masked_columns(workspace)
    return [name for name in workspace.side(which).table.column_names if name not in masked]


def leading_columns(workspace: Workspace, which: SideName) -> list[str]:
    """The visible columns but the id: first those compared, in one order for both sides, with categories last."""
    fields = sorted(workspace.fields if workspace.scoring else (), key=lambda field: _is_category(workspace, field))
    compared = [name for field in fields for name in getattr(field, which).names]
    visible = [name for name in visible_columns(workspace, which) if name != workspace.side(which).id_column]
    return list(dict.fromkeys([*(name for name in compared if name in visible), *visible]))


def _is_category(workspace: Workspace, field: Field) -> bool:
    """Text that many records share, such as the name of their source, tells them apart no better than a category."""
    if field.kind is not Kind.TEXT:
        return field.kind is Kind.CATEGORY
    levels = next((each.levels for each in workspace.model.fields if each.name == field.name), ())
    return sum(level.u for level in levels if level.agreement is Agreement.SAME) > _CATEGORY_AGREEMENT


def record_texts(workspace: Workspace, which: SideName, numbers: Iterable[int]) -> list[str]:
    if is_mention(workspace, which):
        columns = mention_columns(workspace)
        return [_line(mention_values(workspace, number), columns) for number in numbers]
    side, columns = workspace.side(which), leading_columns(workspace, which)
    return [_line(side.values(number), columns) for number in numbers]


def mention_columns(workspace: Workspace) -> list[str]:
    """Those that a list shows."""
    visible = visible_columns(workspace, "left")
    return [name for name in ("name", "document", "passage") if name in visible]


def mention_values(workspace: Workspace, number: int) -> dict[str, tuple[str, ...]]:
    """With the passage cut to begin just before the name."""
    values = workspace.left.values(number)
    return values | {"passage": tuple(map(from_mention_on, values["passage"]))}


def record_name(workspace: Workspace, which: SideName, number: int) -> str:
    """What a message calls a record: its id or, in a documents project, its name unless that is masked."""
    side = workspace.side(which)
    if not (has_documents(workspace) and workspace.scoring):
        return side.id_of(number)
    visible = visible_columns(workspace, which)
    columns = [name for name in getattr(workspace.fields[0], which).names if name in visible]
    name = _line(side.values(number), columns, " ")
    return f"“{name}”" if name else side.id_of(number)


def pair_name(workspace: Workspace, pair: Pair) -> str:
    return f"{record_name(workspace, 'left', pair[0])} and {record_name(workspace, 'right', pair[1])}"


def is_mention(workspace: Workspace, which: SideName) -> bool:
    """Whether this side's records are mentions, whose ids mean nothing to a reader."""
    return workspace.side(which) is workspace.left and has_documents(workspace)


def scored_rows(workspace: Workspace, indexes: np.ndarray) -> list[PairRow]:
    return _rows(workspace, pairs_at(workspace, indexes), indexes.tolist())


def pair_rows(workspace: Workspace, pairs: Iterable[Pair]) -> list[PairRow]:
    """For a few pairs, scored or not."""
    pairs = list(pairs)
    return _rows(workspace, pairs, [index_of(workspace, pair) for pair in pairs])


def have_changed(workspace: Workspace, decisions: Sequence[Decision]) -> np.ndarray:
    """For each decision, whether either record has gone, or is no longer as its reviewer saw it."""
    changed = np.zeros(len(decisions), bool)
    for side, which in ((workspace.left, "left"), (workspace.right, "right")):
        numbers = side.numbers_of_keys([getattr(each, f"{which}_key") for each in decisions])
        seen = [getattr(each, f"{which}_hash") for each in decisions]
        changed |= (numbers < 0) | (np.array(side.content_hashes(numbers.clip(0).tolist())) != np.array(seen))
    return changed


def _rows(workspace: Workspace, pairs: list[Pair], indexes: list[int | None]) -> list[PairRow]:
    left_texts = record_texts(workspace, "left", (pair[0] for pair in pairs))
    right_texts = record_texts(workspace, "right", (pair[1] for pair in pairs))
    return [_row(workspace, *each) for each in zip(pairs, indexes, left_texts, right_texts, strict=True)]


def _row(workspace: Workspace, pair: Pair, index: int | None, left_text: str, right_text: str) -> PairRow:
    standing = workspace.standing(pair)
    verdict, changed = (
        (standing.verdict, bool(have_changed(workspace, [standing.decision])[0])) if standing else (None, False)
    )
    known = (
        pair,
        workspace.left.id_of(pair[0]),
        workspace.right.id_of(pair[1]),
        left_text,
        right_text,
        verdict,
        changed,
    )
    if index is None:
        return PairRow(*known)
    weight, flags = workspace.scores.weight[index], Flag(int(workspace.scores.flags[index]))
    return PairRow(*known, float(weight), float(probability(weight)), Zone(workspace.zones[index]), flags)


def _line(values: dict[str, tuple[str, ...]], columns: list[str], separator: str = " · ") -> str:
    text = separator.join(value[: _LINE_LENGTH + 1] for name in columns for value in values[name][:1])
    return " ".join(text[:_LINE_LENGTH].split()) + "…" * (len(text) > _LINE_LENGTH)
