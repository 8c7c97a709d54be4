"""The comparisons of names that are cheap enough to make with a whole table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from reviewapp.matching.arrays import distinct
from reviewapp.matching.results import pair_keys
from reviewapp.similarity.tokens import ngram_counts, row_dots, tf_idf, word_counts
from reviewapp.tables.strings import Words, among, lengths, matches
from reviewapp.text.linking.entries import Entries
from reviewapp.text.linking.general_knowledge import base_word
from reviewapp.text.linking.names import Form, Names, equal_strings, numbered
from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.terms import share_found
from reviewapp.text.name_variants import MINOR_WORDS

_NAMESAKE_PAIRS = 1_000_000  # shared among the queries
_FEWEST_NAMESAKES = 100
_ROOT = 4  # letters that "Communist" and "Communism" are sure to share
_LONGEST_CONTRACTION = 4
_WELL_KNOWN = 1000  # names; only these are written as "Fla." with any hope of being understood


class Vectors:
    """TF-IDF vectors of the queries' names and of the entries'."""

    def __init__(self, counts: csr_array, asked: int) -> None:
        vectors = tf_idf(counts)
        self.asked, self.known = vectors[:asked], vectors[asked:]

    def cosine(self, asked: np.ndarray, known: np.ndarray) -> np.ndarray:
        return row_dots(self.asked, asked, self.known, known)

    def asked_found(self, asked: np.ndarray, known: np.ndarray) -> np.ndarray:
        return share_found(self.asked, asked, self.known, known)

    def known_found(self, asked: np.ndarray, known: np.ndarray) -> np.ndarray:
        return share_found(self.known, known, self.asked, asked)


class NameIndex:
    """`equal`, `synonyms`, `abbreviates`, `spells_out` and `contracts` are sorted keys of (query, entry) pairs."""

    def __init__(self, queries: Queries, entries: Entries) -> None:
        self.asked, self.known = asked, known = queries.names, entries.names
        self._by_prominence = np.argsort(-entries.prominence[known.owner], kind="stable")
        self._namesakes = max(_NAMESAKE_PAIRS // max(len(queries), 1), _FEWEST_NAMESAKES)
        self.core = numbered(asked.core)  # (queries' names,): those that share a number have the same vectors
        self.label = numbered(pa.array(queries.label, pa.string()))  # (queries,)
        cores = pa.concat_arrays([asked.core, known.core])
        self.trigrams = Vectors(ngram_counts(cores), len(asked))
        self.words = Vectors(word_counts(cores)[0], len(asked))
        self.roots = Vectors(word_counts(Words.split(cores).changed(_roots).joined())[0], len(asked))
        is_acronym = queries.is_acronym[asked.owner]
        is_clipped = np.array(["." in label for label in queries.label], bool)[asked.owner]
        self.equal = self._equal([asked.core], [known.core])
        bearers, own_names = queries.bearers, pc.if_else(known.form == Form.ALIAS, "", known.plain)
        self.synonyms = distinct(self._join(bearers.names, bearers.asker, own_names))
        self.abbreviates = self._equal([pc.if_else(is_acronym, asked.core, "")], _initials(known, 2))
        self.spells_out = self._equal(_initials(asked, 3), [known.core])
        self.contracts = self._contractions(np.flatnonzero(is_acronym | is_clipped))

    def name_pairs(self, query: np.ndarray, entry: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(pair, the query's name, the entry's name) for every two names of each pair."""
        pair, asked = self.asked.owned_by(query)
        place, known = self.known.owned_by(entry[pair])
        return pair[place], asked[place], known

    def _equal(self, asked: list[pa.Array], known: list[pa.Array]) -> np.ndarray:
        return distinct(np.concatenate([self._join(one, self.asked.owner, other) for one in asked for other in known]))

    def _join(self, asked: pa.Array, query: np.ndarray, known: pa.Array) -> np.ndarray:
        """Of too many namesakes, the most prominent are kept."""
        own, place = equal_strings(asked, known.take(self._by_prominence), self._namesakes)
        return pair_keys(query[own], self.known.owner[self._by_prominence[place]])

    def _contractions(self, suspects: np.ndarray) -> np.ndarray:
        """A name's first letter and a few of the rest, in order: "Fla.", "W. Va", "VW"."""
        well_known = self._by_prominence[:_WELL_KNOWN]
        names = self.known.core.take(well_known)
        short = lengths(names) <= 4 * _LONGEST_CONTRACTION
        keys = [np.empty(0, np.int64)]
        for name, core in zip(suspects, self.asked.core.take(suspects).to_pylist(), strict=True):
            if 1 < len(letters := core.replace(" ", "")) <= _LONGEST_CONTRACTION:
                found = well_known[short & matches(names, "^" + ".*".join(letters))]
                keys.append(pair_keys(np.full(len(found), self.asked.owner[name]), self.known.owner[found]))
        return distinct(np.concatenate(keys))


def _roots(words: pa.Array) -> pa.Array:
    return pa.array([base_word(word)[:_ROOT] for word in words.to_pylist()], pa.string())


def _initials(names: Names, fewest: int) -> list[pa.Array]:
    """Each name's initials, with and without its minor words and legal form; "" where there are too few."""
    plain, core = Words.split(names.plain), Words.split(names.core)
    spellings = [plain, *(words.without(among(words.text, MINOR_WORDS)) for words in (plain, core))]
    letters = (words.changed(lambda text: pc.utf8_slice_codeunits(text, 0, 1)) for words in spellings)
    initials = (pc.replace_substring(each.joined(), " ", "") for each in letters)
    return [pc.if_else(lengths(each) >= fewest, each, "") for each in initials]
