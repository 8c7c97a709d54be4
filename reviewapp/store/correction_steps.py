"""What the latest changes to a project's mentions did, so that undo can take them back. Offsets only: no text."""

from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from reviewapp.store.database import Database
from reviewapp.text.mentions import Correction

_FACT = "correction steps"
MOST_STEPS = 100


class Span(NamedTuple):
    document: str
    start: int
    end: int
    type: str
    key: int  # the mention's answers follow it


@dataclass(frozen=True)
class Step:
    corrections: list[Correction]
    gone: list[Span]
    come: list[Span]  # with those that the tagger then found
    learned: tuple[int, int]  # the corrections that the tagger had learned from, before and after
    depth: int  # how many of the reviewer's steps of answers come before it
    redo_after: str = ""  # once undone: the batch of answers that redo is to give again after it


@dataclass(frozen=True)
class Steps:
    """One reviewer's: once another has changed the mentions, these no longer describe them."""

    reviewer: str = ""
    done: list[Step] = field(default_factory=list)
    undone: list[Step] = field(default_factory=list)


def read_steps(database: Database, reviewer: str) -> Steps:
    fact = database.fact(_FACT)
    if fact is None or fact["reviewer"] != reviewer:
        return Steps(reviewer)
    return Steps(reviewer, *([_step(**each) for each in fact[stack]] for stack in ("done", "undone")))


def write_steps(database: Database, steps: Steps) -> None:
    database.set_fact(_FACT, asdict(steps))


def _step(corrections: list[Any], gone: list[Any], come: list[Any], learned: list[int], **rest: Any) -> Step:
    return Step(
        corrections=[Correction(**each) for each in corrections],
        gone=[Span(*each) for each in gone],
        come=[Span(*each) for each in come],
        learned=(learned[0], learned[1]),
        **rest,
    )
