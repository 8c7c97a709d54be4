"""Searching, filtering and sorting the scored pairs. A selection is an array of indexes into the scores.

Indexes are good until the next retrain; `showing.scored_rows` turns a screenful of them into rows.
"""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

import numpy as np

from reviewapp.errors import InputError
from reviewapp.matching.questions import open_pairs
from reviewapp.matching.results import Agreement
from reviewapp.matching.zones import Zone
from reviewapp.store.sides import SideName
from reviewapp.workflow.ledger import StandingVerdict
from reviewapp.workflow.linking import answer_places
from reviewapp.workflow.options import check_switch, check_type
from reviewapp.workflow.showing import have_changed, leading_columns, visible_columns
from reviewapp.workflow.text_index import folded, holding, search_words
from reviewapp.workflow.workspace import Workspace

ZONE_NAMES = [zone.name.lower() for zone in Zone]

# "open" leaves out the unanswered pairs that other answers imply; "changed" is answered before a record changed.
VerdictFilter = Literal[StandingVerdict, "unanswered", "open", "answered", "changed"]
SortKey = Literal["weight", "doubt", "verdict", "left", "right", "left_id", "right_id"]


@dataclass(frozen=True)
class Query:
    zone: Zone | Literal["link", "possible", "nonlink"] | None = None
    text: str = ""  # every word must occur somewhere in the pair's two records
    verdict: VerdictFilter | None = None
    min_weight: float | None = None
    max_weight: float | None = None
    agreement: tuple[tuple[str, Agreement], ...] = ()  # (field name, how it must compare)
    sort: SortKey = "weight"
    descending: bool = True

    def __post_init__(self) -> None:
        self._check_types()
        zone = self.zone.name.lower() if isinstance(self.zone, Zone) else self.zone
        for name, value, known in (
            ("zone", zone, ZONE_NAMES),
            ("verdict", self.verdict, get_args(VerdictFilter)),
            ("sort key", self.sort, get_args(SortKey)),
            *(("agreement", agreement, tuple(Agreement)) for _, agreement in self.agreement),
        ):
            if value is not None and (not isinstance(value, str) or value not in known):
                raise InputError(f"There is no {name} “{value}”. Choose from: {', '.join(known)}.")

    def _check_types(self) -> None:
        check_type("text", self.text, str, "text")
        check_type("min_weight", self.min_weight, Real | None, "a number")
        check_type("max_weight", self.max_weight, Real | None, "a number")
        check_type("sort", self.sort, str, f"one of {', '.join(get_args(SortKey))}")
        check_switch("descending", self.descending)
        if not isinstance(self.agreement, tuple | list) or not all(
            isinstance(each, tuple | list) and len(each) == 2 for each in self.agreement
        ):
            raise InputError(f"agreement must be a list of (field, how), where how is one of {', '.join(Agreement)}.")


def zone_counts(workspace: Workspace) -> dict[Zone, int]:
    return {zone: int(np.count_nonzero(workspace.zones == np.int8(zone))) for zone in Zone}


def select(workspace: Workspace, query: Query) -> np.ndarray:
    scores = workspace.scores
    zone = ZONE_NAMES.index(query.zone) if isinstance(query.zone, str) else query.zone
    keep = np.ones(len(scores), bool) if zone is None else workspace.zones == np.int8(zone)
    if query.min_weight is not None:
        keep &= scores.weight >= query.min_weight
    if query.max_weight is not None:
        keep &= scores.weight <= query.max_weight
    for name, agreement in query.agreement:
        keep &= _agreeing(workspace, name, agreement)
    if query.verdict:
        keep &= _with_verdict(workspace, query.verdict)
    indexes = np.flatnonzero(keep)
    for word in search_words(query.text) if query.text else ():
        indexes = indexes[_holding(workspace, "left", word, indexes) | _holding(workspace, "right", word, indexes)]
    return _sorted(workspace, indexes, query)


def _agreeing(workspace: Workspace, name: str, agreement: Agreement) -> np.ndarray:
    names = [field.name for field in workspace.model.fields]
    if name not in names:
        raise InputError(f"No field is called “{name}”. The fields are: {', '.join(names)}.")
    position = names.index(name)
    wanted = np.array([level.agreement == agreement for level in workspace.model.fields[position].levels])
    return wanted[workspace.scores.levels[:, position]]


def _with_verdict(workspace: Workspace, wanted: VerdictFilter) -> np.ndarray:
    if wanted == "open":
        return open_pairs(workspace.scores, workspace.answers, workspace.link_type)
    places = answer_places(workspace)
    if wanted in ("answered", "unanswered"):
        return (places >= 0) == (wanted == "answered")
    standings = workspace.standings()
    if wanted == "changed":
        fits = have_changed(workspace, [each.decision for each in standings]).tolist()
    else:
        fits = [each.verdict == wanted for each in standings]
    return np.array([*fits, False])[places]


def _holding(workspace: Workspace, which: SideName, word: str, indexes: np.ndarray) -> np.ndarray:
    side, numbers = workspace.side(which), getattr(workspace.scores, which)[indexes]
    among = np.zeros(len(side), bool)
    among[numbers] = True
    return holding(side, word, visible_columns(workspace, which), among)[numbers]


def _sorted(workspace: Workspace, indexes: np.ndarray, query: Query) -> np.ndarray:
    """Pairs that tie stay in order of falling weight."""
    if query.sort == "weight":
        return indexes if query.descending else indexes[::-1]
    ranks = _ranks(workspace, query.sort, indexes).astype(np.int64)
    return np.sort((-ranks if query.descending else ranks) << 32 | indexes) & 0xFFFFFFFF


def _ranks(workspace: Workspace, key: SortKey, indexes: np.ndarray) -> np.ndarray:
    if key == "doubt":
        # The bits of floats of one sign are in the same order as the floats.
        return -np.abs(workspace.scores.weight[indexes]).view(np.int32)
    if key == "verdict":
        return np.append(workspace.answers.verdict, -2)[answer_places(workspace)[indexes]]
    which: SideName = "left" if key.startswith("left") else "right"
    side, numbers = workspace.side(which), getattr(workspace.scores, which)[indexes]
    column = side.id_column if key.endswith("_id") else next(iter(leading_columns(workspace, which)), None)
    if column is None:
        return numbers
    return folded(side, column).ranks[side.first_rows(numbers)]
