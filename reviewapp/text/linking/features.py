"""A feature vector for each candidate entry, and one for NIL, the answer that the table does not hold the query."""

import re

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from reviewapp.matching.arrays import chunks, in_parallel, rank_within
from reviewapp.progress import Progress
from reviewapp.similarity.name_metrics import dice
from reviewapp.similarity.tokens import row_dots, unit_rows
from reviewapp.tables.strings import among, matches
from reviewapp.text.linking import renown
from reviewapp.text.linking.background import unit
from reviewapp.text.linking.candidates import Candidates
from reviewapp.text.linking.name_types import is_common_name
from reviewapp.text.linking.terms import ALL, share_found
from reviewapp.text.linking.weights import FEATURES, Columns
from reviewapp.text.mentions import PERSON
from reviewapp.text.name_variants import MINOR_WORDS, name_words
from reviewapp.text.word_classes import words_of

_STAGE = "Comparing contexts"
_ROWS_AT_ONCE = 8192
_NEARLY_ALL = 0.9  # of a name's weight: all but a legal form
_CONTEXT = ("near cosine", "wide cosine", "company", "topic", "topic of company")
_PROPER = r"[A-Z][\w.&'-]*(?: (?:of |the |and )*[A-Z][\w.&'-]*)*"
_OTHER_NAME = re.compile(
    rf"""\b(?:known as|called|referred to as|formerly|abbreviated|or|simply|name)(?: as)?(?: the)? ["“]?({_PROPER})"""
    rf"""|[("“]({_PROPER})[)"”;,]"""
)
_JOINING_WORDS = (MINOR_WORDS - {"the", "s"}) | {"by", "from", "v"}


def feature_matrix(pairs: Candidates, progress: Progress) -> np.ndarray:
    """(pairs + queries, features): the pairs, and then each query's NIL."""
    parts = (_categories, _mentions, renown.prominence, _text, _wording, _facts, _type, renown.well_known, _rivals)
    columns = dict(pairs.names)
    for found in in_parallel(lambda part: part(pairs), parts, progress.part(0, 0.8), _STAGE):
        columns |= found
    columns |= _corroboration(pairs, columns)
    absence = _absence(pairs, columns) | renown.missing_bearer(pairs, columns["well-known bearer"])
    matrix = np.zeros((len(pairs.keys) + len(pairs.queries), len(FEATURES)), np.float32)
    _fill(matrix[: len(pairs.keys)], columns, progress.part(0.8, 0.98))
    _fill(matrix[len(pairs.keys) :], absence, progress.part(0.98, 1))
    return matrix


def _fill(matrix: np.ndarray, columns: Columns, progress: Progress) -> None:
    """A few rows at a time, which stay in the processor's cache while they are turned from columns into rows."""
    places = {FEATURES.index(name): values for name, values in columns.items()}

    def fill(rows: slice) -> None:
        block = np.zeros(matrix[rows].T.shape, np.float32)
        for place, values in places.items():
            block[place] = values[rows]
        matrix[rows] = block.T

    in_parallel(fill, chunks(len(matrix), _ROWS_AT_ONCE), progress, _STAGE)


def _rivals(pairs: Candidates) -> Columns:
    letters, namesake, query = pairs.names["trigram cosine"], pairs.namesake, pairs.query
    return {
        "share of namesakes": namesake / pairs.count(namesake).clip(1)[query],
        "only contender": pairs.contends & ~namesake & (pairs.count(pairs.contends) == 1)[query],
        "closest name": letters >= pairs.best(letters)[query] - 1e-4,
        "namesake is another": ~namesake & (pairs.count(namesake & ~pairs.about_a_name) > 0)[query],
    }


