"""What every metric promises, and the ten of Bilenko et al. against plain versions written from their definitions."""

import math
import random
import subprocess
import sys
from collections import Counter
from functools import cache

import numpy as np
import pyarrow as pa
import pytest

from reviewapp.similarity.metrics import METRICS


def random_strings(count):
    generator = random.Random(0)
    words = ["martin", "marten", "martine", "mertin", "de", "te", "la", "a", "dean", "deane", "nadia"]
    return sorted({" ".join(generator.choices(words, k=generator.randint(1, 3))) for _ in range(count)})


STRINGS = random_strings(25)


def aligned(s, t, same, alike, different, gap_open, gap_extend, local=False):
    def points(a, b):
        is_alike = any(a in group and b in group for group in ("dt", "gj", "lr", "mn", "bpv", "aeiou", ",."))
        return same if a == b else alike if is_alike else different

    @cache
    def best(i, j):
        options = [0] if local or i == j == 0 else []
        options += [best(i - 1, j - 1) + points(s[i - 1], t[j - 1])] if i and j else []
        options += [best(i - gap, j) + gap_open + (gap - 1) * gap_extend for gap in range(1, i + 1)]
        options += [best(i, j - gap) + gap_open + (gap - 1) * gap_extend for gap in range(1, j + 1)]
        return max(options)

    if local:
        return max(best(i + 1, j + 1) for i in range(len(s)) for j in range(len(t))) / same / min(len(s), len(t))
    return 1 + best(len(s), len(t)) / max(len(s), len(t))


def jaro(s, t):
    reach = max(max(len(s), len(t)) // 2 - 1, 0)
    partner = {}
    for i, character in enumerate(s):
        free = [j for j in range(len(t)) if t[j] == character and abs(i - j) <= reach and j not in partner.values()]
        if free:
            partner[i] = free[0]
    if not (common := len(partner)):
        return 0
    transpositions = sum(s[i] != t[j] for i, j in zip(partner, sorted(partner.values()), strict=True)) // 2
    return (common / len(s) + common / len(t) + (common - transpositions) / common) / 3


def jaro_winkler(s, t):
    plain = jaro(s, t)
    prefix = max(size for size in range(min(len(s), len(t), 4) + 1) if s[:size] == t[:size])
    return plain + prefix / 10 * (1 - plain) if plain > 0.7 else plain


def vector(s):
    weights = {
        word: math.log(count + 1) * math.log((len(STRINGS) + 1) / sum(word in each.split() for each in STRINGS))
        for word, count in Counter(s.split()).items()
    }
    return {word: weight / math.hypot(*weights.values()) for word, weight in weights.items()}


def soft_tf_idf_one_way(s, t):
    total = 0
    for word, weight in vector(s).items():
        likeness, partner_weight = max((jaro_winkler(word, other), each) for other, each in vector(t).items())
        total += weight * partner_weight * likeness if likeness > 0.9 else 0
    return total


REFERENCES = {
    "levenshtein": lambda s, t: aligned(s, t, 0, -1, -1, -1, -1),
    "needleman-wunsch": lambda s, t: aligned(s, t, 0, -0.5, -1, -1, -1),
    "smith-waterman": lambda s, t: aligned(s, t, 1, -1, -1, -1, -1, local=True),
    "affine-gap": lambda s, t: aligned(s, t, 0, -1, -1, -1, -0.5),
    "monge-elkan": lambda s, t: aligned(s, t, 5, 3, -3, -5, -1, local=True),
    "jaro": jaro,
    "jaro-winkler": jaro_winkler,
    "jaccard": lambda s, t: len(set(s.split()) & set(t.split())) / len(set(s.split()) | set(t.split())),
    "tf-idf": lambda s, t: sum(weight * vector(t).get(word, 0) for word, weight in vector(s).items()),
    "soft-tf-idf": lambda s, t: min(1, (soft_tf_idf_one_way(s, t) + soft_tf_idf_one_way(t, s)) / 2),
}


def all_pairs(name, strings):
    left, right = np.indices((len(strings), len(strings)), np.int32).reshape(2, -1)
    return METRICS[name](pa.array(strings))(left, right).reshape(len(strings), -1)


@pytest.mark.parametrize("name", REFERENCES)
def test_a_metric_agrees_with_its_definition(name):
    expected = [[REFERENCES[name](s, t) for t in STRINGS] for s in STRINGS]
    np.testing.assert_allclose(all_pairs(name, STRINGS), expected, atol=1e-6)


@pytest.mark.parametrize("name", METRICS)
class TestEveryMetric:
    def test_is_symmetric(self, name):
        found = all_pairs(name, STRINGS)
        assert found.dtype == np.float32
        np.testing.assert_allclose(found, found.T, atol=1e-6)

    def test_an_empty_string_agrees_with_nothing(self, name):
        np.testing.assert_allclose(all_pairs(name, ["", "ann"]), [[0, 0], [0, 1]], atol=1e-6)
        assert all_pairs(name, [""]) == 0

    def test_takes_no_values_and_no_pairs(self, name):
        nothing = np.empty(0, np.int32)
        assert METRICS[name](pa.array([], pa.string()))(nothing, nothing).shape == (0,)

    def test_reads_only_the_start_of_a_huge_value(self, name):
        huge = " ".join(map(str, range(100_000)))
        assert all_pairs(name, [huge, huge[: METRICS[name].max_length]]).min() == pytest.approx(1, abs=1e-5)


def test_a_word_that_many_records_hold_counts_for_less():
    values, pair = pa.array(["ray mooney", "ray charles", "ray"]), (np.array([0]), np.array([1]))
    assert METRICS["tf-idf"](values, np.array([1, 1, 500]))(*pair) < METRICS["tf-idf"](values)(*pair)


def test_only_the_metrics_with_kernels_load_numba():
    script = """
import sys, numpy, pyarrow
from reviewapp.similarity.metrics import METRICS
for name in METRICS.keys() - {"needleman-wunsch", "affine-gap", "monge-elkan", "common-substrings"}:
    METRICS[name](pyarrow.array(["a b", "a c"]))(numpy.array([0]), numpy.array([1]))
print(sys.modules.keys() & {"numba", "sklearn"})
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
