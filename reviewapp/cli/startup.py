"""Keeping the command's start quick."""

import atexit
import ctypes
import gc
import sys
import threading
from collections.abc import Sequence
from importlib.util import LazyLoader, find_spec, module_from_spec
from types import ModuleType

import numpy as np
import pyarrow as pa

_OBJECTS_BETWEEN_COLLECTIONS = 250_000
_NUMPY_TOOLS = ("f2py", "testing")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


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


def put_off_numpy_tools() -> None:
    """SciPy touches every name in NumPy, and so would load its Fortran wrapper and its test tools. They load on use."""
    for tool in _NUMPY_TOOLS:
        name = f"numpy.{tool}"
        if name not in sys.modules and (spec := find_spec(name)) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[name] = module = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(np, tool, module)


def reuse_freed_memory() -> None:
    """For a job of many short-lived arrays: glibc would hand each back to the system, and fault in the next afresh."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)
        set_option(_M_MMAP_THRESHOLD, 32 << 20)
        set_option(_M_TRIM_THRESHOLD, 256 << 20)


def unpack_encoding_models() -> None:
    """chardet inflates its models at its first call. That needs no GIL, so it can go on beside the imports."""
    from reviewapp.tables.decoding import decode

    threading.Thread(target=decode, args=("déjà vu".encode(),)).start()
