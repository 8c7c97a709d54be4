"""Large tables, kept by name as pieces of Arrow data: many times quicker than one SQL row a record."""

import zlib

import pyarrow as pa

from reviewapp.progress import SILENT, Progress
from reviewapp.store.database import Database
from reviewapp.store.file_format import damaged

# Outside a transaction each piece is its own commit, and this is how long an answer may have to wait.
PIECE_BYTES = 2 << 20


def write_frame(database: Database, name: str, table: pa.Table, progress: Progress = SILENT) -> None:
    """Replace the table of this name. Only whole-or-nothing inside a transaction."""
    delete_frame(database, name)
    rows = max(table.num_rows, 1)
    step = max(1, PIECE_BYTES * rows // max(table.nbytes, 1))
    for position, start in enumerate(range(0, rows, step)):
        progress.step("Saving", start / rows)
        data = _encode(table.slice(start, step))
        with database.giving_way():
            database.execute("INSERT INTO frames VALUES (?, ?, ?, ?)", (name, position, zlib.crc32(data), data))


def read_frame(database: Database, name: str) -> pa.Table | None:
    with database.snapshot():
        return read_frame_in_turns(database, name)


def read_frame_in_turns(database: Database, name: str) -> pa.Table | None:
    """An answer can be saved between two pieces; but if the frame is being deleted, only a part may be read."""
    try:
        pieces = [_read_piece(database, name, position) for position in _positions(database, name)]
        return pa.concat_tables(pieces) if pieces else None
    except (pa.ArrowException, OSError) as error:
        raise damaged(database.path) from error


def require_frame(database: Database, name: str) -> pa.Table:
    table = read_frame(database, name)
    if table is None:
        raise damaged(database.path)
    return table


def delete_frame(database: Database, name: str) -> None:
    for position in _positions(database, name):
        with database.giving_way():
            database.execute("DELETE FROM frames WHERE name = ? AND position = ?", (name, position))


def _positions(database: Database, name: str) -> list[int]:
    return [each for (each,) in database.execute("SELECT position FROM frames WHERE name = ? ORDER BY 1", (name,))]


def _read_piece(database: Database, name: str, position: int) -> pa.Table:
    rows = database.execute("SELECT checksum, data FROM frames WHERE name = ? AND position = ?", (name, position))
    if not rows or zlib.crc32(rows[0][1]) != rows[0][0]:
        raise damaged(database.path)
    return _decode(rows[0][1])


def _encode(table: pa.Table) -> memoryview:
    # A slice is written with the padding of its parent's buffers, which may hold a neighbouring, erased, value.
    fresh = pa.table(
        [pa.concat_arrays(column.chunks or [pa.array([], column.type)]) for column in table], table.schema.names
    )
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, fresh.schema) as writer:
        writer.write_table(fresh)
    return memoryview(sink.getvalue())


def _decode(data: bytes) -> pa.Table:
    table = pa.ipc.open_stream(data).read_all()
    table.validate(full=True)  # projects are passed around, and Arrow trusts offsets that it has not checked
    return table
