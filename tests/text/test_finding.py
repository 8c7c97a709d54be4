from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.text import finding
from reviewapp.text.finding import find_mentions, load_tagger
from reviewapp.text.mentions import Correction, Document
from reviewapp.text.tagging import lattice


def names(text, tagger=None, **options):
    return [(mention.text, mention.type) for mention in find_mentions([Document("d", text)], tagger, **options)]


def correct(text, part, name_type):
    return Correction("d", text.index(part), text.index(part) + len(part), name_type)


def test_the_shipped_model_tags_english():
    text = "On Monday, Dr. Lise Meitner left Berlin to join the World Health Organization. She was tired."
    assert names(text) == [("Lise Meitner", "PER"), ("Berlin", "LOC"), ("World Health Organization", "ORG")]


def test_a_notice_in_capitals_is_tagged():
    text = "JOHN SMITH OF LONDON WAS APPOINTED DIRECTOR OF ACME TOOLS LTD ON 3 MAY."
    assert names(text) == [("JOHN SMITH", "PER"), ("LONDON", "LOC"), ("ACME TOOLS LTD", "ORG")]


def test_the_rules_find_the_papers_examples():
    text = "We saw Adm. Rickover and Dr. Lise Meitner at Bath and Body Works, LLC on Sunday by the Gulf of Mexico."
    assert names(text, load_tagger("rules")) == [
        ("Rickover", "PER"),
        ("Lise Meitner", "PER"),
        ("Bath and Body Works, LLC", "ORG"),
        ("Gulf of Mexico", "LOC"),
    ]


def test_the_tables_names_settle_edges_and_types():
    text = "Hope Springs signed the lease. It was sold to Bath and Body Works, LLC in May."
    expected = [("Hope Springs", "PER"), ("Bath and Body Works, LLC", "ORG")]
    assert names(text) != expected
    assert names(text, known_names=[("SPRINGS, Hope", "PER"), ("Bath and Body Works LLC (Ohio)", "")]) == expected


def test_the_tables_names_are_found_in_notes_typed_without_capitals():
    text = "spoke to ottoline brightwater about the rent"
    assert names(text, known_names=[("Ottoline Brightwater", "PER")]) == [("ottoline brightwater", "PER")]


def test_a_common_word_is_no_name_for_being_in_the_table():
    known = [("Will", "PER"), ("The", ""), ("May", "PER"), ("Long Time", "ORG"), ("", ""), ("?", "")]
    assert names("The rent will rise in May, after a long time.", known_names=known) == []


@pytest.mark.parametrize("choice", ["english", "rules"])
def test_a_correction_holds_and_teaches_other_documents(choice):
    taught = Document("d", "The parcel went to Paris Express on Monday. The fee was paid by zorblat in cash.")
    other = Document("e", "A letter went to Paris Express on Friday. It was paid by zorblat in cash.")
    fixes = [correct(taught.text, "Paris Express", None), correct(taught.text, "zorblat", "ORG")]

    def found(corrections):
        mentions = find_mentions([taught, other], load_tagger(choice), corrections=corrections)
        return [(mention.document, mention.text, mention.type) for mention in mentions]

    assert [text[:5] for _, text, _ in found([])] == ["Paris", "Paris"]
    assert found(fixes) == [("d", "zorblat", "ORG"), ("e", "zorblat", "ORG")]


def test_the_later_of_two_corrections_holds_even_inside_a_word():
    text = "Amy Shah wrote to Mia Shah."
    fixes = [correct(text, "Amy Shah", None), correct(text, "my Sh", "SHIP")]
    assert names(text, corrections=fixes) == [("my Sh", "SHIP"), ("Mia Shah", "PER")]


def test_a_moved_edge_keeps_the_type():
    text = "We wrote to Dr. Amy Shah."
    assert names(text, corrections=[correct(text, "Dr. Amy Shah", "")]) == [("Dr. Amy Shah", "PER")]


def test_batches_and_neighbours_change_nothing(monkeypatch):
    texts = ["Amy Shah lives in Leeds.", "", "Mia Shah joined Acme Ltd in Paris.", " ", "John Smith did not."]
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    together = find_mentions(documents)
    assert len(together) == 6
    assert together == [mention for document in documents for mention in find_mentions([document])]
    monkeypatch.setattr(finding, "BATCH_CHARACTERS", 40)
    monkeypatch.setattr(lattice, "BATCH_WORDS", 8)
    assert together == find_mentions(documents)


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["Amy", "Shah", "Ltd", "of", ".", "\n", "😀"]) | st.text(max_size=4)).map(" ".join))
def test_mentions_are_ordered_slices_of_any_text(text):
    mentions = find_mentions([Document("d", text)], known_names=[("Amy Shah", "")])
    assert all(mention.text == text[mention.start : mention.end] != "" for mention in mentions)
    assert all(one.end <= other.start for one, other in pairwise(mentions))


@pytest.mark.parametrize(
    ("text", "known", "found"),
    [
        ("After meeting Elton John, Smith left.", "John Smith", False),
        ("The list has Smith, John and others.", "Smith, John", True),
        ("They sued Brightway, Inc. last year.", "Brightway Inc", True),
    ],
)
def test_a_known_name_spans_a_comma_only_where_one_belongs(text, known, found):
    assert any("," in name for name, _ in names(text, known_names=[(known, "")])) == found
