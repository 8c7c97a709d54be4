"""What a name's own words say: its type, where the tagger or the table gives none, and how many bear it."""

import re
from functools import cache

from reviewapp.tables import vocabulary
from reviewapp.text.mentions import ORGANISATION, PERSON, PLACE
from reviewapp.text.name_variants import Name, name_words
from reviewapp.text.word_classes import fold, words_of

_LIFE = re.compile(r"\bborn\b|\d{4} ?[–-] ?\w+ \w+,? \d{4}|\(\d{4} ?[–-] ?\d{4}\)")
_DEFINITION = re.compile(r"\b(?:is|was|are|were) (?:an?|the) (.{1,80}?)(?= (?:in|of|by|for|on|who|that)\b|[.,;]|$)")
_OPENING = 300


def guess_type(name: str, description: str = "") -> str:
    """PER, ORG or LOC by the words of the name or of the description's opening, or "" if they do not say."""
    opening = description[:_OPENING]
    if _LIFE.search(opening):
        return PERSON
    if definition := _DEFINITION.search(opening):
        nouns = [_nouns().get(word) for word in definition[1].lower().split()]
        if found := [each for each in nouns if each]:
            return found[-1]
    words = name_words(name)
    if " ".join(words) in words_of("country", "place"):
        return PLACE
    if not words_of("legal_form", "organisation_noun").isdisjoint(words[1:] or ("",)):
        return ORGANISATION
    if 1 < len(words) < 4 and words[0] in words_of("male_name", "female_name"):
        return "" if words[-1] in words_of("place_noun", "work_noun") else PERSON
    return ""


@cache
def _nouns() -> dict[str, str]:
    classes = {PLACE: "place_noun", ORGANISATION: "organisation_noun", PERSON: "person_noun"}
    return {noun: name_type for name_type, word_class in classes.items() for noun in words_of(word_class)}


def is_common_name(name: str) -> bool:
    """Whether many people are called this: a frequent surname, after a frequent given name or an initial."""
    words = name_words(name)
    given, surnames = _frequent()
    return 1 < len(words) < 4 and words[-1] in surnames and (len(words[0]) == 1 or words[0] in given)


def given_name(words: Name) -> str:
    """The first word if it is a frequent given name, and else ""."""
    return words[0] if words and words[0] in _frequent()[0] else ""


@cache
def _frequent() -> tuple[frozenset[str], frozenset[str]]:
    given, surnames = ({fold(name) for name in vocabulary.spellings(each)} for each in ("given-names", "surnames"))
    return words_of("male_name", "female_name") | given, words_of("surname") | surnames
