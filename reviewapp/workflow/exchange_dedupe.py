"""dedupe's training file: JSON with lists "match" and "distinct" of pairs of whole records."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError
from reviewapp.store.decisions import Answer
from reviewapp.store.sides import Side
from reviewapp.tables.as_text import cell_text
from reviewapp.tables.atomic import atomic_file
from reviewapp.workflow.workspace import Pair, Workspace

Record = dict[str, Any]

_VERDICTS: dict[str, Answer] = {"match": "match", "distinct": "nonmatch"}


def write_training(workspace: Workspace, labels: list[tuple[Pair, Answer]], path: Path) -> None:
    names = _shared_names(workspace)

    def example(pair: Pair) -> dict[str, Any]:
        records = _record(workspace.left, pair[0], {}), _record(workspace.right, pair[1], names)
        return {"__class__": "tuple", "__value__": records}

    training = {
        key: [example(pair) for pair, given in labels if given == verdict] for key, verdict in _VERDICTS.items()
    }
    with atomic_file(path) as file:
        file.write(json.dumps(training).encode())


def read_training(workspace: Workspace, path: Path) -> tuple[np.ndarray, np.ndarray, Sequence[Answer | None]]:
    """Left and right record numbers, -1 for a record that is not here or not unique, and the verdicts."""
    examples = _examples(path)
    first, second = [example[0] for example in examples], [example[1] for example in examples]
    names = _shared_names(workspace)
    left, right = _find(workspace.left, first, {}), _find(workspace.right, second, names)
    if not workspace.one_file and (np.minimum(left, right) < 0).mean() > 0.5:  # dedupe had the files the other way
        left, right = _find(workspace.left, second, {}), _find(workspace.right, first, names)
    return left, right, [example[2] for example in examples]


def _examples(path: Path) -> list[tuple[Record, Record, Answer]]:
    try:
        training = json.loads(path.read_bytes(), object_hook=lambda item: item.get("__value__", item))
        examples = [
            (dict(one), dict(other), verdict) for key, verdict in _VERDICTS.items() for one, other in training[key]
        ]
    except OSError as error:
        raise InputError(f"Cannot read {path}. {error.strerror}.") from None
    except ValueError, KeyError, TypeError, RecursionError:
        raise InputError(f"{path.name} is not a dedupe training file, with lists “match” and “distinct”.") from None
    if not examples:
        raise InputError(f"{path.name} holds no labels.")
    return examples


def _shared_names(workspace: Workspace) -> dict[str, str]:
    """dedupe needs both records to use the same names, so the right file's columns take those of the left."""
    fields = workspace.fields if workspace.scoring else ()
    names = {
        each.right.names[0]: each.left.names[0] for each in fields if len(each.left.names) == len(each.right.names) == 1
    }
    if workspace.left.id_column and workspace.right.id_column:
        names[workspace.right.id_column] = workspace.left.id_column
    return names


def _column_by_name(side: Side, names: dict[str, str]) -> dict[str, str]:
    return {column: column for column in side.table.column_names if column not in names} | {
        name: column for column, name in names.items()
    }


def _record(side: Side, number: int, names: dict[str, str]) -> Record:
    row = side.rows_of(number)[0]
    return {name: side.table[column][row].as_py() or None for name, column in _column_by_name(side, names).items()}


def _find(side: Side, records: list[Record], names: dict[str, str]) -> np.ndarray:
    """By their ids if the records carry them, and otherwise by their values."""
    columns = {column: column for column in side.table.column_names}
    if not records[0].keys() <= columns.keys():
        columns = _column_by_name(side, names) | {name: name for name in columns if name not in names.values()}
    shared = {name: columns[name] for name in records[0] if name in columns}
    texts = {column: pa.array([cell_text(record.get(name)) for record in records]) for name, column in shared.items()}
    if side.id_column in texts:
        return _by_id(side, texts[side.id_column])
    if not texts:
        return np.full(len(records), -1)
    wanted, held = _fingerprints(list(texts.values())), _fingerprints([side.table[column] for column in texts])
    rows = np.flatnonzero(pc.is_in(held, wanted))
    holders = defaultdict(set)
    for fingerprint, number in zip(
        held.take(rows).to_pylist(), rows if side.owner is None else side.owner[rows], strict=True
    ):
        holders[fingerprint].add(number)
    return np.array([min(holders[each]) if len(holders[each]) == 1 else -1 for each in wanted.to_pylist()])


def _by_id(side: Side, ids: pa.Array) -> np.ndarray:
    """dedupe's recipes put every value in lower case, the id included."""
    exact = side.numbers_of_ids(ids)
    return np.where(exact >= 0, exact, pc.index_in(ids.cast(side.ids.type), pc.utf8_lower(side.ids)).fill_null(-1))


def _fingerprints(columns: list[pa.Array]) -> pa.Array:
    """A record's letters and digits in lower case: what survives the cleaning in dedupe's recipes."""
    joined = pc.binary_join_element_wise(*(column.cast(pa.string()) for column in columns), "\x1f")
    return pc.replace_substring_regex(pc.utf8_lower(joined), r"[^\pL\pN\x1f]", "")
