"""What any reader knows and a table seldom says: who or what bears a well-known name, and that French means France.

The lists are WordNet's. They stand in for the paper's Wikipedia redirects and search rankings.
"""

import gzip
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import pyarrow as pa

from reviewapp.matching.arrays import distinct
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.resource_files import RESOURCES
from reviewapp.text.linking.names import Form, Names, equal_strings
from reviewapp.text.word_classes import fold


@dataclass(frozen=True)
class Bearers:
    """The well-known people, places, bodies and so on that go by some queries' names, in the order of the queries."""

    query: np.ndarray  # (bearers,)
    is_one: np.ndarray  # (bearers,) bool: a single thing such as Tucson, and not a kind such as Hindu
    text: pa.Array  # (bearers,) its names and definition
    names: pa.Array  # (names,) all that they are called, cleaned
    asker: np.ndarray  # (names,) the query that led to each

    @classmethod
    def of(cls, asked: Names) -> Self:
        """By each query's fullest name alone: its acronym may be somebody else's too."""
        known, is_one, text = _well_known()
        query, name = equal_strings(asked.plain.take(asked.starts[:-1]), known.plain)
        query, bearer = split_keys(distinct(pair_keys(query, known.owner[name])))
        place, name = known.owned_by(bearer)
        return cls(query, is_one[bearer], text.take(bearer), known.plain.take(name), query[place])


def base_word(word: str) -> str:
    """A folded word as the noun that it comes from, in the singular: "french" is "france"."""
    singular = _singular(word)
    return _adjectives().get(singular, singular)


@cache
def _well_known() -> tuple[Names, np.ndarray, pa.Array]:
    names, is_one, definitions = zip(*_rows("well-known"), strict=True)
    written = pa.array([each.split("|") for each in names])
    owner = written.value_parent_indices().to_numpy()
    return (
        Names.of(written.flatten(), owner, np.full(len(owner), Form.NAME), len(names)),
        np.array(is_one) == "1",
        pa.array([f"{name} {definition}" for name, definition in zip(names, definitions, strict=True)]),
    )


@cache
def _adjectives() -> dict[str, str]:
    return {_singular(fold(word)): _singular(fold(name)) for word, name in _rows("adjectives")}


def _singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word[-2] == "s":
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


def _rows(name: str) -> list[list[str]]:
    text = gzip.decompress((RESOURCES / "names" / f"{name}.tsv.gz").read_bytes()).decode()
    return [line.split("\t") for line in text.splitlines()]
