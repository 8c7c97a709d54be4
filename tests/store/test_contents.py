from dataclasses import astuple, replace
from threading import Thread

import numpy as np
import pyarrow as pa
import pytest

from reviewapp import Cancelled, ProjectError
from reviewapp.progress import Progress
from reviewapp.store import frames
from reviewapp.store.sides import write_side
from reviewapp.workflow import models, scoring
from reviewapp.workflow.deciding import Entry, decide
from reviewapp.workflow.linking import links
from reviewapp.workflow.showing import pair_rows
from reviewapp.workflow.workspace import Workspace

WEIGHTS = {(0, 0): 9.0, (1, 1): 1.0, (2, 2): -1.0}


def keep_left(workspace, rows, **changes):
    side = workspace.left
    kept = replace(side, table=side.table.take(rows), ids=side.ids.take(rows), keys=side.keys[rows])
    write_side(workspace.database, "left", replace(kept, **changes))
    workspace.sync()


def test_a_table_comes_back_from_many_pieces(scored, monkeypatch):
    monkeypatch.setattr(frames, "PIECE_BYTES", 100)
    database = scored(WEIGHTS).database
    table = pa.table({"rowid": [f"é\0{n}" for n in range(100)], "Name": [""] * 100, "name": ["'; --"] * 100})
    frames.write_frame(database, "t", table)
    assert frames.read_frame(database, "t").equals(table)
    frames.write_frame(database, "t", table.slice(0, 0))
    assert frames.read_frame(database, "t").equals(table.slice(0, 0))


def test_a_value_sliced_off_a_table_leaves_no_trace_in_the_file(scored):
    workspace = scored(WEIGHTS)
    table = pa.table({"name": ["a", "Zebedee"]})
    frames.write_frame(workspace.database, "t", table)
    frames.write_frame(workspace.database, "t", table.slice(0, 1))
    assert b"Zeb" not in workspace.path.read_bytes()


def test_scores_and_model_come_back_as_saved(scored):
    workspace = scored(WEIGHTS)
    with Workspace.open(workspace.path) as again:
        assert (again.model, again.fields) == (workspace.model, workspace.fields)
        for read, saved in zip(astuple(again.scores), astuple(workspace.scores), strict=True):
            np.testing.assert_array_equal(read, saved, strict=True)


def test_a_run_cut_short_never_counts_and_is_cleared_by_the_next(scored, monkeypatch):
    monkeypatch.setattr(frames, "PIECE_BYTES", 1)
    workspace = scored(WEIGHTS)
    steps = iter([False, False, True])
    with pytest.raises(Cancelled):
        scoring.save_result(workspace, workspace.scored.result, Progress(cancelled=lambda: next(steps)))
    with Workspace.open(workspace.path) as again:
        assert (again.scored.run.number, len(again.scores)) == (1, 3)
    scoring.save_result(workspace, workspace.scored.result)
    assert [run.number for run in models.history(workspace)] == [1, 3]
    names = workspace.database.execute("SELECT DISTINCT name FROM frames WHERE name GLOB 'runs/*' ORDER BY name")
    assert names == [("runs/3/changes",), ("runs/3/scores",)]


def test_of_two_programs_scoring_at_once_the_overtaken_one_is_told(scored):
    workspace = scored(WEIGHTS)
    result = workspace.scored.result
    with Workspace.open(workspace.path) as other, pytest.raises(ProjectError, match="at the same time"):
        scoring.save_result(workspace, result, Progress(lambda *_: scoring.save_result(other, result)))
    workspace.sync()
    assert (workspace.scored.run.number, len(workspace.scores)) == (3, 3)


def test_scores_and_decisions_follow_records_to_their_new_rows(scored):
    workspace = scored(WEIGHTS)
    decide(workspace, [Entry((1, 1), "match"), Entry((2, 2), "match")])
    keep_left(workspace, [1, 3, 0])
    pairs = [(workspace.left.id_of(a), workspace.right.id_of(b)) for a, b in zip(*links(workspace), strict=True)]
    assert sorted(pairs) == [("L0", "R0"), ("L1", "R1")]
    assert len(workspace.scores) == 2
    assert scoring.needs_match(workspace)


def test_a_decision_on_a_record_that_has_changed_is_flagged(scored):
    workspace = scored(WEIGHTS)
    decide(workspace, [Entry((0, 0), "match"), Entry((1, 1), "match")])
    keep_left(workspace, [0, 1], table=pa.table({"id": ["L0", "L1"], "renamed": ["person 0", "someone else"]}))
    assert [row.changed for row in pair_rows(workspace, [(0, 0), (1, 1)])] == [False, True]


def test_an_answer_from_a_program_that_missed_a_refresh_is_refused(scored):
    workspace = scored(WEIGHTS)
    with Workspace.open(workspace.path) as other:
        keep_left(other, [2, 1])
    with pytest.raises(ProjectError, match="changed this project's records"):
        decide(workspace, [Entry((0, 0), "match")])


def test_a_thread_that_is_loading_the_records_cannot_deadlock_with_an_answer(scored):
    with Workspace.open(scored(WEIGHTS).path) as workspace:
        loader = Thread(target=lambda: workspace.left, daemon=True)
        with workspace.transaction():
            loader.start()
            loader.join(0.05)  # it is now waiting for its turn at the file
            decide(workspace, [Entry((0, 0), "match")])
        loader.join()
        assert len(workspace.answers) == 1
