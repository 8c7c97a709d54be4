"""Whole records as text, for tables whose wording does not keep to its columns."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, hstack

from reviewapp.matching.arrays import distinct, in_parallel
from reviewapp.matching.candidates import ordered_keys
from reviewapp.matching.combination import joined
from reviewapp.matching.neighbours import nearest
from reviewapp.matching.values import Sides, Values
from reviewapp.progress import Progress
from reviewapp.similarity.tokens import document_frequencies, ngram_counts, row_dots, tf_idf, word_counts
from reviewapp.tables.kinds import Kind

_WORK = 200_000_000  # products of term weights in one direction of a search, where the tables are large
_PAIRS = 50_000  # proposed in one direction, where the tables are small


class RecordText:
    """TF-IDF vectors of each record: the words of all its text, and the n-grams of its short text."""

    def __init__(self, values: Sequence[Values], sides: Sides) -> None:
        self._sides = sides
        worded = [each for each in values if each.kind not in (Kind.NUMBER, Kind.DATE)] or list(values)
        # A column that few records fill says more about where a record came from than about what it is.
        worded = [each for each in worded if each.filled > 0.3] or worded
        short = [each for each in worded if each.kind is not Kind.LONG_TEXT and not each.is_common(0.05)] or worded
        text = joined([each.of_records() for each in short])
        unspaced = pc.utf8_slice_codeunits(pc.replace_substring(text, " ", ""), 0, 250)
        self.grams = tf_idf(ngram_counts(unspaced, 3 if sides.records < 30_000 else 4))
        has_more = len(short) < len(worded)
        texts = [text, joined([each.of_records() for each in worded])] if has_more else [text]
        counts = word_counts(pa.concat_arrays(texts))[0]
        self.words = tf_idf(counts[: sides.records])
        self.all_words = tf_idf(counts[sides.records :]) if has_more else self.words

    def similarities(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """(3, pairs) cosines: of the n-grams, the words of the short text, and the words of all the text."""
        vectors = [self.grams, self.words] + [self.all_words] * (self.all_words is not self.words)
        cosines = in_parallel(lambda each: row_dots(each, first, each, second), vectors)
        return np.stack([*cosines[:2], cosines[-1]])

    def coverage(self, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        """The share of each of our records' short text, by rarity, that is anywhere in the other's text."""
        findable, holds = self._findable
        return row_dots(findable, ours, holds, theirs)

    @cached_property
    def _findable(self) -> tuple[csr_array, csr_array]:
        """Rows of short text that sum to 1, without the words that no partner could have; and each record's words."""
        sides, holds = self._sides, csr_array(self.all_words.sign())
        left, right = document_frequencies(holds[: sides.left]), document_frequencies(holds[sides.left :])
        findable = self.words.copy()
        findable.data *= ((left > 0) & (right > 0) if sides.right else left > 1)[findable.indices]
        findable.data /= np.repeat(np.maximum(findable.sum(1), 1e-6), np.diff(findable.indptr))
        return findable, holds

    def neighbour_pairs(self, progress: Progress) -> np.ndarray:
        """Sorted keys of each record's nearest records, sought from both sides."""
        sides = self._sides
        vectors = csr_array(hstack([self.grams, 0.6 * self.all_words], format="csr"))
        left, right = slice(0, sides.left), slice(sides.left, sides.records)
        directions = [(left, right), (right, left)] if sides.right else [(left, left)]
        keys = []
        for place, (ours, theirs) in enumerate(directions):
            queries = ours.stop - ours.start
            count = int(np.clip(_PAIRS // sides.records, 3, 10)) * (1 if sides.right else 2)
            work = int(np.clip(_WORK // queries, 200, 3000))
            part = progress.part(place / len(directions), (place + 1) / len(directions))
            query, target, _ = nearest(vectors[ours], vectors[theirs], count, work, part)
            keys.append(ordered_keys(query + ours.start, target + theirs.start, sides))
        return distinct(np.concatenate(keys))
