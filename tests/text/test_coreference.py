import re
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewapp.text.coreference import chain_mentions
from reviewapp.text.finding import find_mentions
from reviewapp.text.mentions import Document, Mention, MentionKind
from reviewapp.text.references import find_references


def grouped(document, mentions):
    chains = defaultdict(list)
    for mention, chain in zip(mentions, chain_mentions(document, mentions), strict=True):
        chains[chain].append(mention.text)
    return list(chains.values())


def chains(marked):
    """Chain the names marked as `[Amy Shah/PER]`, with the pronouns and descriptions around them."""
    text, names = "", []
    for plain, name, name_type in re.findall(r"([^[]*)(?:\[(.*?)/(\w*)\])?", marked):
        text += plain + name
        if name:
            names.append(Mention("d", len(text) - len(name), len(text), name, name_type))
    document = Document("d", text)
    return grouped(document, sorted(names + find_references(document, names), key=lambda mention: mention.start))


def test_the_papers_example_from_plain_text():
    document = Document("d", 'Coach Joe Gibbs won. Mr. Gibbs said he was happy. "I will stay," the coach said.')
    names = find_mentions([document])
    assert grouped(document, names + find_references(document, names)) == [
        ["Joe Gibbs", "Gibbs", "he", "I", "the coach"]
    ]


@pytest.mark.parametrize(
    ("long", "short", "name_type"),
    [
        ("William H. Gates", "Bill Gates", "PER"),
        ("José García", "J. Garcia", "PER"),
        ("Dr Amy Shah", "Mrs SHAH's", "PER"),
        ("Martin Luther King Jr.", "King", "PER"),
        ("Amy Shah", "Shah", ""),
        ("World Health Organization", "WHO", "ORG"),
        ("Bank of England", "BoE", "ORG"),
        ("Acme Tools Ltd", "Acme", "ORG"),
        ("the United States", "U.S.", "LOC"),
        ("Hudson River", "the Hudson", "LOC"),
    ],
)
def test_variants_are_chained_in_either_order(long, short, name_type):
    for one, other in ((long, short), (short, long)):
        assert chains(f"[{one}/{name_type}] came. Later [{other}/{name_type}] went.") == [[one, other]]


@pytest.mark.parametrize(
    ("one", "other", "name_type"),
    [
        ("Amy Shah", "Mia Shah", "PER"),
        ("Mr Shah", "Mrs Shah", "PER"),
        ("John Shah", "Mrs Shah", "PER"),
        ("John Shah", "John Shah Jr", "PER"),
        ("John A. Shah", "John B. Shah", "PER"),
        ("New York", "York", "LOC"),
        ("New York", "York", ""),
        ("Mexico City", "Mexico", "LOC"),
        ("Durham University", "Durham", ""),
        ("Acme Tools Ltd", "Acme Foods Ltd", "ORG"),
        ("Acme Ltd", "Acme Inc", "ORG"),
    ],
)
def test_near_misses_stay_apart(one, other, name_type):
    assert chains(f"[{one}/{name_type}] came. Later [{other}/{name_type}] went.") == [[one], [other]]


def test_a_surname_that_fits_two_people_joins_neither_unless_a_title_tells():
    text = "[Amy Shah/PER] met [John Shah/PER]. [Shah/PER] left. Mr [Shah/PER] stayed."
    assert chains(text) == [["Amy Shah"], ["John Shah", "Shah"], ["Shah"]]


def test_another_of_the_same_name_is_another():
    assert chains("[Wes Moore/PER] heard of another [Wes Moore/PER].") == [["Wes Moore"], ["Wes Moore"]]


def test_a_declared_alias_is_chained():
    assert chains("[Sam Clemens/PER], also known as [Mark Twain/PER], wrote.") == [["Sam Clemens", "Mark Twain"]]


def test_pronouns_and_descriptions_agree_in_gender_and_type():
    text = "[Amy Shah/PER], a nurse, met [John Reed/PER] of [Acme/ORG]. He thanked her. The company paid the nurse."
    assert chains(text) == [["Amy Shah", "a nurse", "her", "the nurse"], ["John Reed", "He"], ["Acme", "The company"]]


def test_each_quoted_speaker_has_an_i():
    text = "“I agree,” said [Amy Shah/PER]. [Mia Reed/PER] said: “My view differs.”"
    assert chains(text) == [["I", "Amy Shah"], ["Mia Reed", "My"]]


PIECES = ["Amy Shah", "Mia Shah", "Shah", "she", "I", "said", "is", "the nurse", ",", ".", '"', "", "?"]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["PER", ""]))))
def test_no_pronoun_or_description_ever_joins_two_people(pieces):
    text, mentions = "", []
    for piece, name_type in pieces:
        if piece not in ("said", "is", ",", ".", '"'):
            kind = MentionKind.NOMINAL if piece == "the nurse" else MentionKind.NAME
            mentions.append(Mention("d", len(text), len(text) + len(piece), piece, name_type, kind))
        text += f"{piece} "
    for chain in grouped(Document("d", text), mentions):
        assert not {"Amy Shah", "Mia Shah"} <= set(chain)
