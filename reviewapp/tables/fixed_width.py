"""Reading text whose columns have given widths."""

from itertools import accumulate, pairwise
from pathlib import Path

from reviewapp.errors import InputError
from reviewapp.tables import layout
from reviewapp.tables.decoding import decode, split_lines
from reviewapp.tables.table import Detected, Format, ReadOptions, Table, check_shape


def read_fixed_width(path: Path, options: ReadOptions) -> Table:
    """Values lose the spaces that pad them."""
    if not options.widths or min(options.widths) < 1:
        raise InputError("Give the width of each column, as whole numbers from 1.")
    text, encoding = decode(path.read_bytes(), options.encoding)
    lines = split_lines(text)
    check_shape(len(lines) - 2, len(options.widths))
    spans = list(pairwise(accumulate(options.widths, initial=0)))
    rows = [[line[start:end].strip(" ") for start, end in spans] for line in lines]
    data, header_row, notes = layout.from_rows(rows, options.header_row)
    total = sum(options.widths)
    for number, line in enumerate(lines[header_row:], header_row + 1):
        if line[total:].strip():
            raise InputError(f"Line {number:,} has {len(line.rstrip())} characters, but the widths add up to {total}.")
    return Table(data, Detected(Format.FIXED_WIDTH, encoding, header_row=header_row, notes=notes))
