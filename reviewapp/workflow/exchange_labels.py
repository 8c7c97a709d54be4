"""Labels in and out: as a plain table, as Splink's labels table, and as dedupe's training file."""

from pathlib import Path
from typing import Literal, get_args

import numpy as np
import pyarrow as pa

from reviewapp.errors import InputError, ProjectError
from reviewapp.store.decisions import Answer
from reviewapp.tables.writing import write_table
from reviewapp.workflow import deciding, exchange_dedupe, listings
from reviewapp.workflow.creating import Data, FilePath
from reviewapp.workflow.destinations import check_destination
from reviewapp.workflow.exchange_pairs import (
    DETECT,
    SPLINK_DATASETS,
    ImportSummary,
    PairColumns,
    checked_pairs,
    dataset_name,
    find_column,
    id_columns,
    numbers,
    read_pairs,
    record_numbers,
)
from reviewapp.workflow.workspace import Pair, Workspace

Form = Literal["table", "splink", "dedupe"]

_SPLINK_SCORE = "clerical_match_score"
_VERDICT_COLUMNS = ("verdict", _SPLINK_SCORE, "label", "match", "is_match")
_WORDS: dict[Answer, tuple[str, ...]] = {
    "match": ("match", "yes", "y", "true", "1", "1.0"),
    "nonmatch": ("nonmatch", "non-match", "distinct", "no", "n", "false", "0", "0.0"),
    "unsure": ("unsure", "disputed", "u"),
}
_VERDICT_OF = {word: verdict for verdict, words in _WORDS.items() for word in words}


def export_labels(
    workspace: Workspace,
    path: FilePath,
    form: Form | None = None,
    datasets: tuple[str, str] | None = None,
    id_name: str | None = None,
) -> int:
    """Write the standing decisions, and return their number. Splink and dedupe get only matches and non-matches.

    `datasets` and `id_name` are Splink's names for the two files and its `unique_id_column_name`.
    """
    path = Path(path)
    form = form or ("dedupe" if _is_json(path) else "table")
    if form not in get_args(Form):
        raise InputError(f'Labels are written as "table", "splink" or "dedupe", not {form!r}.')
    _refuse_packet(workspace)
    check_destination(workspace, path)
    workspace.sync()
    if form == "table":
        write_table(listings.labels_table(workspace), path)
        return len(workspace.answers)
    pairs = zip(workspace.answers.left.tolist(), workspace.answers.right.tolist(), workspace.standings(), strict=True)
    definite: list[tuple[Pair, Answer]] = [
        ((left, right), each.verdict) for left, right, each in pairs if each.verdict in ("match", "nonmatch")
    ]
    if form == "splink":
        write_table(_splink_table(workspace, definite, datasets, id_name), path)
    else:
        exchange_dedupe.write_training(workspace, definite, path)
    return len(definite)


def import_labels(
    workspace: Workspace, data: Data, columns: PairColumns = DETECT, reviewer: str | None = None
) -> ImportSummary:
    """Add labels in any of the three forms, as one batch that one undo takes back.

    Each is the answer of the row's reviewer, or else of `reviewer`, or else of the file. So a label never silently
    replaces someone else's answer: where the two differ, the pair is disputed.
    """
    _refuse_packet(workspace)
    workspace.sync()
    if isinstance(data, str | Path) and _is_json(Path(data)):
        name, table = Path(data).name, pa.table({})
        left, right, verdicts = exchange_dedupe.read_training(workspace, Path(data))
        left, right = checked_pairs(workspace, left, right, name)
    else:
        table, name = read_pairs(data)
        others = [each for each in table.column_names if each not in id_columns(workspace, table, name, columns)]
        verdicts = _verdicts(table, find_column(table, name, columns.value, _VERDICT_COLUMNS, others), name)
        left, right = record_numbers(workspace, table, name, columns)
    reviewers, notes = (
        table[each].to_pylist() if each in table.column_names else [""] * len(left) for each in ("reviewer", "note")
    )
    entries = [
        deciding.Entry((first, second), verdict, note, reviewer=who or reviewer or name, purpose="import")
        for first, second, verdict, who, note in zip(
            left.tolist(), right.tolist(), verdicts, reviewers, notes, strict=True
        )
        if first >= 0 and verdict
    ]
    _refuse_contradictions(workspace, entries, name)
    new = [each for each in entries if not _is_known(workspace, each)]
    imported = len(deciding.decide(workspace, new, action="import"))
    return ImportSummary("Labels", imported, unknown=int((left < 0).sum()), unchanged=len(entries) - imported)


def _is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _refuse_packet(workspace: Workspace) -> None:
    if workspace.is_packet:
        raise ProjectError("Labels cannot be exchanged with a work packet. Send it back to be merged.")


def _splink_table(
    workspace: Workspace, labels: list[tuple[Pair, Answer]], datasets: tuple[str, str] | None, id_name: str | None
) -> pa.Table:
    id_name = id_name or workspace.left.id_column or "unique_id"
    left, right = np.array([pair for pair, _ in labels], np.int64).reshape(-1, 2).T
    columns = {f"{id_name}_l": workspace.left.ids.take(left), f"{id_name}_r": workspace.right.ids.take(right)}
    if not workspace.one_file:
        datasets = datasets or (dataset_name(workspace.left), dataset_name(workspace.right))
        if datasets[0] == datasets[1]:
            raise InputError(f"Both files would be called “{datasets[0]}”. Give Splink's names for the two data sets.")
        columns |= {
            column: pa.repeat(name, len(labels)) for column, name in zip(SPLINK_DATASETS, datasets, strict=True)
        }
    columns[_SPLINK_SCORE] = pa.array([float(verdict == "match") for _, verdict in labels], pa.float64())
    return pa.table(columns)


def _verdicts(table: pa.Table, column: str, name: str) -> list[Answer | None]:
    """None for a row that was left blank."""
    if column == _SPLINK_SCORE:
        return [
            "match" if score > 0.5 else "nonmatch" if score < 0.5 else "unsure"
            for score in numbers(table, column, name)
        ]
    words = [word.strip().casefold() for word in table[column].to_pylist()]
    for row, word in enumerate(words, 1):
        if word and word not in _VERDICT_OF:
            raise InputError(
                f"In {name}, row {row:,} (not counting the header) has “{word}” for a verdict. "
                "Use match, nonmatch or unsure; yes or no; or 1 or 0."
            )
    return [_VERDICT_OF.get(word) for word in words]


def _refuse_contradictions(workspace: Workspace, entries: list[deciding.Entry], name: str) -> None:
    seen: dict[tuple[Pair, str | None], Answer | None] = {}
    for each in entries:
        if seen.setdefault((each.pair, each.reviewer), each.verdict) != each.verdict:
            ids = workspace.left.id_of(each.pair[0]), workspace.right.id_of(each.pair[1])
            raise InputError(f"{name} gives two verdicts for the pair {ids[0]} and {ids[1]}, so nothing was imported.")


def _is_known(workspace: Workspace, entry: deciding.Entry) -> bool:
    """Whether the verdict already stands, or is already this reviewer's."""
    assert entry.reviewer is not None
    standing = workspace.standing(entry.pair)
    own = workspace.ledger.latest(workspace.keys_of(entry.pair), entry.reviewer, "import")
    if standing and entry.verdict == "unsure":
        return True
    return any(each and each.verdict == entry.verdict for each in (standing, own))
