"""Edit distances with fixed costs that rapidfuzz lacks. Each is one scoring scheme for the same alignment kernel."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from reviewapp.similarity.batches import Compare
from reviewapp.tables.strings import string_bytes
lazy from reviewapp.similarity.alignment_kernel import best_scores

# The characters that Monge and Elkan count as nearly the same.
ALIKE = ("dt", "gj", "lr", "mn", "bpv", "aeiou", ",.")


@dataclass(frozen=True)
class Scheme:
    """Points for each step of an alignment. A gap of n characters scores `gap_open + (n - 1) * gap_extend`."""

    same: int
    alike: int
    different: int
    gap_open: int
    gap_extend: int
    local: bool = False  # whether text before and after the best stretch is free

    def prepare(self, values: pa.Array, _repeats: np.ndarray | None) -> Compare:
        """Compare pairs of non-empty values.

        A local score is a share of the shorter string's score against itself. A global score runs from that of
        changing every character of the longer string to that of keeping them all.
        """
        characters, offsets = string_bytes(values)
        lengths = np.diff(offsets)
        points = self._points()

        def compare(left: np.ndarray, right: np.ndarray) -> np.ndarray:
            pairs = left.astype(np.int64), right.astype(np.int64)
            score = best_scores(characters, offsets, *pairs, points, self.gap_open, self.gap_extend, self.local)
            if self.local:
                return score / (self.same * np.minimum(lengths[left], lengths[right]))
            return (score / np.maximum(lengths[left], lengths[right]) - self.different) / (self.same - self.different)

        return compare

    def _points(self) -> np.ndarray:
        points = np.full((256, 256), self.different, np.int8)
        for group in ALIKE:
            members = list(group.encode())
            points[np.ix_(members, members)] = self.alike
        np.fill_diagonal(points, self.same)
        return points


NEEDLEMAN_WUNSCH = Scheme(same=0, alike=-1, different=-2, gap_open=-2, gap_extend=-2)
AFFINE_GAP = Scheme(same=0, alike=-2, different=-2, gap_open=-2, gap_extend=-1)
MONGE_ELKAN = Scheme(same=5, alike=3, different=-3, gap_open=-5, gap_extend=-1, local=True)
