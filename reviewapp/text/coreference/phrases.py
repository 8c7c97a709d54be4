"""What a mention's own words say: its name or head noun, its number and its gender."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reviewapp.text.mentions import PERSON, Mention, MentionKind
from reviewapp.text.name_variants import GENERATIONS, Name, name_words
from reviewapp.text.tokens import tokenise
from reviewapp.text.word_classes import fold, words_of

_FORMS = {
    "i": "me my mine myself",
    "we": "us our ours ourselves",
    "you": "your yours yourself yourselves",
    "he": "him his himself",
    "she": "her hers herself",
    "it": "its itself",
    "they": "them their theirs themselves",
}
PRONOUNS = {form: base for base, forms in _FORMS.items() for form in (base, *forms.split())}
MALE, FEMALE = "he", "she"
DEFINITE = frozenset({"the", "this", "that", "these", "those"})
INDEFINITE = frozenset({"a", "an", "another", "some", "any", "no", "many", "several", "other", "one", "each", "every"})

_PLURALS = frozenset({"people", "men", "women", "children", "police", "folks", "staff", "media", "personnel"})
_CLAUSE = re.compile(r",\s(?!(?:Jr|Sr|Inc|Ltd|LLC)\b)|\s[(\[–—]|[:;]\s|\s(?:who|whom|whose|which|where|that)\s")
_LIST = re.compile(r"(?:[^,]{1,40}, ){1,20}(?:(?:[A-Z]\S* ){1,4})?(?:and|&) [A-Z]")
_MODIFIER = re.compile(r"\s(?:of|in|at|on|for|from|with|to|by|near|as|like|\w+ed (?:in|by|to|as|at|on)|\w+ing the)\s")
_POSSESSIVE = re.compile(r"\s?['’]s?$")
_QUOTATION = re.compile(r'“[^“”]{1,2000}”|(?<![^\s(])"[^"\n]{1,2000}"')


@dataclass(frozen=True, eq=False)
class Phrase:
    start: int
    end: int
    kind: MentionKind
    type: str
    sentence: int
    quotation: tuple[int, int] | None  # the one that it stands in
    written: str = ""  # a name as written, without articles and titles
    words: Name = ()  # a name's words; a description's up to its head, without the article; a pronoun's base form
    article: str = ""
    roles: Name = ()  # the titles and nouns before a name
    gender: str = ""
    plural: bool = False

    @property
    def head(self) -> str:
        return self.words[-1] if self.words else ""


def read_phrases(text: str, mentions: Sequence[Mention]) -> list[Phrase]:
    tokens = tokenise(text)
    sentence_starts = [tokens.starts[word] for word in tokens.sentence_starts]
    quotations = [match.span() for match in _QUOTATION.finditer(text)]
    phrases = []
    for mention in mentions:
        latest = bisect_right(quotations, (mention.start, 0)) - 1
        quotation = quotations[latest] if latest >= 0 and mention.end <= quotations[latest][1] else None
        sentence = bisect_right(sentence_starts, mention.start)
        phrase = Phrase(mention.start, mention.end, mention.kind, mention.type, sentence, quotation)
        phrases.append(_read(phrase, " ".join(mention.text.split()), text[max(mention.start - 20, 0) : mention.start]))
    return phrases


def _read(phrase: Phrase, text: str, before: str) -> Phrase:
    # US and IT are names.
    if (base := PRONOUNS.get(text.lower())) and (phrase.kind is not MentionKind.NAME or text[1:] == text[1:].lower()):
        gender = base if base in (MALE, FEMALE) else ""
        return replace(phrase, kind=MentionKind.PRONOUN, words=(base,), gender=gender, plural=base in ("we", "they"))
    core = _POSSESSIVE.sub("", text if _LIST.match(text) else _CLAUSE.split(text, maxsplit=1)[0])
    if phrase.kind is MentionKind.NAME:
        return _read_name(phrase, core, before)
    return _read_description(phrase, core)


def _read_description(phrase: Phrase, core: str) -> Phrase:
    words = name_words(_MODIFIER.split(core, maxsplit=1)[0])
    article = words[0] if len(words) > 1 and (words[0] in DEFINITE | INDEFINITE or words[0] in PRONOUNS) else ""
    head = words[-1] if words else ""
    plural = head in _PLURALS or (head.endswith("s") and not head.endswith(("ss", "us"))) or "and" in words
    words = words[1:] if article else words
    return replace(
        phrase, kind=MentionKind.NOMINAL, words=words, article=article, gender=_gender([head], "noun"), plural=plural
    )


def _read_name(phrase: Phrase, core: str, before: str) -> Phrase:
    pieces = core.split()
    start = _name_start(pieces, phrase.type)
    roles = name_words(" ".join(pieces[:start]) or "".join(before.split()[-1:]))[-2:]
    written = " ".join(pieces[start:])
    words = name_words(written) or (written,)
    phrase = replace(phrase, written=written, words=words, article="another" if "another" in roles else "")
    if phrase.type not in (PERSON, ""):
        return phrase
    roles = tuple(role for role in roles if role in words_of("title", "person_noun", "male_noun", "female_noun"))
    # A title settles the gender; a given name suggests it.
    gender = _gender(roles[-1:], "noun") or _gender(words[:1] if len(words) > 1 else (), "name")
    plural = phrase.type == PERSON and "and" in words
    return replace(phrase, roles=roles, gender=gender, plural=plural)


def _name_start(pieces: list[str], name_type: str) -> int:
    """How many articles, titles and descriptive words stand before the name itself."""
    folded = [fold(piece) for piece in pieces]
    start = int(len(pieces) > 1 and folded[0] == "the")
    if name_type not in (PERSON, ""):
        return start
    for index, word in enumerate(folded[:-1]):
        names_follow = pieces[index + 1][0].isupper() and folded[index + 1] not in GENERATIONS
        # After a given name, King or Judge is a surname.
        is_title = word in words_of("title") and not words_of("male_name", "female_name").intersection(folded[:index])
        if names_follow and (is_title or (word in words_of("person_noun") and name_type == PERSON)):
            start = index + 1
    return start


def _gender(words: Sequence[str], word_class: str) -> str:
    for gender, prefix in ((MALE, "male"), (FEMALE, "female")):
        if any(word in words_of(f"{prefix}_{word_class}") for word in words):
            return gender
    return ""
