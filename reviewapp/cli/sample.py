"""`reviewapp sample`: files to try the other commands on."""

from pathlib import Path
from typing import Annotated

import pyarrow as pa
import typer

from reviewapp.cli.terminal import say
from reviewapp.errors import InputError
from reviewapp.tables.writing import write_table
lazy from reviewapp.workflow.sample import make_sample


def sample(folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="An existing folder.")] = Path()) -> None:
    """Write the sample's left.csv and right.csv, and its true pairs as truth.csv."""
    for name in ("left.csv", "right.csv", "truth.csv"):
        if (folder / name).exists():
            raise InputError(f"{folder / name} already exists. Choose another folder.")
    made = make_sample()
    left, right = made.write(folder)
    left_ids, right_ids = zip(*sorted(made.truth), strict=True)
    write_table(pa.table({"left_id": left_ids, "right_id": right_ids}), folder / "truth.csv")
    say(f"Wrote {left}, {right} and {folder / 'truth.csv'}.")
