"""Short shipped lists of English words by class: titles, given names, countries, legal forms and so on."""

import tomllib
from functools import cache

from anyascii import anyascii

from reviewapp.resource_files import RESOURCES


def fold(word: str) -> str:
    """The form in which words are compared: lower-case ASCII without full stops."""
    return anyascii(word).lower().replace(".", "") or word


@cache
def word_classes() -> dict[str, frozenset[str]]:
    """Each class's folded words; a space joins the words of a phrase."""
    classes = tomllib.loads((RESOURCES / "tagger" / "word-classes.toml").read_text(encoding="utf-8"))
    return {name: frozenset(fold(word).replace("_", " ") for word in words.split()) for name, words in classes.items()}


@cache
def words_of(*classes: str) -> frozenset[str]:
    return frozenset().union(*(word_classes()[name] for name in classes))
