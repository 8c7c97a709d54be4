"""One pair side by side, with the evidence in plain words."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from reviewapp.errors import InputError
from reviewapp.matching.results import Agreement, Flag
from reviewapp.matching.settings import Columns, Field
from reviewapp.store.decisions import Decision
from reviewapp.store.sides import Side
from reviewapp.tables.kinds import Kind
from reviewapp.workflow import team_masking
from reviewapp.workflow.linking import index_of
from reviewapp.workflow.showing import PairRow, pair_rows
from reviewapp.workflow.workspace import Pair, Workspace

RARE_SHARE = 0.001
COMMON_SHARE = 0.01

WARNINGS = {
    Flag.TWINS: "These may be twins: much agrees, but the given names differ.",
    Flag.PARENT_CHILD: "These may be parent and child: the name agrees, but they were born a generation apart.",
    Flag.SIBLINGS: "These may only be related: one name has a word or a number that the other lacks.",
    Flag.VERSIONS: "These may be two versions of one thing: the text is alike, but a date or an amount differs.",
    Flag.TIE: "Another record fits exactly as well.",
    Flag.ALWAYS_REVIEW: "A rule sends this pair to review, whatever its score.",
    Flag.NEVER_LINK: "A rule keeps this pair from being linked automatically.",
}


@dataclass(frozen=True)
class FieldRow:
    name: str
    left: str  # as typed; a record's several values stand on lines of their own
    right: str
    left_columns: tuple[str, ...] = ()
    right_columns: tuple[str, ...] = ()
    kind: Kind | None = None
    agreement: Agreement | None = None  # None where the model has not compared the values
    evidence: str = ""  # "surname agrees, and is rare: 3 of 50,000"
    weight: float | None = None
    masked: bool = False  # `left` and `right` are symbols, until `reveal`
    left_out: bool = False  # of this work packet, so there is nothing to reveal


@dataclass(frozen=True)
class PairDetail:
    row: PairRow  # ids, weight, probability, zone and verdict
    fields: tuple[FieldRow, ...]  # what is compared
    others: tuple[FieldRow, ...]  # the remaining columns
    prior_weight: float
    context_weight: float | None  # rivals and training; the prior, the fields and this add up to the pair's weight
    warnings: tuple[str, ...]
    decision: Decision | None  # behind the standing verdict: its reviewer, note and reason


def pair_detail(workspace: Workspace, pair: Pair) -> PairDetail:
    """With the values of masked columns hidden."""
    with workspace.database.snapshot():  # one wait at most, if a retrain is being saved
        return _hidden(workspace, _whole_detail(workspace, pair))


def reveal(workspace: Workspace, pair: Pair, names: Collection[str] | None = None) -> PairDetail:
    """The pair with the named masked rows, or all of them, shown as they are. Each is logged first."""
    detail = pair_detail(workspace, pair)
    masked = [each.name for each in (*detail.fields, *detail.others) if each.masked]
    if unknown := set(names or ()) - set(masked):
        raise InputError(f"“{min(unknown)}” is not masked. The masked fields are: {', '.join(masked) or 'none'}.")
    shown = masked if names is None else names
    team_masking.log_reveals(workspace, pair, shown)
    return _hidden(workspace, _whole_detail(workspace, pair), but=shown)


def reveal_field(workspace: Workspace, pair: Pair, name: str) -> tuple[str, str]:
    detail = reveal(workspace, pair, [name])
    return next((each.left, each.right) for each in detail.fields + detail.others if each.name == name)


def _hidden(workspace: Workspace, detail: PairDetail, but: Collection[str] = ()) -> PairDetail:
    masked, left_out = team_masking.masked_columns(workspace), team_masking.left_out_columns(workspace)

    def hide(row: FieldRow) -> FieldRow:
        columns = {*row.left_columns, *row.right_columns}
        if columns & left_out:
            return replace(row, left=team_masking.LEFT_OUT, right=team_masking.LEFT_OUT, left_out=True)
        if columns & masked and row.name not in but:
            left, right = team_masking.mask(row.left, row.right, row.kind, row.agreement)
            return replace(row, left=left, right=right, masked=True)
        return row

    return replace(detail, fields=tuple(map(hide, detail.fields)), others=tuple(map(hide, detail.others)))


def _whole_detail(workspace: Workspace, pair: Pair) -> PairDetail:
    [row] = pair_rows(workspace, [pair])
    index, model, standing = index_of(workspace, pair), workspace.model, workspace.standing(pair)
    pairing = {field.name: field for field in workspace.fields}
    fields = tuple(
        _compared(workspace, pair, pairing.get(each.name), index, position)
        for position, each in enumerate(model.fields)
    )
    explained = model.prior_weight + sum(each.weight or 0 for each in fields)
    warnings = [text for flag, text in WARNINGS.items() if row.flags and flag in row.flags]
    if row.changed:
        warnings.append("A record has changed since this pair was answered.")
    return PairDetail(
        row=row,
        fields=fields,
        others=_uncompared(workspace, pair, fields),
        prior_weight=model.prior_weight,
        context_weight=None if row.weight is None else row.weight - explained,
        warnings=tuple(warnings),
        decision=standing.decision if standing else None,
    )


def field_text(side: Side, number: int, columns: Columns) -> str:
    """A field's values for one record, one to a line."""
    present = set(side.table.column_names)  # a refresh may have dropped a column since the last match
    lines = [
        " ".join(value for name in names if name in present and (value := side.table[name][row].as_py()))
        for row in side.rows_of(number)
        for names in (columns.names, *((alias,) for alias in columns.aliases))
    ]
    return "\n".join(dict.fromkeys(line for line in lines if line))


def _compared(workspace: Workspace, pair: Pair, field: Field | None, index: int | None, position: int) -> FieldRow:
    model, scores = workspace.model.fields[position], workspace.scores
    field = field or Field(model.name, Kind.TEXT, Columns(()), Columns(()))
    shown = (
        model.name,
        field_text(workspace.left, pair[0], field.left),
        field_text(workspace.right, pair[1], field.right),
        field.left.names + field.left.aliases,
        field.right.names + field.right.aliases,
        field.kind,
    )
    if index is None:
        return FieldRow(*shown)
    level = model.levels[scores.levels[index, position]]
    is_masked = team_masking.columns_of(field) & team_masking.masked_columns(workspace)  # its rarity hints at a value
    rarity = "" if is_masked else _rarity(int(scores.counts[index, position]), sum(workspace.model.records))
    return FieldRow(
        *shown, level.agreement, f"{model.name} {level.label}{rarity}", float(scores.field_weights[index, position])
    )


def _rarity(count: int, records: int) -> str:
    if count == np.iinfo(np.uint16).max:
        return f", but is common: over {count - 1:,} of {records:,}"
    if 0 < count <= max(RARE_SHARE * records, 2):
        return f", and is rare: {count:,} of {records:,}"
    if count >= COMMON_SHARE * records and count:
        return f", but is common: {count:,} of {records:,}"
    return f", as in {count:,} of {records:,}" if count else ""


def _uncompared(workspace: Workspace, pair: Pair, fields: tuple[FieldRow, ...]) -> tuple[FieldRow, ...]:
    left, right = workspace.left.values(pair[0]), workspace.right.values(pair[1])
    for field in fields:
        left = {name: values for name, values in left.items() if name not in field.left_columns}
        right = {name: values for name, values in right.items() if name not in field.right_columns}
    return tuple(
        FieldRow(
            name,
            "\n".join(left.get(name, ())),
            "\n".join(right.get(name, ())),
            (name,) * (name in left),
            (name,) * (name in right),
        )
        for name in left | right
    )
