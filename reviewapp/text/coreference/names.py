"""Chain names with their repeats, shorter forms and acronyms."""

import re
from collections import defaultdict
from itertools import pairwise

from reviewapp.text.coreference.chains import Chain, Chains, agree
from reviewapp.text.coreference.phrases import Phrase
from reviewapp.text.mentions import ORGANISATION, PERSON, PLACE, MentionKind
from reviewapp.text.name_variants import Name, acronyms, fits_person, looks_like_acronym, without_legal_form
from reviewapp.text.word_classes import words_of

# A word that more names share than this identifies none of them.
MOST_RIVALS = 50

_PLACE_WORDS = frozenset({"the", "of", "city", "town", "river", "mount", "mountains", "island", "islands", "ocean"})
_ALIAS = re.compile(r",? \(?(?:(?:also|better|commonly|formerly) )?(?:known as|alias|aka|a\.k\.a\.) [\"“]?")


def chain_names(chains: Chains) -> None:
    names = [phrase for phrase in chains.phrases if phrase.kind is MentionKind.NAME]
    distinct = _chain_repeats(chains, names)
    _chain_short_forms(chains, distinct)
    _chain_acronyms(chains, distinct)
    for earlier, later in pairwise(names):
        if agree(earlier.type, later.type) and _ALIAS.fullmatch(chains.between(earlier, later) or ""):
            chains.merge(earlier, later)


def _chain_repeats(chains: Chains, names: list[Phrase]) -> list[Phrase]:
    """Returns the first mention of each distinct name. Mr Shah and Mrs Shah are distinct, and so is a bare Shah.

    Types are not compared, because a tagger's slip is likelier than two things of one name.
    """
    first: dict[tuple[Name, str], Phrase] = {}
    for phrase in names:
        if phrase.article != "another":
            chains.merge(first.setdefault((phrase.words, phrase.gender), phrase), phrase)
    return list(first.values())


def _chain_short_forms(chains: Chains, distinct: list[Phrase]) -> None:
    """Fullest first, each name joins the one chain whose names it fits. If several do, it joins none."""
    holders: dict[str, list[Phrase]] = defaultdict(list)
    for phrase in sorted(distinct, key=_fullness, reverse=True):
        rivals = holders[without_legal_form(phrase.words)[-1]]
        if len(rivals) <= MOST_RIVALS:
            fitting = {chains.of(longer): longer for longer in rivals if _fits(phrase, longer, chains.of(longer))}
            if len(fitting) == 1:
                chains.merge(fitting.popitem()[1], phrase)
        for word in set(phrase.words):
            holders[word].append(phrase)


def _fullness(phrase: Phrase) -> tuple[int, int, bool]:
    return len(phrase.words), sum(map(len, phrase.words)), bool(phrase.gender)


def _fits(phrase: Phrase, longer: Phrase, chain: Chain) -> bool:
    nested = longer.start <= phrase.start < longer.end
    if nested or not agree(phrase.gender, chain.gender) or phrase.plural != chain.plural:
        return False
    if phrase.words in chain.names:
        return True
    if not agree(phrase.type, chain.type):
        return False
    name_type = phrase.type or chain.type
    fuller = [name for name in chain.names if len(name) > 1] or chain.names
    if " ".join(phrase.words) in words_of("country", "nationality") and phrase.type != PERSON:
        return False
    if name_type == PLACE:
        return any(tuple(word for word in name if word not in _PLACE_WORDS) == phrase.words for name in fuller)
    if name_type == ORGANISATION:
        return any(_shortens_organisation(phrase.words, name) for name in fuller)
    if not name_type and _is_not_personal(phrase.words, longer.words):
        return without_legal_form(longer.words) == phrase.words
    return all(fits_person(phrase.words, name) for name in fuller)


def _is_not_personal(short: Name, long: Name) -> bool:
    classes = words_of("place", "organisation_noun", "place_noun", "legal_form", "function_word")
    return " ".join(short) in classes or " ".join(long) in classes or not classes.isdisjoint(set(long) - set(short))


def _shortens_organisation(short: Name, long: Name) -> bool:
    """Acme for Acme Tools Ltd, or Red Sox for Boston Red Sox; but not Acme Ltd for Acme Tools Ltd, or for Acme Inc."""
    if without_legal_form(long) == short:
        return True
    if without_legal_form(short) != short or " ".join(short) in words_of("place"):
        return False
    long, complete = without_legal_form(long), not words_of("organisation_noun").isdisjoint(short)
    if long[: len(short)] == short:
        return not complete or long[len(short)] in ("of", "for")
    dropped = long[: -len(short)]
    return (
        long[-len(short) :] == short and (complete or len(short) > 1) and words_of("function_word").isdisjoint(dropped)
    )


def _chain_acronyms(chains: Chains, distinct: list[Phrase]) -> None:
    spelled_out: dict[str, dict[Chain, Phrase]] = defaultdict(dict)
    for phrase in distinct:
        for acronym in acronyms(phrase.words):
            spelled_out[acronym].setdefault(chains.of(phrase), phrase)
    for phrase in distinct:
        if looks_like_acronym(phrase.written):
            meanings = list(spelled_out["".join(phrase.words)].values())[:MOST_RIVALS]
            defined = [full for full in meanings if chains.between(full, phrase) == " ("]
            meanings = defined or [full for full in meanings if (full.type == PERSON) == (phrase.type == PERSON)]
            if len(meanings) == 1:
                chains.merge(meanings[0], phrase)
