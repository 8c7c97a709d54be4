import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.matching.results import Answers, Records, Verdict
from reviewapp.text.linking.abbreviations import spelt_out
from reviewapp.text.linking.entries import Entries
from reviewapp.text.linking.linker import Linker
from reviewapp.text.linking.phrases import phrase_counts
from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.ranking import Options
from reviewapp.text.linking.roles import find_roles
from reviewapp.text.linking.slips import slip_rates
from reviewapp.text.linking.weights import FEATURES
from reviewapp.text.mentions import Document, Mention


def linker(names, owner=None, after=" was there.", **columns):
    """Each name opens a document of its own."""
    documents = [Document(str(number), name + after) for number, name in enumerate(names)]
    mentions = [Mention(str(number), 0, len(name), name) for number, name in enumerate(names)]
    table = pa.table(columns)
    return Linker(Queries.of(documents, mentions), Entries.of(Records(table, owner), find_roles(table)))


def chances(scores, mention=0):
    own = scores.take(scores.left == mention)
    return dict(zip(own.right.tolist(), own.probability.tolist(), strict=True))


NAMES = ["Madras Institute of Technology", "Geri Halliwell", "Muammar Gaddafi", "Baltimore", "Gong Li", "Acme Ltd"]
NAMES += ["William Okonkwo", "Florida", "Mendel, Gregor"]


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("MIT", 0),
        ("Ginger Spice", 1),
        ("Muamar Gadafi", 2),
        ("Baltimore City", 3),
        ("Li Gong", 4),
        ("ACME Limited", 5),
        ("Bill Okonkwo", 6),
        ("Fla.", 7),
        ("Gregor Mendel", 8),
    ],
)
def test_a_variant_finds_its_entry(name, entry):
    aliases = ["", "Ginger Spice; Geri Horner", *[""] * 7]
    assert linker([name], name=NAMES, aliases=aliases).score(Answers()).scores.right[0] == entry


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("the Rockies", ["Rocket Mountain", "Rocky Mountains"]),
        ("Chilean Socialist Party", ["Socialist Party of Peru", "Socialist Party of Chile"]),
        ("U.K. Treasury", ["Treasury of Ukraine", "United Kingdom Treasury"]),
        ("W.Va", ["Wolf Valley", "West Virginia"]),
        ("Tucson", ["Tucson, Ohio", "Tucson, Arizona"]),
    ],
)
def test_general_knowledge_picks_the_entry(name, names):
    assert linker([name], name=names).score(Answers()).scores.right[0] == 1


@pytest.mark.parametrize("after", [", Ala., was there.", ", AL was there."])
def test_an_abbreviated_state_tells_towns_apart(after):
    made = linker(["Elkmont"], after=after, name=["Elkmont, Tennessee", "Elkmont, Alabama"])
    assert chances(made.score(Answers()).scores)[1] > 0.8


@pytest.mark.parametrize("name", ["N.C. Wyeth", "AL", "Ore", "USB"])
def test_what_only_looks_like_a_places_abbreviation_stays(name):
    assert spelt_out(name) == name


def test_a_description_may_give_another_name():
    notes = ["It sells to Brightway.", "A haulier, known as Brightway, in Hull."]
    scores = linker(["Brightway"], name=["Corvan Ltd", "Dunmore Ltd"], description=notes).score(Answers()).scores
    assert scores.right[0] == 1 and scores.probability[0] > 5 * scores.probability[1]


@pytest.mark.parametrize("entry", ["Friends of Corvan", "Dunmore, Corvan"])
def test_what_is_named_after_a_thing_is_not_that_thing(entry):
    assert linker(["Corvan"], name=[entry]).score(Answers()).scores.probability[0] < 0.5


def test_a_shorter_form_is_less_sure_than_the_name_that_it_is_chained_to():
    text = "Dunmore Steel Works, a mill in Leeds, shut. Dunmore Steel had no orders."
    mentions = [Mention("a", 0, 19, text[:19], "ORG"), Mention("a", 44, 57, text[44:57], "ORG")]
    table = pa.table({"name": ["Dunmore Steel Works"], "description": ["A mill in Leeds"]})
    made = Linker(Queries.of([Document("a", text)], mentions), Entries.of(Records(table), find_roles(table)))
    scores = made.score(Answers()).scores
    assert 0.9 < chances(scores, 1)[0] < 0.98 < chances(scores, 0)[0]