def _wording(pairs: Candidates) -> Columns:
    """Signs that an entry is only named after the query: Friends of Acme, Acme 500, The Acme."""
    asked, known = pa.array(pairs.queries.label, pa.string()).take(pairs.query), pairs.entries.label.take(pairs.entry)
    longer = np.flatnonzero(pairs.contends & ~pairs.namesake)
    after = np.zeros(len(pairs.keys), bool)
    after[longer] = list(
        map(_comes_second, asked.take(longer).to_pylist(), known.take(longer).to_pylist(), strict=True)
    )
    return {
        "named after": after,
        "adds a number": matches(known, r"\d") & ~matches(asked, r"\d"),
        "adds an article": matches(known, "^The ") & ~matches(asked, "(?i)^the "),
    }


def _comes_second(name: str, longer: str) -> bool:
    """Whether the name follows a joining word, or only qualifies the longer one, as in "Portland, Oregon"."""
    longer = re.sub("[,(]", " of ", longer)
    before, found, _ = f" {' '.join(name_words(longer))} ".partition(f" {' '.join(name_words(name))} ")
    return bool(found) and before.removesuffix(" the").rpartition(" ")[2] in _JOINING_WORDS


def _mentions(pairs: Candidates) -> Columns:
    words, query, entry = pairs.words, pairs.query, pairs.entry
    in_name = share_found(words.entry_name, entry, words.query_name, query)
    elsewhere = share_found(words.entry_name, entry, words.wide, query)
    in_text = share_found(words.query_name, query, words.text, entry)
    in_entry = share_found(words.query_name, query, words.whole, entry) > _NEARLY_ALL
    company = np.sqrt(row_dots(words.company, query, words.whole, entry))
    return {
        "name in text": in_text,
        "other name in text": in_text * ~pairs.namesake,
        "called so in text": _called_so(pairs, np.flatnonzero((in_text > _NEARLY_ALL) & ~pairs.namesake)),
        "all words in entry": in_entry & ~pairs.namesake & (np.diff(words.query_name.indptr) > 1)[query],
        "entry in document": in_name + elsewhere > ALL,
        "rest of name in document": elsewhere * (in_name > 0),
        "rest of name beside": pairs.rest_found(words.beside) * pairs.contends,
        "company": company,
        "contender's company": company * pairs.contends,
        "description in text": share_found(words.described, query, words.whole, entry),
    }


def _called_so(pairs: Candidates, suspects: np.ndarray) -> np.ndarray:
    """Whether the description gives the query's name as another name: after "known as", or in brackets or quotes."""
    listed, place = np.unique(pairs.entry[suspects], return_inverse=True)
    texts = pairs.entries.text.take(listed).to_pylist()
    given = [{name_words("".join(found)) for found in _OTHER_NAME.findall(text)} for text in texts]
    asked = [name_words(label) for label in pairs.queries.label]
    called = np.zeros(len(pairs.keys), bool)
    called[suspects] = [asked[query] in given[at] for query, at in zip(pairs.query[suspects], place, strict=True)]
    return called


def _facts(pairs: Candidates) -> Columns:
    words = pairs.words
    return {
        "facts near": share_found(words.facts, pairs.entry, words.near, pairs.query),
        "facts anywhere": share_found(words.facts, pairs.entry, words.wide, pairs.query),
        "qualified": pairs.entries.qualified[pairs.entry],
    }


def _text(pairs: Candidates) -> Columns:
    words, query, entry = pairs.words, pairs.query, pairs.entry
    # Cosines of short texts are tiny, and the first shared words say most: hence the roots.
    near, wide = (np.sqrt(row_dots(each, query, words.text, entry)) for each in (words.near, words.wide))
    return {
        "near cosine": near,
        "wide cosine": wide,
        "word dice": np.sqrt(dice(words.near, words.text)(query, entry)),
        "best text": pairs.leads(near + wide),
    }


def _type(pairs: Candidates) -> Columns:
    own, theirs = np.array(pairs.queries.type, str)[pairs.query], pairs.entry_type
    both = (own != "") & (theirs != "")
    return {
        "same type": both & (own == theirs),
        "other type": both & (own != theirs),
        "typed": theirs != "",
        "person's surname": pairs.names["surname only"] & (theirs == PERSON),
        "about a name": pairs.about_a_name,
    }


