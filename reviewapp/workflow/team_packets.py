"""Sharing out the queue as work packets: small projects that hold only the records of one reviewer's pairs."""

import re
import secrets
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.errors import InputError, ProjectError
from reviewapp.matching.arrays import components, scramble
from reviewapp.matching.results import Result, Scores, pair_keys
from reviewapp.matching.settings import Settings, Tolerance
from reviewapp.matching.zones import Zone
from reviewapp.progress import SILENT, Progress
from reviewapp.store.sides import Side
from reviewapp.store.team import IssuedPair, Packet, add_packet, read_packets
from reviewapp.workflow import deciding
from reviewapp.workflow.creating import FilePath, create_from_sides
from reviewapp.workflow.documents_hiding import with_repeats
from reviewapp.workflow.queue import still_open
from reviewapp.workflow.scoring import save_result
from reviewapp.workflow.team_masking import checked_columns, columns_of, masked_columns, with_partners
from reviewapp.workflow.workspace import Workspace


@dataclass(frozen=True)
class PacketPlan:
    reviewers: Sequence[str]
    pairs: int | None = None  # in all; None: every possible link that is still open
    double_review: float = 0.0  # the share of the pairs that go to two reviewers
    leave_out: Sequence[str] = ()  # columns, the id among them, whose values stay out of the files


def make_packets(workspace: Workspace, folder: FilePath, plan: PacketPlan, progress: Progress = SILENT) -> list[Path]:
    """Write one packet a reviewer, or none at all. Their pairs leave this project's queue."""
    reviewers = checked_reviewers(workspace, plan)
    workspace.sync()
    known = [*workspace.left.table.column_names, *workspace.right.table.column_names]
    left_out = with_partners(workspace, with_repeats(workspace, checked_columns(plan.leave_out, known)))
    shares = deal(workspace.scores, _choose_pairs(workspace, plan.pairs), len(reviewers), plan.double_review)
    earlier = len(read_packets(workspace.database))
    packets = []
    paths: list[Path] = []
    with ExitStack() as on_failure:
        for place, (reviewer, share) in enumerate(zip(reviewers, shares, strict=True)):
            progress.step("Making packets", place / len(reviewers))
            if not len(share):
                continue
            number = earlier + len(paths) + 1
            packet = Packet(secrets.token_hex(16), number, reviewer, deciding.now(), workspace.scored.run.number)
            path = _folder(folder) / _file_name(workspace, packet)
            _write_packet(workspace, path, packet, workspace.scores.take(share), left_out)
            on_failure.callback(path.unlink)
            paths.append(path)
            packets.append((packet, _as_issued(workspace, share, reviewer)))
        with workspace.database.transaction():
            if len(read_packets(workspace.database)) != earlier:
                raise ProjectError("Another program made packets at the same time. Try again.")
            for packet, pairs in packets:
                add_packet(workspace.database, packet, pairs)
        on_failure.pop_all()
    return paths


def deal(scores: Scores, chosen: np.ndarray, reviewers: int, double_review: float) -> list[np.ndarray]:
    """Each reviewer's indexes into the scores.

    The shares are equal and random, but pairs that compete for a record stay together where they can, so that one
    person chooses between them. Second opinions are spread evenly over all couples of reviewers.
    """
    left, right = scores.left[chosen], scores.right[chosen]
    records, nodes = np.unique(np.concatenate([2 * left, 2 * right + 1]), return_inverse=True)
    group = components(nodes[: len(left)], nodes[len(left) :], len(records))[nodes[: len(left)]]
    firsts = np.array_split(chosen[np.lexsort((left, scramble(group)))], reviewers)
    shares = [[first] for first in firsts]
    for reviewer, first in enumerate(firsts):
        shuffled = first[np.argsort(scramble(pair_keys(scores.left[first], scores.right[first])))]
        doubled = shuffled[: int(np.ceil(round(double_review * len(first), 6)))]
        for step in range(1, reviewers):
            shares[(reviewer + step) % reviewers].append(doubled[step - 1 :: reviewers - 1])
    return [np.sort(np.concatenate(parts)) for parts in shares]


def checked_reviewers(workspace: Workspace, plan: PacketPlan) -> list[str]:
    if workspace.is_packet:
        raise ProjectError("A work packet cannot be split again.")
    names = [name.strip() for name in ([plan.reviewers] if isinstance(plan.reviewers, str) else plan.reviewers)]
    if not names or not all(names):
        raise InputError("Give the name of each reviewer.")
    if len({name.casefold() for name in names}) < len(names):
        raise InputError("Two reviewers have the same name, so their answers could not be told apart.")
    if not 0 <= plan.double_review <= 1:
        raise InputError("The share for double review must be between 0 and 1.")
    if plan.double_review and len(names) < 2:
        raise InputError("Double review needs at least two reviewers.")
    if plan.pairs is not None and plan.pairs < 1:
        raise InputError("The number of pairs must be at least 1.")
    return names


