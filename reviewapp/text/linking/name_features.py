"""The paper's string features: equality, approximate matching, acronyms and aliases."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from reviewapp.matching.arrays import group_max, positions, rank_within
from reviewapp.matching.results import split_keys
from reviewapp.similarity.name_metrics import common_substrings, hamming, ngram_dice, skip_bigram_dice, subsequence
from reviewapp.tables.strings import mask
from reviewapp.text.linking.general_knowledge import base_word
from reviewapp.text.linking.name_index import NameIndex
from reviewapp.text.linking.name_types import given_name
from reviewapp.text.linking.names import Form
from reviewapp.text.linking.terms import ALL
from reviewapp.text.linking.weights import Columns
from reviewapp.text.name_variants import MINOR_WORDS, fits_person

_MISSPELT = 0.75  # the edit similarity from which a name may be a misspelling of another


def name_features(index: NameIndex, keys: np.ndarray, is_person: np.ndarray) -> Columns:
    """`is_person` says for each pair whether its entry may be a person."""
    pair, asked, known = index.name_pairs(*split_keys(keys))
    same = mask(pc.equal(index.asked.plain.take(asked), index.known.plain.take(known)))
    form = index.known.form[known]
    letters = index.trigrams.cosine(asked, known)
    # The rest is asked of each pair's two closest names.
    closest = rank_within(pair, letters + 2 * same - 0.01 * form) == 0
    asked, known = asked[closest], known[closest]
    return {
        "same name": group_max(pair, same & (form == Form.NAME), len(keys), False),
        "same short name": group_max(pair, same & (form == Form.SHORT), len(keys), False),
        "same alias": group_max(pair, same & (form == Form.ALIAS), len(keys), False),
        "nearest is alias": form[closest] == Form.ALIAS,
        "trigram cosine": letters[closest],
        "synonym": (positions(index.synonyms, keys) >= 0) & ~group_max(pair, same, len(keys), False),
        "abbreviates": positions(index.abbreviates, keys) >= 0,
        "spells out": positions(index.spells_out, keys) >= 0,
        "contracts": (positions(index.contracts, keys) >= 0) & (letters[closest] < 0.5),
        **_by_words(index, asked, known),
        **_by_spelling(index.asked.core.take(asked), index.known.core.take(known), is_person),
    }


def _by_words(index: NameIndex, asked: np.ndarray, known: np.ndarray) -> Columns:
    roots = index.roots.asked_found(asked, known)
    return {
        "word cosine": index.words.cosine(asked, known),
        "words found": index.words.asked_found(asked, known),
        "entry's words found": index.words.known_found(asked, known),
        "roots found": roots,
        "words clash": np.maximum(roots, index.roots.known_found(asked, known)) < ALL,
    }


def _by_spelling(asked: pa.Array, known: pa.Array, is_person: np.ndarray) -> Columns:
    coded = pa.concat_arrays([asked, known]).dictionary_encode()
    values, (left, right) = coded.dictionary, coded.indices.to_numpy().reshape(2, -1)
    words = [tuple(value.split()) for value in values.to_pylist()]
    sizes = np.array([len(each) for each in words], np.int32)
    bag = _numbered(" ".join(sorted(each)) for each in words)
    base = _numbered(" ".join(sorted(base_word(word) for word in each if word not in MINOR_WORDS)) for each in words)
    same, several = (left == right) & (sizes[left] > 0), sizes[left] > 1
    reordered = (bag[left] == bag[right]) & several
    edits = cpdist(asked.to_pylist(), known.to_pylist(), scorer=OSA.normalized_similarity)
    last = _numbered(each[-1] if each else "" for each in words)
    same_surname = is_person & (last[left] == last[right]) & (sizes[right] > 1) & ~same
    given = np.array([given_name(each) for each in words], str)
    relatives = (given[left] != given[right]) & (given[left] != "") & (given[right] != "")  # Maria and Mario
    fits = same_surname & several
    fits[fits] = [fits_person(words[one], words[other]) for one, other in zip(left[fits], right[fits], strict=True)]
    return {
        "same core": same | (reordered & is_person),  # tables often put the surname first
        "same long name": reordered,
        "same words": reordered & ~same,
        "same base words": (base[left] == base[right]) & (bag[left] != bag[right]),
        "bigram dice": ngram_dice(values, size=2)(left, right),
        "trigram dice": ngram_dice(values, size=3)(left, right),
        "skip-bigram dice": skip_bigram_dice(values)(left, right),
        "left hamming": hamming(values)(left, right),
        "right hamming": hamming(values, from_right=True)(left, right),
        "common substrings": common_substrings(values)(left, right),
        "subsequence": subsequence(values)(left, right),
        "misspelt": ((edits - _MISSPELT) / (1 - _MISSPELT)).clip(0) * (several & ~same & ~relatives),
        "fits person": fits,
        "surname only": same_surname & ~several,
    }


def _numbered(values: Iterable[str]) -> np.ndarray:
    """Equal numbers for equal strings."""
    return pa.array(values, pa.string()).dictionary_encode().indices.to_numpy()
