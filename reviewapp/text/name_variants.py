"""Whether two ways of writing a name can be the same name. Names are tuples of folded words."""

import re
from collections.abc import Sequence
from functools import cache

from nicknames import NickNamer

from reviewapp.text.word_classes import fold, words_of

Name = tuple[str, ...]

GENERATIONS = frozenset({"jr", "sr", "junior", "senior", "ii", "iii", "iv"})

_WORDS = re.compile(r"[a-z0-9]+")
MINOR_WORDS = frozenset({"the", "of", "for", "and", "on", "in", "at", "to", "s", "de", "du", "des", "la", "et"})


def name_words(text: str) -> Name:
    """Folded words, with `U.S.` as one and `J.Smith` as two."""
    return tuple(_WORDS.findall(fold(re.sub(r"\.(?=\w\w)", " ", text)).replace("&", " and ")))


def acronyms(name: Name) -> set[str]:
    """The initials of all the words, of the main words, and of those without a legal form."""
    main = [word for word in name if word not in MINOR_WORDS]
    spellings = (name, main, without_legal_form(main))
    return {"".join(word[0] for word in words) for words in spellings if len(words) > 1}


def looks_like_acronym(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    return 2 <= len(letters) <= 10 and 2 * sum(map(str.isupper, letters)) > len(letters)


def without_legal_form(name: Sequence[str]) -> Name:
    end = len(name)
    while end > 1 and (name[end - 1] in words_of("legal_form") or name[end - 1] in ("company", "and")):
        end -= 1
    return tuple(name[:end])


def fits_person(one: Name, other: Name) -> bool:
    """Whether one name is the other with words left out, or cut down to initials or nicknames."""
    short, long = sorted((one, other), key=len)
    if len(short) == 1:
        return len(short[0]) > 1 and short[0] in long
    # A document that names both John Shah and John Shah Jr may well mean father and son.
    if GENERATIONS.intersection(one) != GENERATIONS.intersection(other):
        return False
    remaining = iter(long)
    given_names_fit = all(any(_same_given_name(word, whole) for whole in remaining) for word in short[:-1])
    return given_names_fit and short[-1] in remaining


def _same_given_name(one: str, other: str) -> bool:
    initial = min(len(one), len(other)) == 1 and one[0] == other[0]
    return one == other or initial or one in _nicknamer().nicknames_of(other) or other in _nicknamer().nicknames_of(one)


@cache
def _nicknamer() -> NickNamer:
    return NickNamer()
