"""The features by group, and the weights with which ranking starts before there is any answer.

A weight is in the SVM's units, where a lead of 1 over a rival is the margin. Those at 0 wait for answers.
"""

from enum import StrEnum

import numpy as np


class Group(StrEnum):
    """The paper's groups, and one for what reviewers have said of the same name. Users see these words."""

    BASELINE = "name"
    STRING = "spelling"
    ACRONYM = "acronym"
    ALIAS = "alias"
    MENTIONS = "other names"
    FACTS = "facts"
    TEXT = "description"
    TYPE = "type"
    PROMINENCE = "prominence"
    CATEGORIES = "categories"
    ABSENCE = "signs of absence"
    ANSWERS = "earlier answers"


_WEIGHTS: dict[Group, dict[str, float]] = {
    Group.BASELINE: {
        "nil": 2.3,
        "same name": 0.4,
        "same short name": 0.0,
        "same core": 0.1,
        "same long name": 0.3,
        "share of namesakes": 0.3,
        "trigram cosine": 0.5,
        "word cosine": 0.3,
    },
    Group.STRING: {
        "bigram dice": 0.1,
        "trigram dice": 0.0,
        "skip-bigram dice": 0.0,
        "left hamming": 0.1,
        "right hamming": 0.1,
        "common substrings": 0.1,
        "subsequence": 0.3,
        "misspelt": 1.0,
        "same words": 0.9,
        "same base words": 0.5,
        "words found": 0.0,
        "roots found": 0.2,
        "entry's words found": 0.0,
        "words clash": -0.2,
        "fits person": 0.8,
        "surname only": 0.2,
        "only contender": 0.4,
        "closest name": 0.2,
        "namesake is another": -0.1,
        "named after": -0.9,
        "adds a number": -0.3,
        "adds an article": -0.4,
    },
    Group.ACRONYM: {"abbreviates": 1.3, "spells out": 1.0, "contracts": 0.4},
    Group.ALIAS: {
        "same alias": 0.2,
        "nearest is alias": -0.2,
        "synonym": 0.5,
        "called so in text": 0.8,
        "well-known bearer": 0.2,
    },
    Group.MENTIONS: {
        "name in text": 0.1,
        "other name in text": 0.5,
        "all words in entry": 0.4,
        "entry in document": 0.2,
        "rest of name in document": 0.2,
        "rest of name beside": 0.5,
        "company": 0.3,
        "contender's company": 0.3,
        "description in text": 0.2,
    },
    Group.FACTS: {"facts near": 0.4, "facts anywhere": 0.5, "qualified": -0.2, "person by name alone": -0.4},
    Group.TEXT: {"near cosine": 0.4, "wide cosine": 0.5, "word dice": 0.0, "best text": 0.1},
    Group.TYPE: {"same type": 0.1, "other type": -0.4, "typed": 0.1, "person's surname": 0.3, "about a name": -0.3},
    Group.PROMINENCE: {
        "prominence": 0.3,
        "contender's prominence": 0.2,
        "most prominent": 0.2,
        "has prominence": -0.2,
        "citations": 0.2,
        "fuller name's citations": 0.3,
        "share of citations": 0.3,
        "usual meaning": 0.4,
        "like a well-known bearer": 0.5,
        "living": 0.0,
        "of the past": 0.0,
        "common name": -0.3,
    },
    Group.CATEGORIES: {
        "categories in document": 0.3,
        "categories of company": 0.3,
        "topic": 0.4,
        "contender's topic": 0.4,
        "best topic": 0.1,
        "topic of company": 0.2,
        "lead in context": 0.2,
    },
    Group.ABSENCE: {
        "nil: best name": 0.3,
        "nil: no namesake": 0.1,
        "nil: very name": 0.0,
        "nil: contenders": 0.1,
        "nil: best text": 0.0,
        "nil: mean context": 0.0,
        "nil: best prominence": 0.0,
        "nil: usual meaning": -0.2,
        "nil: lacks well-known bearer": 0.2,
        "nil: lacks well-known one": 0.4,
        "nil: citations": 0.2,
        "nil: known place": 0.3,
        "nil: one word": -0.1,
        "nil: words": 0.0,
        "nil: acronym": 0.0,
    },
    Group.ANSWERS: {"confirmed for name": 1.0, "refused for name": -0.8},
}

FEATURES = tuple(name for weights in _WEIGHTS.values() for name in weights)
GROUPS = tuple(group for group, weights in _WEIGHTS.items() for _ in weights)
START = np.array([weight for weights in _WEIGHTS.values() for weight in weights.values()])

Columns = dict[str, np.ndarray]
