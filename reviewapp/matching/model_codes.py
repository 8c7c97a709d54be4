"""Codes inside titles, such as a product's model number.

In one file a thing's variants read more alike than two listings of it do, and there are no rivals to show that up. A
code that hardly any other record has tells the two apart.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from reviewapp.matching.results import Records
from reviewapp.matching.settings import Field
from reviewapp.matching.values import field_values
from reviewapp.similarity.tokens import document_frequencies, row_dots
from reviewapp.tables.strings import lengths, matches

_SHORTEST = 5  # characters; years and most sizes are shorter


class ModelCodes:
    def __init__(self, field: Field, source: Records, numbers: Sequence[np.ndarray]) -> None:
        """`numbers` are as for `field_values`. Cleaning would part "DSC-W120" in two, so the titles are read again."""
        table = source.table
        for name in field.left.names:
            closed_up = pc.replace_substring_regex(table[name], r"[-/._]", "")
            table = table.set_column(table.column_names.index(name), name, closed_up)
        titles = field_values(field, [replace(source, table=table)], numbers)
        counts, words = titles.words
        is_code = matches(words, r"\d") & (lengths(words) >= _SHORTEST)
        rarity = is_code / np.maximum(document_frequencies(counts, titles.counts) - 1, 1)
        self._holds = csr_array(counts.sign())
        self._rarity = csr_array(self._holds.multiply(rarity.astype(np.float32)))
        self._title, self._totals = titles.codes[0], self._rarity.sum(1)

    def agreement(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """From 1, where two records share a code that no third has, to -1, where each has a rare one of its own."""
        found = np.zeros(len(first), np.float32)
        both = np.flatnonzero((self._title[first] >= 0) & (self._title[second] >= 0))
        ours, theirs = self._title[first[both]], self._title[second[both]]
        shared = row_dots(self._rarity, ours, self._holds, theirs)
        own = np.minimum(self._totals[ours], self._totals[theirs]) - shared
        found[both] = np.minimum(shared, 1) - np.minimum(own, 1)
        return found