def _categories(pairs: Candidates) -> Columns:
    """The categories and topics of a document: by its words, and by the entries that its other names spell."""
    words, query, topics, stretch = pairs.words, pairs.query, pairs.background.topics, pairs.queries.stretch
    listed, place = np.unique(pairs.entry, return_inverse=True)
    share = pairs.namesake / pairs.count(pairs.namesake).clip(1)[query]
    spelt = csr_array((share, (query, place)), (len(pairs.queries), len(listed)), np.float32)
    categories, entry_topics = words.categories[listed], topics(words.whole[listed])
    company = _of_others(spelt @ categories, stretch)
    company.data[company.data < 1e-4] = 0  # rounding, which scaling to length 1 would magnify
    topic = _dots(topics(words.around), query, entry_topics, place)
    company_topic = _dots(unit(_of_others(spelt @ entry_topics, stretch)), query, entry_topics, place)
    return {
        "categories in document": share_found(categories, place, words.wide, query),
        "categories of company": row_dots(unit_rows(company), query, categories, place),
        "topic": topic,
        "contender's topic": topic * pairs.contends,
        "best topic": pairs.leads(topic),
        "topic of company": company_topic * pairs.contends,
    }


def _corroboration(pairs: Candidates, columns: Columns) -> Columns:
    """People share names, so a person's name with nothing else in its favour should be asked about."""
    support = columns["facts anywhere"] + columns["wide cosine"] + columns["categories in document"]
    is_person = np.array([each == PERSON for each in pairs.queries.type], bool)[pairs.query]
    context = _context(pairs, columns)
    rank = rank_within(pairs.query, context)
    return {
        "person by name alone": (is_person | (pairs.entry_type == PERSON)) & pairs.contends & (support == 0),
        "common name": np.array([is_common_name(each) for each in pairs.queries.label], bool)[pairs.query],
        "lead in context": (rank == 0) * (context - pairs.best(context * (rank == 1))[pairs.query]),
    }


def _absence(pairs: Candidates, columns: Columns) -> Columns:
    labels, names, contenders = pairs.queries.label, pairs.queries.names, pairs.count(pairs.contends)
    words = np.array([len(label.split()) for label in labels])
    return {
        "nil": np.ones(len(labels)),
        "nil: best name": pairs.best(columns["trigram cosine"]),
        "nil: no namesake": pairs.count(pairs.namesake) == 0,
        "nil: very name": pairs.count(columns["same name"]) > 0,
        "nil: contenders": np.log1p(contenders),
        "nil: best text": pairs.best(columns["wide cosine"] * pairs.contends),
        "nil: mean context": pairs.count(_context(pairs, columns)) / contenders.clip(1),
        "nil: best prominence": pairs.best(columns["contender's prominence"]),
        "nil: usual meaning": pairs.best(columns["usual meaning"]),
        "nil: citations": np.log1p(pairs.background.query_citations) / 4,
        "nil: known place": among(names.core.take(names.starts[:-1]), words_of("country", "place")),
        "nil: one word": words == 1,
        "nil: words": np.log(words.clip(1)),
        "nil: acronym": pairs.queries.is_acronym,
    }


def _context(pairs: Candidates, columns: Columns) -> np.ndarray:
    return np.sum([columns[name] for name in _CONTEXT], axis=0) * pairs.contends


def _of_others(rows: csr_array, stretch: np.ndarray) -> csr_array:
    """For each query, the sum of the rows of the other queries in its stretch of text."""
    member = csr_array((np.ones(len(stretch), np.float32), (stretch, np.arange(len(stretch)))))
    return (member @ rows)[stretch] - rows


def _dots(first: np.ndarray, left: np.ndarray, second: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.concatenate(
        [np.vecdot(first[left[part]], second[right[part]]) for part in chunks(len(left), _ROWS_AT_ONCE)]
    )
