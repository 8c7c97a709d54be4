"""Checks on the options that a script gives, whose names and types nothing else has looked at."""

from collections.abc import Callable, Mapping
from inspect import signature
from types import UnionType
from typing import Any

import numpy as np

from reviewapp.errors import InputError
from reviewapp.progress import Progress


def from_keywords[T](kind: Callable[..., T], keywords: Mapping[str, Any], *leading: object) -> T:
    """`kind(*leading, **keywords)`, or an error that lists the keywords it takes."""
    known = list(signature(kind).parameters)[len(leading) :]
    if unknown := keywords.keys() - known:
        raise InputError(f"There is no option “{min(unknown)}”. Choose from: {', '.join(known)}.")
    return kind(*leading, **keywords)


def check_type(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{name} must be {wanted}, not of type {type(value).__name__}.")


def check_switch(name: str, value: object) -> None:
    """Text such as "no" would otherwise count as yes."""
    check_type(name, value, bool | np.bool_, "True or False")


def check_progress(progress: object) -> None:
    check_type("progress", progress, Progress, "a reviewapp.progress.Progress")


def check_count(count: object) -> None:
    if not isinstance(count, int | np.integer) or count < 0:
        raise InputError(f"The number of pairs must be a whole number, 0 or more, not {count!r}.")
