"""Saying that a job will not fit in memory before it starts, and not by a crash an hour in."""

import pyarrow as pa

from reviewapp.errors import InputError

# Low estimates, so that no job that would fit is refused.
READING_PER_FILE_BYTE = 2
LISTING_PER_PAIR = 32
_CLEANING_PER_BYTE = 3
_CANDIDATES_PER_CELL = 40
_TEXT_SEARCH_PER_RECORD = 2000
_ALWAYS_FITS = 100_000_000


def matching_memory(*tables: pa.Table) -> int:
    """Bytes beyond the tables' own. Candidates grow with the shorter table; a lone column is searched as text."""
    columns = min(table.num_columns for table in tables)
    per_record = _TEXT_SEARCH_PER_RECORD if columns == 1 else _CANDIDATES_PER_CELL * columns
    return _CLEANING_PER_BYTE * sum(table.nbytes for table in tables) + per_record * min(map(len, tables))


def require_memory(needed: int, job: str) -> None:
    if needed > _ALWAYS_FITS and needed > (free := available_memory()):
        raise InputError(
            f"{job} needs at least {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free. "
            "Close other programs, use a larger computer, or split the records, for example by region or year of birth."
        )


def available_memory() -> int:
    import psutil

    return psutil.virtual_memory().available
