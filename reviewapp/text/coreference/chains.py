"""The chains of one document while they are being built."""

from dataclasses import dataclass

from reviewapp.text.coreference.phrases import Phrase
from reviewapp.text.mentions import MentionKind
from reviewapp.text.name_variants import Name


@dataclass(eq=False)
class Chain:
    members: list[Phrase]
    names: set[Name]
    type: str
    gender: str
    plural: bool


def agree(one: str, other: str) -> bool:
    """Whether two types or two genders can be the same; "" is unknown."""
    return one == other or not one or not other


class Chains:
    """`phrases` are in the order of `text`, the longer first. Each starts in a chain of its own."""

    def __init__(self, text: str, phrases: list[Phrase]) -> None:
        self.text, self.phrases = text, phrases
        self._chain = {
            phrase: Chain(
                [phrase],
                {phrase.words} if phrase.kind is MentionKind.NAME else set(),
                phrase.type,
                phrase.gender,
                phrase.plural,
            )
            for phrase in phrases
        }

    def of(self, phrase: Phrase) -> Chain:
        return self._chain[phrase]

    def merge(self, one: Phrase, other: Phrase) -> None:
        small, large = sorted((self.of(one), self.of(other)), key=lambda chain: len(chain.members))
        if small is large:
            return
        large.members.extend(small.members)
        large.names |= small.names
        large.type, large.gender = large.type or small.type, large.gender or small.gender
        self._chain.update(dict.fromkeys(small.members, large))

    def can_join(self, one: Phrase, other: Phrase) -> bool:
        """Whether weak evidence may merge these: they agree, neither holds the other, and at most one has a name."""
        first, second = self.of(one), self.of(other)
        return (
            not (first.names and second.names)
            and agree(first.type, second.type)
            and agree(first.gender, second.gender)
            and (one.end <= other.start or other.end <= one.start)
        )

    def between(self, earlier: Phrase, later: Phrase) -> str | None:
        """The text that parts two close phrases."""
        return self.text[earlier.end : later.start] if 0 <= later.start - earlier.end <= 120 else None
