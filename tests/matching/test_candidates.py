from itertools import combinations

import numpy as np
import pytest

from reviewapp.matching import sieve
from reviewapp.matching.arrays import rank_within
from reviewapp.matching.candidates import exact_pairs, key_pairs
from reviewapp.matching.pairing import pair_columns
from reviewapp.matching.prepared import Prepared
from reviewapp.matching.results import Records, pair_keys
from reviewapp.matching.second_look import missed_pairs
from reviewapp.matching.values import Sides
from reviewapp.progress import SILENT


@pytest.fixture(scope="module")
def prepared(sample):
    tables = [side.drop_columns("id") for side in (sample.left, sample.right)]
    return Prepared([Records(table) for table in tables], pair_columns(*tables), SILENT)


@pytest.fixture(scope="module")
def truth(sample, prepared):
    left, right = (side["id"].to_pylist() for side in (sample.left, sample.right))
    return pair_keys(*prepared.inner(*np.array([(left.index(a), right.index(b)) for a, b in sample.truth]).T))


@pytest.mark.parametrize("sides", [Sides(40, 0), Sides(25, 15)])
@pytest.mark.parametrize("seed", range(5))
def test_exact_keys_find_just_the_pairs_that_share_a_value_in_every_part(sides, seed):
    parts = [np.random.default_rng([seed, slots]).integers(-1, 6, (slots, 40)) for slots in (1, 2)]
    expected = {
        a << 32 | b
        for a, b in combinations(range(40), 2)
        if (a < sides.left <= b or not sides.right) and all({*part[:, a]} & {*part[:, b]} - {-1} for part in parts)
    }
    assert set(exact_pairs(parts, sides, 10_000).tolist()) == expected


def test_the_smallest_blocks_come_first_within_the_budget():
    codes = np.array([[0, 1] + [2] * 100] * 2).reshape(1, -1)
    assert exact_pairs([codes], Sides(102, 102), 50).tolist() in ([102, 1 << 32 | 103], [1 << 32 | 103, 102])


def test_the_sieve_drops_most_chance_pairs_and_few_true_ones(prepared, truth, monkeypatch):
    monkeypatch.setattr(sieve, "_FEW_PAIRS", 0)
    keys = key_pairs(prepared.values, prepared.sides, SILENT)
    kept = sieve.sieve(keys, prepared.values, prepared.roles, prepared.sides, SILENT)
    assert len(kept) < 0.6 * len(keys)
    assert np.isin(truth, kept).mean() > 0.98


def test_the_second_look_finds_partners_without_any_key(prepared, truth):
    assert np.isin(truth, missed_pairs(prepared, np.arange(prepared.sides.records))).mean() > 0.75


def test_ranks_count_from_the_highest_score_in_each_group():
    assert rank_within(np.array([1, 0, 1, 1, 0]), np.array([-2, -1, 0.5, -1, 3])).tolist() == [2, 1, 0, 1, 0]
