"""The first opinion on each pair, formed without labels: by Fellegi-Sunter, or by the likeness of whole records."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from reviewapp.matching import combination
from reviewapp.matching.arrays import group_max, positions
from reviewapp.matching.candidates import random_pairs
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.features import is_wordy
from reviewapp.matching.fellegi_sunter import Estimator, FellegiSunter, cells
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.matching.rivals import Rivals, detect_link_type
from reviewapp.matching.self_training import weighted_sample
from reviewapp.matching.settings import LinkType, Settings
from reviewapp.progress import Progress
from reviewapp.tables.kinds import Kind

Opinion = Callable[[Compared], np.ndarray]  # log odds of each pair taken alone

SLOPE, MID, MARGIN = 9, 0.58, 6
HYB = 0.5
_ROUNDS = 5
_STEPS = 3  # of EM in each round, between which the rivals are counted again
_SAMPLE = 15_000


@dataclass(frozen=True)
class Baseline:
    model: FellegiSunter  # explains every pair, even where another opinion ranks them
    link_type: LinkType
    opinion: Opinion
    evidence: np.ndarray  # the opinion on the pairs that it was fitted to
    method: str


def fit_baseline(
    prepared: Prepared,
    compared: Compared,
    settings: Settings,
    progress: Progress,
    opinion: tuple[Opinion, str] | None = None,
    groups: tuple[np.ndarray, np.ndarray] | None = None,
) -> Baseline:
    """`groups`, for one file, gives each record's group and the share of the pairs inside it that were compared."""
    opinion = opinion or _text_opinion(prepared, compared, settings)
    stands_for = np.ones(len(compared), np.float32)
    if groups:
        group, coverage = groups
        stands_for = np.where(group[compared.first] == group[compared.second], 1 / coverage[compared.first], 1)
    estimator = _estimator(prepared, compared, float(stands_for.sum()), groups[0] if groups else None)
    model, pair_cells = estimator.start(compared), cells(prepared.comparisons, compared)
    evidence = opinion[0](compared) if opinion else model.evidence(pair_cells)
    link_type = settings.link_type if prepared.sides.right else LinkType.CLUSTERS
    context = np.zeros(len(compared), np.float32)
    rounds = 1 if opinion else _ROUNDS
    for done in range(rounds):
        progress.step("Learning the field weights", done / rounds)
        if done or opinion:
            link_type = link_type or _link_type(prepared, compared, evidence)
            rivals = Rivals(compared.first, compared.second, prepared.sides, link_type)
            context = rivals.posterior(evidence, model.matches, 4) - evidence
        index, weights = weighted_sample(expit(evidence) + 0.05, _SAMPLE)
        sample = pair_cells[:, index]
        for _ in range(_STEPS):
            added = context[index] + (evidence[index] - model.evidence(sample) if opinion else 0)
            model = estimator.maximise(
                model, sample, estimator.expect(model, sample, added) * weights * stands_for[index]
            )
        evidence = evidence if opinion else model.evidence(pair_cells)
    assert link_type
    if opinion:
        found = Baseline(model, link_type, opinion[0], evidence, opinion[1])
        return _with_other_fields(found, prepared, compared) if opinion[1] == _BY_TEXT else found
    method = "Fields were weighed by the Fellegi-Sunter model, fitted to these tables without any answers."
    return Baseline(
        model, link_type, lambda pairs: model.evidence(cells(prepared.comparisons, pairs)), evidence, method
    )


def _estimator(prepared: Prepared, compared: Compared, covered: float, group: np.ndarray | None) -> Estimator:
    sides = prepared.sides
    keys = random_pairs(sides, int(np.clip(sides.records, 10_000, 100_000)))
    first, second = split_keys(keys[positions(pair_keys(compared.first, compared.second), keys) < 0])
    if group is not None:
        first, second = first[group[first] != group[second]], second[group[first] != group[second]]
    random = prepared.comparisons.compare(first, second)
    return Estimator.prepare(prepared.comparisons, prepared.roles, sides, random, max(sides.pairs - covered, 0))


def _link_type(prepared: Prepared, compared: Compared, evidence: np.ndarray) -> LinkType:
    same_name = np.ones(len(compared), bool)
    for field in prepared.roles.naming + prepared.roles.dates:
        same_name &= ~np.array([each.loose for each in prepared.comparisons.outcomes[field]])[compared.levels[field]]
    return detect_link_type(compared.first, compared.second, evidence, same_name, prepared.sides)


_BY_TEXT = "Records were compared as text, because fewer than two of their fields are names, dates, amounts or codes."


def _text_opinion(prepared: Prepared, candidates: Compared, settings: Settings) -> tuple[Opinion, str] | None:
    if settings.combination != "svm":
        return _fixed_combination(prepared, settings)
    text = prepared.text
    if not (text and prepared.is_text):
        return None

    def likeness(pairs: Compared) -> np.ndarray:
        return np.array([0.5, 0.25, 0.25], np.float32) @ text.similarities(pairs.first, pairs.second)

    crowd = _runners_up(candidates, likeness(candidates), prepared.sides.records)

    def opinion(pairs: Compared) -> np.ndarray:
        # Likeness counts for less among many look-alikes. In one file those are the record's own duplicates.
        crowding = (crowd[pairs.first] + crowd[pairs.second]) / 2 - 0.4 if prepared.sides.right else 0
        return _odds(likeness(pairs)) - MARGIN * crowding

    return opinion, _BY_TEXT


def _fixed_combination(prepared: Prepared, settings: Settings) -> tuple[Opinion, str]:
    columns = [each.of_records() for each in prepared.values]
    metrics = [each.field.metric or ("soft-tf-idf" if is_wordy(each) else "levenshtein") for each in prepared.values]
    if settings.combination == "average":
        method = "Pairs were scored by the average similarity of their fields, as chosen in the settings."
        return lambda pairs: _odds(combination.average(columns, metrics, pairs.first, pairs.second) ** 2), method
    metric = next((each.field.metric for each in prepared.values if each.field.metric), "soft-tf-idf")
    method = f"Each record was joined into one string and compared by {metric}, as chosen in the settings."
    return lambda pairs: _odds(combination.single_string(columns, metric, pairs.first, pairs.second)), method


def _odds(similarity: np.ndarray) -> np.ndarray:
    return (SLOPE * np.log((similarity + 0.02) / MID)).astype(np.float32)


def _with_other_fields(baseline: Baseline, prepared: Prepared, compared: Compared) -> Baseline:
    """Dates, amounts and codes are not text, so they add part of their Fellegi-Sunter weight."""
    fields = [i for i, each in enumerate(prepared.values) if each.kind in (Kind.DATE, Kind.NUMBER, Kind.CODE)]

    def added(pairs: Compared) -> np.ndarray:
        found, total = cells(prepared.comparisons, pairs), np.zeros(len(pairs), np.float32)
        for field in fields:
            total += HYB * np.clip(baseline.model.field_weights(field)[found[field]], -4, 3)
        return total

    evidence = baseline.evidence + added(compared)
    return replace(baseline, opinion=lambda pairs: baseline.opinion(pairs) + added(pairs), evidence=evidence)


def _runners_up(pairs: Compared, similarity: np.ndarray, records: int) -> np.ndarray:
    """For each record, the similarity of its second-best pair."""
    record, both = np.concatenate([pairs.first, pairs.second]), np.concatenate([similarity, similarity])
    best = group_max(record, both, records, 0)
    top = both == best[record]
    tied = np.bincount(record[top], minlength=records) > 1
    return np.where(tied, best, group_max(record[~top], both[~top], records, 0))
