"""Saying that a job will not fit in memory before it starts, and not by a crash an hour in."""

lazy import psutil

from reviewapp.errors import InputError

_ALWAYS_FITS = 100_000_000


def require_memory(needed: int, job: str) -> None:
    """`needed` should be a low estimate, so that no job that would fit is refused."""
    if needed > _ALWAYS_FITS and needed > (free := available_memory()):
        raise InputError(
            f"{job} needs at least {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free. "
            "Close other programs, use a larger computer, or split the records, for example by region or year of birth."
        )


def available_memory() -> int:
    return psutil.virtual_memory().available
