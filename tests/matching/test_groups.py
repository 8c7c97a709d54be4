import numpy as np
import pytest

from reviewapp.matching.groups import Groups


def groups_of(pairs, evidence, entity):
    first, second = np.array(pairs, np.int32).T
    return Groups.find(
        first,
        second,
        np.array(evidence, float),
        np.ones(len(entity)),
        lambda a, b: np.where(entity[a] == entity[b], 9, -9),
    )


def test_a_small_group_has_all_its_pairs_and_a_huge_one_a_sample():
    random = np.random.default_rng(0)
    huge = np.unique(np.sort(random.integers(3, 2003, (20_000, 2))), axis=0)
    pairs = np.vstack([[(0, 1), (1, 2)], huge[huge[:, 0] < huge[:, 1]]])
    groups = groups_of(pairs, [9] * len(pairs), np.arange(2003) >= 3)
    assert groups.keys[:3].tolist() == [1, 2, 1 << 32 | 2]
    assert len(set(groups.label[3:])) == 1
    assert len(groups.keys) < 100 * 2000
    assert groups.stands_for(groups.keys >> 32, groups.keys & 0xFFFFFFFF).sum() == pytest.approx(2000**2 / 2, rel=0.05)


def test_a_doubtful_pair_joins_two_cores_only_if_their_other_pairs_bear_it_out():
    pairs, evidence = [(0, 1), (2, 3), (4, 5), (1, 2), (3, 4)], [9, 9, 9, -1, -1]
    label = groups_of(pairs, evidence, np.array([0, 0, 0, 0, 1, 1])).label
    assert label[0] == label[3] != label[4] == label[5]
