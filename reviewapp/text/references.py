"""Find the English pronouns and short descriptions that may refer to a document's names."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from reviewapp.text.coreference import chain_mentions
from reviewapp.text.coreference.phrases import DEFINITE, PRONOUNS
from reviewapp.text.mentions import ORGANISATION, PERSON, PLACE, Document, Mention, MentionKind
from reviewapp.text.tokens import tokenise
from reviewapp.text.word_classes import words_of

MOST_MODIFIERS = 4

_NOUN_CLASSES = {
    PERSON: ("person_noun", "title", "male_noun", "female_noun"),
    ORGANISATION: ("organisation_noun",),
    PLACE: ("place_noun",),
}
_ARTICLES = DEFINITE | {"a", "an"}


def find_references(document: Document, names: Sequence[Mention]) -> list[Mention]:
    """Pronouns, and phrases from an article to a listed noun. None has its last word inside one of `names`."""
    tokens = tokenise(document.text)
    spans = sorted((name.start, name.end) for name in names)
    found = []
    for first, last, name_type, kind in _candidates(tokens.words):
        start, end = tokens.starts[first], tokens.ends[last]
        before = bisect_right(spans, (end, 0)) - 1
        if before < 0 or spans[before][1] <= tokens.starts[last]:
            found.append(Mention(document.id, start, end, document.text[start:end], name_type, kind))
    return found


def resolve_references(document: Document, names: Sequence[Mention]) -> list[tuple[Mention, Mention]]:
    """(pronoun or description, name) for those that are chained to a name: the chain's last before it, or its first."""
    found = find_references(document, names)
    chains = chain_mentions(document, [*names, *found])
    members = defaultdict(list)
    for name, chain in sorted(zip(names, chains, strict=False), key=lambda each: each[0].start):
        members[chain].append(name)
    return [
        (each, own[max(bisect_right(own, each.start, key=attrgetter("start")) - 1, 0)])
        for each, chain in zip(found, chains[len(names) :], strict=True)
        if (own := members.get(chain))
    ]


def _candidates(words: list[str]) -> Iterator[tuple[int, int, str, MentionKind]]:
    """The first word, the last word, the type and the kind of each."""
    noun_types = {noun: name_type for name_type, classes in _NOUN_CLASSES.items() for noun in words_of(*classes)}
    for index, word in enumerate(words):
        if word.lower() in PRONOUNS and word[1:] == word[1:].lower():
            name_type = "" if PRONOUNS[word.lower()] in ("it", "they") else PERSON
            yield index, index, name_type, MentionKind.PRONOUN
        elif word.lower() in _ARTICLES:
            head = None
            for place, following in enumerate(words[index + 1 : index + MOST_MODIFIERS + 2], index + 1):
                if following in noun_types:
                    head = place
                elif (
                    head
                    or following.lower() in words_of("function_word")
                    or not (following[0].isalnum() or following == "-")
                ):
                    break
            if head:
                yield index, head, noun_types[words[head]], MentionKind.NOMINAL
