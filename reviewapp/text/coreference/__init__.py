"""Chain the mentions within a document that refer to the same thing.

Passes run from the surest to the least sure, and each sees what the chains so far know, as in the sieve of Lee and
others (2013). Descriptions and pronouns join chains but never merge two that have names, so a wrong guess about "he"
cannot link two people.
"""

from collections.abc import Sequence

from reviewapp.text.coreference.chains import Chains
from reviewapp.text.coreference.descriptions import chain_appositions, chain_descriptions
from reviewapp.text.coreference.names import chain_names
from reviewapp.text.coreference.phrases import read_phrases
from reviewapp.text.coreference.pronouns import chain_pronouns
from reviewapp.text.mentions import Document, Mention


def chain_mentions(document: Document, mentions: Sequence[Mention]) -> list[int]:
    """A chain number for each mention, from 0 in order of first appearance in `mentions`."""
    order = sorted(range(len(mentions)), key=lambda index: (mentions[index].start, -mentions[index].end))
    chains = Chains(document.text, read_phrases(document.text, [mentions[index] for index in order]))
    for sieve in (chain_names, chain_appositions, chain_descriptions, chain_pronouns):
        sieve(chains)
    chain_of = {index: chains.of(phrase) for index, phrase in zip(order, chains.phrases, strict=True)}
    numbers: dict[int, int] = {}
    return [numbers.setdefault(id(chain_of[index]), len(numbers)) for index in range(len(mentions))]
