"""Features for which entry a name usually means: by the table's column, by its other entries, and by general knowledge.

They are the paper's "popularity", which it takes from Wikipedia's links and a search engine.
"""

import numpy as np
from scipy.sparse import csr_array

from reviewapp.matching.arrays import group_max, positions
from reviewapp.matching.results import pair_keys
from reviewapp.similarity.tokens import row_dots
from reviewapp.text.linking.candidates import Candidates
from reviewapp.text.linking.names import nearest_by_name, rows_for
from reviewapp.text.linking.terms import ALL, share_found
from reviewapp.text.linking.weights import Columns

_CITERS = 100  # entries read for each name
_LIVING = r"\bborn\b"
_PAST = r" (was|were) (an?|the) "


def prominence(pairs: Candidates) -> Columns:
    given, cited = pairs.entries.prominence[pairs.entry], pairs.background.entry_citations[pairs.entry].clip(1)
    fuller = pairs.contends & ~pairs.namesake
    share = (cited - 1) / pairs.background.query_citations[pairs.query].clip(cited)
    return {
        "prominence": given,
        "contender's prominence": given * pairs.contends,
        "most prominent": pairs.leads(given),
        "has prominence": given > 0,
        "citations": np.log(cited) / 4,
        "fuller name's citations": np.log(cited) / 4 * fuller,
        "share of citations": np.sqrt(share) * fuller,
        "usual meaning": np.sqrt(_usual_meaning(pairs)) * pairs.contends,
        "living": pairs.text_matches(_LIVING) & pairs.contends,
        "of the past": pairs.text_matches(_PAST) & pairs.contends,
    }


def well_known(pairs: Candidates) -> Columns:
    """How each entry compares with the well-known bearers of the query's name."""
    words, count = pairs.words, len(pairs.keys)
    pair, bearer = rows_for(pairs.queries.bearers.query, pairs.query)
    likeness = np.sqrt(row_dots(words.bearer, bearer, words.whole, pairs.entry[pair]))
    # "Portland, Oregon" is a well-known Portland, and "Portland, Dorset" is not.
    qualifier_fits = group_max(pair, share_found(pairs.rest, pair, words.bearer, bearer) > ALL, count, False)
    is_named_so = positions(pairs.index.synonyms, pairs.keys) >= 0
    return {
        "like a well-known bearer": group_max(pair, likeness, count, 0),
        "well-known bearer": is_named_so
        & (qualifier_fits | ~pairs.entries.qualified[pairs.entry])
        & ~pairs.about_a_name,
    }


def missing_bearer(pairs: Candidates, is_bearer: np.ndarray) -> Columns:
    """For each query, whether its name has a well-known bearer that no entry seems to be. Initials are anyone's."""
    bearers, is_acronym = pairs.queries.bearers, pairs.queries.is_acronym
    lacking = (pairs.count(is_bearer) == 0) & ~is_acronym
    return {
        "nil: lacks well-known bearer": lacking & (np.bincount(bearers.query, minlength=len(lacking)) > 0),
        "nil: lacks well-known one": lacking & (np.bincount(bearers.query, bearers.is_one, len(lacking)) > 0),
    }


def _usual_meaning(pairs: Candidates) -> np.ndarray:
    """Of the other entries that hold the query's name, about what share hold the rest of this entry's name too."""
    name, whole = pairs.words.query_name, pairs.words.whole
    query, citer = nearest_by_name(name, pairs.index.label, whole, _CITERS)
    cites = share_found(name, query, whole, citer) > ALL
    query, citer = query[cites], citer[cites]
    holders = csr_array((np.ones(len(query), np.float32), (query, citer)), (name.shape[0], whole.shape[0]))
    holders = holders @ whole.sign()
    holders.sort_indices()
    pair, term = pairs.rest.nonzero()
    if not len(pair):
        return np.zeros(len(pairs.keys))
    fewest = -group_max(pair, -holders[pairs.query[pair], term], len(pairs.keys))
    is_citer = positions(np.sort(pair_keys(query, citer)), pairs.keys) >= 0
    others = np.nan_to_num(fewest, posinf=0) - is_citer
    return others.clip(0) / (np.bincount(query, minlength=name.shape[0])[pairs.query] + 2)
