"""How well reviewers agree, how fast they work, and who stands out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy.special import gammaln

from reviewapp.workflow.ledger import KeyPair

FALSE_ALARMS = 0.05  # the chance that anyone in an equally careful team stands out
HASTE = 3  # times the speed of the other reviewers

# How often (one reviewer's verdict, another's) was given for the same pair; True is "match".
Comparisons = Counter[tuple[bool, bool]]


@dataclass(frozen=True)
class Opinion:
    pair: KeyPair
    reviewer: str
    match: bool | None  # None: unsure
    seconds: float | None  # spent looking at the pair; None if the answer was not given on screen


@dataclass(frozen=True)
class ReviewerFigures:
    reviewer: str
    answers: int
    unsure: int
    compared: int  # times that one of their verdicts could be set beside another reviewer's
    agreement: float | None
    kappa: float | None  # Cohen's, against the other reviewers
    overruled: int  # verdicts that an adjudication reversed
    seconds_per_pair: float | None  # the median
    concerns: tuple[str, ...]


@dataclass(frozen=True)
class TeamFigures:
    double_reviewed: int  # pairs with a match or non-match verdict from two or more reviewers
    agreement: float | None
    kappa: float | None  # Fleiss's, as different pairs have different reviewers
    reviewers: tuple[ReviewerFigures, ...]


def team_figures(answers: Iterable[Opinion], adjudicated: Mapping[KeyPair, bool]) -> TeamFigures:
    """`answers` has at most one for a pair and a reviewer. "Unsure" neither agrees nor disagrees."""
    by_reviewer, by_pair = defaultdict(list), defaultdict(list)
    for answer in answers:
        by_reviewer[answer.reviewer].append(answer)
        if answer.match is not None:
            by_pair[answer.pair].append((answer.reviewer, answer.match))
    compared: dict[str, Comparisons] = {name: Counter() for name in by_reviewer}
    for verdicts in by_pair.values():
        for (reviewer, verdict), (_, other) in permutations(verdicts, 2):
            compared[reviewer][verdict, other] += 1
    everyone: Comparisons = sum(compared.values(), Counter())
    speeds = {name: _seconds_per_pair(own) for name, own in by_reviewer.items()}
    reviewers = tuple(
        ReviewerFigures(
            reviewer=name,
            answers=len(own),
            unsure=sum(each.match is None for each in own),
            compared=compared[name].total(),
            agreement=_agreement(compared[name]),
            kappa=kappa(compared[name]),
            overruled=sum(
                each.match is not None and adjudicated.get(each.pair, each.match) != each.match for each in own
            ),
            seconds_per_pair=speeds[name],
            concerns=_concerns(name, compared[name], everyone, speeds),
        )
        for name, own in sorted(by_reviewer.items())
    )
    # `everyone` holds each comparison in both orders, and Cohen's kappa of a symmetric table is Fleiss's.
    double_reviewed = sum(len(verdicts) > 1 for verdicts in by_pair.values())
    return TeamFigures(double_reviewed, _agreement(everyone), kappa(everyone), reviewers)


def kappa(comparisons: Comparisons) -> float | None:
    """Agreement beyond chance (Cohen, 1960). None if chance alone explains full agreement."""
    observed = _agreement(comparisons)
    if observed is None:
        return None
    own = (comparisons[True, True] + comparisons[True, False]) / comparisons.total()
    other = (comparisons[True, True] + comparisons[False, True]) / comparisons.total()
    chance = own * other + (1 - own) * (1 - other)
    return (observed - chance) / (1 - chance) if chance < 1 else None


def _agreement(comparisons: Comparisons) -> float | None:
    return 1 - _disagreements(comparisons) / comparisons.total() if comparisons else None


def _disagreements(comparisons: Comparisons) -> int:
    return comparisons[True, False] + comparisons[False, True]


def _seconds_per_pair(answers: list[Opinion]) -> float | None:
    seconds = [each.seconds for each in answers if each.seconds is not None]
    return float(np.median(seconds)) if seconds else None


def _concerns(name: str, own: Comparisons, everyone: Comparisons, speeds: dict[str, float | None]) -> tuple[str, ...]:
    concerns = []
    if _p_value(own, everyone) < FALSE_ALARMS / len(speeds):
        concerns.append("disagrees more often than the others")
    speed, others = speeds[name], [seconds for other, seconds in speeds.items() if other != name and seconds]
    if speed and others and speed * HASTE < np.median(others):
        concerns.append("much faster than the others")
    return tuple(concerns)


def _p_value(own: Comparisons, everyone: Comparisons) -> float:
    """Fisher's exact test, one-sided, of the comparisons with this reviewer against those without."""
    total, disagreements, drawn = everyone.total() // 2, _disagreements(everyone) // 2, own.total()
    as_many_or_more = np.arange(_disagreements(own), min(disagreements, drawn) + 1)
    # The hypergeometric tail, written out: importing scipy.stats would stall the window for a second.
    ways = _log_choose(disagreements, as_many_or_more) + _log_choose(total - disagreements, drawn - as_many_or_more)
    return float(np.exp(ways - _log_choose(total, np.array(drawn))).sum())


def _log_choose(count: int, chosen: np.ndarray) -> np.ndarray:
    return gammaln(count + 1) - gammaln(chosen + 1) - gammaln(count - chosen + 1)
