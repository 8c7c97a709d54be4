"""The samples of quality audits."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import NamedTuple

from reviewapp.store.database import Database


@dataclass(frozen=True)
class Sample:
    number: int  # given by the file
    time: str
    run: int  # these four are the state of the linkage when the sample was drawn
    generation: int
    zoning: str  # the thresholds
    last_decision: int
    size: int
    strata: str  # JSON


class SampledPair(NamedTuple):
    stratum: int
    left_key: int
    right_key: int


def add_sample(database: Database, sample: Sample, pairs: Iterable[SampledPair]) -> None:
    with database.transaction():
        [(number,)] = database.execute(
            "INSERT INTO audits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING number", astuple(sample)[1:]
        )
        rows = ((number, position, *pair) for position, pair in enumerate(pairs))
        database.execute_many("INSERT INTO audit_pairs VALUES (?, ?, ?, ?, ?)", rows)


def latest_sample(database: Database) -> Sample | None:
    rows = database.execute("SELECT * FROM audits ORDER BY number DESC LIMIT 1")
    return Sample(*rows[0]) if rows else None


def sampled_pairs(database: Database, sample: Sample) -> list[SampledPair]:
    rows = database.execute(
        "SELECT stratum, left_key, right_key FROM audit_pairs WHERE audit = ? AND position < ? ORDER BY position",
        (sample.number, sample.size),
    )
    return [SampledPair(*row) for row in rows]


def largest_size(database: Database, sample: Sample) -> int:
    return database.execute("SELECT count(*) FROM audit_pairs WHERE audit = ?", (sample.number,))[0][0]


def resize(database: Database, sample: Sample, size: int) -> None:
    database.execute("UPDATE audits SET size = ? WHERE number = ?", (size, sample.number))
