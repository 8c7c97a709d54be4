"""What a column's header means, whatever its language or style."""

import re
import unicodedata
from functools import cache

from anyascii import anyascii

from reviewapp.tables import vocabulary

Meaning = frozenset[str]
"""Keys of the `headers` word list, and the header's words that the list lacks. Empty for "column 3"."""

NAME_PARTS = frozenset({"given", "middle", "surname"})
DATE_PARTS = ("year", "month", "day")
RELATIVES = frozenset({"mother", "father", "spouse"})

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_LONGEST_PHRASE = 4
_SHORTEST_PART = 4
# A general word adds nothing beside one of these: a "phone number" is a phone, and a "street name" a street.
_IMPLIED_BY = {
    "name": NAME_PARTS | {"organisation", "street", "city", "region", "country", "title"},
    "id": {"phone", "fax", "postcode", "house", "row", "country", "region", "sex"},
    "address": {"email", "website", "street", "house", "city", "postcode", "region", "country"},
    "street": {"house"},
    "date": set(DATE_PARTS),
}
# Headers that name different members of one of these sets are about different things.
_RIVALS = (
    {*NAME_PARTS, "organisation", "street", "city", "region", "country", "occupation", "sex", "authors"},
    {"phone", "fax", "email", "website", "postcode", "house", "amount", "measure", "national", "date"},
    {"name", "city", "region", "country", "occupation"},
    {*NAME_PARTS, "address", "title"},
    {"name", "address"},
    {"person", "title", "organisation"},
    {"birth", "death"},
    set(DATE_PARTS),
)
_WHOLES = {"name": NAME_PARTS | {"organisation", "title"}, "address": {"street"}, "date": {"year"}, "text": {"title"}}


def meaning(header: str) -> Meaning:
    words = _words(header)
    found: set[str] = set()
    while words:
        length = next((n for n in range(_LONGEST_PHRASE, 1, -1) if "".join(words[:n]) in _known()), 1)
        found.update(_parts("".join(words[:length])))
        del words[:length]
    if {"street", "id"} <= found:
        found.add("house")
    found -= {general for general, specific in _IMPLIED_BY.items() if found & specific} | {"-"}
    return frozenset(found if any(len(word) > 1 and word.isalpha() for word in found - {"second"}) else ())


def is_understood(header: Meaning) -> bool:
    """False for "column 3", and for a header in a language that the word list lacks."""
    return any(word in _known() for word in header)


def header_likeness(left: Meaning, right: Meaning) -> float:
    """From 1 for the same meaning, through 0 where the headers say nothing, to -1 for different things."""
    if not left or not right:
        return 0.0
    if left & RELATIVES != right & RELATIVES:
        return -1.0
    if any(left & rivals and right & rivals and not left & right & rivals for rivals in _RIVALS):
        return -1.0
    if not left & right and not _related(left, right) and is_understood(left) and is_understood(right):
        return -0.25
    return (2 * len(left & right) + 1.5 * _related(left, right)) / (len(left) + len(right))


def _related(left: Meaning, right: Meaning) -> int:
    """In how many ways one header names a whole and the other its part."""
    return sum(
        bool(whole in one - other and other & parts)
        for whole, parts in _WHOLES.items()
        for one, other in ((left, right), (right, left))
    )


def _known() -> dict[str, str]:
    return vocabulary.spellings("headers")


def _words(header: str) -> list[str]:
    # Transliteration can put capitals inside a word, so only a header in ASCII is split at them.
    text = header if header.isascii() else anyascii(_translated(header)).lower()
    return [word.lower() for word in _WORD.findall(text.replace("'", ""))]


def _translated(header: str) -> str:
    """Some words are listed in their own script, since without their vowels or tones they would be mistaken."""
    text = " ".join(unicodedata.normalize("NFKC", header).lower().replace("_", " ").split())
    return _native_words().sub(lambda found: f" {_known()[found[0]]} ", text)


@cache
def _native_words() -> re.Pattern[str]:
    words = sorted((word for word in _known() if not word.isascii()), key=len, reverse=True)
    return re.compile(rf"(?<![^\W\d])({'|'.join(words)})(?![^\W\d])")


def _parts(word: str) -> list[str]:
    """The meanings in one word, which may be a compound like "Rechnungsdatum" or "CUSTNAME"."""
    if word in _known():
        return _known()[word].split()
    for size in range(min(len(word) - 3, 20), _SHORTEST_PART - 1, -1):
        if word[-size:] in _known():
            return _known()[word[-size:]].split() + _known().get(word[:-size], word[:-size]).split()
    return [word]


def holds_other_names(header: Meaning) -> bool:
    """As "alias" and "former name" do, which name neither part of a name."""
    return header - {"name", "second"} == {"other"}
