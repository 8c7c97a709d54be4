"""What lies behind a score, as tables for Python and the command line: records nearby, and what the model learned."""

from collections.abc import Sequence

import pyarrow as pa

from reviewapp.errors import InputError
from reviewapp.store.sides import SideName
from reviewapp.tables.as_text import cell_text
from reviewapp.workflow import labelling, related
from reviewapp.workflow.models import levels_in_order
from reviewapp.workflow.options import check_count
from reviewapp.workflow.workspace import Workspace


def partners_table(workspace: Workspace, record_id: object, text: str, which: SideName, count: int) -> pa.Table:
    """One record's possible partners that hold every word of `text`. Those never proposed have no weight."""
    if which not in ("left", "right"):
        raise InputError(f'The side is "left" or "right", not {which!r}.')
    check_count(count)
    number = workspace.side(which).number_of(cell_text(record_id))
    rows = related.search_partners(workspace, which, number, cell_text(text), count)
    return _table(
        {"left_id": str, "right_id": str, "weight": float, "verdict": str, "record": str},
        [
            (row.left_id, row.right_id, row.weight, row.verdict, row.right_text if which == "left" else row.left_text)
            for row in rows
        ],
    )


def neighbours_table(workspace: Workspace, left_id: object, right_id: object) -> pa.Table:
    pair = labelling.pair_with_ids(workspace, left_id, right_id)
    found = related.neighbours(workspace, pair, limit=None)
    return _table(
        {"side": str, "id": str, "warning": str, "record": str},
        [(each.side, each.id, each.warning, each.text) for each in found],
    )


def weights_table(workspace: Workspace) -> pa.Table:
    return _table(
        {"field": str, "level": str, "m": float, "u": float, "weight": float},
        [
            (field.name, level.label, level.m, level.u, level.weight)
            for field in workspace.model.fields
            for level in levels_in_order(field)
        ],
    )


def edits_table(workspace: Workspace) -> pa.Table:
    rows = [(field.name, edit) for field in workspace.model.fields for edit in field.cheap_edits]
    return _table({"field": str, "edit": str}, rows)


def _table(columns: dict[str, type], rows: Sequence[tuple[object, ...]]) -> pa.Table:
    """With the same columns and types when there are no rows."""
    types = {str: pa.string(), float: pa.float64()}
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    return pa.Table.from_pylist([dict(zip(columns, row, strict=True)) for row in rows], schema)
