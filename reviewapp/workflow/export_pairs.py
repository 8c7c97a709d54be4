"""The exports whose rows are pairs: the scores, and the decision log."""

import numpy as np
import pyarrow as pa

from reviewapp.matching.zones import Zone
from reviewapp.tables.layout import table_of
from reviewapp.tables.lazy import LazyTable, nullable
from reviewapp.workflow import linking
from reviewapp.workflow.export_linkage import Linkage, weight_columns
from reviewapp.workflow.export_options import ExportOptions


def scored_pairs(linkage: Linkage, options: ExportOptions) -> LazyTable:
    """By falling weight. Each field's own weight follows the pair's."""
    workspace = linkage.workspace
    scores, answers = workspace.scores, linking.answer_places(workspace)
    verdicts = pa.array([each.verdict for each in workspace.standings()], pa.string())
    zones = pa.array([zone.name.lower() for zone in Zone])

    def piece(start: int, count: int) -> pa.Table:
        index = np.arange(start, min(start + count, len(scores)))
        answer = nullable(answers[index])
        field_weights = scores.field_weights[index].astype(np.float64).round(2).T
        return table_of(
            [
                ("left_id", workspace.left.ids.take(scores.left[index])),
                ("right_id", workspace.right.ids.take(scores.right[index])),
                *weight_columns(workspace, index).items(),
                ("zone", zones.take(workspace.zones[index])),
                ("verdict", verdicts.take(answer)),
                ("reviewer", linkage.reviewers.take(answer)),
                *(
                    (f"weight_{field.name}", pa.array(weights))
                    for field, weights in zip(workspace.model.fields, field_weights, strict=True)
                ),
            ]
        )

    return LazyTable(len(scores), piece)


_LOG = pa.schema(
    [
        *((name, pa.string()) for name in ("left_id", "right_id", "verdict")),
        ("live", pa.bool_()),
        *((name, pa.string()) for name in ("reviewer", "time", "note", "reason", "purpose", "action", "actor")),
        ("seconds", pa.float64()),
        ("run", pa.int64()),
        *((name, pa.string()) for name in ("batch", "uid", "replaces")),
    ]
)


def decision_log(linkage: Linkage, options: ExportOptions) -> LazyTable:
    """Ids are those that the records had at the time. A live answer is one that nothing has replaced."""
    ledger = linkage.workspace.ledger
    live = {each.uid for each in ledger.all_live()}

    def piece(start: int, count: int) -> pa.Table:
        decisions = ledger.decisions[start : start + count]
        columns = {name: [getattr(each, name) for each in decisions] for name in _LOG.names if name != "live"}
        columns["verdict"] = [verdict or "withdrawn" for verdict in columns["verdict"]]
        return pa.table({**columns, "live": [each.uid in live for each in decisions]}, _LOG)

    return LazyTable(len(ledger.decisions), piece)
