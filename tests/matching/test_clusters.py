import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.special import logit

from reviewapp.matching import clusters
from reviewapp.matching.clusters import CERTAIN, ClusterSupport, Groups


def posterior(pairs, records):
    first, second = np.array(list(pairs), np.int32).T
    odds = ClusterSupport(first, second, np.ones(records)).posterior(np.array(list(pairs.values()), float), 0)
    return dict(zip(pairs, odds, strict=True))


def clique(records, evidence=8):
    return {(a, b): evidence for a in records for b in records if a < b}


@pytest.mark.parametrize("seed", range(10))
def test_merge_heights_are_those_of_scipys_average_linkage(seed, monkeypatch):
    monkeypatch.setattr(clusters, "_TIE", 1e-9)
    monkeypatch.setattr(clusters, "_merge_odds", lambda mean, pairs: mean)
    first, second = (each.astype(np.int32) for each in np.triu_indices(25, 1))
    probability = np.random.default_rng(seed).uniform(0.05, 0.99, len(first))
    heights = ClusterSupport(first, second, np.ones(25)).posterior(logit(probability), 0)
    assert heights == pytest.approx(1 - cophenet(linkage(1 - probability, "average")))


def test_one_strong_pair_does_not_chain_two_clusters():
    odds = posterior(clique(range(4)) | clique(range(4, 8)) | {(3, 4): 1}, 8)
    assert odds[3, 4] < -3 < 3 < min(odds[0, 3], odds[4, 7])


def test_a_cluster_carries_its_one_weak_pair():
    assert posterior(clique(range(6)) | {(0, 1): -2}, 6)[0, 1] > 3


def test_a_no_splits_a_cluster_and_a_yes_joins_two():
    assert posterior(clique(range(4)) | {(0, 1): -CERTAIN}, 4)[0, 1] < -3
    assert min(posterior(clique(range(3)) | clique(range(3, 6)) | {(2, 3): CERTAIN}, 6).values()) > 3


def test_a_small_group_has_all_its_pairs_and_a_huge_one_a_sample():
    random = np.random.default_rng(0)
    huge = np.unique(np.sort(random.integers(3, 2003, (20_000, 2))), axis=0)
    first, second = np.vstack([[(0, 1), (1, 2)], huge[huge[:, 0] < huge[:, 1]]]).astype(np.int32).T
    groups = Groups.find(first, second, np.full(len(first), 9.0), 2003)
    assert groups.keys[:3].tolist() == [1, 2, 1 << 32 | 2]
    assert len(set(groups.label[3:])) == 1
    assert len(groups.keys) < 100 * 2000
    assert groups.stands_for(groups.keys >> 32, groups.keys & 0xFFFFFFFF).sum() == pytest.approx(2000**2 / 2, rel=0.05)
