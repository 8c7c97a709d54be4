"""Keeping the command's start quick."""

import atexit
import gc
import sys
from collections.abc import Sequence
from types import ModuleType

import pyarrow as pa

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _NoPandas:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


class _NoPandasForSqliteUtils:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        is_loading = "sqlite_utils" in sys.modules and not hasattr(sys.modules["sqlite_utils"], "Database")
        if is_loading:
            _NoPandas.find_spec(name, path, target)


def collect_garbage_seldom() -> None:
    """Modules and decisions are many objects and no garbage. Searching them is a tenth of a small job's time."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def keep_pandas_from_arrow() -> None:
    """Arrow tries to import pandas once, at its first conversion: a fifth of a small job's time, and to no use here.

    Anything that really needs pandas can still import it afterwards.
    """
    sys.meta_path.insert(0, _NoPandas)
    try:
        pa.array([0])
    finally:
        sys.meta_path.remove(_NoPandas)


def keep_pandas_from_sqlite_utils() -> None:
    """It too tries pandas as it loads, for column types that it is never given here."""
    sys.meta_path.insert(0, _NoPandasForSqliteUtils)
