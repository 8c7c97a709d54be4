"""The words of the queries and of the entries, ready to be compared."""

from dataclasses import dataclass
from typing import Self

import pyarrow as pa
from scipy.sparse import csr_array

from reviewapp.similarity.tokens import unit_rows
from reviewapp.text.linking.entries import Entries
from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.terms import rarities, term_counts, weighted, without


@dataclass(frozen=True)
class Contexts:
    """TF-IDF rows of length 1, over one vocabulary."""

    # A row for each query. The last five leave out its own name, which the name features have judged already.
    query_name: csr_array
    near: csr_array
    wide: csr_array
    company: csr_array  # the other names
    described: csr_array  # the nouns that the document calls it by
    around: csr_array  # near and wide together
    # A row for each entry.
    entry_name: csr_array
    text: csr_array
    facts: csr_array
    categories: csr_array
    whole: csr_array  # all four together

    @classmethod
    def of(cls, queries: Queries, entries: Entries) -> Self:
        of_queries = (
            pa.array(queries.label, pa.string()),
            queries.near,
            queries.wide,
            queries.company,
            queries.described,
        )
        of_entries = (entries.label, entries.text, entries.facts, entries.categories)
        name, near, wide, company, described, *known = term_counts(*of_queries, *of_entries)
        whole = sum(known[1:], known[0])
        rarity = rarities(wide, whole)
        others = (near, wide[queries.stretch], company[queries.stretch], described)
        near, wide, company, described = (weighted(without(each, name), rarity) for each in others)
        of_each_entry = (weighted(each, rarity) for each in (*known, whole))
        return cls(weighted(name, rarity), near, wide, company, described, unit_rows(near + wide), *of_each_entry)
