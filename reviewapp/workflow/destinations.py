"""Keeping what is written away from the project and its sources."""

import os
from pathlib import Path

from reviewapp.errors import InputError
from reviewapp.workflow.workspace import Workspace


def check_destination(workspace: Workspace, path: Path) -> None:
    """Refuse a path that is the project or one of its sources, under whatever name, or that can hold no file."""
    if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112
        raise InputError(f"Cannot write {path}. {'It is a folder' if path.is_dir() else 'There is no such folder'}.")
    origins = workspace.left.origin, workspace.right.origin
    sources = [each for origin in origins for name in ("paths", "earlier_paths") for each in origin.get(name, ())]
    for kept, what in [
        (workspace.path, "the project itself"),
        *((each, "a source of this project") for each in sources),
    ]:
        if os.path.exists(kept) and os.path.exists(path) and path.samefile(kept):  # noqa: PTH110
            raise InputError(f"{path} is {what}. Choose another name.")
