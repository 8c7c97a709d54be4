"""A quality audit of a project: drawing the sample, answering it blind, and reading the result.

Its answers are logged with the purpose "audit", so they change no link and train no model.
"""

import json
from dataclasses import asdict, dataclass
from typing import get_args

import numpy as np

from reviewapp.errors import InputError, ProjectError
from reviewapp.matching.arrays import scramble
from reviewapp.matching.results import pair_keys
from reviewapp.matching.zones import Zone
from reviewapp.store import audit as stored
from reviewapp.store.audit import Sample, SampledPair
from reviewapp.store.decisions import Answer
from reviewapp.store.runs import latest_run_number
from reviewapp.workflow import deciding, linking
from reviewapp.workflow.audit_estimates import Estimate, Measure, Tally, answers_needed, precision_and_recall
from reviewapp.workflow.audit_sampling import Population, Stratum, draw, sampling_order, stratify
from reviewapp.workflow.workspace import Pair, Workspace

DEFAULT_SIZE = 400
SMALLEST_SIZE = 50  # enough for two pairs from every stratum
LARGEST_SIZE = 20_000

BLIND_SPOT = (
    "An audit samples the pairs that were scored. It cannot see pairs that were never candidates, "
    "so recall over all pairs may be lower."
)


@dataclass(frozen=True)
class AuditResult:
    drawn: str  # when
    size: int
    answered: int  # "unsure" included
    unsure: int
    precision: Estimate | None
    recall: Estimate | None
    tally: Tally
    stale: tuple[str, ...]  # why the figures no longer describe the project
    later_decisions: int  # made since the draw, and so not reflected

    def answers_needed(self, margin: float, measure: Measure = "both") -> int | None:
        """How many more answers bring the interval within `margin` of its estimate; None if too many."""
        if not 0 < margin < 1:
            raise InputError("The margin must be between 0 and 1: 0.01 is one percentage point.")
        if measure not in get_args(Measure):
            raise InputError(f'The measure is "precision", "recall" or "both", not {measure!r}.')
        return answers_needed(self.tally, self.answered, margin, LARGEST_SIZE, measure)

    def advice(self, margin: float, measure: Measure) -> str:
        needed, goal = self.answers_needed(margin, measure), f"A margin of ±{100 * margin:g}% on {measure}"
        if needed is None:
            return f"{goal} would take more than {LARGEST_SIZE:,} answers."
        return f"{goal} needs about {needed:,} more answers." if needed else f"{goal} has been reached."

    def warnings(self) -> list[str]:
        notes = [stale_notice(self.stale)] if self.stale else []
        if self.answered < self.size:
            notes.append(f"Only {self.answered:,} of the {self.size:,} pairs have been answered.")
        if self.unsure:
            notes.append(f"“Unsure” answers, which the estimates leave out: {self.unsure:,}.")
        if self.later_decisions:
            notes.append(f"Decisions made since the draw, which the figures do not reflect: {self.later_decisions:,}.")
        return notes


@dataclass(frozen=True)
class _Question:
    stratum: int
    pair: Pair
    verdict: Answer | None


def population(workspace: Workspace) -> tuple[np.ndarray, np.ndarray, Population]:
    """Left and right numbers of every scored or linked pair, and what the strata are made from."""
    scores = workspace.scores
    left, right = linking.links(workspace)
    at = linking.places(left, right, scores.left, scores.right)
    # Two records of one cluster may never have been compared. They are linked all the same, on no evidence.
    unscored = at < 0
    linked = np.zeros(len(scores) + unscored.sum(), bool)
    linked[at[~unscored]] = linked[len(scores) :] = True
    weight = np.concatenate([scores.weight, np.zeros(unscored.sum())])
    zone = np.concatenate([workspace.zones, np.full(unscored.sum(), Zone.LINK)])
    everyone = Population(weight, zone, linked)
    return np.concatenate([scores.left, left[unscored]]), np.concatenate([scores.right, right[unscored]]), everyone


def draw_sample(workspace: Workspace, size: int = DEFAULT_SIZE, seed: int | None = None) -> None:
    """Start a new audit of the links as they stand. It takes the place of any earlier one."""
    if workspace.is_packet:
        raise ProjectError("A work packet cannot be audited. Audit the project that it came from.")
    if not SMALLEST_SIZE <= size <= LARGEST_SIZE:
        raise InputError(f"An audit's sample must have from {SMALLEST_SIZE} to {LARGEST_SIZE:,} pairs.")
    workspace.sync()
    left, right, everyone = population(workspace)
    if not len(left):
        raise ProjectError("No pair was scored, so there is nothing to audit.")
    strata, members = stratify(everyone)
    order = sampling_order(strata, LARGEST_SIZE)
    chosen = draw(members, order, np.random.default_rng(seed))
    sample = Sample(
        number=0,
        time=deciding.now(),
        run=workspace.scored.run.number,
        generation=workspace.generation,
        zoning=_zoning(workspace),
        last_decision=workspace.ledger.last_sequence,
        size=min(size, len(chosen)),
        strata=json.dumps([asdict(each) for each in strata]),
    )
    pairs = zip(order.tolist(), left[chosen].tolist(), right[chosen].tolist(), strict=True)
    rows = (SampledPair(stratum, *workspace.keys_of((first, second))) for stratum, first, second in pairs)
    stored.add_sample(workspace.database, sample, rows)


