"""The memory that a job will need, from the size of its input. The matcher checks again once it has its pairs."""

import pyarrow as pa

# Low estimates, so that no job that would fit is refused.
READING_PER_FILE_BYTE = 2
LISTING_PER_PAIR = 32
_CLEANING_PER_BYTE = 3
_CANDIDATES_PER_CELL = 40
_TEXT_SEARCH_PER_RECORD = 2000


def matching_memory(*tables: pa.Table) -> int:
    """Bytes beyond the tables' own. Candidates grow with the shorter table; a lone column is searched as text."""
    columns = min(table.num_columns for table in tables)
    per_record = _TEXT_SEARCH_PER_RECORD if columns == 1 else _CANDIDATES_PER_CELL * columns
    return _CLEANING_PER_BYTE * sum(table.nbytes for table in tables) + per_record * min(map(len, tables))
