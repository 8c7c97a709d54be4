"""Telling the user which of a project's files were read in a guessed encoding."""

import warnings
from collections.abc import Iterable

from reviewapp.errors import GuessedEncodingWarning
from reviewapp.store.sides import Side
from reviewapp.tables.guesses import encoding_notices
from reviewapp.tables.table import Detected
from reviewapp.workflow.team_masking import masked_columns
from reviewapp.workflow.workspace import Workspace


def guessed_encodings(workspace: Workspace, *sides: Side) -> list[str]:
    """Notices on `sides`, or else on the project's own. They quote no masked column."""
    notices = []
    for side in sides or dict.fromkeys((workspace.left, workspace.right)):
        if detected := side.origin.get("detected"):
            shown = [name for name in side.table.column_names if name not in masked_columns(workspace)]
            notices += encoding_notices(side.table.select(shown), Detected(**detected))
    return notices


def warn_caller(notices: Iterable[str]) -> None:
    """For a method of `Project`: the warning names the line that called it."""
    for notice in notices:
        warnings.warn(f"{notice} Pass options=ReadOptions(encoding=...).", GuessedEncodingWarning, stacklevel=3)
