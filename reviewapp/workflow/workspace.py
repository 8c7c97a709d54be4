"""An open project: the file, and what has been read from it.

The window, the command line and `Project` all drive one of these, through the functions of the other modules here.
Those name records by number (see `store.sides`); a pair is (left number, right number).
"""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, get_args

import numpy as np

from reviewapp.errors import ProjectError, SettingsError
from reviewapp.matching import settings_json
from reviewapp.matching.results import Answers, Engine, Model, Result, Scores
from reviewapp.matching.settings import Field, LinkType, Settings, Tolerance
from reviewapp.matching.zones import Thresholds, thresholds, zones
from reviewapp.progress import Progress
from reviewapp.store.database import Database
from reviewapp.store.decisions import read_decisions, read_next_decisions
from reviewapp.store.file_format import DamageError, damaged
from reviewapp.store.runs import Run, latest_run_number, read_runs, read_scores
from reviewapp.store.sides import Side, SideName, generation, read_side
from reviewapp.workflow.ledger import KeyPair, Ledger, Standing
lazy from reviewapp.text.linking.queries import Chains

Pair = tuple[int, int]


class _read_once[T](cached_property[T]):
    """Reads under the database's lock, so that two threads cannot each come away with a copy of their own."""

    if not TYPE_CHECKING:  # which keeps the parent's typed signatures

        def __get__(self, workspace, owner=None):
            with workspace.database.snapshot() if workspace else nullcontext():
                return super().__get__(workspace, owner)


@dataclass(frozen=True, eq=False)
class Scoring:
    """The latest run, with its scores in today's record numbers."""

    run: Run
    result: Result
    generation: int  # of the records that those numbers belong to
    _zoning: dict[Tolerance, tuple[Thresholds, np.ndarray]] = field(default_factory=dict, init=False)

    def zoning(self, tolerance: Tolerance) -> tuple[Thresholds, np.ndarray]:
        """The lines, and each pair's zone. They are the same objects until the tolerance changes."""
        if tolerance not in self._zoning:
            lines = thresholds(self.result.scores.weight, tolerance)
            self._zoning.clear()
            self._zoning[tolerance] = lines, zones(self.result.scores, lines)
        return self._zoning[tolerance]


