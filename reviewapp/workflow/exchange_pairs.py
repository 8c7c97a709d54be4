"""Finding this project's records in another program's table of pairs."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy import pyarrow.parquet

from reviewapp.errors import InputError
from reviewapp.store.sides import Side
from reviewapp.tables.as_text import table_text
from reviewapp.tables.reading import from_frame, read_table
from reviewapp.tables.writing import escape_formulas
from reviewapp.workflow.creating import Data
from reviewapp.workflow.identifying import named_column
from reviewapp.workflow.workspace import Workspace

SPLINK_DATASETS = ("source_dataset_l", "source_dataset_r")


@dataclass(frozen=True)
class PairColumns:
    """What to read from a table of pairs. Whatever is None is worked out."""

    left_id: str | None = None
    right_id: str | None = None
    value: str | None = None  # the score or the verdict
    left_dataset: str | None = None  # Splink's name for this project's left file


DETECT = PairColumns()


@dataclass(frozen=True)
class ImportSummary:
    what: str
    imported: int
    unknown: int = 0  # rows left out, as they do not name two of this project's records
    unchanged: int = 0

    def describe(self) -> str:
        return (
            f"{self.what} imported: {self.imported:,}."
            + (f" Already there: {self.unchanged:,}." if self.unchanged else "")
            + (
                f" Left out, as they do not name two of this project's records: {self.unknown:,}."
                if self.unknown
                else ""
            )
        )


def read_pairs(data: Data) -> tuple[pa.Table, str]:
    """The table and its name. A folder is read as Spark writes one: a table in Parquet parts."""
    if not isinstance(data, str | Path):
        return from_frame(data).data, "the table"
    path = Path(data)
    if not path.is_dir():
        return read_table(path).data, path.name
    try:
        table = pyarrow.parquet.read_table(path.absolute())
    except pa.ArrowException, OSError:
        raise InputError(f"{path.name} is a folder, but not one of Parquet files with the same columns.") from None
    if not len(table):
        raise InputError(f"{path.name} holds no pairs.")
    return table_text(table), path.name


def find_column(table: pa.Table, name: str, wanted: str | None, usual: tuple[str, ...], others: list[str]) -> str:
    """The `wanted` column; failing that a `usual` one, or the only one of `others`."""
    if wanted is not None:
        return named_column(table, name, wanted)
    present = {column.casefold() for column in table.column_names}
    found = next((each for each in usual if each in present), others[0] if len(others) == 1 else usual[0])
    return named_column(table, name, found)


def id_columns(workspace: Workspace, table: pa.Table, name: str, columns: PairColumns) -> tuple[str, str]:
    """Our own names, or Splink's `_l` and `_r`, or else the first two columns."""
    present = table.column_names
    stems = [column[:-2] for column in present if column.endswith("_l") and column not in SPLINK_DATASETS]
    known = [("left_id", "right_id")] + [
        (f"{stem}_l", f"{stem}_r") for stem in ("unique_id", workspace.left.id_column, *stems)
    ]
    if len(present) < 3:
        raise InputError(f"{name} needs three columns: two ids, and a score or a verdict.")
    first, second = next((pair for pair in known if set(pair) <= set(present)), present[:2])
    return (
        named_column(table, name, columns.left_id or first),
        named_column(table, name, columns.right_id or second),
    )


def record_numbers(
    workspace: Workspace, table: pa.Table, name: str, columns: PairColumns
) -> tuple[np.ndarray, np.ndarray]:
    """Left and right record numbers for each row; -1 on the left for a row that names no pair of this project."""
    first, second = (table[column] for column in id_columns(workspace, table, name, columns))
    if "purpose" not in table.column_names:  # our own labels table surely means this project's ids
        _refuse_other_ids(workspace, (first, second), name)
    forward = _numbers_of(workspace.left, first), _numbers_of(workspace.right, second)
    if workspace.one_file:
        return checked_pairs(workspace, *forward, name)
    backward = _numbers_of(workspace.left, second), _numbers_of(workspace.right, first)
    fits_forward, fits_backward = np.minimum(*forward) >= 0, np.minimum(*backward) >= 0
    if set(SPLINK_DATASETS) <= set(table.column_names):
        is_forward, is_backward = _splink_directions(
            workspace, table, name, columns.left_dataset, fits_forward, fits_backward
        )
    else:
        is_forward = np.full(len(first), bool(columns.left_id) or _left_comes_first(name, fits_forward, fits_backward))
        is_backward = ~is_forward
    left, right = (np.select([is_forward, is_backward], choices, -1) for choices in zip(forward, backward, strict=True))
    return checked_pairs(workspace, left, right, name, among=is_forward | is_backward)


