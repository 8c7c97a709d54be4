"""Adding, fixing and deleting mentions, and teaching the tagger from that."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate

import numpy as np

from reviewapp.errors import ProjectError
from reviewapp.progress import SILENT, Progress
from reviewapp.store import documents as stored
from reviewapp.store.correction_steps import MOST_STEPS, Span, Step, Steps, read_steps, write_steps
from reviewapp.store.sides import Side, generation, write_side
from reviewapp.store.team import assigned
from reviewapp.text.mentions import Correction, Document, Mention
from reviewapp.workflow.documents_mentions import collection_of, mention_at, mentions_of, mentions_side
from reviewapp.workflow.scoring import retrain
from reviewapp.workflow.workspace import Workspace
lazy from reviewapp.workflow.documents_creating import tag

QUICK_TO_TAG = 500_000  # characters: a couple of seconds' work


def correct(
    workspace: Workspace, corrections: Sequence[Correction], progress: Progress = SILENT, *, score: bool = True
) -> None:
    """Each replaces the mentions that it overlaps. The tagger learns now if that is quick, and else at `retag`."""
    workspace.sync()
    collection, database = collection_of(workspace), workspace.database
    mentions = mentions_of(workspace.left)
    for each in corrections:
        span = mention_at(stored.read_document(database, each.document), each.start, each.end, each.type or "")
        mentions = _outside(mentions, [span]) + [span] * (each.type is not None)
    at_once = collection.tagger is not None and stored.characters(database) <= QUICK_TO_TAG
    _change(workspace, mentions, corrections, at_once, progress, score)


def retag(workspace: Workspace, progress: Progress = SILENT) -> None:
    """Find the names again, with all that the corrections teach. Mentions that have been reviewed stay."""
    workspace.sync()
    if collection_of(workspace).tagger is None:
        raise ProjectError("This project's mentions were given, so it has no tagger to teach.")
    _change(workspace, mentions_of(workspace.left), (), True, progress, score=True)


def unlearned_corrections(workspace: Workspace) -> int:
    collection = collection_of(workspace)
    made = len(stored.read_corrections(workspace.database))
    return 0 if collection.tagger is None else made - collection.corrections_learned


@contextmanager
def replacing_mentions(workspace: Workspace, side: Side, progress: Progress, score: bool) -> Iterator[None]:
    """Store these mentions in one transaction with the block's writes, and then score again.

    Without `score`, that is left to the caller. Until then the old mentions keep their scores, and new ones have none.
    """
    progress.step("Saving the names", 0)
    with workspace.database.transaction():
        if generation(workspace.database) != workspace.generation:
            raise ProjectError("Another program changed the mentions at the same time. Try again.")
        yield
        write_side(workspace.database, "left", side)
        stored.note_new_mentions(workspace.database)
    workspace.sync()
    if score and workspace.scoring:
        retrain(workspace, progress)


def _change(
    workspace: Workspace,
    mentions: list[Mention],
    new: Sequence[Correction],
    tag_again: bool,
    progress: Progress,
    score: bool,
) -> None:
    database, collection = workspace.database, collection_of(workspace)
    documents, corrections = stored.read_documents(database), [*stored.read_corrections(database), *new]
    learned = (collection.corrections_learned, len(corrections) if tag_again else collection.corrections_learned)
    if tag_again:
        mentions = _tagged_again(workspace, documents, mentions, corrections, progress.part(0, 0.4))
    side = mentions_side(documents, mentions, workspace.left)
    before, after = _spans(workspace.left), _spans(side)
    depth = len(workspace.ledger.undoable[workspace.reviewer])
    step = Step(list(new), sorted(before - after), sorted(after - before), learned, depth)
    with replacing_mentions(workspace, side, progress.part(0.4 * tag_again, 1), score):
        stored.add_corrections(database, new)
        stored.write_collection(database, replace(collection, corrections_learned=learned[1]))
        done = [*read_steps(database, workspace.reviewer).done, step]
        write_steps(database, Steps(workspace.reviewer, done[-MOST_STEPS:]))


def _spans(side: Side) -> set[Span]:
    keyed = zip(mentions_of(side), side.keys.tolist(), strict=True)
    return {Span(each.document, each.start, each.end, each.type, key) for each, key in keyed}


def _tagged_again(
    workspace: Workspace,
    documents: list[Document],
    mentions: list[Mention],
    corrections: list[Correction],
    progress: Progress,
) -> list[Mention]:
    table = None if workspace.one_file else workspace.right
    found = tag(documents, collection_of(workspace), table, corrections, progress)
    reviewed = {(each.document, each.start, each.end) for each in mentions_of(workspace.left, _reviewed(workspace))}
    kept = [each for each in mentions if (each.document, each.start, each.end) in reviewed]
    return kept + _outside(found, kept)


def _reviewed(workspace: Workspace) -> np.ndarray:
    """The mentions that have an answer of any kind, or are out in a work packet."""
    answered = np.array([(each.left_key, each.right_key) for each in workspace.ledger.all_live()], np.int64)
    pairs = np.concatenate([answered.reshape(-1, 2), np.column_stack(assigned(workspace.database))])
    numbers = workspace.left.numbers_of_keys(np.unique(pairs if workspace.one_file else pairs[:, 0]))
    return numbers[numbers >= 0]


def _outside(mentions: Iterable[Mention], others: Iterable[Mention]) -> list[Mention]:
    """The mentions that overlap none of the others."""
    starts, ends = defaultdict(list), defaultdict(list)
    for other in sorted(others, key=lambda each: each.start):
        starts[other.document].append(other.start)
        ends[other.document].append(other.end)
    reach = {document: [0, *accumulate(own, max)] for document, own in ends.items()}
    return [
        each
        for each in mentions
        if each.document not in reach
        or reach[each.document][bisect_left(starts[each.document], each.end)] <= each.start
    ]
