"""The links that are new, lost or changed since the latest refresh."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import ProjectError
from reviewapp.store.refresh import Baseline, Round, read_baseline, read_round
from reviewapp.store.sides import SideName
from reviewapp.workflow import deciding, linking
from reviewapp.workflow.documents_mentions import awaits_linking
from reviewapp.workflow.export_linkage import weight_columns
from reviewapp.workflow.refresh_clusters import cluster_changes
from reviewapp.workflow.workspace import Workspace

CHANGES = ("new", "lost", "changed")
_CAUSES = ("record removed", "record added", "record changed", "answered", "other partner", "rescored")
_NO_KEYS = np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class LinkChanges:
    table: pa.Table  # change, cause, left_id, right_id, weight, probability, verdict
    left: np.ndarray  # record numbers; -1 for a record that was removed
    right: np.ndarray
    scored: np.ndarray  # index into the scores, or -1

    def counts(self) -> dict[str, int]:
        found = {each["values"]: each["counts"] for each in self.table["change"].value_counts().to_pylist()}
        return {change: found.get(change, 0) for change in CHANGES}

    def only(self, change: str | None) -> LinkChanges:
        if change is None:
            return self
        chosen = np.asarray(pc.equal(self.table["change"], change))
        return LinkChanges(self.table.filter(chosen), self.left[chosen], self.right[chosen], self.scored[chosen])


def baseline_for(workspace: Workspace, which: SideName, changed_keys: np.ndarray) -> Baseline:
    """What to compare with after one side is refreshed. Refreshing the left and then the right is one round."""
    generation = workspace.generation + 1
    earlier = read_baseline(workspace.database)
    if earlier and (which not in earlier.round.sides or awaits_match(workspace)):
        changed = earlier.changed_keys | {which: np.union1d(earlier.changed_keys.get(which, _NO_KEYS), changed_keys)}
        return Baseline(replace(earlier.round, sides=list(changed), generation=generation), earlier.links, changed)
    first_new = {"left": workspace.left.next_key, "right": workspace.right.next_key}
    return Baseline(Round(deciding.now(), [which], first_new, generation), _links(workspace), {which: changed_keys})


def was_refreshed(workspace: Workspace) -> bool:
    return read_round(workspace.database) is not None


def require_match(workspace: Workspace) -> None:
    """Scores from before a refresh could link records that are no longer alike, and an unscored name seems new."""
    if awaits_match(workspace):
        raise ProjectError("The records were refreshed but have not been matched since. Match them first.")
    if awaits_linking(workspace):
        raise ProjectError("The names have changed since they were linked. Retrain to link them first.")


def link_changes(workspace: Workspace) -> LinkChanges:
    """New links, then lost ones, then changed ones: those that hold though a record's values changed."""
    baseline = read_baseline(workspace.database)
    if baseline is None:
        raise ProjectError("No source of this project has been refreshed, so no links have changed.")
    require_match(workspace)
    parts = _differences(workspace, baseline)
    links = pa.concat_tables(parts)
    change = np.repeat(np.arange(len(CHANGES)), [part.num_rows for part in parts])
    left_keys, right_keys = _keys(links)
    left, right = workspace.left.numbers_of_keys(left_keys), workspace.right.numbers_of_keys(right_keys)
    standings = list(map(workspace.ledger.standing.get, zip(left_keys.tolist(), right_keys.tolist(), strict=True)))
    answered = np.array([bool(each and each.decision.time > baseline.round.time) for each in standings], bool)
    scored = linking.places(
        *workspace.numbers_of(left_keys, right_keys)[:2], workspace.scores.left, workspace.scores.right
    )
    columns = {
        "change": pa.array(CHANGES).take(change),
        "cause": _causes(workspace, baseline, links, change, answered),
        "left_id": links["left_id"],
        "right_id": links["right_id"],
        **weight_columns(workspace, scored),
        "verdict": pa.array([each and each.verdict for each in standings], pa.string()),
    }
    return LinkChanges(pa.table(columns), left, right, scored)


def _differences(workspace: Workspace, baseline: Baseline) -> list[pa.Table]:
    """The links of each of `CHANGES`."""
    before, after = baseline.links, _links(workspace)
    if workspace.one_file:
        return cluster_changes(before, after, baseline.changed_keys["left"])
    lasting = linking.places(*_keys(after), *_keys(before)) >= 0
    return [
        after.filter(~lasting),
        before.filter(linking.places(*_keys(before), *_keys(after)) < 0),
        after.filter(lasting & _has_changed_record(workspace, baseline, after)),
    ]


def _causes(
    workspace: Workspace, baseline: Baseline, links: pa.Table, change: np.ndarray, answered: np.ndarray
) -> pa.Array:
    (left, right), first_new = _keys(links), baseline.round.first_new_keys
    is_new, is_lost = change == CHANGES.index("new"), change == CHANGES.index("lost")
    swapped = np.zeros(len(change), bool)
    for keys in (left, right):
        swapped |= np.isin(keys, np.intersect1d(keys[is_new], keys[is_lost]))
    tests = [
        ~workspace.numbers_of(left, right)[2],
        (left >= first_new["left"]) | (right >= first_new["right"]),
        _has_changed_record(workspace, baseline, links),
        answered,
        swapped,
    ]
    return pa.array(_CAUSES).take(np.select(tests, range(len(tests)), len(tests)))


def _has_changed_record(workspace: Workspace, baseline: Baseline, links: pa.Table) -> np.ndarray:
    left, right = _keys(links)
    changed_left = baseline.changed_keys.get("left", _NO_KEYS)
    changed_right = changed_left if workspace.one_file else baseline.changed_keys.get("right", _NO_KEYS)
    return np.isin(left, changed_left) | np.isin(right, changed_right)


def _links(workspace: Workspace) -> pa.Table:
    """With one file, the clusters' members: see `refresh_clusters`."""
    if not workspace.one_file:
        return _named(workspace, *(linking.links(workspace) if workspace.scoring else (_NO_KEYS, _NO_KEYS)))
    label = linking.cluster_labels(workspace) if workspace.scoring else _NO_KEYS
    members = np.flatnonzero(np.bincount(label)[label] > 1)
    return _named(workspace, members, members).append_column("cluster", [label[members]]).sort_by("left_key")


def _named(workspace: Workspace, left: np.ndarray, right: np.ndarray) -> pa.Table:
    return pa.table(
        {
            "left_key": workspace.left.keys[left],
            "right_key": workspace.right.keys[right],
            "left_id": workspace.left.ids.take(left),
            "right_id": workspace.right.ids.take(right),
        }
    )


def _keys(links: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    return np.asarray(links["left_key"]), np.asarray(links["right_key"])


def awaits_match(workspace: Workspace) -> bool:
    latest = read_round(workspace.database)
    return bool(latest and workspace.scoring and workspace.scoring.run.generation < latest.generation)
