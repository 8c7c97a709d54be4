import numpy as np
import pyarrow as pa
import pytest

from reviewapp.similarity.name_metrics import common_substrings, hamming, ngram_dice, skip_bigram_dice, subsequence


def compared(prepare, one, other, **options):
    return prepare(pa.array([one, other]), **options)(np.array([0]), np.array([1]))[0]


def test_dice_counts_distinct_padded_grams():
    assert compared(ngram_dice, "night", "nacht", size=2) == pytest.approx(2 * 3 / 12)  # " n", "ht", "t "


def test_skip_bigrams_step_over_a_wrong_letter():
    assert compared(skip_bigram_dice, "smith", "smyth") == pytest.approx(1 / 3)  # "mt"
    assert compared(skip_bigram_dice, "ab", "") == 0


def test_hamming_aligns_the_starts_or_the_ends():
    assert compared(hamming, "york", "new york") == 0
    assert compared(hamming, "york", "new york", from_right=True) == 0.5


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [("john adams", "john quincy adams", 1), ("li gong", "gong li", 6 / 7), ("abc", "cba", 0), ("", "a", 0)],
)
def test_common_substrings_forgive_missing_and_reordered_words(one, other, expected):
    assert compared(common_substrings, one, other) == pytest.approx(expected)


def test_an_abbreviation_is_a_subsequence():
    assert compared(subsequence, "univ maryland", "university of maryland") == 1
    assert compared(subsequence, "maryland univ", "university of maryland") < 0.7
