"""Choose the pairs of a quality audit: a random sample, stratified by link status, zone and weight."""

from dataclasses import dataclass

import numpy as np

from reviewapp.matching.results import probability

# A zone's pairs are ranked from the most to the least doubtful, and cut into bands at these shares.
BAND_ENDS = (0.02, 0.10, 0.35)
SMALLEST_BAND = 10
# An audit tests the model, so no band is assumed to have fewer errors than this, however sure the model is.
ASSUMED_ERROR_RATE = 0.01
FIRST_FROM_EACH = 2


@dataclass(frozen=True)
class Population:
    """Every pair that an audit can see."""

    weight: np.ndarray  # (pairs,)
    zone: np.ndarray  # (pairs,) of `Zone`
    linked: np.ndarray  # (pairs,) bool: in the result, whether by the model or by a person


@dataclass(frozen=True)
class Stratum:
    linked: bool
    zone: int
    size: int
    rate: float  # pairs sampled for each pair of the whole sample


def stratify(population: Population) -> tuple[list[Stratum], list[np.ndarray]]:
    """The strata, and each one's indexes into the population.

    Links and other pairs get half of the sample each, as they measure precision and recall. Within a half the
    allocation is Neyman's: in proportion to a band's size and the standard deviation of its errors.
    """
    strata, members = [], []
    for linked in (True, False):
        bands = _bands(population, linked)
        shares = np.array([len(band) * _error_spread(population.weight[band], linked) for band in bands])
        for band, share in zip(bands, shares, strict=True):
            strata.append(Stratum(linked, int(population.zone[band[0]]), len(band), float(share / shares.sum() / 2)))
        members += bands
    return strata, members


def sampling_order(strata: list[Stratum], count: int) -> np.ndarray:
    """The stratum of each of the first `count` pairs. Any prefix is well allocated, so a sample can be extended."""
    turns = [np.arange(min(each.size, count)) for each in strata]
    due = [
        np.where(turn < FIRST_FROM_EACH, turn - FIRST_FROM_EACH, turn / each.rate)
        for each, turn in zip(strata, turns, strict=True)
    ]
    owner = np.repeat(np.arange(len(strata)), [len(turn) for turn in turns])
    return owner[np.argsort(np.concatenate(due), kind="stable")[:count]]


def draw(members: list[np.ndarray], order: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each place in `order`, a random pair of that stratum, without replacement."""
    sample = np.empty(len(order), np.int64)
    for number, band in enumerate(members):
        places = np.flatnonzero(order == number)
        sample[places] = random.choice(band, len(places), replace=False)
    return sample


def _bands(population: Population, linked: bool) -> list[np.ndarray]:
    bands = []
    chosen = population.linked == linked
    for zone in np.unique(population.zone[chosen])[::-1]:
        pairs = np.flatnonzero(chosen & (population.zone == zone))
        weight = population.weight[pairs]
        ranked = pairs[np.argsort(weight if linked else -weight, kind="stable")]
        ends = [int(share * len(pairs)) for share in BAND_ENDS]
        bands += np.split(ranked, [end for end in ends if end >= SMALLEST_BAND])
    return bands


def _error_spread(weight: np.ndarray, linked: bool) -> float:
    expected = float(probability(-weight if linked else weight).mean())
    rate = min(expected + ASSUMED_ERROR_RATE, 0.5)
    return float(np.sqrt(rate * (1 - rate)))
