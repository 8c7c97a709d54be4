from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewapp.text.tokens import LONGEST_SENTENCE, tokenise


def sentences(text):
    tokens = tokenise(text)
    return [" ".join(tokens.words[start:end]) for start, end in pairwise([*tokens.sentence_starts, None])]


@given(st.text() | st.text("Aa.'’-\n\t 1@&"))
def test_offsets_give_back_every_visible_character_once(text):
    tokens = tokenise(text)
    assert [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == tokens.words
    invisible = dict.fromkeys(map(ord, "\ufeff\u200b"))
    assert "".join(tokens.words).translate(invisible) == "".join(text.split()).translate(invisible)


@pytest.mark.parametrize(
    "word", ["O’Brien", "Bailey-Ross", "Ki-moon", "al-Gaddafi", "AT&T", "U.S.", "Dr.", "Jose\u0301", "amy@example.org"]
)
def test_a_word_stays_whole(word):
    assert tokenise(f"see {word} now").words == ["see", word, "now"]


def test_a_name_is_parted_from_what_clings_to_it():
    assert sentences("(Shah's London-based, anti-NATO)") == ["( Shah 's London - based , anti - NATO )"]


def test_abbreviations_and_initials_end_no_sentence():
    assert sentences('Mr. J. Shah said "No." He left.') == ['Mr. J. Shah said " No . "', "He left ."]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_list_items_are_sentences_but_wrapped_lines_are_not(newline):
    text = "Amy Shah\nMia Shah\n\nThe minutes of the last meeting were read out by John\nSmith and agreed."
    assert sentences(text.replace("\n", newline)) == [
        "Amy Shah",
        "Mia Shah",
        "The minutes of the last meeting were read out by John Smith and agreed .",
    ]


def test_text_without_punctuation_is_cut():
    assert len(sentences("word " * (2 * LONGEST_SENTENCE + 1))) == 3


def test_a_narrow_column_is_wrapped_but_a_list_of_long_names_is_not():
    column = "The pier will be built by\nthe firm of Dunmore Steel\nWorks and paid for by the\ncouncil."
    listed = "Alexandra Richardson\nChristopher Featherstone\nMargaret Okonkwo"
    assert [len(tokenise(text).sentence_starts) for text in (column, listed)] == [1, 3]


def test_markdowns_underscores_are_no_part_of_a_name():
    assert tokenise("_Amy Shah_ of a_b").words == ["_", "Amy", "Shah", "_", "of", "a_b"]
