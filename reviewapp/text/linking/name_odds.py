"""How likely two names in different documents are to mean one thing, before their contexts are compared."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from reviewapp.matching.arrays import components
from reviewapp.text.linking.name_types import is_common_name
from reviewapp.text.linking.queries import Queries
from reviewapp.text.mentions import PERSON
from reviewapp.text.name_variants import Name, acronyms, fits_person, looks_like_acronym

# Log2 odds.
_AMBIGUOUS = -3.8  # a name that many bear: only the context can join two of them
_UNRELATED = -30.0
_EXPANSION = -1.0
_VARIANT = 0.5
_SAME_PERSON = 1.5  # likelier than not, yet no automatic link without some context
_SAME = 3.0
_SAME_LONG = 5.0


@dataclass(frozen=True)
class Spelling:
    words: Name
    is_person: bool
    is_acronym: bool

    @property
    def is_ambiguous(self) -> bool:
        return is_common_name(" ".join(self.words)) or (self.is_person and len(self.words) == 1)


def spellings(queries: Queries) -> tuple[list[Spelling], np.ndarray]:
    """The distinct names in alphabetical order, and each query's. A name has the type that it is most often given."""
    names = queries.names
    cores = names.core.take(names.starts[:-1]).to_pylist()
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for core, name_type in zip(cores, queries.type, strict=True):
        types[core][name_type] += bool(name_type)
    short = {core for core, label in zip(cores, queries.label, strict=True) if looks_like_acronym(label)}
    number = {core: place for place, core in enumerate(sorted(types))}
    found = [
        Spelling(tuple(core.split()), types[core].most_common(1)[0][0] == PERSON, core in short) for core in number
    ]
    return found, np.array([number[core] for core in cores], np.int32)


def blocks(names: Sequence[Spelling]) -> np.ndarray:
    """A number for each name. Names with different numbers are unrelated."""
    keys: dict[Name, int] = {}
    short = {name.words for name in names if name.is_acronym}
    edges = [
        (place, len(names) + keys.setdefault(key, len(keys)))
        for place, name in enumerate(names)
        for key in (name.words, *([name.words[-1:]] if name.is_person else _initials(name) & short))
    ]
    first, second = np.array(edges, np.int64).reshape(-1, 2).T
    return components(first, second, len(names) + len(keys))[: len(names)]


def name_odds(names: Sequence[Spelling]) -> np.ndarray:
    """(names, names) log2 odds."""
    odds = np.diag([_same_name(name) for name in names])
    for first, second in combinations(range(len(names)), 2):
        odds[first, second] = odds[second, first] = _two_names(names[first], names[second])
    return odds


def _same_name(name: Spelling) -> float:
    if not name.words:
        return _UNRELATED
    if name.is_ambiguous:
        return _AMBIGUOUS
    return _SAME_PERSON if name.is_person else _SAME_LONG if len(name.words) > 1 else _SAME


def _two_names(one: Spelling, other: Spelling) -> float:
    if (one.is_person or other.is_person) and one.words and other.words and fits_person(one.words, other.words):
        has_given_names = all(len(each.words) > 1 and len(each.words[0]) > 2 for each in (one, other))
        return _VARIANT if has_given_names and not (one.is_ambiguous or other.is_ambiguous) else _AMBIGUOUS
    if (one.is_acronym and one.words in _initials(other)) or (other.is_acronym and other.words in _initials(one)):
        return _EXPANSION
    return _UNRELATED


def _initials(name: Spelling) -> set[Name]:
    return {(each,) for each in acronyms(name.words)}
