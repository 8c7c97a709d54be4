"""The paper's string features: equality, approximate matching, acronyms and aliases."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from reviewapp.matching.arrays import chunks, coded, group_max, in_parallel, positions, rank_within
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.progress import Progress
from reviewapp.similarity.name_metrics import common_substrings, hamming, ngram_dice, skip_bigram_dice, subsequence
from reviewapp.tables.strings import mask
from reviewapp.text.linking.general_knowledge import base_word
from reviewapp.text.linking.name_index import NameIndex
from reviewapp.text.linking.name_types import given_name
from reviewapp.text.linking.names import Form, numbered
from reviewapp.text.linking.terms import ALL
from reviewapp.text.linking.weights import Columns
from reviewapp.text.name_variants import MINOR_WORDS, fits_person

_MISSPELT = 0.75  # the edit similarity from which a name may be a misspelling of another
_PAIRS_AT_ONCE = 500_000


def name_features(index: NameIndex, keys: np.ndarray, is_person: np.ndarray, progress: Progress) -> Columns:
    """`is_person` says for each pair whether its entry may be a person."""
    pair, asked, known = index.name_pairs(*split_keys(keys))
    same = mask(pc.equal(index.asked.plain.take(asked), index.known.plain.take(known)))
    form = index.known.form[known]
    letters = index.trigrams.cosine(asked, known)
    # The rest is asked of each pair's two closest names.
    closest = rank_within(pair, letters + 2 * same - 0.01 * form) == 0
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
        **_by_distinct_names(index, asked[closest], known[closest], is_person, progress),
    }


def _by_distinct_names(
    index: NameIndex, asked: np.ndarray, known: np.ndarray, is_person: np.ndarray, progress: Progress
) -> Columns:
    """A name that many documents hold is compared with each entry once."""
    keys, place = coded(pair_keys(index.core[asked], known))
    example = np.empty(len(keys), np.int64)
    example[place] = np.arange(len(place))

    def compare(chunk: slice) -> Columns:
        pairs = example[chunk]
        cores = index.asked.core.take(asked[pairs]), index.known.core.take(known[pairs])
        return _by_words(index, asked[pairs], known[pairs]) | _by_spelling(*cores, is_person[pairs])

    parts = in_parallel(compare, chunks(len(keys), _PAIRS_AT_ONCE), progress, "Comparing names")
    return {name: np.concatenate([part[name] for part in parts])[place] for name in parts[0]}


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
    encoded = pa.concat_arrays([asked, known]).dictionary_encode()
    values, (left, right) = encoded.dictionary, encoded.indices.to_numpy().reshape(2, -1)
    written = values.to_numpy(zero_copy_only=False)
    words = [tuple(value.split()) for value in written]
    sizes = np.array([len(each) for each in words], np.int32)
    bag = _numbered(" ".join(sorted(each)) for each in words)
    base = _numbered(" ".join(sorted(base_word(word) for word in each if word not in MINOR_WORDS)) for each in words)
    same, several = (left == right) & (sizes[left] > 0), sizes[left] > 1
    reordered = (bag[left] == bag[right]) & several
    edits = cpdist(written[left], written[right], scorer=OSA.normalized_similarity)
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
    return numbered(pa.array(values, pa.string()))
