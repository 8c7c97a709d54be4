"""The roles of the columns of a documents project's table."""

from collections.abc import Mapping
from dataclasses import replace

from reviewapp.errors import ProjectError
from reviewapp.progress import SILENT, Progress
from reviewapp.store.documents import write_collection
from reviewapp.store.sides import write_side
from reviewapp.text.linking.roles import Role, find_roles
from reviewapp.workflow.documents_mentions import collection_of
from reviewapp.workflow.scoring import retrain
from reviewapp.workflow.workspace import Workspace


def column_roles(workspace: Workspace) -> dict[str, Role]:
    """Empty without a table."""
    chosen = collection_of(workspace).roles
    if workspace.one_file:
        return {}
    table = workspace.right.records.table
    # A refresh may have dropped a column since its role was chosen.
    return find_roles(table, {name: role for name, role in chosen.items() if name in table.column_names})


def set_roles(workspace: Workspace, roles: Mapping[str, str], progress: Progress = SILENT) -> None:
    """Change the roles of some columns, and score again if the project has been matched."""
    collection = collection_of(workspace)
    if workspace.one_file:
        raise ProjectError("This project has no table.")
    chosen = {name: role for name, role in collection.roles.items() if name in workspace.right.columns} | dict(roles)
    find_roles(workspace.right.records.table, chosen)
    with workspace.database.transaction():
        write_collection(workspace.database, replace(collection, roles=chosen))
        write_side(workspace.database, "left", workspace.left)  # so that every program drops its engine
    workspace.sync()
    if workspace.scoring:
        retrain(workspace, progress)
