"""The words of the queries and of the entries, ready to be compared."""

from dataclasses import dataclass
from typing import Self

import pyarrow as pa
from scipy.sparse import csr_array

from reviewapp.similarity.tokens import unit_rows
from reviewapp.text.linking.abbreviations import annotated
from reviewapp.text.linking.entries import Entries
from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.terms import rarities, term_counts, weighted, without


@dataclass(frozen=True)
class Contexts:
    """TF-IDF rows of length 1, over one vocabulary."""

    # A row for each query. All but the first leave out its own name, which the name features have judged already.
    query_name: csr_array
    beside: csr_array
    near: csr_array
    wide: csr_array
    company: csr_array  # the other names
    described: csr_array  # the nouns that the document calls it by
    around: csr_array  # near and wide together
    # A row for each of the queries' well-known bearers, again without the query's name.
    bearer: csr_array
    # A row for each entry.
    entry_name: csr_array
    text: csr_array
    facts: csr_array
    categories: csr_array
    whole: csr_array  # all four together

    @classmethod
    def of(cls, queries: Queries, entries: Entries) -> Self:
        names = annotated(pa.array(queries.label, pa.string()))
        passages = (annotated(each) for each in (queries.beside, queries.near, queries.wide))
        of_queries = (names, *passages, queries.company, queries.described)
        of_entries = (entries.label, entries.text, entries.facts, entries.categories)
        counts = term_counts(*of_queries, queries.bearers.text, *of_entries)
        name, beside, near, wide, company, described, bearer, *known = counts
        whole = sum(known[1:], known[0])
        rarity = rarities(wide, whole)
        others = (beside, near, wide[queries.stretch], company[queries.stretch], described)
        beside, near, wide, company, described = (weighted(without(each, name), rarity) for each in others)
        bearer = weighted(without(bearer, name[queries.bearers.query]), rarity)
        of_each_query = (weighted(name, rarity), beside, near, wide, company, described, unit_rows(near + wide))
        return cls(*of_each_query, bearer, *(weighted(each, rarity) for each in (*known, whole)))
