"""A feature vector for each candidate entry, and one for NIL, the answer that the table does not hold the query."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from reviewapp.matching.arrays import chunks, group_max
from reviewapp.matching.results import split_keys
from reviewapp.similarity.name_metrics import dice
from reviewapp.similarity.tokens import row_dots, unit_rows
from reviewapp.tables.strings import among, matches
from reviewapp.text.linking.background import Background, unit
from reviewapp.text.linking.contexts import Contexts
from reviewapp.text.linking.entries import Entries
from reviewapp.text.linking.name_features import name_features
from reviewapp.text.linking.name_index import NameIndex
from reviewapp.text.linking.name_types import guess_type, is_common_name
from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.terms import share_found
from reviewapp.text.linking.weights import Columns, as_matrix
from reviewapp.text.mentions import PERSON
from reviewapp.text.name_variants import looks_like_acronym
from reviewapp.text.word_classes import words_of

_CONTENDER = 0.7  # the share of a query's words that an entry's name must hold for it to be a serious rival
_ABOUT_A_NAME = r"^.{0,80}(surname|given name|family name|refer to|the name of)"


@dataclass(frozen=True)
class Features:
    """The features of some (query, entry) pairs. Several compare a pair with the others of its query."""

    queries: Queries
    entries: Entries
    words: Contexts
    index: NameIndex
    background: Background
    keys: np.ndarray

    def matrix(self) -> np.ndarray:
        """(pairs + queries, features): the pairs, and then each query's NIL."""
        parts = (self._mentions, self._facts, self._text, self._type, self._prominence, self._categories)
        columns = self.names | {name: values for part in parts for name, values in part().items()}
        columns |= self._rivals() | self._corroboration(columns)
        return np.vstack([as_matrix(columns, len(self.keys)), as_matrix(self._absence(columns), len(self.queries))])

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
        return name_features(self.index, self.keys, np.isin(self.entry_type, (PERSON, "")))

    @cached_property
    def namesake(self) -> np.ndarray:
        return self.names["same core"]

    @cached_property
    def contends(self) -> np.ndarray:
        names = self.names
        is_variant = names["abbreviates"] | names["fits person"] | (names["misspelt"] > 0.5)
        return (names["words found"] >= _CONTENDER) | is_variant

    def _rivals(self) -> Columns:
        letters = self.names["trigram cosine"]
        return {
            "share of namesakes": self.namesake / self._count(self.namesake).clip(1)[self.query],
            "only contender": self.contends & ~self.namesake & (self._count(self.contends) == 1)[self.query],
            "closest name": letters >= self._best(letters)[self.query] - 1e-4,
            "namesake is another": ~self.namesake & (self._count(self.namesake) > 0)[self.query],
        }

    def _mentions(self) -> Columns:
        words, query, entry = self.words, self.query, self.entry
        in_name = share_found(words.entry_name, entry, words.query_name, query)
        elsewhere = share_found(words.entry_name, entry, words.wide, query)
        in_text = share_found(words.query_name, query, words.text, entry)
        company = np.sqrt(row_dots(words.company, query, words.whole, entry))
        return {
            "name in text": in_text,
            "other name in text": in_text * ~self.namesake,
            "entry in document": in_name + elsewhere > 0.99,
            "rest of name in document": elsewhere * (in_name > 0),
            "company": company,
            "contender's company": company * self.contends,
            "description in text": share_found(words.described, query, words.whole, entry),
        }

    def _facts(self) -> Columns:
        return {
            "facts near": share_found(self.words.facts, self.entry, self.words.near, self.query),
            "facts anywhere": share_found(self.words.facts, self.entry, self.words.wide, self.query),
            "qualified": self.entries.qualified[self.entry],
        }

    def _text(self) -> Columns:
        words, query, entry = self.words, self.query, self.entry
        # Cosines of short texts are tiny, and the first shared words say most: hence the roots.
        near, wide = (np.sqrt(row_dots(each, query, words.text, entry)) for each in (words.near, words.wide))
        return {
            "near cosine": near,
            "wide cosine": wide,
            "word dice": np.sqrt(dice(words.near, words.text)(query, entry)),
            "best text": self._leads(near + wide),
        }

    def _type(self) -> Columns:
        own = np.array(self.queries.type, str)[self.query]
        both = (own != "") & (self.entry_type != "")
        return {
            "same type": both & (own == self.entry_type),
            "other type": both & (own != self.entry_type),
            "typed": self.entry_type != "",
            "person's surname": self.names["surname only"] & (self.entry_type == PERSON),
            "about a name": matches(self.entries.text.take(self.entry), _ABOUT_A_NAME),
        }

    def _prominence(self) -> Columns:
        prominence, cited = self.entries.prominence[self.entry], self.background.entry_citations[self.entry].clip(1)
        fuller = self.contends & ~self.namesake
        return {
            "prominence": prominence,
            "contender's prominence": prominence * self.contends,
            "most prominent": self._leads(prominence),
            "has prominence": prominence > 0,
            "citations": np.log(cited) / 4,
            "fuller name's citations": np.log(cited) / 4 * fuller,
            "share of citations": np.sqrt((cited - 1) / self.background.query_citations[self.query].clip(cited))
            * fuller,
        }

    def _categories(self) -> Columns:
        """The categories and topics of a document: by its words, and by the entries that its other names spell."""
        words, query, entry, topics = self.words, self.query, self.entry, self.background.topics
        listed, place = np.unique(entry, return_inverse=True)
        share = self.namesake / self._count(self.namesake).clip(1)[query]
        spelt = csr_array((share, (query, place)), (len(self.queries), len(listed)), np.float32)
        categories, entry_topics = words.categories[listed], topics(words.whole[listed])
        company = self._of_others(spelt @ categories)
        company.data[company.data < 1e-4] = 0  # rounding, which scaling to length 1 would magnify
        topic = _dots(topics(words.around), query, entry_topics, place)
        company_topic = _dots(unit(self._of_others(spelt @ entry_topics)), query, entry_topics, place)
        return {
            "categories in document": share_found(categories, place, words.wide, query),
            "categories of company": row_dots(unit_rows(company), query, categories, place),
            "topic": topic,
            "contender's topic": topic * self.contends,
            "best topic": self._leads(topic),
            "topic of company": company_topic * self.contends,
        }

    def _corroboration(self, columns: Columns) -> Columns:
        """People share names, so a person's name with nothing else in its favour should be asked about."""
        support = columns["facts anywhere"] + columns["wide cosine"] + columns["categories in document"]
        is_person = np.array([each == PERSON for each in self.queries.type], bool)[self.query]
        return {
            "person by name alone": (is_person | (self.entry_type == PERSON)) & self.contends & (support == 0),
            "common name": np.array([is_common_name(each) for each in self.queries.label], bool)[self.query],
        }

    def _absence(self, columns: Columns) -> Columns:
        labels, names = self.queries.label, self.queries.names
        return {
            "nil": np.ones(len(labels)),
            "nil: best name": self._best(columns["trigram cosine"]),
            "nil: no namesake": self._count(self.namesake) == 0,
            "nil: very name": self._count(columns["same name"]) > 0,
            "nil: contenders": np.log1p(self._count(self.contends)),
            "nil: best text": self._best(columns["wide cosine"] * self.contends),
            "nil: best prominence": self._best(columns["contender's prominence"]),
            "nil: citations": np.log1p(self.background.query_citations) / 4,
            "nil: known place": among(names.core.take(names.starts[:-1]), words_of("country", "place")),
            "nil: one word": np.array([len(label.split()) == 1 for label in labels]),
            "nil: acronym": np.array([looks_like_acronym(label) for label in labels]),
        }

    def _count(self, flags: np.ndarray) -> np.ndarray:
        return np.bincount(self.query, flags, len(self.queries))

    def _best(self, values: np.ndarray) -> np.ndarray:
        return group_max(self.query, values, len(self.queries), 0)

    def _leads(self, values: np.ndarray) -> np.ndarray:
        return self.contends & (values > 0) & (values == self._best(values * self.contends)[self.query])

    def _of_others(self, rows: csr_array) -> csr_array:
        """For each query, the sum of the rows of the other queries in its stretch of text."""
        stretch = self.queries.stretch
        member = csr_array((np.ones(len(stretch), np.float32), (stretch, np.arange(len(stretch)))))
        return (member @ rows)[stretch] - rows


def _dots(first: np.ndarray, left: np.ndarray, second: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.concatenate([np.vecdot(first[left[part]], second[right[part]]) for part in chunks(len(left))])
