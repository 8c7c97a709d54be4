"""Chain descriptions, such as "the coach", with the names and descriptions that they refer to."""

import re
from collections import defaultdict

from reviewapp.text.coreference.chains import Chains
from reviewapp.text.coreference.phrases import DEFINITE, INDEFINITE, Phrase
from reviewapp.text.mentions import PERSON, MentionKind
from reviewapp.text.word_classes import words_of

# How many earlier phrases are considered for each.
REACH = 30
# How many sentences back "the company" may look for a name that does not say what it is.
NAME_REACH = 2

_COPULA = re.compile(
    r",?(?: \([^()]*\))?,? ?(?:is|was|are|were|am|['’]m|['’]re|['’]s|became|remains|(?:has|have|had) been|will be)"
    r"(?: (?:also|now|still|\w+ly))? "
)


def chain_appositions(chains: Chains) -> None:
    """Joe Gibbs, the coach; coach Joe Gibbs; Gibbs is a coach."""
    for index, later in enumerate(chains.phrases):
        for earlier in chains.phrases[max(index - 8, 0) : index]:
            gap = chains.between(earlier, later)
            if gap is not None and chains.can_join(earlier, later) and _equates(earlier, gap, later, chains.text):
                chains.merge(earlier, later)
                break


def _equates(earlier: Phrase, gap: str, later: Phrase, text: str) -> bool:
    if later.kind is MentionKind.PRONOUN or earlier.plural != later.plural:
        return False
    if _COPULA.fullmatch(gap):
        return True
    if earlier.kind is MentionKind.PRONOUN:
        return False
    if gap == " ":
        return earlier.kind is MentionKind.NOMINAL and later.kind is MentionKind.NAME
    in_list = text.startswith((" and ", ", and ", " or "), later.end)
    named = MentionKind.NAME in (earlier.kind, later.kind)
    return gap in (", ", " (", " — ", " – ") and (named or later.article in ("a", "an")) and not in_list


def chain_descriptions(chains: Chains) -> None:
    """A description joins the latest phrase with its head noun, or else a recent name of its type."""
    by_noun: dict[str, list[Phrase]] = defaultdict(list)
    for index, phrase in enumerate(chains.phrases):
        if phrase.kind is MentionKind.NOMINAL and phrase.words:
            options = (earlier for earlier in reversed(by_noun[phrase.head][-REACH:]) if _repeats(phrase, earlier))
            antecedent = next((earlier for earlier in options if chains.can_join(earlier, phrase)), None)
            antecedent = antecedent or _recent_name(chains, index)
            if antecedent:
                chains.merge(antecedent, phrase)
            by_noun[phrase.head].append(phrase)
        elif phrase.kind is MentionKind.NAME:
            for noun in {*phrase.roles, *(phrase.words if phrase.type != PERSON else ())}:
                by_noun[noun].append(phrase)


def _repeats(phrase: Phrase, earlier: Phrase) -> bool:
    """Whether a description adds nothing to an earlier phrase with its noun, as a new thing's would."""
    if earlier.kind is MentionKind.NAME:
        return phrase.article in DEFINITE and set(phrase.words) <= {*earlier.words, *earlier.roles}
    if phrase.article in INDEFINITE:
        return phrase.words == earlier.words and phrase.article == earlier.article
    if phrase.article in DEFINITE:
        return set(phrase.words) <= set(earlier.words)
    return phrase.words == earlier.words


def _recent_name(chains: Chains, index: int) -> Phrase | None:
    phrase = chains.phrases[index]
    nouns = words_of("title", "person_noun", "male_noun", "female_noun", "organisation_noun", "place_noun")
    if phrase.article not in DEFINITE or phrase.plural or phrase.head not in nouns or len(phrase.words) > 1:
        return None
    recent = [
        earlier
        for earlier in chains.phrases[max(index - REACH, 0) : index]
        if chains.of(earlier).names
        and earlier.type
        and phrase.sentence - earlier.sentence <= NAME_REACH
        and chains.can_join(earlier, phrase)
    ]
    return max(reversed(recent), key=lambda earlier: len(chains.of(earlier).members), default=None)
