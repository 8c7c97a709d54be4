"""Which mentions one answer can cover, and the new entities: groups of mentions that have no entry."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from reviewapp.errors import InputError, ProjectError
from reviewapp.matching.arrays import positions
from reviewapp.matching.results import Verdict
from reviewapp.store.decisions import Decision
from reviewapp.store.documents import read_groups
from reviewapp.text.mentions import Mention
from reviewapp.workflow import deciding, linking
from reviewapp.workflow.documents_mentions import collection_of, mentions_of
from reviewapp.workflow.workspace import Workspace

NEW_ENTITY = "new-entity"  # the action of a batch which says that its mentions are one thing, and not in the table


@dataclass(frozen=True)
class Companion:
    """Another mention that seems to be of the same thing."""

    number: int
    mention: Mention
    same_chain: bool
    is_settled: bool  # it is part of another confirmed new entity


@dataclass(frozen=True)
class NewEntity:
    id: str
    numbers: list[int]  # of its mentions
    names: list[str]  # the fullest first
    type: str
    documents: int
    confirmed: bool


def companions(workspace: Workspace, number: int) -> list[Companion]:
    """Its own document's first. Those that have a confirmed entry are left out."""
    chain, cluster = _groups(workspace)
    answers, batches = workspace.answers, _confirmed_batches(workspace)
    together = cluster == cluster[number]
    together[[other for other, batch in batches.items() if batch == batches.get(number)]] = True
    together[np.append(answers.left[answers.verdict == Verdict.MATCH], number)] = False
    others = np.flatnonzero(together).tolist()
    found = [
        Companion(other, mention, chain[other] == chain[number], batches.get(other) not in (None, batches.get(number)))
        for other, mention in zip(others, mentions_of(workspace.left, others), strict=True)
    ]
    return sorted(found, key=lambda each: (not each.same_chain, each.is_settled))


def confirm_new(workspace: Workspace, numbers: Iterable[int]) -> list[Decision]:
    """Say, in one step, that these mentions are of one thing, and that none of their candidates is it."""
    collection_of(workspace)
    if workspace.one_file:
        raise ProjectError("Without a table every group is new. Answer the pairs of mentions instead.")
    if not (entries := [entry for number in numbers for entry in deciding.refusals(workspace, "left", number)]):
        raise InputError("Give the mentions of the new entity.")
    return deciding.decide(workspace, entries, NEW_ENTITY)


def new_entities(workspace: Workspace, best_guess: bool = False) -> list[NewEntity]:
    """The most mentioned first. A mention that is likely to have an entry, or was answered "unsure", is in none.

    Without a table, these are all the groups; `best_guess` then lets the model settle the unreviewed joins.
    """
    collection_of(workspace)
    members = defaultdict(list)
    for number, group in _new_groups(workspace, best_guess).items():
        members[group].append(number)
    mentions, settled = mentions_of(workspace.left), _settled(workspace)
    entities = [
        _entity(workspace, numbers, [mentions[each] for each in numbers], bool(settled[numbers].all()))
        for numbers in members.values()
    ]
    return sorted(entities, key=lambda each: -len(each.numbers))


def _new_groups(workspace: Workspace, best_guess: bool) -> dict[int, object]:
    if workspace.one_file:
        return dict(enumerate(linking.cluster_labels(workspace, best_guess).tolist()))
    answers, cluster, batches = workspace.answers, _groups(workspace)[1].tolist(), _confirmed_batches(workspace)
    taken = np.append(linking.links(workspace, best_guess=True)[0], answers.left[answers.verdict == Verdict.HELD])
    free = np.setdiff1d(np.arange(len(workspace.left)), taken).tolist()
    return {number: batches.get(number, cluster[number]) for number in free}


def _settled(workspace: Workspace) -> np.ndarray:
    """For each mention, whether a person has refused all its candidates or, without a table, confirmed a join."""
    answers, settled = workspace.answers, np.zeros(len(workspace.left), bool)
    if workspace.one_file:
        settled[np.append(answers.left, answers.right)[np.tile(answers.verdict == Verdict.MATCH, 2)]] = True
        return settled
    settled[answers.left] = True
    settled[workspace.scores.left[linking.answer_places(workspace) < 0]] = False
    return settled


def _entity(workspace: Workspace, numbers: list[int], mentions: list[Mention], confirmed: bool) -> NewEntity:
    names = Counter(" ".join(each.text.split()) for each in mentions)
    types = Counter(each.type for each in mentions if each.type)
    return NewEntity(
        id=f"new-{workspace.left.keys[numbers].min() + 1}",
        numbers=numbers,
        names=sorted(names, key=lambda name: (-len(name.split()), -names[name], name)),
        type=types.most_common(1)[0][0] if types else "",
        documents=len({each.document for each in mentions}),
        confirmed=confirmed,
    )


def _groups(workspace: Workspace) -> tuple[np.ndarray, np.ndarray]:
    """Each mention's chain and cluster. One that has not been scored yet is alone."""
    groups, keys = read_groups(workspace.database), workspace.left.keys
    order = np.argsort(groups.key)
    at = positions(groups.key[order], keys)
    chain, cluster = -1 - keys, -1 - keys
    chain[at >= 0], cluster[at >= 0] = groups.chain[order[at[at >= 0]]], groups.cluster[order[at[at >= 0]]]
    return chain, cluster


def _confirmed_batches(workspace: Workspace) -> dict[int, str]:
    """For each mention of a confirmed new entity, the batch that last said so."""
    batches = {}
    for number, standing in zip(workspace.answers.left.tolist(), workspace.standings(), strict=True):
        decision: Decision | None = standing.decision
        while decision and decision.action in ("undo", "redo"):  # each puts back what the one before it replaced
            taken_back = workspace.ledger.by_uid.get(decision.replaces or "")
            decision = workspace.ledger.by_uid.get(taken_back.replaces or "") if taken_back else None
        if decision and decision.action == NEW_ENTITY and standing.verdict == "nonmatch":
            batches[number] = decision.batch
    return batches
