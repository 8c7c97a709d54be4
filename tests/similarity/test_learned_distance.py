import json
import random
import string

import numpy as np
import pyarrow as pa
import pytest

from reviewapp.errors import SettingsError
from reviewapp.similarity.edit_model import PRIOR, EditModel
from reviewapp.similarity.learned_distance import LONGEST, LearnedDistance


def words(count, length=7, seed=0):
    generator = random.Random(seed)
    return ["".join(generator.choices(string.ascii_lowercase, k=length)) for _ in range(count)]


STREETS = [(f"{word} street", f"{word} str") for word in words(30)]


def prepared(pairs, **options):
    values = list(dict.fromkeys([text for pair in pairs for text in pair] + words(200, seed=1)))
    left, right = np.array([[values.index(text) for text in pair] for pair in pairs]).T
    return LearnedDistance(pa.array(values), **options), left, right


def fit(pairs, weights=None):
    distance, left, right = prepared(pairs)
    return distance.fit(left, right, weights)


def similarities(model, *pairs, **options):
    distance, left, right = prepared(pairs, **options)
    return distance.similarity(model, left, right)


def test_an_abbreviation_becomes_cheap_and_is_named():
    model, cheap_edits = fit(STREETS)
    pairs = ("main street", "main str"), ("main street", "main streep")
    assert similarities(PRIOR, *pairs).argmax() == 1
    assert similarities(model, *pairs).argmax() == 0
    assert cheap_edits == ("dropping 'eet' is cheap",)


def test_a_scanning_slip_becomes_cheap_and_is_named():
    model, cheap_edits = fit([(f"{word}o{word[::-1]}", f"{word}0{word[::-1]}") for word in words(20, 3)])
    usual, unusual = similarities(model, ("johnson", "j0hnson"), ("johnson", "j7hnson"))
    assert usual > unusual + 0.1
    assert cheap_edits == ("'0' for 'o' is cheap",)


def test_training_recovers_the_rates_that_made_the_pairs():
    generator = random.Random(2)

    def mistyped(character):
        luck = generator.random()
        return (
            ""
            if luck < 0.03
            else chr((ord(character) - 97 + generator.randint(1, 25)) % 26 + 97)
            if luck > 0.88
            else character
        )

    model, _ = fit([(word, "".join(map(mistyped, word))) for word in words(300, 30)])
    assert model.substitution == pytest.approx(0.12, abs=0.015)
    assert model.gap_start == pytest.approx(0.03, abs=0.01)
    assert model.gap_extend < 0.15


def test_five_pairs_give_a_sane_model():
    model, _ = fit([("jon", "john"), ("ann", "anne"), ("marc", "mark"), ("sara", "sarah"), ("mia", "konstantinos")])
    same, slip, stranger = similarities(model, ("peter", "peter"), ("peter", "petre"), ("peter", "maria"))
    assert same == 1 > slip > stranger + 0.2


def test_matches_with_unrelated_values_teach_little():
    moved = list(zip(words(15, 12, seed=3), words(15, 12, seed=4), strict=True))
    assert fit(STREETS + moved)[0].substitution == pytest.approx(fit(STREETS)[0].substitution, abs=0.003)


def test_a_doubtful_pair_teaches_less():
    sure, doubtful = (fit(STREETS, np.full(len(STREETS), weight))[0] for weight in (1, 0.01))
    assert sure.substitution < doubtful.substitution < PRIOR.substitution


def test_nothing_to_learn_from_leaves_the_prior():
    assert fit([("ann", "ann"), ("", "bob")]) == fit(STREETS, np.zeros(len(STREETS))) == (PRIOR, ())


def test_order_and_repeats_do_not_change_the_model():
    assert fit([pair[::-1] for pair in reversed(STREETS)] * 2) == fit(STREETS)


def test_the_same_share_of_slips_scores_alike_at_any_length():
    pairs = [(" ".join(words(count)), " ".join(f"{w[:3]}{w[4:]}" for w in words(count))) for count in (1, 4, 30)]
    assert np.ptp(similarities(PRIOR, *pairs, max_length=LONGEST)) < 0.05


def test_similarity_is_symmetric_and_empty_strings_never_agree():
    pairs = ("main street", "man str"), ("man str", "main street"), ("", ""), ("", "a")
    one_way, other_way, *empty = similarities(fit(STREETS)[0], *pairs)
    assert one_way == pytest.approx(other_way)
    assert empty == [0, 0]


@pytest.mark.filterwarnings("error")
def test_huge_and_odd_values_neither_overflow_nor_underflow():
    rare = "".join(words(1, 100_000)).translate(str.maketrans(string.ascii_lowercase, "0123456789.,-/'&@#()012345"))
    pairs = [(rare, "x" + rare), (rare, "é" * 100_000), (rare, "\0"), ("a" * 300, "b" * 300)]
    distance, left, right = prepared(pairs, max_length=10**6)
    model, _ = distance.fit(left, right)
    near, *far = distance.similarity(model, left, right)
    assert 0.95 < near < 1
    assert all(0 <= each < 0.5 for each in far)


@pytest.mark.parametrize(
    "pairs",
    [
        [("kowalczyk", "kowal")] * 9,
        [("kowalczyk", variant) for variant in ("kowal", "kowalcz", "kowalc", "kowalczy", "kovalczyk")],
        [(f"{word} shah", word) for word in words(9)],
        [(f"{word} shah", f"{word} s") for word in words(9)],
        [(f"{word}4711", word) for word in words(9)],
    ],
)
def test_no_value_can_be_read_from_what_is_saved(pairs):
    model, cheap_edits = fit(pairs)
    saved = json.dumps([list(model.lifts), cheap_edits])
    assert not any(piece in saved for piece in ("cz", "yk", '"z"', "sh", "ah", "47", "11"))


def test_parameters_survive_json():
    model, _ = fit(STREETS)
    assert EditModel.from_parameters(json.loads(json.dumps(model.to_parameters()))) == model


@pytest.mark.parametrize(
    "parameters",
    [
        None,
        {"unknown": 1},
        {"substitution": "0.1"},
        {"substitution": float("nan")},
        {"gap_extend": 0.9, "gap_switch": 0.2},
        {"gap_extend": 10**400},
        {"lifts": [1]},
        {"lifts": {"e": -1}},
        {"lifts": {"eet": 2}},
    ],
)
def test_damaged_parameters_are_refused(parameters):
    with pytest.raises(SettingsError, match="damaged"):
        EditModel.from_parameters(parameters)
