"""Pairs, links, labels and clusters as tables under the users' own ids, for Python and the command line."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from reviewapp.errors import InputError
from reviewapp.matching.results import probability
from reviewapp.store.sides import SideName
from reviewapp.tables.layout import table_of
from reviewapp.workflow import linking, queue
from reviewapp.workflow.clusters import Clusters
from reviewapp.workflow.conflicts import standing_conflicts
from reviewapp.workflow.models import history
from reviewapp.workflow.options import check_count
from reviewapp.workflow.ranked_list import ZONE_NAMES
from reviewapp.workflow.showing import have_changed, leading_columns
from reviewapp.workflow.workspace import Pair, Workspace


def pairs_table(workspace: Workspace, indexes: np.ndarray, with_values: bool = False) -> pa.Table:
    """Scored pairs. `with_values` adds each record's columns, as `left_<name>` and `right_<name>`."""
    scores = workspace.scores
    left, right, weight = scores.left[indexes], scores.right[indexes], scores.weight[indexes]
    verdicts = _texts([*(each.verdict for each in workspace.standings()), None])
    columns = [
        *_ids(workspace, left, right).items(),
        ("weight", weight.astype(np.float64)),
        ("probability", probability(weight)),
        ("zone", _texts(ZONE_NAMES).take(workspace.zones[indexes])),
        ("verdict", verdicts.take(linking.answer_places(workspace)[indexes] % len(verdicts))),
    ]
    if with_values:
        columns += [*_values(workspace, "left", left, "left_"), *_values(workspace, "right", right, "right_")]
    return table_of(columns)


def next_pairs_table(workspace: Workspace, count: int, order: str = queue.Order.TEACH) -> pa.Table:
    check_count(count)
    if order not in tuple(queue.Order):
        raise InputError(f'The order is "teach" or "clear", not {order!r}.')
    indexes = queue.upcoming(workspace, min(int(count), len(workspace.scores)), queue.Order(order))
    return pairs_table(workspace, indexes, with_values=True).drop_columns("verdict")


def records_table(workspace: Workspace, pairs: list[Pair]) -> pa.Table:
    """Any pairs, with their values and nothing of the model's view."""
    left, right = np.array(pairs, np.int32).reshape(-1, 2).T
    values = [*_values(workspace, "left", left, "left_"), *_values(workspace, "right", right, "right_")]
    return table_of([*_ids(workspace, left, right).items(), *values])


def links_table(workspace: Workspace, best_guess: bool = False) -> pa.Table:
    return pa.table(_ids(workspace, *linking.links(workspace, best_guess)))


def labels_table(workspace: Workspace) -> pa.Table:
    """The standing decisions, oldest first."""
    standings, answers = workspace.standings(), workspace.answers
    details = ("reviewer", "note", "reason", "time", "purpose")
    return pa.table(
        _ids(workspace, answers.left, answers.right)
        | {"verdict": _texts(each.verdict for each in standings)}
        | {name: _texts(getattr(each.decision, name) for each in standings) for name in details}
        | {"changed": have_changed(workspace, [each.decision for each in standings])}
    )


def conflicts_table(workspace: Workspace) -> pa.Table:
    """One row for each answer in each conflict."""
    found = enumerate(standing_conflicts(workspace), 1)
    rows = [(number, conflict.kind, pair) for number, conflict in found for pair in conflict.pairs]
    left, right = np.array([pair for *_, pair in rows], np.int32).reshape(-1, 2).T
    standings = [workspace.ledger.standing[workspace.keys_of(pair)] for *_, pair in rows]
    return pa.table(
        {"conflict": pa.array([row[0] for row in rows], pa.int64()), "kind": _texts(row[1] for row in rows)}
        | _ids(workspace, left, right)
        | {"verdict": _texts(each.verdict for each in standings)}
        | {"reviewer": _texts(each.decision.reviewer for each in standings)}
    )


def clusters_table(workspace: Workspace, count: int | None = None) -> pa.Table:
    """One row for each record of the `count` weakest clusters, or of all."""
    clusters = Clusters(workspace)
    listed = [clusters[position] for position in range(len(clusters))[:count]]
    sizes = np.array([len(each.members) for each in listed], np.intp)
    place = np.repeat(np.arange(len(listed)), sizes)
    members = np.array([member for each in listed for member in each.members], np.int32)
    columns = [
        ("cluster", place + 1),
        ("id", workspace.left.ids.take(members)),
        ("weakest", pa.array([each.weakest for each in listed], pa.float64()).take(place)),
        ("confirmed", pa.array([each.confirmed for each in listed], pa.bool_()).take(place)),
    ]
    return table_of([*columns, *_values(workspace, "left", members, prefix="")])


def models_table(workspace: Workspace) -> pa.Table:
    """The learning curve: one row for each match or retrain."""
    return pa.Table.from_pylist(
        [{"model": run.number, "time": run.time, **vars(run.summary)} for run in history(workspace)]
    )


def _ids(workspace: Workspace, left: np.ndarray, right: np.ndarray) -> dict[str, pa.Array]:
    return {"left_id": workspace.left.ids.take(left), "right_id": workspace.right.ids.take(right)}


def _values(workspace: Workspace, which: SideName, numbers: np.ndarray, prefix: str) -> list[tuple[str, pa.Array]]:
    side = workspace.side(which)
    rows = side.first_rows(numbers)
    return [(prefix + name, side.table[name].take(rows)) for name in leading_columns(workspace, which)]


def _texts(values: Iterable[str | None]) -> pa.Array:
    return pa.array(list(values), pa.string())