class Workspace:
    """What it holds stays as it is until `sync`, so another program's work never shifts it mid-step."""

    def __init__(self, database: Database, reviewer: str | None = None) -> None:
        self.database = database
        self.reviewer: str = reviewer or database.fact("reviewer") or _login_name()
        self.generation = generation(database)
        self.engine: tuple[settings_json.Setup, Engine] | None = None  # kept between retrains by `scoring`
        self.chains: dict[str, Chains] = {}  # of documents: they outlast the engine, which any correction drops
        self._settings: tuple[str | None, Settings] = (None, Settings())
        self._answers: tuple[int, Answers] | None = None
        self._read_settings()

    @classmethod
    def open(cls, path: str | PathLike[str], reviewer: str | None = None) -> Self:
        database = Database.open(Path(path))
        try:
            return cls(database, reviewer)
        except BaseException:
            database.close()
            raise

    def close(self) -> None:
        self.engine, self.chains = None, {}
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        return self.database.path

    @_read_once
    def one_file(self) -> bool:
        return self.database.fact("right") is None

    @_read_once
    def is_packet(self) -> bool:
        """A share of another project's queue, sent to one reviewer: it can be answered, but not scored again."""
        return self.database.fact("packet") is not None

    @_read_once
    def left(self) -> Side:
        if (side := read_side(self.database, "left")) is None:
            raise damaged(self.path)
        return side

    @_read_once
    def right(self) -> Side:
        """With one file, this is `left`."""
        return read_side(self.database, "right") or self.left

    @property
    def settings(self) -> Settings:
        return self._settings[1]

    def store_settings(self, settings: Settings) -> None:
        """Unchecked: see `workflow.settings`."""
        text = settings_json.to_json(settings)
        self.database.set_fact("settings", text)
        self._settings = (text, settings)

    @_read_once
    def scoring(self) -> Scoring | None:
        """None until the first match, and if the saved scores or model cannot be read."""
        return self.read_scoring()

    @property
    def scored(self) -> Scoring:
        if self.scoring is not None:
            return self.scoring
        if latest_run_number(self.database) is None:
            raise ProjectError("The records have not been matched yet. Match them first.")
        raise ProjectError("The saved scores are damaged. Retrain to make them again; no answer is lost.")

    @property
    def scores(self) -> Scores:
        return self.scored.result.scores

    @property
    def model(self) -> Model:
        return self.scored.result.model

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.scored.result.fields

    @property
    def link_type(self) -> LinkType:
        return self.model.link_type

    @property
    def thresholds(self) -> Thresholds:
        return self.scored.zoning(self.settings.tolerance)[0]

    @property
    def zones(self) -> np.ndarray:
        """The model's `Zone` for each pair of `scores`."""
        return self.scored.zoning(self.settings.tolerance)[1]

    @_read_once
    def ledger(self) -> Ledger:
        return Ledger(read_decisions(self.database))

    @property
    def answers(self) -> Answers:
        """The standing verdicts on records that are still here."""
        if self._answers is None or self._answers[0] != self.ledger.last_sequence:
            self._answers = (self.ledger.last_sequence, self.answers_of(self.ledger))
        return self._answers[1]

    def answers_of(self, ledger: Ledger) -> Answers:
        left_keys, right_keys, verdicts = ledger.verdicts()
        left, right, present = self.numbers_of(left_keys, right_keys)
        return Answers(left[present], right[present], verdicts[present])

    def standings(self) -> list[Standing]:
        """What lies behind each of `answers`, in the same order."""
        left, right, _ = self.ledger.verdicts()
        present = self.numbers_of(left, right)[2]
        return [
            self.ledger.standing[keys] for keys in zip(left[present].tolist(), right[present].tolist(), strict=True)
        ]

    def standing(self, pair: Pair) -> Standing | None:
        return self.ledger.standing.get(self.keys_of(pair))

    def side(self, which: SideName) -> Side:
        return self.left if which == "left" else self.right

    def read_sides(self, progress: Progress) -> None:
        """For a job to call first, so that it can be stopped: millions of records take seconds to read."""
        for place, which in enumerate(get_args(SideName)):
            progress.step("Reading the project", place / 2)
            self.side(which)

    def ordered(self, pair: Pair) -> Pair:
        """The pair as the scores and the answers have it: with one file, the lower number first."""
        return (min(pair), max(pair)) if self.one_file else pair

    def keys_of(self, pair: Pair) -> KeyPair:
        left, right = int(self.left.keys[pair[0]]), int(self.right.keys[pair[1]])
        return (right, left) if self.one_file and left > right else (left, right)

    def pair_of(self, keys: KeyPair) -> Pair | None:
        """None if either record has been removed."""
        left, right, present = self.numbers_of(np.array(keys[:1]), np.array(keys[1:]))
        return (int(left[0]), int(right[0])) if present[0] else None

    def numbers_of(self, left_keys: np.ndarray, right_keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Left numbers, right numbers (the greater, with one file), and a mask of the pairs whose records remain."""
        left, right = self.left.numbers_of_keys(left_keys), self.right.numbers_of_keys(right_keys)
        if self.one_file:
            left, right = np.minimum(left, right), np.maximum(left, right)
        return left, right, (left >= 0) & (right >= 0)

    def read_scoring(self) -> Scoring | None:
        """The slow part of `sync`. It changes nothing, so another thread may do it and pass the result on.

        It takes no snapshot, which would hold up an answer. If a newer run cuts it short, `sync` drops the result.
        """
        numbered_for = self.generation
        try:
            if not (runs := read_runs(self.database, latest=1)):
                return None
            run = runs[0]
            scores = read_scores(self.database, run)
            model, fields = settings_json.model_from_json(run.model), settings_json.fields_from_json(run.pairing)
        except DamageError, SettingsError:
            return None  # they follow from the records and the decisions, so the next match makes them again
        left, right, present = self.numbers_of(scores.left, scores.right)
        scores = replace(scores, left=left, right=right)
        return Scoring(run, Result(scores if present.all() else scores.take(present), model, fields), numbered_for)

    def sync(self, scoring: Scoring | None = None) -> None:
        """Catch up with the file: call it after another program, or `store.sides.write_side`, has written there."""
        if (current := generation(self.database)) != self.generation:
            self._forget("left", "right", "scoring", "ledger")
            self.generation, self.engine, self._answers = current, None, None
        self.sync_decisions()
        self._read_settings()
        if scoring and scoring.generation == current:
            self.scoring = scoring
        held = vars(self).get("scoring")
        if held is None or held.run.number != latest_run_number(self.database):
            self._forget("scoring")

    def sync_decisions(self) -> None:
        if "ledger" in vars(self):
            self.ledger.extend(read_decisions(self.database, after=self.ledger.last_sequence))

    def sync_some_decisions(self) -> bool:
        """A step of `sync_decisions` that is short enough for a window to take. False once there are none to read."""
        decisions = read_next_decisions(self.database, after=self.ledger.last_sequence)
        self.ledger.extend(decisions)
        return bool(decisions)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """For writing decisions along with something else: if the commit fails, they are forgotten here too."""
        try:
            with self.database.transaction():
                yield
        except BaseException:
            self._forget("ledger")
            self._answers = None
            raise

    def _forget(self, *cached: str) -> None:
        for name in cached:
            vars(self).pop(name, None)

    def _read_settings(self) -> None:
        if (text := self.database.fact("settings")) != self._settings[0]:
            self._settings = (text, settings_json.settings_from_json(text))


def _login_name() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:  # a container's user may have no name
        return "reviewer"
