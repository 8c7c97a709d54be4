"""Keeping the command's start quick."""

import sys
from collections.abc import Sequence
from types import ModuleType

import pyarrow as pa


class _NoPandas:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def keep_pandas_from_arrow() -> None:
    """Arrow tries to import pandas once, at its first conversion: a fifth of a small job's time, and to no use here.

    Anything that really needs pandas can still import it afterwards.
    """
    sys.meta_path.insert(0, _NoPandas)
    try:
        pa.array([0])
    finally:
        sys.meta_path.remove(_NoPandas)
