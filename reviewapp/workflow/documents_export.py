"""The two exports of a documents project: every mention with its entry, and the new entities as rows for the table."""

import numpy as np
import pyarrow as pa

from reviewapp.tables.layout import unique_names
from reviewapp.tables.lazy import LazyTable, nullable
from reviewapp.text.linking.roles import Role, joined
from reviewapp.workflow.documents_groups import NewEntity, new_entities
from reviewapp.workflow.documents_table import column_roles
from reviewapp.workflow.export_linkage import Linkage
from reviewapp.workflow.export_options import ExportOptions
from reviewapp.workflow.workspace import Workspace

_WITHOUT_A_TABLE = {"name": Role.NAME, "aliases": Role.ALIAS, "type": Role.TYPE}


def mentions(linkage: Linkage, options: ExportOptions) -> LazyTable:
    workspace = linkage.workspace
    table, count = workspace.left.table, len(workspace.left)
    new_ids = np.full(count, None, object)
    for entity in new_entities(workspace, options.best_guess):
        new_ids[entity.numbers] = entity.id
    link = linkage.best_link[:count]
    columns = {
        "id": table["id"],
        "document": table["document"],
        **{name: table[name].cast(pa.int64()) for name in ("start", "end")},
        **{name: table[name] for name in ("name", "type")},
        **({} if workspace.one_file else _entries(workspace, np.append(linkage.links.right, -1)[link])),
        "new_entity": pa.array(new_ids, pa.string()),
        **linkage.describe(link, np.arange(count)),
        "passage": table["passage"],
    }
    return LazyTable.of(pa.table(columns))


def new_rows(linkage: Linkage, options: ExportOptions) -> LazyTable:
    """The table's own columns, filled where the documents can, and then what each row rests on."""
    workspace = linkage.workspace
    entities, roles = new_entities(workspace, options.best_guess), column_roles(workspace) or _WITHOUT_A_TABLE
    id_column = workspace.right.id_column or "id"
    headers = ["id", *roles] if workspace.one_file else [id_column, *workspace.right.table.column_names]
    rows = [{id_column: each.id} | _values(each, roles) for each in entities]
    own = {name: pa.array([row.get(name, "") for row in rows], pa.string()) for name in headers}
    basis = {
        "status": pa.array(["confirmed" if each.confirmed else "not reviewed" for each in entities], pa.string()),
        "mentions": pa.array([len(each.numbers) for each in entities], pa.int64()),
        "documents": pa.array([each.documents for each in entities], pa.int64()),
    }
    return LazyTable.of(pa.table([*own.values(), *basis.values()], unique_names([*own, *basis])))


def _entries(workspace: Workspace, entry: np.ndarray) -> dict[str, pa.Array]:
    right = workspace.right
    names = joined(right.table, column_roles(workspace), Role.NAME).take(right.first_rows(np.arange(len(right))))
    return {"entry_id": right.ids.take(nullable(entry)), "entry_name": names.take(nullable(entry))}


def _values(entity: NewEntity, roles: dict[str, Role]) -> dict[str, str]:
    """Where names take several columns, the last word goes in the last and the rest in the first."""
    names, aliases, types = ([name for name in roles if roles[name] is role] for role in _WITHOUT_A_TABLE.values())
    first, _, last = entity.names[0].rpartition(" ")
    values = {names[0]: first, names[-1]: last} if len(names) > 1 else {names[0]: entity.names[0]}
    return values | dict.fromkeys(aliases[:1], "|".join(entity.names[1:])) | dict.fromkeys(types[:1], entity.type)
