"""The exports of a documents project: mentions with their entries, what refers to them, and rows for the table."""

from collections import defaultdict

import numpy as np
import pyarrow as pa

from reviewapp.store.documents import read_documents
from reviewapp.tables.layout import unique_names
from reviewapp.tables.lazy import LazyTable, nullable
from reviewapp.text.linking.roles import Role, joined
from reviewapp.text.mentions import Mention
from reviewapp.text.references import resolve_references
from reviewapp.workflow.documents_groups import NewEntity, new_entities
from reviewapp.workflow.documents_mentions import mentions_of
from reviewapp.workflow.documents_table import column_roles
from reviewapp.workflow.export_linkage import Linkage
from reviewapp.workflow.export_options import ExportOptions
from reviewapp.workflow.workspace import Workspace

_WITHOUT_A_TABLE = {"name": Role.NAME, "aliases": Role.ALIAS, "type": Role.TYPE}
_REFERENCE = {"document": pa.string(), "start": pa.int64(), "end": pa.int64(), "text": pa.string(), "kind": pa.string()}
_OF_MENTION = ("name", "entry_id", "entry_name", "new_entity")


def mentions(linkage: Linkage, options: ExportOptions) -> LazyTable:
    return LazyTable.of(_mentions(linkage, options))


def references(linkage: Linkage, options: ExportOptions) -> LazyTable:
    """Pronouns and descriptions, each with the mention that the rules chain it to and that mention's entry."""
    workspace, table = linkage.workspace, _mentions(linkage, options)
    numbers: dict[str, dict[Mention, int]] = defaultdict(dict)
    for number, mention in enumerate(mentions_of(workspace.left)):
        numbers[mention.document][mention] = number
    found = [
        (reference, own[name])
        for document in read_documents(workspace.database)
        if (own := numbers.get(document.id))
        for reference, name in resolve_references(document, list(own))
    ]
    named = table.take(np.array([number for _, number in found], np.int64))
    columns = {name: pa.array([getattr(each, name) for each, _ in found], kind) for name, kind in _REFERENCE.items()}
    columns |= {"mention_id": named["id"]} | {name: named[name] for name in _OF_MENTION if name in named.column_names}
    return LazyTable.of(pa.table(columns))


def _mentions(linkage: Linkage, options: ExportOptions) -> pa.Table:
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
    return pa.table(columns)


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
