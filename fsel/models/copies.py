"""Columns that are equal on the training rows. L1 counts them once, under the lowest id."""

import numpy as np
import scipy.sparse as sp

CHUNK_CELLS = 1 << 22


def representatives(x: sp.csr_array, rows: np.ndarray | None = None) -> np.ndarray:
    """For each column, the lowest column that equals it on `rows` (a mask or weights).

    Columns are compared by a 64-bit fingerprint: the sum of a hash of each cell's row and value.
    """
    x = sp.csr_array(x)
    if not x.has_canonical_format:
        x = x.copy()
        x.sum_duplicates()
    n, width = x.shape
    keys = np.random.default_rng(0).integers(0, 2**64, n, dtype=np.uint64)
    used = np.ones(n, bool) if rows is None else np.asarray(rows) != 0
    prints = np.zeros(width, np.uint64)
    step = max(1, CHUNK_CELLS * n // max(x.nnz, 1))
    for start in range(0, n, step):
        ends = x.indptr[start : start + step + 1]
        cells, lengths = slice(ends[0], ends[-1]), np.diff(ends)
        values = x.data[cells].astype(np.float64)
        hashes = _mix(np.repeat(keys[start : start + step], lengths) ^ values.view(np.uint64))
        hashes *= np.repeat(used[start : start + step], lengths) & (values != 0)
        np.add.at(prints, x.indices[cells], hashes)
    _, first, group = np.unique(prints, return_index=True, return_inverse=True)
    return first[group]


def _mix(bits: np.ndarray) -> np.ndarray:
    for _ in range(2):
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(0x9E3779B97F4A7C15)
    return bits ^ (bits >> np.uint64(29))


def strongest(candidates: np.ndarray, pull: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` of the sorted `candidates`, those with the largest `abs(pull)`, without copies.

    The pull on a column is a sum over the training rows in their order, so equal columns have
    the same pull to the last bit. Taking only the lowest column of each value keeps copies out of
    every model. A column that ties by chance waits a round, until the pulls differ.
    """
    if len(candidates) > 16 * count:
        size = np.abs(pull)
        strong = size >= np.partition(size, -16 * count)[-16 * count]
        candidates, pull = candidates[strong], pull[strong]
    values, first = np.unique(pull, return_index=True)
    return candidates[first[np.argsort(-np.abs(values), kind="stable")[:count]]]
