"""Reduce values to the form in which they are compared: lower-case ASCII words with single spaces between them."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii

from reviewapp.tables import vocabulary
from reviewapp.tables.kinds import Kind
from reviewapp.tables.strings import Words, among, change_where, flat, lengths, look_up, mask, matches, translate

LEGAL_FORMS = frozenset(vocabulary.groups("legal-forms"))
"""The words that stand for legal forms in a cleaned organisation's name."""

_CONNECTIVES = dict.fromkeys(("the", "and", "und", "et"), "")
_NUMBER_SIGNS = dict.fromkeys(("no", "nr", "num", "numero", "dom"), "")
_COMPOUND_STREET = r"^([a-z]{3,})(strasse|straat|str|platz|plein|gasse|allee|weg|laan|gracht|gatan|vagen|veien|vej)$"
# Country calling codes are a prefix code (ITU-T E.164): those not listed here have three digits.
_CALLING_CODE = r"(1|7|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})"
_PHONE_PREFIXES = (
    rf"^\W*\+ ?{_CALLING_CODE}((\D*\d){{6,}}\D*)$",
    rf"^\W*00 ?{_CALLING_CODE}([ (](\D*\d){{7,}}\D*)$",
    r"^\s*([18])([ (.-]+\d{3}[ ).-]+\d{3}[ .-]?\d\d[ -]?\d\d\s*)$",  # American and Russian trunk prefixes
)


def _byte_table(separator: int) -> bytes:
    """Letters to lower case, apostrophes to nothing, and other marks to `separator`."""
    characters = (bytes([byte]) for byte in range(256))
    return bytes(each.lower()[0] if each.isalnum() else 0 if each in b"'`" else separator for each in characters)


_SPACED = _byte_table(ord(" "))
_UNSPACED = _byte_table(0)


