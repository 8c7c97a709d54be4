"""The data sets of Bilenko et al. (2003), and the form of the tables printed about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reviewapp.matching.arrays import components
from reviewapp.matching.blocking import four_gram_pairs, token_pairs
from reviewapp.matching.combination import joined
from reviewapp.matching.evaluation import Ranking
from reviewapp.matching.results import pair_keys, split_keys
from reviewapp.tables.cleaning import clean
from reviewapp.tables.kinds import Kind
from reviewapp.tables.reading import read_table

TOKEN_METRICS = ("jaccard", "tf-idf", "soft-tf-idf")
EVERY_BLOCK = 10**9


@dataclass(frozen=True)
class DataSet:
    """The left records, then the right ones."""

    columns: dict[str, pa.Array]  # cleaned as plain text, so that no word list helps
    left_records: int
    truth: np.ndarray  # (2, true pairs) record numbers

    @classmethod
    def read(cls, folder: Path) -> DataSet:
        sides = [read_table(path).data for path in (folder / "left.csv", folder / "right.csv") if path.exists()]
        table = pa.concat_tables(sides)
        truth = read_table(folder / "truth.csv").data
        return cls(
            {name: clean(table[name], Kind.TEXT) for name in table.column_names if name != "id"},
            sides[0].num_rows,
            np.array([pc.index_in(ids, table["id"]).to_numpy() for ids in truth.columns]),
        )

    @property
    def strings(self) -> pa.Array:
        return joined(list(self.columns.values()))

    @property
    def entity(self) -> np.ndarray:
        return components(*self.truth, len(self.strings))

    def candidates(self, metric: str) -> tuple[np.ndarray, np.ndarray]:
        """The paper's blocking: a common word for the token metrics, a common 4-gram for the others."""
        blocking = token_pairs if metric in TOKEN_METRICS else four_gram_pairs
        strings = self.strings
        left, right = split_keys(blocking(strings[: self.left_records], strings[self.left_records :], EVERY_BLOCK))
        return left, right + self.left_records

    def is_match(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.isin(pair_keys(left, right), pair_keys(*self.truth))

    def ranking(self, score: np.ndarray, left: np.ndarray, right: np.ndarray) -> Ranking:
        return Ranking.of(score, self.is_match(left, right), self.truth.shape[1])


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.3f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)