def _choose_pairs(workspace: Workspace, count: int | None) -> np.ndarray:
    """Possible links first, and within each kind the pairs that teach most."""
    possible = workspace.zones == Zone.POSSIBLE
    chosen = still_open(workspace, np.flatnonzero(possible))
    if count is not None and count > len(chosen):
        chosen = still_open(workspace, np.arange(len(possible)))
    if not len(chosen):
        what = "possible link" if count is None else "pair"
        raise ProjectError(f"There is nothing to share out: every {what} is answered or in a packet.")
    return chosen[np.lexsort((-workspace.scores.priority[chosen], ~possible[chosen]))[:count]]


def _folder(folder: FilePath) -> Path:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}. {error.strerror}.") from None
    return Path(folder)


def _file_name(workspace: Workspace, packet: Packet) -> str:
    reviewer = re.sub(r"\W+", "-", packet.reviewer).strip("-")[:40]
    return f"{workspace.path.stem}-{packet.number}-{reviewer}.review"


def _as_issued(workspace: Workspace, share: np.ndarray, reviewer: str) -> list[IssuedPair]:
    left_hash, right_hash = cache(workspace.left.content_hash), cache(workspace.right.content_hash)
    issued = []
    for left, right in deciding.pairs_at(workspace, share):
        keys = workspace.keys_of((left, right))
        if keys[0] != workspace.left.keys[left]:
            left, right = right, left
        earlier = workspace.ledger.latest(keys, reviewer, "review")
        issued.append(IssuedPair(*keys, left_hash(left), right_hash(right), earlier.revision if earlier else 0))
    return issued


def _write_packet(workspace: Workspace, path: Path, packet: Packet, scores: Scores, left_out: frozenset[str]) -> None:
    """It holds no one's answers, and nothing that tells the pairs under double review from the rest."""
    if workspace.one_file:
        left = right = np.union1d(scores.left, scores.right)
    else:
        left, right = np.unique(scores.left), np.unique(scores.right)
    renumbered = replace(scores, left=np.searchsorted(left, scores.left), right=np.searchsorted(right, scores.right))

    def prepare(copy: Workspace) -> None:
        facts = {
            "packet": {"uid": packet.uid, "project": workspace.database.fact("uid")},
            "reviewer": packet.reviewer,
            "masked": sorted(masked_columns(workspace) - left_out),
            "left_out": sorted(left_out),
        }
        for name, value in facts.items():
            copy.database.set_fact(name, value)
        copy.store_settings(Settings(tolerance=_fixed_tolerance(workspace)))
        save_result(copy, _bare_result(workspace, renumbered, left_out))

    right_side = None if workspace.one_file else _extract(workspace.right, right, left_out)
    create_from_sides(path, _extract(workspace.left, left, left_out), right_side, prepare=prepare).close()


def _extract(side: Side, numbers: np.ndarray, left_out: frozenset[str]) -> Side:
    """These records (in rising order) under their own keys, with the left-out columns blank."""
    rows, owner = numbers, None
    if side.owner is not None:
        rows = np.flatnonzero(np.isin(side.owner, numbers))
        owner = np.searchsorted(numbers, side.owner[rows]).astype(np.int32)
    taken, blank = side.table.take(rows), pa.repeat("", len(rows))
    table = pa.table({name: blank if name in left_out else taken[name] for name in taken.column_names})
    keys = side.keys[numbers]
    ids = (
        pc.binary_join_element_wise("#", pa.array(keys).cast(pa.string()), "")
        if side.id_column in left_out
        else side.ids.take(numbers)
    )
    return Side(side.name, table, side.id_column, ids, keys, side.next_key, owner)


def _fixed_tolerance(workspace: Workspace) -> Tolerance:
    """The project's thresholds as weights: tolerated error rates would put them elsewhere among so few pairs."""
    lines, largest = workspace.thresholds, float(np.finfo(np.float32).max)
    lower, upper = np.clip([lines.lower, lines.upper], -largest, largest).tolist()
    return replace(workspace.settings.tolerance, lower=lower, upper=upper)


def _bare_result(workspace: Workspace, scores: Scores, left_out: frozenset[str]) -> Result:
    """Enough to explain each pair. Of a left-out field it keeps the level of agreement, but not the value's rarity."""
    model, fields = workspace.model, workspace.fields
    counts, weights = scores.counts.copy(), scores.field_weights.copy()
    for place, field in enumerate(fields):
        if columns_of(field) & left_out:
            counts[:, place] = 0
            weights[:, place] = np.array([level.weight for level in model.fields[place].levels])[
                scores.levels[:, place]
            ]
    return Result(
        replace(scores, counts=counts, field_weights=weights),
        replace(model, fields=tuple(replace(each, cheap_edits=()) for each in model.fields), parameters={}),
        tuple(replace(each, placeholders=()) if columns_of(each) & left_out else each for each in fields),
    )
