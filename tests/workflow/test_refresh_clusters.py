from collections import Counter
from itertools import combinations

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from reviewapp.workflow.refresh_clusters import cluster_changes

KEYS = st.integers(0, 11)
CLUSTERINGS = st.dictionaries(KEYS, st.integers(0, 3))


def members(cluster_of):
    sizes = Counter(cluster_of.values())
    keys = sorted(key for key, cluster in cluster_of.items() if sizes[cluster] > 1)
    numbers, clusters = pa.array(keys, pa.int32()), pa.array(map(cluster_of.get, keys), pa.int32())
    ids = numbers.cast(pa.string())
    return pa.table({"left_key": numbers, "right_key": numbers, "left_id": ids, "right_id": ids, "cluster": clusters})


def every_link(cluster_of):
    return {(a, b, str(a), str(b)) for a, b in combinations(sorted(cluster_of), 2) if cluster_of[a] == cluster_of[b]}


@given(CLUSTERINGS, CLUSTERINGS, st.sets(KEYS))
def test_the_changes_are_those_found_by_listing_every_link(before, after, changed):
    old, new = every_link(before), every_link(after)
    expected = new - old, old - new, {link for link in old & new if changed & set(link[:2])}
    found = cluster_changes(members(before), members(after), np.array(list(changed), np.int32))
    assert [sorted(tuple(row.values()) for row in part.to_pylist()) for part in found] == list(map(sorted, expected))
