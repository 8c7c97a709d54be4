"""The first opinion on each pair, formed without labels, and the Fellegi-Sunter model that explains it."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from reviewapp.matching.arrays import positions
from reviewapp.matching.candidates import random_pairs
from reviewapp.matching.comparing.outcomes import DIFFERENT, SAME
from reviewapp.matching.comparing.pairs import Compared
from reviewapp.matching.fellegi_sunter import STAGE, Estimator, FellegiSunter, cells
from reviewapp.matching.groups import Groups
from reviewapp.matching.opinions import Opinion
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.matching.rivals import Rivals, detect_link_type
from reviewapp.matching.self_training import weighted_sample
from reviewapp.matching.settings import LinkType
from reviewapp.progress import SILENT, Progress
from reviewapp.tables.kinds import Kind

_ROUNDS = 4
_STEPS = 3  # of EM in a round; between rounds the rivals are counted again
_SAMPLE = 12_000
_NOT_TEXT = (Kind.DATE, Kind.NUMBER, Kind.CODE)
_BESIDE_TEXT = (-4, 3)  # bounds on the weight that such a field adds to an opinion of the text


@dataclass(frozen=True)
class Baseline:
    prepared: Prepared
    model: FellegiSunter
    link_type: LinkType
    opinion: Opinion | None  # what ranks the pairs, if not the model

    @property
    def method(self) -> str:
        return self.opinion.method if self.opinion else "Fields were weighed by the Fellegi-Sunter model, fitted by EM."

    def odds(self, pairs: Compared, pair_cells: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
        if not self.opinion:
            return self.model.evidence(pair_cells, progress)
        odds = self.opinion.odds(pairs).astype(np.float32)
        for field, values in enumerate(self.prepared.values):
            if self.opinion.of_text_only and values.kind in _NOT_TEXT:
                odds += np.clip(self.model.field_weights(field), *_BESIDE_TEXT)[pair_cells[field]]
        return odds


def fit_baseline(
    prepared: Prepared,
    pairs: Compared,
    link_type: LinkType | None,
    opinion: Opinion | None,
    progress: Progress,
    *,
    groups: Groups | None = None,
    earlier: FellegiSunter | None = None,
) -> tuple[Baseline, np.ndarray]:
    """The baseline, and its odds for the `pairs`, which are sorted by key. An unknown link type is detected.

    EM goes on from an `earlier` model, if there is one.
    """
    stands_for = groups.stands_for(pairs.first, pairs.second) if groups else np.ones(len(pairs))
    estimator = _estimator(prepared, pairs, float(stands_for.sum()), groups)
    model, pair_cells = earlier or estimator.start(pairs), cells(prepared.comparisons, pairs, progress.part(0, 0.1))

    def improved(model: FellegiSunter, evidence: np.ndarray, posterior: np.ndarray, steps: int) -> FellegiSunter:
        index, weights = weighted_sample(expit(evidence) + 0.05, _SAMPLE)
        sample = pair_cells[:, index]
        for _ in range(steps):
            # Under another opinion the classes are known, and only what they look like is learned.
            context = posterior[index] - (model.evidence(sample) if opinion else evidence[index])
            membership = estimator.expect(model, sample, context)
            model = estimator.maximise(model, sample, membership * (weights * stands_for[index]))
        return model

    evidence = opinion.odds(pairs) if opinion else model.evidence(pair_cells, progress.part(0.1, 0.2))
    if not opinion and not earlier:
        model = improved(model, evidence, evidence, _STEPS)
        evidence = model.evidence(pair_cells, progress.part(0.2, 0.3))
    # One file has no rivals to count again. It is fitted twice instead, with half the steps each time.
    rounds = _ROUNDS if prepared.sides.right and not opinion else 1
    steps = _STEPS if prepared.sides.right or opinion else _STEPS * _ROUNDS // 2
    for done in range(rounds):
        part = progress.part(0.3, 1).part(done / rounds, (done + 1) / rounds)
        found = link_type or _link_type(prepared, pairs, evidence)
        rivals = Rivals(pairs.first, pairs.second, prepared.sides, found)
        count_rivals = partial(rivals.posterior, evidence, model.matches, 3)
        model = improved(model, evidence, part.part(0.2, 0.7).wait_for(STAGE, count_rivals, len(pairs) / 1e7), steps)
        baseline = Baseline(prepared, model, found, opinion)
        evidence = baseline.odds(pairs, pair_cells, part.part(0.7, 1))
    return baseline, evidence


def _estimator(prepared: Prepared, pairs: Compared, covered: float, groups: Groups | None) -> Estimator:
    sides = prepared.sides
    keys = random_pairs(sides, int(np.clip(sides.records // 3, 10_000, 100_000)))
    first, second = split_keys(keys[positions(pair_keys(pairs.first, pairs.second), keys) < 0])
    if groups:
        apart = groups.label[first] != groups.label[second]
        first, second = first[apart], second[apart]
    random = prepared.comparisons.compare(first, second)
    others, is_match = max(sides.pairs - covered, 0), _plain_matches(prepared, random)
    missed = others * float(is_match.mean()) if is_match.any() else 0.0
    random = random.take(np.flatnonzero(~is_match))
    return Estimator.prepare(prepared.comparisons, prepared.roles, sides, random, others - missed, missed)


def _plain_matches(prepared: Prepared, random: Compared) -> np.ndarray:
    """Where clusters are huge, many random pairs are matches, which would make agreement look like chance."""
    agrees, differs = np.zeros((2, len(random)), bool)
    for field, values in enumerate(prepared.values):
        if values.match_rate and values.is_telling:
            agrees |= prepared.comparisons.where(field, random, lambda outcome: outcome is SAME)
            differs |= prepared.comparisons.where(field, random, lambda outcome: outcome is DIFFERENT)
    return agrees & ~differs


def _link_type(prepared: Prepared, pairs: Compared, evidence: np.ndarray) -> LinkType:
    same_name = np.ones(len(pairs), bool)
    for field in prepared.roles.naming + prepared.roles.dates:
        same_name &= prepared.comparisons.where(field, pairs, lambda outcome: not outcome.loose)
    found = detect_link_type(pairs.first, pairs.second, evidence, same_name, prepared.sides)
    # A name that recurs in both of two plain lists is more likely namesakes', who should come up as ties.
    return LinkType.ONE_TO_ONE if found is LinkType.MANY_TO_MANY and len(prepared.values) == 1 else found
