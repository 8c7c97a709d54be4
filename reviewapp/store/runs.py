"""Each scoring's model and summary, and the scores of the latest.

Earlier scores are not kept: an engine is deterministic, so a run's setup and `last_decision` bring them back.
"""

import json
from contextlib import nullcontext
from dataclasses import asdict, dataclass, fields, replace

import numpy as np
import pyarrow as pa

from reviewapp.errors import ProjectError
from reviewapp.matching.results import Scores
from reviewapp.progress import SILENT, Progress
from reviewapp.store.database import Database
from reviewapp.store.file_format import damaged
from reviewapp.store.frames import delete_frame, read_frame_in_turns, require_frame, write_frame


@dataclass(frozen=True)
class RunSummary:
    answers: int = 0  # trained on
    links: int = 0  # the zones' sizes, at the thresholds of the time
    possible: int = 0
    nonlinks: int = 0
    expected_errors: float = 0.0  # false plus missed links, were the model to settle every open pair itself
    gained: int = 0  # pairs, not answered, that the model now takes for matches and the one before did not
    lost: int = 0
    tested: int = 0  # answers given since the run before
    foreseen: int = 0  # those of them that the run before had right


@dataclass(frozen=True)
class Run:
    number: int  # rises with every match and retrain
    time: str
    generation: int  # of the records that were scored
    last_decision: int  # it learned from the log up to this sequence number
    restores: int | None  # the earlier run that this one brings back
    setup: str  # these three are JSON, parsed only when needed
    pairing: str
    model: str
    summary: RunSummary


_COLUMNS = [each.name for each in fields(Run)]


def write_run(database: Database, run: Run, scores: Scores, changes: pa.Table, progress: Progress = SILENT) -> Run:
    """Make this the latest run, and return it numbered. `scores` names records by key.

    It takes many short transactions, so that a reviewer can go on answering; the first run has no reviewer yet.
    """
    with database.transaction() if latest_run_number(database) is None else nullcontext():
        return _write_run(database, run, scores, changes, progress)


def _write_run(database: Database, run: Run, scores: Scores, changes: pa.Table, progress: Progress) -> Run:
    columns = _COLUMNS[1:-1]
    [(number,)] = database.execute(
        f"INSERT INTO runs ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) RETURNING number",
        [getattr(run, name) for name in columns],
    )
    write_frame(database, f"runs/{number}/scores", _to_table(scores), progress)
    write_frame(database, f"runs/{number}/changes", changes)
    with database.transaction():
        # Unfinished runs before this one were killed or overtaken: either way they must never become the latest.
        database.execute("DELETE FROM runs WHERE number < ? AND summary IS NULL", (number,))
        finished = database.execute(
            "UPDATE runs SET summary = ? WHERE number = ? RETURNING number", (json.dumps(asdict(run.summary)), number)
        )
    if not finished:
        raise ProjectError(f"Another program rescored {database.path} at the same time; its scores were kept.")
    _delete_frames_before(database, number)
    return replace(run, number=number)


def read_runs(database: Database, latest: int = -1) -> list[Run]:
    """The finished runs, oldest first: all of them, or the `latest` few."""
    rows = database.execute(
        f"SELECT {', '.join(_COLUMNS)} FROM runs WHERE summary IS NOT NULL ORDER BY number DESC LIMIT ?", (latest,)
    )
    return [replace(Run(*row), summary=_summary(row[-1])) for row in reversed(rows)]


def latest_run_number(database: Database) -> int | None:
    return database.execute("SELECT max(number) FROM runs WHERE summary IS NOT NULL")[0][0]


def read_scores(database: Database, run: Run) -> Scores:
    """The latest run's scores, with records named by key. Outside a snapshot, they hold only if it is still that."""
    table = read_frame_in_turns(database, f"runs/{run.number}/scores")
    if table is None or table.column_names != [each.name for each in fields(Scores)]:
        raise damaged(database.path)
    return Scores(*(_to_array(table[each.name].combine_chunks()) for each in fields(Scores)))


def read_changes(database: Database) -> pa.Table:
    with database.snapshot():
        return require_frame(database, f"runs/{latest_run_number(database)}/changes")


def _summary(text: str) -> RunSummary:
    try:
        return RunSummary(**json.loads(text))
    except TypeError, ValueError:
        return RunSummary()  # it is only shown, so its loss must not stop the work


def _delete_frames_before(database: Database, number: int) -> None:
    for (name,) in database.execute("SELECT DISTINCT name FROM frames WHERE name GLOB 'runs/*'"):
        if int(name.split("/")[1]) < number:
            delete_frame(database, name)


def _to_table(scores: Scores) -> pa.Table:
    return pa.table({each.name: _to_column(getattr(scores, each.name)) for each in fields(Scores)})


def _to_column(array: np.ndarray) -> pa.Array:
    if array.ndim == 1:
        return pa.array(array)
    if array.shape[1] == 0:
        return pa.nulls(len(array))
    return pa.FixedSizeListArray.from_arrays(pa.array(array.ravel()), array.shape[1])


def _to_array(column: pa.Array) -> np.ndarray:
    if pa.types.is_null(column.type):
        return np.empty((len(column), 0), np.uint8)
    if pa.types.is_fixed_size_list(column.type):
        return np.asarray(column.flatten()).reshape(len(column), column.type.list_size)
    return np.asarray(column)