class _Transliteration(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.category(character) == "So":  # anyascii would spell out ® and emoji
            self[code] = " "
        elif unicodedata.name(character, "").startswith("CJK"):  # written without spaces
            self[code] = f" {anyascii(character)} "
        else:
            self[code] = anyascii(character)
        return self[code]


_TRANSLITERATION = _Transliteration()


def clean(values: pa.Array, kind: Kind) -> pa.Array:
    """The comparable form of each value; "" where nothing is left."""
    values = to_ascii(values)
    if kind is Kind.CODE:
        return _code(values)
    words = Words.split(translate(values, _SPACED))
    return _CLEANERS.get(kind, Words.joined)(words)


def name_part(names: pa.Array, kind: Kind) -> pa.Array:
    """The given name or the surname in each whole name: its first or last word, unless a comma turns them round."""
    natural = pc.replace_substring_regex(clean(names, Kind.NAME), " (jr|sr|ii|iii|iv)$", "")
    inverted = matches(names, r"^[^,]+,") & ~matches(names, r"(?i)^[^,]+,\s*(jr|sr|ii|iii|iv)\.?\s*$")
    if kind is Kind.SURNAME:
        before_comma = clean(pc.replace_substring_regex(names, ",.*", ""), kind)
        return pc.if_else(inverted, before_comma, pc.replace_substring_regex(natural, "^.* ", ""))
    after_comma = clean(pc.replace_substring_regex(names, "^[^,]*,", ""), kind)
    return pc.replace_substring_regex(pc.if_else(inverted, after_comma, natural), " .*", "")


def to_ascii(values: pa.Array) -> pa.Array:
    def transliterate(foreign: pa.Array) -> pa.Array:
        texts = foreign.to_pylist()
        return pa.array([unicodedata.normalize("NFC", text).translate(_TRANSLITERATION) for text in texts], pa.string())

    values = flat(values)
    return change_where(values, ~mask(pc.string_is_ascii(values)), transliterate)


def letters_and_digits(values: pa.Array) -> pa.Array:
    """Each value in lower-case ASCII, without spaces or marks."""
    return translate(to_ascii(values), _UNSPACED)


def _code(values: pa.Array) -> pa.Array:
    values = change_where(values, ~mask(pc.ascii_is_alnum(values)), _without_affixes)
    values = translate(values, _UNSPACED)
    # Spreadsheets drop leading zeros, and so does the international form of a phone number.
    padded = mask(pc.starts_with(values, "0")) & mask(pc.ascii_is_decimal(values))
    return change_where(values, padded, lambda codes: pc.ascii_lpad(pc.ascii_ltrim(codes, "0"), 1, "0"))


def _without_affixes(codes: pa.Array) -> pa.Array:
    """Drop dialling prefixes, and the ".0" of an integer that has passed through a float."""

    def strip(affixed: pa.Array) -> pa.Array:
        for pattern in _PHONE_PREFIXES:
            affixed = pc.replace_substring_regex(affixed, pattern, r"\2", max_replacements=1)
        return pc.replace_substring_regex(affixed, r"^(\d+)\.0$", r"\1")

    return change_where(codes, matches(codes, "|".join((*_PHONE_PREFIXES, r"^\d+\.0$"))), strip)


def _name(words: Words) -> pa.Array:
    leading = among(words.text, vocabulary.words("leading-titles")) & words.first & ~words.last
    words = words.without(leading | among(words.text, vocabulary.words("titles")))
    suffixes = vocabulary.spellings("name-suffixes")
    trailing = among(words.text, suffixes) & ~words.first
    return replace(words, text=change_where(words.text, trailing, lambda text: look_up(text, suffixes))).joined()


def _organisation(words: Words) -> pa.Array:
    spellings = vocabulary.spellings("legal-forms", "organisation-words")
    words = words.without(among(words.text, _CONNECTIVES) & ~(words.first & words.last))
    words = _with_phrases(_with_initials_joined(words), spellings)
    return words.changed(lambda text: look_up(text, spellings)).joined()


def _with_initials_joined(words: Words) -> Words:
    """Make one word of "I.B.M." and of "S. A."."""
    letter = (lengths(words.text) == 1) & mask(pc.ascii_is_alpha(words.text))
    return words.glued(letter & np.roll(letter, 1) & ~words.first)


def _address(words: Words) -> pa.Array:
    spellings = vocabulary.spellings("street-words", "address-words") | _NUMBER_SIGNS | {"p o box": "pobox"}

    def canonical(text: pa.Array) -> pa.Array:
        text = pc.replace_substring_regex(text, r"^(\d+)(st|nd|rd|th)$", r"\1")
        text = pc.replace_substring_regex(text, _COMPOUND_STREET, r"\1 \2")
        parts = Words.split(text)
        return replace(parts, text=look_up(parts.text, spellings)).without_blanks().joined()

    return _with_phrases(words, spellings).changed(canonical).joined()


def _category(words: Words) -> pa.Array:
    values = look_up(words.joined(), vocabulary.spellings("sexes"))
    # "w" is the German for female only where it stands against "m" and no "f".
    is_german = among(values, ["m"]).any() and not among(values, ["f"]).any() and len(values) <= 6
    return look_up(values, {"w": "f"}) if is_german else values


def _with_phrases(words: Words, spellings: Mapping[str, str]) -> Words:
    """Replace the spellings of several words. Few values hold one, and only those pass through Python."""
    phrases = sorted((spelling for spelling in spellings if " " in spelling), key=len, reverse=True)
    inner = among(words.text, {word for phrase in phrases for word in phrase.split()})
    suspects = words.any(inner & np.roll(inner, 1) & ~words.first)
    if not suspects.any():
        return words
    pattern = re.compile(rf"\b({'|'.join(phrases)})\b")

    def substitute(values: pa.Array) -> pa.Array:
        return pa.array([pattern.sub(lambda found: spellings[found[0]], value) for value in values.to_pylist()])

    return Words.split(change_where(words.joined(), suspects, substitute))


_CLEANERS: dict[Kind, Callable[[Words], pa.Array]] = {
    Kind.GIVEN_NAME: _name,
    Kind.SURNAME: _name,
    Kind.NAME: _name,
    Kind.ORGANISATION: _organisation,
    Kind.ADDRESS: _address,
    Kind.CATEGORY: _category,
}
