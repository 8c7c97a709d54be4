"""Disputes and reveals as tables under the users' own ids, for Python, the command line and the window."""

import pyarrow as pa

from reviewapp.store.team import read_reveals
from reviewapp.workflow import listings, team_review
from reviewapp.workflow.workspace import Workspace


def disputes_table(workspace: Workspace) -> pa.Table:
    found = team_review.disputes(workspace)
    table = listings.records_table(workspace, [each.pair for each in found])
    return table.add_column(2, "answers", pa.array([each.describe() for each in found], pa.string()))


def reveals_table(workspace: Workspace) -> pa.Table:
    """Oldest first. The ids of a record that has been removed are blank."""
    reveals = read_reveals(workspace.database)
    columns = {
        name: pa.array([getattr(each, name) for each in reveals], pa.string()) for name in ("time", "reviewer", "field")
    }
    for which, side in (("left", workspace.left), ("right", workspace.right)):
        numbers = side.numbers_of_keys([getattr(each, f"{which}_key") for each in reveals])
        columns[f"{which}_id"] = side.ids.take(pa.array(numbers, mask=numbers < 0))
    return pa.table(columns)
