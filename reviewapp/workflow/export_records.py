"""The exports whose rows are records: the linked table, the crosswalk, unmatched records, and entity ids."""

import numpy as np
import pyarrow as pa

from reviewapp.matching.arrays import ranges
from reviewapp.store.sides import Side
from reviewapp.tables.layout import table_of
from reviewapp.tables.lazy import LazyTable, RowPicker, nullable
from reviewapp.workflow.export_linkage import Linkage
from reviewapp.workflow.export_options import ExportKind, ExportOptions, Rows, Sides


def linked_table(linkage: Linkage, options: ExportOptions) -> LazyTable:
    """Also the crosswalk, which has entity ids in place of the records' values."""
    with_values = options.kind is ExportKind.LINKED
    if linkage.workspace.one_file:
        chosen = linkage.is_linked("left") | (options.rows is not Rows.MATCHED)
        by_entity = np.argsort(linkage.entity_ids, kind="stable")
        return _one_side(linkage, "left", by_entity[chosen[by_entity]], with_values)
    return _side_by_side(linkage, options.rows or Rows.MATCHED, with_values)


def unmatched_records(linkage: Linkage, options: ExportOptions) -> LazyTable:
    chosen = {which: np.flatnonzero(~linkage.is_linked(which)) for which in _chosen_sides(linkage, options)}
    return _stacked({which: _one_side(linkage, which, records, linked=False) for which, records in chosen.items()})


def source_with_entities(linkage: Linkage, options: ExportOptions) -> LazyTable:
    return _stacked({which: _one_side(linkage, which, None) for which in _chosen_sides(linkage, options)})


def rows_of(side: Side, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The source rows of these records, and for each row its record's place among them. Record -1 has row -1."""
    if side.owner is None:
        return records, np.arange(len(records))
    sizes = np.append(np.bincount(side.owner), 1)
    by_record = np.append(np.argsort(side.owner, kind="stable"), -1)
    rows = by_record[ranges((np.cumsum(sizes) - sizes)[records], sizes[records])]
    return rows, np.repeat(np.arange(len(records)), sizes[records])


def _side_by_side(linkage: Linkage, wanted: Rows, with_values: bool) -> LazyTable:
    """In the left file's order. A record with several source rows gives a line for each."""
    lines = _lines(linkage, wanted)
    pickers = {}
    for which, side in linkage.sides.items() if with_values else ():
        rows, place = rows_of(side, lines[which])
        lines = {name: values[place] for name, values in lines.items()} | {f"{which} row": rows}
        pickers[which] = RowPicker(side.table.select(side.columns))

    def piece(start: int, count: int) -> pa.Table:
        part = {name: values[start : start + count] for name, values in lines.items()}
        node = np.where(part["left"] >= 0, part["left"], part["right"] + linkage.offsets["right"])
        columns = [] if with_values else [("entity_id", pa.array(linkage.entity_ids[node]))]
        columns += [(f"{which}_id", side.ids.take(nullable(part[which]))) for which, side in linkage.sides.items()]
        columns += linkage.describe(part["link"], node).items()
        for which, picker in pickers.items():
            values = picker.take(part[f"{which} row"])
            columns += [(f"{which}_{name}", values[name]) for name in values.column_names]
        return table_of(columns)

    return LazyTable(len(lines["link"]), piece)


def _lines(linkage: Linkage, wanted: Rows) -> dict[str, np.ndarray]:
    """Each line's left record, right record and link; -1 where it has none."""
    links = linkage.links
    lone_left = np.flatnonzero(~linkage.is_linked("left") & (wanted is not Rows.MATCHED))
    lone_right = np.flatnonzero(~linkage.is_linked("right") & (wanted is Rows.ALL))
    order = np.argsort(np.concatenate([links.left, lone_left]), kind="stable")
    no_left, no_right = np.full(len(lone_right), -1), np.full(len(lone_left), -1)
    return {
        "left": np.append(np.append(links.left, lone_left)[order], no_left),
        "right": np.append(np.append(links.right, no_right)[order], lone_right),
        "link": np.append(np.append(np.arange(len(links.left)), no_right)[order], no_left),
    }


def _one_side(
    linkage: Linkage, which: str, records: np.ndarray | None, with_values: bool = True, linked: bool = True
) -> LazyTable:
    """These records, or every source row in its order, each with its entity and its most trusted link."""
    side, links = linkage.sides[which], linkage.links
    if records is None:
        rows = np.arange(side.table.num_rows)
        numbers = rows if side.owner is None else side.owner
    else:
        rows, place = rows_of(side, records) if with_values else (records, np.arange(len(records)))
        numbers = records[place]
    picker = RowPicker(side.table)
    other = linkage.workspace.right if which == "left" else linkage.workspace.left
    # A link has two ends, so their sum less one end is the other.
    both_ends = np.append(links.left.astype(np.int64) + links.right, -1)

    def piece(start: int, count: int) -> pa.Table:
        number = numbers[start : start + count]
        node = number + linkage.offsets[which]
        link = linkage.best_link[node]
        how = linkage.describe(link, node)
        columns = [("entity_id", pa.array(linkage.entity_ids[node]))] if linked else []
        if side.id_column is None or not with_values:
            columns.append(("id" if side.id_column else "row", side.ids.take(number)))
        if with_values:
            values = picker.take(rows[start : start + count])
            columns += zip(values.column_names, values.columns, strict=True)
        if linked:
            return table_of([*columns, ("linked_to", other.ids.take(nullable(both_ends[link] - number))), *how.items()])
        return table_of([*columns, ("link_status", how["link_status"])])

    return LazyTable(len(rows), piece)


def _chosen_sides(linkage: Linkage, options: ExportOptions) -> list[str]:
    return list(linkage.sides) if options.side is Sides.BOTH or linkage.workspace.one_file else [options.side.value]


def _stacked(tables: dict[str, LazyTable]) -> LazyTable:
    """The left's rows and then the right's, with a first column that says which."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    left, right = tables.values()

    def piece(start: int, count: int) -> pa.Table:
        upper = left.slice(start, count)
        lower = right.slice(max(start - left.rows, 0), count - upper.num_rows)
        both = pa.concat_tables([upper, lower], promote_options="default")
        which = pa.array(list(tables)).take(np.repeat([0, 1], [upper.num_rows, lower.num_rows]))
        return table_of([("side", which), *zip(both.column_names, both.columns, strict=True)])

    return LazyTable(left.rows + right.rows, piece)
