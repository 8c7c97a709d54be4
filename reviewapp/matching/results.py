"""What goes into a matcher and what comes out. Records are numbered from 0 on each side."""

from dataclasses import dataclass, field, fields
from enum import IntEnum, IntFlag, StrEnum
from typing import Any, Protocol, Self

import numpy as np
import pyarrow as pa
from scipy.special import expit

from reviewapp.matching.settings import Field, LinkType
from reviewapp.progress import SILENT, Progress


@dataclass(frozen=True)
class Records:
    """One side: string columns without nulls, and without the id column."""

    table: pa.Table
    owner: np.ndarray | None = None  # each row's record number, where rows that share an id are one record

    def __len__(self) -> int:
        return self.table.num_rows if self.owner is None else int(self.owner.max()) + 1


class Verdict(IntEnum):
    HELD = -1  # unsure or disputed: not asked again, not an automatic link, not training data
    NONMATCH = 0
    MATCH = 1


@dataclass(frozen=True)
class Answers:
    """Standing human decisions, one a pair, oldest first. With one file, left < right."""

    left: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))
    right: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))
    verdict: np.ndarray = field(default_factory=lambda: np.empty(0, np.int8))

    def __len__(self) -> int:
        return len(self.left)


class Flag(IntFlag):
    TWINS = 1
    PARENT_CHILD = 2
    TIE = 4  # a rival has exactly the same evidence
    ALWAYS_REVIEW = 8
    NEVER_LINK = 16
    SIBLINGS = 32  # names or titles that differ in a whole word, as sister companies' do
    VERSIONS = 64  # alike as text, but a date or an amount differs


@dataclass(frozen=True)
class Scores:
    """The pairs worth keeping, by falling weight. With one file, left < right."""

    left: np.ndarray  # (pairs,) int32
    right: np.ndarray  # (pairs,) int32
    weight: np.ndarray  # (pairs,) float32: log2 odds, with rivals or cluster support counted
    priority: np.ndarray  # (pairs,) float32: how much an answer would teach; higher is asked sooner
    flags: np.ndarray  # (pairs,) uint8 of `Flag`
    levels: np.ndarray  # (pairs, fields) uint8: indexes into `FieldModel.levels`
    field_weights: np.ndarray  # (pairs, fields) float16: the Fellegi-Sunter explanation
    counts: np.ndarray  # (pairs, fields) uint16: records holding the agreed value (capped); 0 if not agreed

    def __len__(self) -> int:
        return len(self.left)

    @property
    def probability(self) -> np.ndarray:
        return probability(self.weight)

    def take(self, index: np.ndarray) -> Self:
        return type(self)(*(getattr(self, each.name)[index] for each in fields(self)))


class Agreement(StrEnum):
    MISSING = "missing"
    DIFFERENT = "different"
    SIMILAR = "similar"
    SAME = "same"


@dataclass(frozen=True)
class Level:
    label: str  # follows the field's name: "is one typing slip apart"
    agreement: Agreement
    m: float
    u: float
    weight: float


@dataclass(frozen=True)
class FieldModel:
    name: str
    levels: tuple[Level, ...]
    cheap_edits: tuple[str, ...] = ()  # what the learned edit distance finds cheap, in words


@dataclass(frozen=True)
class Model:
    """Everything learned, as plain JSON data with no record's values."""

    fields: tuple[FieldModel, ...]  # in the order of the columns of `Scores.levels`
    link_type: LinkType
    method: str  # one sentence on how the pairs were scored, and why
    prior_weight: float  # log2 odds of a random pair; the waterfall starts here
    records: tuple[int, int]  # (left, right); right is 0 with one file
    candidates: int  # pairs compared
    answers: int = 0  # answers trained on
    parameters: dict[str, Any] = field(default_factory=dict)  # the engine's own; enough to score other files


@dataclass(frozen=True)
class Result:
    scores: Scores
    model: Model
    fields: tuple[Field, ...] = ()  # the pairing used, in the order of `model.fields`


class Engine(Protocol):
    """Scores one project's pairs. It keeps its prepared data, so that a second call is quick."""

    def score(self, answers: Answers, progress: Progress = SILENT) -> Result:
        """Deterministic in the records, the settings and `answers`, which may be empty."""
        ...


def probability(weight: np.ndarray) -> np.ndarray:
    return expit(np.asarray(weight, np.float64) * np.log(2))


def pair_keys(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """One int64 a pair, ordered by left and then right."""
    return left.astype(np.int64) << 32 | right


def split_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)
