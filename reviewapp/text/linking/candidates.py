"""Some (query, entry) pairs, and what several groups of features need to know of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from reviewapp.matching.arrays import group_max
from reviewapp.matching.results import split_keys
from reviewapp.progress import Progress
from reviewapp.similarity.tokens import unit_rows
from reviewapp.tables.strings import matches
from reviewapp.text.linking.background import Background
from reviewapp.text.linking.contexts import Contexts
from reviewapp.text.linking.entries import Entries
from reviewapp.text.linking.name_features import name_features
from reviewapp.text.linking.name_index import NameIndex
from reviewapp.text.linking.name_types import guess_type
from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.terms import share_found, without
from reviewapp.text.linking.weights import Columns
from reviewapp.text.mentions import PERSON

_CONTENDER = 0.7  # the share of a query's words that an entry's name must hold for it to be a serious rival
_ABOUT_A_NAME = r"^.{0,80}(surname|given name|family name|refer|the name of)\b"


@dataclass(frozen=True)
class Candidates:
    """Unless its docstring says otherwise, each property has an item for each of the sorted `keys`."""

    queries: Queries
    entries: Entries
    words: Contexts
    index: NameIndex
    background: Background
    keys: np.ndarray
    progress: Progress  # of `names`, which is the slow one

    @cached_property
    def query(self) -> np.ndarray:
        return split_keys(self.keys)[0]

    @cached_property
    def entry(self) -> np.ndarray:
        return split_keys(self.keys)[1]

    @cached_property
    def entry_type(self) -> np.ndarray:
        listed, place = np.unique(self.entry, return_inverse=True)
        known = (each.take(listed).to_pylist() for each in (self.entries.type, self.entries.label, self.entries.text))
        return np.array([given or guess_type(name, text) for given, name, text in zip(*known, strict=True)], str)[place]

    @cached_property
    def names(self) -> Columns:
        return name_features(self.index, self.keys, np.isin(self.entry_type, (PERSON, "")), self.progress)

    @cached_property
    def namesake(self) -> np.ndarray:
        return self.names["same core"]

    @cached_property
    def contends(self) -> np.ndarray:
        names = self.names
        is_variant = names["abbreviates"] | names["fits person"] | (names["misspelt"] > 0.5)
        return (names["words found"] >= _CONTENDER) | is_variant

    @cached_property
    def about_a_name(self) -> np.ndarray:
        """Whether the entry only explains a name or lists its bearers, as those of a reference work may."""
        return self.text_matches(_ABOUT_A_NAME)

    @cached_property
    def rest(self) -> csr_array:
        """Unit rows of the terms that the entry's name has beyond the query's: "Oregon" for Portland."""
        return unit_rows(without(self.words.entry_name[self.entry], self.words.query_name[self.query]))

    def rest_found(self, texts: csr_array) -> np.ndarray:
        """The share of `rest` that the query's row of `texts` holds."""
        return share_found(self.rest, np.arange(len(self.keys)), texts, self.query)

    def text_matches(self, pattern: str) -> np.ndarray:
        listed, place = np.unique(self.entry, return_inverse=True)
        return matches(self.entries.text.take(listed), pattern)[place]

    def count(self, values: np.ndarray) -> np.ndarray:
        """(queries,) sums."""
        return np.bincount(self.query, values, len(self.queries))

    def best(self, values: np.ndarray) -> np.ndarray:
        """(queries,) maxima, or 0."""
        return group_max(self.query, values, len(self.queries), 0)

    def leads(self, values: np.ndarray) -> np.ndarray:
        """Whether the pair has the highest value of its query's contenders."""
        return self.contends & (values > 0) & (values == self.best(values * self.contends)[self.query])
