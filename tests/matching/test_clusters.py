import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.special import logit

from reviewapp.matching import clusters
from reviewapp.matching.clusters import CERTAIN, ClusterSupport, Members


def posterior(pairs, records, mass=None):
    first, second = np.array(list(pairs), np.int32).T
    members = Members(np.ones(records) if mass is None else np.array(mass), np.ones(records))
    odds = ClusterSupport(first, second, members).posterior(np.array(list(pairs.values()), float), 0)
    return dict(zip(pairs, odds, strict=True))


def clique(records, evidence=8):
    return {(a, b): evidence for a in records for b in records if a < b}


@pytest.mark.parametrize("seed", range(10))
def test_merge_heights_are_those_of_scipys_average_linkage(seed, monkeypatch):
    monkeypatch.setattr(clusters, "_TIE", 1e-9)
    monkeypatch.setattr(clusters, "_merge_odds", lambda mean, pairs: mean)
    first, second = (each.astype(np.int32) for each in np.triu_indices(25, 1))
    probability = np.random.default_rng(seed).uniform(0.05, 0.99, len(first))
    heights = ClusterSupport(first, second, Members(np.ones(25), np.ones(25))).posterior(logit(probability), 0)
    assert heights == pytest.approx(1 - cophenet(linkage(1 - probability, "average")))


def test_one_strong_pair_does_not_chain_two_clusters():
    odds = posterior(clique(range(4)) | clique(range(4, 8)) | {(3, 4): 1}, 8)
    assert odds[3, 4] < -3 < 3 < min(odds[0, 3], odds[4, 7])


def test_a_cluster_carries_its_one_weak_pair():
    assert posterior(clique(range(6)) | {(0, 1): -2}, 6)[0, 1] > 3


def test_a_no_splits_a_cluster_and_a_yes_joins_two():
    assert posterior(clique(range(4)) | {(0, 1): -CERTAIN}, 4)[0, 1] < -3
    assert min(posterior(clique(range(3)) | clique(range(3, 6)) | {(2, 3): CERTAIN}, 6).values()) > 3


def test_sparse_members_do_not_keep_a_record_out_of_its_cluster():
    pairs = clique(range(4)) | {(0, 4): 4}
    assert posterior(pairs, 5)[0, 4] < 0 < posterior(pairs, 5, mass=[1, 0.1, 0.1, 0.1, 1])[0, 4]


def test_a_merge_counts_the_pairs_that_were_never_compared():
    pairs = clique(range(3)) | clique(range(3, 7)) | {(0, 3): CERTAIN, (0, 7): -4}
    first, second = np.array(list(pairs), np.int32).T
    support = ClusterSupport(first, second, Members(np.ones(8), np.ones(8)))
    meetings = support.meetings(np.array(list(pairs.values()), float))
    assert meetings.joined[-2] == 12
    assert meetings.merge[-1] == -1
