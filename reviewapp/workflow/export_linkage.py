"""The links at one moment, with what every export says about them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa

from reviewapp.matching.arrays import components
from reviewapp.matching.results import Verdict, probability
from reviewapp.matching.zones import Zone
from reviewapp.store.entities import Register
from reviewapp.store.sides import Side
from reviewapp.tables.lazy import nullable
from reviewapp.workflow import linking
from reviewapp.workflow.export_entities import name_entities
from reviewapp.workflow.workspace import Workspace


class Status(IntEnum):
    CONFIRMED = 0
    AUTOMATIC = 1
    BEST_GUESS = 2
    UNDECIDED = 3  # not linked, but in a possible link that is unreviewed, unsure or disputed
    UNLINKED = 4


_STATUS_NAMES = [status.name.lower().replace("_", " ") for status in Status]


@dataclass(frozen=True, eq=False)
class Links:
    """The most trusted first: confirmed, and then by falling weight."""

    left: np.ndarray
    right: np.ndarray
    scored: np.ndarray  # index into the scores; -1 for a pair that only a person proposed
    answer: np.ndarray  # index into the answers; -1 unless a person confirmed it


class Linkage:
    """Here a *node* is a left record's number, or a right record's number plus the count of left records."""

    def __init__(self, workspace: Workspace, best_guess: bool = False, keep_ids: bool = False) -> None:
        self.workspace = workspace
        self._best_guess = best_guess
        self._keep_ids = keep_ids
        self.sides: dict[str, Side] = {"left": workspace.left}
        if not workspace.one_file:
            self.sides["right"] = workspace.right
        self.offsets = {"left": 0, "right": 0 if workspace.one_file else len(workspace.left)}
        self.nodes = sum(map(len, self.sides.values()))

    @cached_property
    def links(self) -> Links:
        """With one file, the scored and confirmed pairs inside clusters: all their pairs could be far too many."""
        scores, answers = self.workspace.scores, self.workspace.answers
        confirmed = np.flatnonzero(answers.verdict == Verdict.MATCH)
        confirmed_left, confirmed_right = answers.left[confirmed], answers.right[confirmed]
        if self.workspace.one_file:
            inside = self.groups[confirmed_left] == self.groups[confirmed_right]
            confirmed, confirmed_left, confirmed_right = (
                confirmed[inside],
                confirmed_left[inside],
                confirmed_right[inside],
            )
            scored = np.flatnonzero(self.groups[scores.left] == self.groups[scores.right])
        else:
            linked = linking.links(self.workspace, self._best_guess)
            scored = np.flatnonzero(linking.places(scores.left, scores.right, *linked) >= 0)
        answered = linking.places(scores.left, scores.right, confirmed_left, confirmed_right)
        scored = scored[answered[scored] < 0]
        confirmed_scored = np.full(len(confirmed), -1)
        confirmed_scored[answered[answered >= 0]] = np.flatnonzero(answered >= 0)
        return Links(
            np.concatenate([confirmed_left, scores.left[scored]]),
            np.concatenate([confirmed_right, scores.right[scored]]),
            np.concatenate([confirmed_scored, scored]),
            np.concatenate([confirmed, np.full(len(scored), -1)]),
        )

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each node, shared by those that are one entity."""
        if self.workspace.one_file:
            return linking.cluster_labels(self.workspace, self._best_guess)
        return components(self.links.left, self.links.right + self.offsets["right"], self.nodes)

    @cached_property
    def register(self) -> Register:
        return name_entities(self.workspace, self.groups, self._keep_ids)

    @property
    def entity_ids(self) -> np.ndarray:
        """For each node."""
        return self.register.present.entity

    @cached_property
    def best_link(self) -> np.ndarray:
        """For each node, its most trusted link's index, or -1."""
        count = len(self.links.left)
        best = np.full(self.nodes, count)
        for nodes in (self.links.left, self.links.right + self.offsets["right"]):
            np.minimum.at(best, nodes, np.arange(count))
        return np.where(best < count, best, -1)

    @cached_property
    def unreviewed(self) -> np.ndarray:
        return linking.unreviewed(self.workspace)

    def is_linked(self, which: str) -> np.ndarray:
        """For each record of one side."""
        return self.best_link[self.offsets[which] :][: len(self.sides[which])] >= 0

    def describe(self, link: np.ndarray, node: np.ndarray) -> dict[str, pa.Array]:
        """The columns that say how each link was made, or, where `link` is -1, why `node` has none."""
        scored, answer = (_at(each, link) for each in (self.links.scored, self.links.answer))
        is_automatic = _at(self.workspace.zones, scored) == Zone.LINK
        status = np.select(
            [answer >= 0, is_automatic, link >= 0, self._undecided[node]], list(Status)[:-1], Status.UNLINKED
        )
        weights = weight_columns(self.workspace, scored)
        return {
            "link_status": pa.array(_STATUS_NAMES).take(status),
            "link_reviewer": self.reviewers.take(nullable(answer)),
            **{f"link_{name}": column for name, column in weights.items()},
        }

    @cached_property
    def reviewers(self) -> pa.Array:
        """Who gave each of the workspace's answers."""
        return pa.array([each.decision.reviewer for each in self.workspace.standings()], pa.string())

    @cached_property
    def _undecided(self) -> np.ndarray:
        scores, answers = self.workspace.scores, self.workspace.answers
        held = answers.verdict == Verdict.HELD
        undecided = np.zeros(self.nodes, bool)
        for which, offset in self.offsets.items():
            undecided[getattr(scores, which)[self.unreviewed] + offset] = True
            undecided[getattr(answers, which)[held] + offset] = True
        return undecided


def weight_columns(workspace: Workspace, scored: np.ndarray) -> dict[str, pa.Array]:
    """The weight and probability at each index into the scores; null for -1."""
    weight = _at(workspace.scores.weight, scored).astype(np.float64)
    return {
        "weight": pa.array(weight.round(2) + 0.0, mask=scored < 0),  # adding zero turns -0 into 0
        "probability": pa.array(probability(weight).round(6), mask=scored < 0),
    }


def _at(values: np.ndarray, indexes: np.ndarray) -> np.ndarray:
    """-1 where the index is."""
    return np.where(indexes >= 0, values[indexes], -1) if len(values) else np.full(len(indexes), -1)
