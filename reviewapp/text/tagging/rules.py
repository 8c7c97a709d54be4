"""The rule-based tagger: the paper's equations 1 and 2, widened. It needs no training and knows only English."""

import re

import numpy as np

from reviewapp.text.mentions import ORGANISATION, PERSON, PLACE
from reviewapp.text.tagging import lattice
from reviewapp.text.tagging.corpus import Corpus, Span
from reviewapp.text.tagging.words import Words

# Each word becomes one letter, and the rules are regular expressions over those. A capitalised word is X, unless it is
# in one of these classes; the last that fits holds.
_LETTERS = {
    "A": ("nationality", "calendar"),
    "P": ("place_noun",),
    "O": ("organisation_noun",),
    "G": ("female_name", "male_name"),
    "K": ("organisation",),
    "L": ("country", "place"),
    "T": ("title",),
    "F": ("legal_form",),
}
_JOINERS = {"of": "o", "for": "o", "and": "&", "&": "&", ",": ","}
_RULES = (
    (ORGANISATION, "([XGLKAPOT]{1,8}(?:&[XGLKAPO]{1,4})?,?F)"),  # equation 2: Bath and Body Works, LLC
    (ORGANISATION, "([XGLKAP]{0,6}O{1,3}o[XGLKAPO]{1,4}|[XGLKAP]{1,6}O+)"),  # Bank of England, Durham University
    (PERSON, "T([GX][GXvL]{0,4}(?<!v))"),  # equation 1: Dr. Lise Meitner
    (PLACE, "([XGLA]{1,4}P|Po?[XGL]{1,3})"),  # Hudson Bay, Gulf of Mexico
    (PERSON, "(G[GXv]{0,4}(?<!v))"),  # Ludwig van Beethoven
    (ORGANISATION, "(K+)"),
    (PLACE, "(L+)"),
)
_PATTERN = re.compile("|".join(pattern for _, pattern in _RULES))
_DOUBT = -3.0


class RuleTagger:
    types = (PLACE, ORGANISATION, PERSON)
    transitions = np.zeros((lattice.tag_count(types),) * 2)

    def scores(self, corpus: Corpus) -> np.ndarray:
        scores = np.full((len(corpus), len(self.transitions)), _DOUBT)
        scores[np.arange(len(corpus)), lattice.to_tags(_matches(corpus), self.types, len(corpus))] = 0
        return scores


def _matches(corpus: Corpus) -> list[Span]:
    letters = _letters(Words(corpus))
    starts = np.flatnonzero(corpus.opens_sentence).tolist()
    return [
        Span(*match.span(match.lastindex), _RULES[match.lastindex - 1][0])
        for start, end in zip(starts, [*starts[1:], len(corpus)], strict=True)
        for match in _PATTERN.finditer(letters, start, end)
        if match.lastindex
    ]


def _letters(words: Words) -> str:
    letters = np.array([_JOINERS.get(word, ".") for word in words.folded])[words.corpus.codes]
    letters[words.among("particle")] = "v"
    letters[words.in_run] = "X"
    for letter, classes in _LETTERS.items():
        letters[words.in_run & words.among(*classes)] = letter
    return "".join(letters.tolist())