def checked_pairs(
    workspace: Workspace, left: np.ndarray, right: np.ndarray, name: str, among: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Refuse a table that is mostly about other records. With one file, put the lower number first."""
    if workspace.one_file:
        left, right = np.where(left == right, -1, np.minimum(left, right)), np.maximum(left, right)
    found = (left >= 0) & (right >= 0)
    rows = len(found) if among is None else int(among.sum())
    if not found.any() or found.sum() < rows / 2:
        raise InputError(
            f"Only {found.sum():,} of the {len(found):,} pairs in {name} name two of this project's records, "
            "so nothing was imported. Check that it was made from the same files, with the same ids."
        )
    return np.where(found, left, -1), right


def numbers(table: pa.Table, column: str, name: str) -> np.ndarray:
    try:
        values = np.asarray(pc.replace_substring(pc.utf8_trim_whitespace(table[column]), ",", ".").cast(pa.float64()))
    except pa.ArrowInvalid:
        values = np.array([np.nan])
    if np.isnan(values).any():
        raise InputError(f"In {name}, the column “{column}” must hold a number in every row.")
    return values


def dataset_name(side: Side) -> str:
    return Path(side.name).stem


def _numbers_of(side: Side, ids: pa.ChunkedArray) -> np.ndarray:
    """Also finds an id such as "@ann" behind the apostrophe that it was given in a CSV file."""
    found = side.numbers_of_ids(ids)
    if found.min() >= 0:
        return found
    return np.where(found >= 0, found, replace(side, ids=escape_formulas(side.ids)).numbers_of_ids(ids))


def _refuse_other_ids(workspace: Workspace, id_values: tuple[pa.ChunkedArray, ...], name: str) -> None:
    """Where records go by row number, the numbers of a file's own id column would fit too, and name the wrong rows."""
    for side in {workspace.left, workspace.right}:
        for column in side.columns if side.id_column is None else ():
            values = side.table[column].combine_chunks().cast(side.ids.type)
            holds_ids = any(pc.all(pc.is_in(ids.cast(values.type), values)).as_py() for ids in id_values)
            if holds_ids and not values.equals(side.ids) and len(pc.unique(values)) == len(values):
                raise InputError(
                    f"The ids in {name} seem to come from the column “{column}” of {side.name}, but this project "
                    "numbers the rows. Make the project with that id column."
                )


def _left_comes_first(name: str, forward: np.ndarray, backward: np.ndarray) -> bool:
    """It does unless the ids say otherwise. `forward` and `backward` say where they would fit either way."""
    if backward.sum() / 2 < forward.sum() < backward.sum():
        raise InputError(f"The ids in {name} fit the two files either way round. Say which column holds the left ids.")
    return bool(forward.sum() >= backward.sum())


def _splink_directions(
    workspace: Workspace,
    table: pa.Table,
    name: str,
    left_dataset: str | None,
    forward: np.ndarray,
    backward: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Which rows have the left file on Splink's `_l` side, and which on its `_r` side: it orders them by name.

    `forward` and `backward` say where the ids would fit either way. Pairs within one data set are neither.
    """
    datasets = sorted({each for column in SPLINK_DATASETS for each in pc.unique(table[column]).to_pylist()})
    if len(datasets) != 2:
        raise InputError(
            f"{name} must name two data sets, as this project has two files. It has: {', '.join(datasets)}."
        )

    def directions(left: str) -> tuple[np.ndarray, np.ndarray]:
        on_l, on_r = (np.asarray(pc.equal(table[column], left)) for column in SPLINK_DATASETS)
        return on_l & ~on_r, on_r & ~on_l

    if left_dataset is None:
        fits = [int(np.select(directions(each), [forward, backward], False).sum()) for each in datasets]
        left_dataset = _likely_left(workspace, datasets, fits)
    if left_dataset is None or left_dataset not in datasets:
        raise InputError(
            f"{name} calls the files “{datasets[0]}” and “{datasets[1]}”. "
            f"Say which of them is the left data set, {workspace.left.name}."
        )
    return directions(left_dataset)


def _likely_left(workspace: Workspace, datasets: list[str], fits: list[int]) -> str | None:
    """By the ids where they clearly fit one way only, and otherwise by the names."""
    if min(fits) <= max(fits) / 2:
        return datasets[fits.index(max(fits))]
    own = dataset_name(workspace.left), dataset_name(workspace.right)
    return next((left for left, right in (own, ("left", "right")) if {left, right} == set(datasets)), None)
