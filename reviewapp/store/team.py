"""Work packets that were handed out, and the log of reveals."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reviewapp.store.database import Database


@dataclass(frozen=True)
class Packet:
    uid: str
    number: int
    reviewer: str
    time: str
    run: int  # the model whose scores it shows
    recalled: bool = False


class IssuedPair(NamedTuple):
    """A pair as it was when its packet was made."""

    left_key: int
    right_key: int
    left_hash: str
    right_hash: str
    revision: int  # of the reviewer's last decision on the pair; 0 if there was none


class Reveal(NamedTuple):
    uid: str
    left_key: int
    right_key: int
    field: str
    reviewer: str
    time: str


def add_packet(database: Database, packet: Packet, pairs: Iterable[IssuedPair]) -> None:
    with database.transaction():
        database.execute("INSERT INTO packets VALUES (?, ?, ?, ?, ?, ?)", astuple(packet))
        rows = ((packet.number, *pair) for pair in pairs)
        database.execute_many("INSERT INTO packet_pairs VALUES (?, ?, ?, ?, ?, ?)", rows)


def read_packets(database: Database) -> list[Packet]:
    return [Packet(*row) for row in database.execute("SELECT * FROM packets ORDER BY number")]


def issued_pairs(database: Database, packet: Packet) -> list[IssuedPair]:
    rows = database.execute("SELECT * FROM packet_pairs WHERE packet = ?", (packet.number,))
    return [IssuedPair(*row[1:]) for row in rows]


def mark_recalled(database: Database, packet: Packet) -> None:
    database.execute("UPDATE packets SET recalled = 1 WHERE uid = ?", (packet.uid,))


def assigned(database: Database) -> tuple[np.ndarray, np.ndarray]:
    """Left and right keys of the pairs in packets that have not been recalled."""
    return _keys_in(database, tuple(database.execute("SELECT number FROM packets WHERE NOT recalled")))


@lru_cache(maxsize=1)  # the queue asks at every answer, and a packet never gains a pair
def _keys_in(database: Database, packets: tuple[tuple[int], ...]) -> tuple[np.ndarray, np.ndarray]:
    query = "SELECT left_key, right_key FROM packet_pairs WHERE packet = ?"
    keys = np.array([row for packet in packets for row in database.execute(query, packet)], np.int64).reshape(-1, 2)
    return keys[:, 0], keys[:, 1]


def add_reveals(database: Database, reveals: Iterable[Reveal]) -> None:
    database.execute_many("INSERT INTO reveals VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (uid) DO NOTHING", reveals)


def read_reveals(database: Database) -> list[Reveal]:
    return [Reveal(*row) for row in database.execute("SELECT * FROM reveals ORDER BY time, uid")]