def test_a_name_is_no_less_sure_because_its_acronym_is_a_well_known_one():
    text = "Fenwick Brick Importers (FBI) shut."
    table = pa.table({"name": ["Fenwick Brick Importers"]})
    mentions = [Mention("a", 0, 23, text[:23], "ORG"), Mention("a", 25, 28, "FBI", "ORG")]
    made = Linker(Queries.of([Document("a", text)], mentions), Entries.of(Records(table), find_roles(table)))
    assert chances(made.score(Answers()).scores)[0] > 0.8


def test_another_taggers_words_for_the_types_are_understood():
    mentions = [Mention("a", 0, 3, "Ann", "PERSON"), Mention("a", 7, 11, "Hull", "GPE")]
    assert Queries.of([Document("a", "Ann of Hull")], mentions).type == ["PER", "LOC"]


def test_a_stranger_is_nil_yet_has_a_pair_to_answer():
    [chance] = chances(linker(["Xu Yby"], name=NAMES).score(Answers()).scores).values()
    assert chance < 0.01


@pytest.mark.parametrize("name", ["John Smith", "Tobias Quill", "Quill"])
def test_a_persons_name_alone_is_no_automatic_link(name):
    scores = linker([name], first_name=["John", "Tobias"], surname=["Smith", "Quill"]).score(Answers()).scores
    assert 0.1 < scores.probability[0] < 0.9


@pytest.mark.parametrize("written", ["Гончар Остап", "GONCHAR, Ostap"])
def test_a_table_may_put_the_surname_first(written):
    assert linker(["Ostap Gonchar"], name=[written, "Lund Bo"]).score(Answers()).scores.probability[0] > 0.5


def test_another_given_name_is_no_typing_slip():
    scores = (
        linker(["Maria Okonkwo", "Mraio Okonkwo"], after=" of Leeds.", name=["Mario Okonkwo"], town=["Leeds"])
        .score(Answers())
        .scores
    )
    assert chances(scores, 0)[0] < 0.5 < chances(scores, 1)[0]


@pytest.mark.parametrize("column", ["town", "description", "categories"])
def test_each_kind_of_column_tells_namesakes_apart(column):
    made = linker(["Ann Reed"], after=" of Leeds.", name=["Ann Reed"] * 2, **{column: ["Hull", "Leeds"]})
    assert made.score(Answers()).scores.right[0] == 1


def test_context_finds_one_of_thousands_of_namesakes():
    towns = [f"t{number}" for number in range(3000)]
    scores = linker(["John Smith"], after=" of t2718.", name=["John Smith"] * 3000, town=towns).score(Answers()).scores
    assert scores.right[0] == 2718 and len(scores) <= 40


def test_rows_that_share_an_id_are_one_entry():
    made = linker(["Ann Bell"], np.array([0, 1, 0]), name=["Ann Reed", "Bo Lund", "Ann Bell"])
    assert made.score(Answers()).scores.right[0] == 0


def test_answers_teach_what_holds_for_other_names():
    """Here the less prominent of two namesakes is always the one that is meant."""
    names = [f"{first}{second}ton Works" for first in ("Al", "Bre", "Cor", "Dun", "Ems") for second in "kmpvxz"]
    made = linker(names, name=names * 2, popularity=["900"] * 30 + ["2"] * 30)
    before = chances(made.score(Answers()).scores, 29)
    taught = np.arange(25)
    after = chances(made.score(Answers(taught, taught + 30, np.full(25, Verdict.MATCH, np.int8))).scores, 29)
    assert before[29] > before[59] and after[59] > after[29]


