"""Chain each pronoun with the speaker, or with the most salient earlier phrase that agrees with it.

Salience follows Lappin and Leass (1994), with a phrase's place in its sentence standing in for a parse.
"""

import math
import re

from reviewapp.text.coreference.chains import Chains, agree
from reviewapp.text.coreference.phrases import FEMALE, MALE, Phrase
from reviewapp.text.mentions import ORGANISATION, PERSON, MentionKind

# How many earlier phrases are considered for each.
REACH = 40

_SAYS = re.compile(r"\b(?:said|says|told|tells|added|asked|wrote|writes|stated|explained|replied|recalled)\b")


def chain_pronouns(chains: Chains) -> None:
    pronouns = [(index, phrase) for index, phrase in enumerate(chains.phrases) if phrase.kind is MentionKind.PRONOUN]
    for index, phrase in pronouns:
        if phrase.head in (MALE, FEMALE, "it", "they") and (antecedent := _most_salient(chains, index)):
            chains.merge(antecedent, phrase)
    # "I", "we" and "you" keep their meaning while the speaker stays the same.
    latest: dict[tuple[str, object], Phrase] = {}
    for index, phrase in pronouns:
        if phrase.head in ("i", "we", "you"):
            speaker = _speaker(chains, index)
            voice = chains.of(speaker) if speaker else phrase.quotation
            antecedent = speaker if speaker and phrase.head == "i" else latest.get((phrase.head, voice))
            if antecedent and not (chains.of(antecedent).names and chains.of(phrase).names):
                chains.merge(antecedent, phrase)
            latest[phrase.head, voice] = phrase


def _most_salient(chains: Chains, index: int) -> Phrase | None:
    pronoun = chains.phrases[index]
    options = [
        earlier
        for earlier in range(max(index - REACH, 0), index)
        if _can_mean(chains, pronoun, chains.phrases[earlier])
    ]
    best = max(options, key=lambda earlier: _salience(chains, earlier, index), default=None)
    return None if best is None else chains.phrases[best]


def _can_mean(chains: Chains, pronoun: Phrase, earlier: Phrase) -> bool:
    chain = chains.of(earlier)
    if not chains.can_join(earlier, pronoun):
        return False
    if earlier.kind is MentionKind.PRONOUN:
        return earlier.head == pronoun.head
    if pronoun.head == "they":
        return earlier.plural or chain.type == ORGANISATION
    if pronoun.head == "it":
        return not earlier.plural and chain.type != PERSON
    return not earlier.plural and agree(chain.type, PERSON)


def _salience(chains: Chains, earlier: int, index: int) -> float:
    phrase, pronoun = chains.phrases[earlier], chains.phrases[index]
    chain = chains.of(phrase)
    opens_sentence = earlier == 0 or chains.phrases[earlier - 1].sentence < phrase.sentence
    return (
        opens_sentence
        + bool(pronoun.gender and chain.gender)
        + 0.5 * (phrase.kind is MentionKind.PRONOUN)
        + 0.5 * math.log(len(chain.members))
        - 0.5 * (phrase.quotation != pronoun.quotation)
        - (pronoun.sentence - phrase.sentence)
        - 0.1 * (index - earlier)
    )


def _speaker(chains: Chains, index: int) -> Phrase | None:
    """The person outside a quotation, and nearest to it, who stands beside a verb of saying."""
    quotation = chains.phrases[index].quotation
    if quotation is None:
        return None
    speakers = [
        phrase
        for phrase in chains.phrases[max(index - REACH, 0) : index + REACH]
        if phrase.quotation is None
        and phrase.type in (PERSON, "")
        and not phrase.plural
        and (
            _SAYS.search(chains.text, phrase.end, phrase.end + 16)
            or _SAYS.search(chains.text, max(phrase.start - 10, 0), phrase.start)
        )
    ]
    return min(speakers, key=lambda phrase: max(quotation[0] - phrase.end, phrase.start - quotation[1]), default=None)