def extend_sample(workspace: Workspace, more: int) -> None:
    sample = _require_sample(workspace)
    if more < 1:
        raise InputError("The number of pairs to add must be at least 1.")
    if stale := staleness(workspace):
        raise ProjectError(stale_notice(stale))
    largest = stored.largest_size(workspace.database, sample)
    stored.resize(workspace.database, sample, min(sample.size + more, largest))


def unanswered(workspace: Workspace) -> list[Pair]:
    """In an order that says nothing of a pair's weight or zone."""
    pairs = [each.pair for each in _questions(workspace, _require_sample(workspace)) if each.verdict is None]
    left, right = np.array(pairs, np.int64).reshape(-1, 2).T
    return [pairs[place] for place in np.argsort(scramble(pair_keys(left, right)))]


def answer(workspace: Workspace, pair: Pair, verdict: Answer, note: str = "", reason: str = "") -> None:
    sampled = stored.sampled_pairs(workspace.database, _require_sample(workspace))
    if workspace.keys_of(pair) not in {each[1:] for each in sampled}:
        raise InputError("This pair is not in the audit's sample.")
    deciding.decide(workspace, [deciding.Entry(pair, verdict, note, reason, purpose="audit")])


def has_sample(workspace: Workspace) -> bool:
    return stored.latest_sample(workspace.database) is not None


def result(workspace: Workspace) -> AuditResult:
    sample = _require_sample(workspace)
    strata, questions = _strata(sample), _questions(workspace, sample)
    answered, errors = np.zeros((2, len(strata)), int)
    for each in questions:
        answered[each.stratum] += each.verdict in ("match", "nonmatch")
        errors[each.stratum] += _is_error(each, strata)
    tally = Tally(strata, answered, errors)
    precision, recall = precision_and_recall(tally) if answered.any() else (None, None)
    later = [each for each in workspace.ledger.standing.values() if each.decision.sequence > sample.last_decision]
    return AuditResult(
        drawn=sample.time,
        size=len(questions),
        answered=sum(each.verdict is not None for each in questions),
        unsure=sum(each.verdict == "unsure" for each in questions),
        precision=precision,
        recall=recall,
        tally=tally,
        stale=staleness(workspace),
        later_decisions=len(later),
    )


def staleness(workspace: Workspace) -> tuple[str, ...]:
    """What has happened since the draw that the figures do not describe."""
    sample = _require_sample(workspace)
    changes = {
        "the records have changed": sample.generation != workspace.generation,
        "the model has been retrained": sample.run != latest_run_number(workspace.database),
        "the thresholds have moved": sample.zoning != _zoning(workspace),
    }
    return tuple(change for change, happened in changes.items() if happened)


def stale_notice(reasons: tuple[str, ...]) -> str:
    return f"This audit is stale: {' and '.join(reasons)}. Draw a new sample." if reasons else ""


def corrections(workspace: Workspace) -> list[deciding.Entry]:
    """Ordinary decisions that would mend the errors which the audit found, and which no one has mended yet."""
    sample = _require_sample(workspace)
    strata, entries = _strata(sample), []
    for each in _questions(workspace, sample):
        standing = workspace.standing(each.pair)
        if _is_error(each, strata) and (standing is None or standing.verdict != each.verdict):
            entries.append(deciding.Entry(each.pair, each.verdict, "Found by an audit"))
    return deciding.overruling(workspace, entries)


def correct_errors(workspace: Workspace) -> int:
    """Make the `corrections`, as one batch. Returns how many there were."""
    return len(deciding.decide(workspace, corrections(workspace), action="bulk"))


def _require_sample(workspace: Workspace) -> Sample:
    if (sample := stored.latest_sample(workspace.database)) is None:
        raise ProjectError("This project has no audit yet. Draw a sample first.")
    return sample


def _strata(sample: Sample) -> list[Stratum]:
    return [Stratum(**each) for each in json.loads(sample.strata)]


def _questions(workspace: Workspace, sample: Sample) -> list[_Question]:
    """The sample without the pairs of removed records, each with the latest answer given since the draw."""
    sampled = stored.sampled_pairs(workspace.database, sample)
    left, right, present = workspace.numbers_of(*np.array(sampled).T[1:])
    questions = []
    for place in np.flatnonzero(present):
        live = workspace.ledger.live(sampled[place][1:])
        answers = [each.verdict for each in live if each.purpose == "audit" and each.sequence > sample.last_decision]
        pair = int(left[place]), int(right[place])
        questions.append(_Question(sampled[place].stratum, pair, answers[-1] if answers else None))
    return questions


def _is_error(question: _Question, strata: list[Stratum]) -> bool:
    return question.verdict == ("nonmatch" if strata[question.stratum].linked else "match")


def _zoning(workspace: Workspace) -> str:
    return json.dumps(asdict(workspace.settings.tolerance))
