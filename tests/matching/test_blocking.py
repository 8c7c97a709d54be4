import random
from itertools import combinations, product

import pyarrow as pa
import pytest

from reviewapp.matching.blocking import PASSES, WINDOW
from reviewapp.matching.results import split_keys


def strings(count, seed):
    generator = random.Random(seed)
    words = ["".join(random.Random(word).choices("abcde", k=2 + word % 4)) for word in range(40)]
    return [" ".join(generator.choices(words, k=generator.randint(0, 2))) for _ in range(count)]


LEFT, RIGHT = strings(60, 1), strings(40, 2)


def found(method, left, right, **options):
    keys = PASSES[method](*(None if side is None else pa.array(side, pa.string()) for side in (left, right)), **options)
    return list(zip(*(side.tolist() for side in split_keys(keys)), strict=True))


def where(related, left, right):
    pairs = combinations(enumerate(left), 2) if right is None else product(enumerate(left), enumerate(right))
    return [(i, j) for (i, s), (j, t) in pairs if s and t and related(s, t)]


@pytest.mark.parametrize("right", [RIGHT, None], ids=["two files", "one file"])
class TestAgainstAllPairs:
    def test_token(self, right):
        assert found("token", LEFT, right) == where(lambda s, t: set(s.split()) & set(t.split()), LEFT, right)

    def test_four_gram(self, right):
        def share(s, t):
            return any(f" {s} "[at : at + 4] in f" {t} " for at in range(len(s) - 1))

        assert found("4-gram", LEFT, right) == where(share, LEFT, right)

    def test_sorted_neighbourhood(self, right):
        place = sorted({*LEFT, *(right or ())}).index
        expected = where(lambda s, t: abs(place(s) - place(t)) < WINDOW, LEFT, right)
        assert found("sorted-neighbourhood", LEFT, right) == expected


def test_canopies_hold_variants_and_part_strangers():
    left = ["fenix at the argyle", "second avenue deli", "x", "le bernardin"]
    right = ["le bernadin", "x", "the argyle fenix", "second avenue delis", "kokomo cafe"]
    assert found("canopy", left, right) == [(0, 2), (1, 3), (2, 1), (3, 0)]


@pytest.mark.parametrize("method", PASSES)
class TestEveryPass:
    @pytest.mark.parametrize("one_file", [False, True])
    def test_a_huge_block_is_dropped_and_the_small_ones_kept(self, method, one_file):
        side = ["john smith"] * 5000 + ["zofia kowal"] * 2
        pairs = found(method, side, None if one_file else side)
        assert (5000, 5001) in pairs
        assert not any(left < 5000 and right < 5000 for left, right in pairs)

    def test_keeps_to_its_budget(self, method):
        assert 0 < len(found(method, LEFT, RIGHT, max_pairs=400)) <= 400

    def test_ignores_the_order_of_the_rows(self, method):
        backwards = found(method, LEFT[::-1], RIGHT, max_pairs=400)
        assert sorted((len(LEFT) - 1 - i, j) for i, j in backwards) == found(method, LEFT, RIGHT, max_pairs=400)

    @pytest.mark.parametrize(
        ("left", "right"), [([], None), (["", ""], None), ([""], [""]), (["ann"], []), (["a"], None)]
    )
    def test_finds_nothing_in_nothing(self, method, left, right):
        assert found(method, left, right) == []
