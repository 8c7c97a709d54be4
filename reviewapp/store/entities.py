"""The entity ids that exports have handed out."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from reviewapp.store.database import Database
from reviewapp.store.frames import require_frame, write_frame


@dataclass(frozen=True, eq=False)
class Members:
    """Which entity each of some records is in."""

    record: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # twice its key, plus 1 on the right
    entity: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))


@dataclass(frozen=True, eq=False)
class Register:
    present: Members = Members()
    former: Members = Members()  # memberships that were exported once, and have ended
    next_id: int = 1  # ids rise with age, and none is given twice


def read_register(database: Database) -> Register:
    with database.snapshot():
        if (next_id := database.fact("next_entity")) is None:
            return Register()
        present, former = (require_frame(database, f"entities/{name}") for name in ("present", "former"))
    return Register(Members(*map(np.asarray, present.columns)), Members(*map(np.asarray, former.columns)), next_id)


def write_register(database: Database, register: Register) -> None:
    with database.transaction():
        for name, members in (("present", register.present), ("former", register.former)):
            write_frame(database, f"entities/{name}", pa.table({"record": members.record, "entity": members.entity}))
        database.set_fact("next_entity", register.next_id)
