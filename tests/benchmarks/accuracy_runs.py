"""One linkage set, and a simulated reviewer who answers from its truth through the public `Project`."""

import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from reviewapp import Project
from reviewapp.matching.evaluation import accuracy
from reviewapp.matching.results import pair_keys

BATCH = 10  # answers between retrains


@dataclass(frozen=True)
class LinkageSet:
    name: str
    left: pd.DataFrame
    right: pd.DataFrame | None
    true_pairs: pd.DataFrame

    @classmethod
    def read(cls, folder):
        def read(name):
            path = folder / f"{name}.csv"
            return pd.read_csv(path, dtype=str, na_filter=False) if path.exists() else None

        return cls(folder.name, read("left"), read("right"), read("truth"))

    @property
    def records(self):
        return len(self.left) + (0 if self.right is None else len(self.right))

    @cached_property
    def truth(self):
        return np.unique(self.keys(self.true_pairs))

    @cached_property
    def _ids(self):
        return [pd.Index(side["id"]) for side in (self.left, self.left if self.right is None else self.right)]

    def keys(self, pairs):
        """One integer for each row of a frame with `left_id` and `right_id`."""
        left, right = self._ids[0].get_indexer(pairs["left_id"]), self._ids[1].get_indexer(pairs["right_id"])
        if self.right is None:
            left, right = np.minimum(left, right), np.maximum(left, right)
        return pair_keys(left, right)

    def with_rare_matches(self, share):
        """Without so many matched right-hand rows that only `share` of the rest have a partner."""
        matched = self.right["id"].isin(self.true_pairs["right_id"])
        wanted = round(share * (~matched).sum() / (1 - share))
        kept = self.right["id"][matched].sample(min(wanted, matched.sum()), random_state=0)
        right = self.right[~matched | self.right["id"].isin(kept)]
        return replace(self, right=right, true_pairs=self.true_pairs[self.true_pairs["right_id"].isin(kept)])

    def stacked(self):
        """Both tables as one file. Their columns are taken to be in the same order."""
        right = self.right.set_axis(self.left.columns, axis=1)
        return replace(self, left=pd.concat([self.left, right], ignore_index=True), right=None)


class Run:
    """A matched project on one set."""

    def __init__(self, data, project):
        self.data, self.project = data, project
        self.answers = 0
        self.retrain_seconds = []
        started = time.perf_counter()
        project.match()
        self.match_seconds = time.perf_counter() - started

    def links(self, best_guess=True):
        return self.data.keys(self.project.links(best_guess=best_guess))

    def f1(self):
        return accuracy(self.links(), self.data.truth).f1

    def review(self, answers, wrong_every=None):
        """Answer in batches until `answers` are given in all, yielding after each retrain."""
        while self.answers < answers and len(pairs := self.project.next_pairs(min(BATCH, answers - self.answers))):
            is_true = np.isin(self.data.keys(pairs), self.data.truth)
            for left, right, is_match in zip(pairs["left_id"], pairs["right_id"], is_true, strict=True):
                self.answers += 1
                slipped = wrong_every is not None and self.answers % wrong_every == 0
                self.project.label(left, right, "match" if is_match != slipped else "nonmatch")
            started = time.perf_counter()
            self.project.retrain()
            self.retrain_seconds.append(time.perf_counter() - started)
            yield


@contextmanager
def matched(data, **settings):
    with (
        tempfile.TemporaryDirectory() as folder,
        Project.create(Path(folder) / "benchmark.review", data.left, data.right, id_column="id") as project,
    ):
        if settings:
            project.configure(**settings)
        yield Run(data, project)