def test_only_a_very_name_of_several_words_is_ever_sure():
    facts = {"town": ["Leeds", "Leeds"], "description": ["Steel mill in Leeds"] * 2, "popularity": ["900"] * 2}
    made = linker(
        ["Corvan", "Dunmore Works"], after=", a steel mill in Leeds.", name=["Corvan", "Dunmore Works"], **facts
    )
    scores = made.score(Answers()).scores
    assert 0.9 < chances(scores, 0)[0] <= 0.96 and chances(scores, 1)[1] > 0.99


def test_sure_links_that_prove_wrong_make_the_others_less_sure():
    features = np.zeros((100, len(FEATURES)), np.float32)
    features[1::2, FEATURES.index("nil")] = 1
    query, logits, is_entry = np.arange(100) // 2, np.tile([9.0, 0.0], 50), np.arange(100) % 2 == 0
    nobody = np.zeros(100, bool)
    answered = [(is_entry, nobody), (nobody, nobody), (nobody, is_entry)]
    confirmed, unanswered, refused = (slip_rates(Options(features, query, *each), logits)[0] for each in answered)
    assert confirmed < unanswered < refused


def test_a_confirmed_link_leaves_the_threshold_no_slack_for_others():
    answers = Answers(np.array([0]), np.array([1]), np.int8([Verdict.MATCH]))
    assert 0.9 < chances(linker(["Acme Works"], name=["Acme Works"] * 2).score(answers).scores)[1] < 0.97


def test_a_refusal_passes_the_chance_on_and_unsure_teaches_nothing():
    made = linker(["Acme Works"], name=["Acme Works"] * 2)
    before = chances(made.score(Answers()).scores)
    refused, unsure = (
        chances(made.score(Answers(np.array([0]), np.array([0]), np.int8([verdict]))).scores)
        for verdict in (Verdict.NONMATCH, Verdict.HELD)
    )
    assert before[0] == pytest.approx(before[1]) and unsure == before
    assert refused[0] < 0.01 and refused[1] > before[1]


@settings(max_examples=25, deadline=None)
@given(st.lists(st.text("ab É.(,李", min_size=1, max_size=8), min_size=1, max_size=4), st.lists(st.text("ab (,É|")))
def test_any_names_give_every_mention_chances_that_sum_to_at_most_one(names, entries):
    scores = linker(names, name=["ab", *entries], aliases=[*entries, ""]).score(Answers()).scores
    totals = np.bincount(scores.left, scores.probability, len(names))
    assert ((totals > 0) & (totals <= 1 + 1e-5)).all() and np.isfinite(scores.field_weights).all()


@given(*[st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=5).map(" ".join), min_size=1)] * 2)
def test_phrase_counts_agree_with_a_plain_search(phrases, texts):
    expected = [sum(f" {phrase} " in f" {text} " for text in texts) for phrase in phrases]
    assert phrase_counts(pa.array(phrases), pa.array(texts)).tolist() == expected


@pytest.mark.parametrize(
    ("columns", "roles"),
    [
        (
            {"Surname": "Reed", "First name": "Ann", "Town": "Hull"},
            {"First name": "name", "Surname": "name", "Town": "fact"},
        ),
        (
            {"code": "A1", "company": "Acme", "AKA": "AC", "notes": "x"},
            {"company": "name", "code": "fact", "AKA": "alias", "notes": "description"},
        ),
        (
            {"Population": "9", "Place name": "Hull", "tags": "port"},
            {"Place name": "name", "Population": "prominence", "tags": "category"},
        ),
    ],
)
def test_columns_get_their_roles_from_their_headers(columns, roles):
    found = find_roles(pa.table({name: [value] for name, value in columns.items()}))
    assert list(found.items()) == list(roles.items())


def test_kept_chains_follow_changes_to_the_documents_and_mentions():
    documents = [Document(each, "Ann Reed spoke. Reed left.") for each in "abc"]
    mentions = [Mention(each, *span, "PER") for each in "abc" for span in ((0, 8, "Ann Reed"), (16, 20, "Reed"))]
    kept = {}
    assert Queries.of(documents, mentions, kept=kept).label == ["Ann Reed"] * 3
    first = kept["a"]
    assert Queries.of(documents[:2], [*mentions[:2], mentions[3]], kept=kept).label == ["Ann Reed", "Reed"]
    assert kept["a"] is first and "c" not in kept
