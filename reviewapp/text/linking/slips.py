"""How often a link that looks certain is wrong all the same, for a reason that no feature sees.

"Italy" may mean its football team, and "Cambridge" one that the table lacks. More evidence for the usual meaning does
not make that rarer, so a softmax alone is too sure. An entry's very name seldom slips, if it has several words and
no other entry shares it.
"""

import numpy as np

from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.ranking import Options, probabilities
from reviewapp.text.linking.weights import FEATURES
from reviewapp.text.mentions import PERSON

_VERY_NAME = ("same name", "same long name", "share of namesakes")
_RATES = np.array([0.04, 0.002])  # before any answer: for other names, and for very names
_PERSON_CHAIN, _OTHER_CHAIN = 0.01, 0.03
_WORTH = 200  # answers that those rates count as
_SURE = 0.95
_LIMITS = (0.001, 0.3)  # above a third, `discounted` would change the order of the pairs


def slip_rates(options: Options, logits: np.ndarray) -> np.ndarray:
    """(options,): among sure links of its kind, the share that answers find wrong beyond what was expected."""
    kind = (options.features[:, [FEATURES.index(name) for name in _VERY_NAME]] == 1).all(axis=1).astype(int)
    is_nil = options.features[:, FEATURES.index("nil")] > 0
    chance, wrong = probabilities(logits, options.query), options.wrong
    judged = (chance > _SURE) & ~is_nil & (wrong | options.confirmed)
    surprises, answers = (np.bincount(kind, each * judged, len(_RATES)) for each in (wrong - (1 - chance), 1))
    return ((surprises + _WORTH * _RATES) / (answers + _WORTH)).clip(*_LIMITS)[kind]


def chain_slip_rates(queries: Queries) -> np.ndarray:
    """(mentions,): how often a shorter form does not mean what the fullest name of its chain does."""
    rate = np.array([_PERSON_CHAIN if each == PERSON else _OTHER_CHAIN for each in queries.type])
    return rate[queries.of_mention] * ~queries.is_label


def discounted(chance: np.ndarray, rate: np.ndarray) -> np.ndarray:
    """Certainty becomes 1 - `rate`. Even odds and less stay as they are, and so does the best guess."""
    return chance * (1 - rate * (2 * chance - 1).clip(0))
