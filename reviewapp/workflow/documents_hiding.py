"""Which columns of a documents project repeat another's values, and so must be masked or left out with it."""

from collections.abc import Iterable

from reviewapp.errors import InputError
from reviewapp.text.linking.roles import Role
from reviewapp.workflow.documents_mentions import has_documents
from reviewapp.workflow.documents_table import column_roles
from reviewapp.workflow.workspace import Workspace

_ID_PARTS = {"document", "start", "end"}
_FOUND_IN_TEXTS = (Role.DESCRIPTION, Role.FACT, Role.CATEGORY)


def with_repeats(workspace: Workspace, columns: Iterable[str], ids_are_shown: bool = False) -> set[str]:
    """These columns and all that give them away. In a project of tables, just these."""
    hidden = set(columns)
    if not has_documents(workspace):
        return hidden
    if ids_are_shown and hidden & _ID_PARTS:
        raise InputError(f"“{min(hidden & _ID_PARTS)}” cannot be masked: it is part of each mention's id.")
    roles = column_roles(workspace)

    def having(*wanted: Role) -> set[str]:
        return {name for name, role in roles.items() if role in wanted}

    names = {"name", *having(Role.NAME, Role.ALIAS)}
    if hidden & names:
        hidden |= names | having(Role.DESCRIPTION)
    if hidden & (names | having(*_FOUND_IN_TEXTS)):
        hidden.add("passage")
    if hidden & {"id", *_ID_PARTS}:
        hidden |= {"id", *_ID_PARTS}
    return hidden
