"""Documents, and the stretches of them that refer to people, organisations and places."""

from dataclasses import dataclass
from enum import StrEnum

PERSON, ORGANISATION, PLACE = "PER", "ORG", "LOC"
READ_BUT = "It was read, but"  # opens a note on a document that is listed with the unread ones all the same

_TYPE_WORDS = {
    PERSON: "per person people individual human",
    ORGANISATION: "org organisation organization company business entity institution agency",
    PLACE: "loc gpe location place city town country region",
}
TYPE_SPELLINGS = {word: name_type for name_type, words in _TYPE_WORDS.items() for word in words.split()}


@dataclass(frozen=True)
class Document:
    """A text. Every offset counts Python characters of `text`."""

    id: str
    text: str


class MentionKind(StrEnum):
    NAME = "name"
    NOMINAL = "nominal"
    PRONOUN = "pronoun"


@dataclass(frozen=True)
class Mention:
    """`text` is `document.text[start:end]`; `type` is PER, ORG, LOC, a type of the user's own, or "" if unknown."""

    document: str
    start: int
    end: int
    text: str
    type: str = ""
    kind: MentionKind = MentionKind.NAME


@dataclass(frozen=True)
class Correction:
    """A user's word on a span: it is a name of this type ("" if not said), or with `type=None` it is no name.

    Moving a mention's edges is one correction, of the new span. Where corrections overlap, the later one holds.
    """

    document: str
    start: int
    end: int
    type: str | None
