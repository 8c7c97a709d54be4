"""Each record's nearest neighbours by TF-IDF cosine, for a bounded amount of work."""

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from reviewapp.matching.arrays import chunks, in_parallel
from reviewapp.progress import SILENT, Progress

_QUERIES = 4096


def nearest(
    queries: csr_array, targets: csr_array, count: int, work: int, progress: Progress = SILENT
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(query row, target row, partial dot product) of each query's `count` best targets.

    A query uses its rarest terms, as many as lead to `work` targets in all.
    """
    postings = csr_matrix(targets.T)
    holders = np.diff(postings.indptr)

    def search(chunk: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        found = sp_matmul_topn(csr_matrix(_rarest(queries[chunk], holders, work)), postings, top_n=count).tocoo()
        return found.row + chunk.start, found.col, found.data

    found = in_parallel(search, chunks(queries.shape[0], _QUERIES), progress, "Looking for similar records")
    rows, columns, dots = zip(*found, strict=True)
    return np.concatenate(rows), np.concatenate(columns), np.concatenate(dots)


def _rarest(rows: csr_array, holders: np.ndarray, work: int) -> csr_array:
    cost, sizes = holders[rows.indices], np.diff(rows.indptr)
    order = np.argsort(np.repeat(np.arange(len(sizes)), sizes) << 32 | cost, kind="stable")
    spent = np.concatenate([[0], np.cumsum(cost[order])])
    rows.data[order[spent[1:] - np.repeat(spent[rows.indptr[:-1]], sizes) > work]] = 0
    rows.eliminate_zeros()
    return rows
