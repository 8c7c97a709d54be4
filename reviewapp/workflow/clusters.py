"""Reviewing one file's duplicates a group at a time. Each act is written as decisions on pairs, for one undo."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from reviewapp.errors import InputError, ProjectError
from reviewapp.matching.arrays import components, group_max
from reviewapp.matching.results import Answers, Scores, Verdict
from reviewapp.matching.zones import Zone
from reviewapp.workflow import deciding
from reviewapp.workflow.deciding import Entry
from reviewapp.workflow.linking import cluster_labels
from reviewapp.workflow.queue import still_open
from reviewapp.workflow.workspace import Pair, Workspace


@dataclass(frozen=True)
class Cluster:
    members: tuple[int, ...]  # record numbers, rising
    weakest: float | None  # the lowest weight that holds it together; None if no scored pair does
    confirmed: bool  # people's answers alone join all its members


class Clusters:
    """The clusters of two or more records, weakest first and confirmed last. Make another after any change."""

    def __init__(self, workspace: Workspace) -> None:
        if not workspace.one_file:
            raise ProjectError("Clusters are for a project that looks for duplicates in one file.")
        self._workspace = workspace
        self._label = label = cluster_labels(workspace)
        sizes, scores, answers = np.bincount(label), workspace.scores, workspace.answers
        self._by_label, self._starts = np.argsort(label, kind="stable"), np.concatenate([[0], np.cumsum(sizes)])
        matched = answers.verdict == Verdict.MATCH
        by_people = components(answers.left[matched], answers.right[matched], len(label))
        strays = by_people != by_people[self._by_label[self._starts[label]]]
        self._confirmed = (np.bincount(label[strays], minlength=len(sizes)) == 0) & (sizes > 1)
        inside = label[scores.left] == label[scores.right]
        self._weakest = -group_max(label[scores.left[inside]], -scores.weight[inside], len(sizes))
        listed = np.flatnonzero(sizes > 1)
        self._listed = listed[np.lexsort((self._weakest[listed], self._confirmed[listed]))]

    def __len__(self) -> int:
        return len(self._listed)

    def __getitem__(self, position: int) -> Cluster:
        return self._cluster(self._listed[position])

    @property
    def confirmed(self) -> int:
        return int(self._confirmed.sum())

    def of(self, record: int) -> Cluster:
        """A record's cluster, even if it is alone there."""
        return self._cluster(self._label[record])

    def position_of(self, record: int) -> int | None:
        return next(iter(np.flatnonzero(self._listed == self._label[record]).tolist()), None)

    def near(self, cluster: Cluster, limit: int = 10) -> list[tuple[Cluster, float]]:
        """Other clusters and single records that it might be merged with, each with its best weight, best first."""
        scores, label = self._workspace.scores, self._label
        is_member = np.bincount(cluster.members, minlength=len(label)) > 0
        crossing = np.flatnonzero(is_member[scores.left] != is_member[scores.right])
        best: dict[int, float] = {}
        for index in still_open(self._workspace, crossing).tolist():
            other = label[scores.left[index]] + label[scores.right[index]] - label[cluster.members[0]]
            best.setdefault(int(other), float(scores.weight[index]))
        return [(self._cluster(other), weight) for other, weight in list(best.items())[:limit]]

    def confirm(self, cluster: Cluster) -> None:
        """All its members are one."""
        self._write(self._joining(cluster.members), "confirm")

    def split(self, records: Collection[int]) -> None:
        """Take these records out of their cluster, as a cluster of their own."""
        if not (entries := self._parting(records)):
            raise InputError("Choose some of a cluster's records, but not all, to split them off.")
        self._write(entries, "split")

    def dissolve(self, cluster: Cluster) -> None:
        """No two of its members are the same."""
        pairs = [*self._within(self._workspace.scores, cluster.members), *self._matches(cluster.members)]
        self._write([Entry(pair, "nonmatch") for pair in pairs], "split")

    def merge(self, first: int, second: int) -> None:
        """Make one cluster of those that hold these two records."""
        if self._label[first] == self._label[second]:
            raise InputError("These records are in one cluster already.")
        self._write(self._uniting(self.of(first).members, self.of(second).members), "merge")

    def move(self, records: Collection[int], target: int) -> None:
        """Take records out of their cluster and into the one that holds `target`."""
        if self._label[target] in self._label[list(records)]:
            raise InputError("These records are in one cluster already.")
        self._write([*self._parting(records), *self._uniting(sorted(records), self.of(target).members)], "move")

    def _cluster(self, label: int) -> Cluster:
        members = self._by_label[self._starts[label] : self._starts[label + 1]]
        weakest = float(self._weakest[label])
        return Cluster(tuple(members.tolist()), weakest if np.isfinite(weakest) else None, bool(self._confirmed[label]))

    def _write(self, entries: list[Entry], action: str) -> None:
        deciding.decide(self._workspace, deciding.overruling(self._workspace, entries), action)

    def _parting(self, records: Collection[int]) -> list[Entry]:
        """Refuse every pair that crosses the cut, and keep each part whole."""
        part = {int(record) for record in records}
        if len(set(self._label[list(part)])) != 1:
            raise InputError("Choose records of one cluster.")
        cluster = self.of(min(part))
        if not (rest := [member for member in cluster.members if member not in part]):
            return []
        workspace = self._workspace
        known = [*self._within(workspace.scores, cluster.members), *self._matches(cluster.members)]
        cut = [Entry(pair, "nonmatch") for pair in known if (pair[0] in part) != (pair[1] in part)]
        automatic = [] if cluster.confirmed else self._within(workspace.scores, rest, workspace.zones == Zone.LINK)
        unopposed = [pair for pair in automatic if not workspace.standing(pair)]
        return [*cut, *self._joining(sorted(part)), *self._joining(rest, unopposed)]

    def _uniting(self, first: Sequence[int], second: Sequence[int]) -> list[Entry]:
        """Take back whatever kept two groups apart, and join them by their likeliest pair."""
        workspace, both, own = self._workspace, [*first, *second], set(first)
        between = [pair for pair in self._within(workspace.answers, both) if (pair[0] in own) != (pair[1] in own)]
        scored = (pair for pair in self._within(workspace.scores, both) if (pair[0] in own) != (pair[1] in own))
        withdrawn = [entry for pair in between for entry in deciding.withdrawals(workspace, pair)]
        return [*withdrawn, Entry(next(scored, (first[0], second[0])), "match")]

    def _joining(self, members: Sequence[int], joined: Sequence[Pair] = ()) -> list[Entry]:
        """The fewest matches that hold these records together, beside those confirmed and `joined`."""
        group = {member: [member] for member in members}

        def unite(pair: Pair) -> bool:
            small, large = sorted((group[pair[0]], group[pair[1]]), key=len)
            if small is not large:
                large.extend(small)
                group.update(dict.fromkeys(small, large))
            return small is not large

        for pair in (*self._matches(members), *joined):
            unite(pair)
        # Scored pairs first, as those are the ones that the model can learn from.
        offered = [*self._within(self._workspace.scores, members), *((members[0], other) for other in members[1:])]
        return [Entry(pair, "match") for pair in offered if unite(pair)]

    def _matches(self, members: Sequence[int]) -> list[Pair]:
        answers = self._workspace.answers
        return self._within(answers, members, answers.verdict == Verdict.MATCH)

    @staticmethod
    def _within(pairs: Scores | Answers, members: Sequence[int], keep: np.ndarray | bool = True) -> list[Pair]:
        inside = np.isin(pairs.left, members) & np.isin(pairs.right, members) & keep
        return list(zip(pairs.left[inside].tolist(), pairs.right[inside].tolist(), strict=True))
