"""Columns that are equal on the training rows. L1 counts them once, under the lowest id."""

import numpy as np
import scipy.sparse as sp

from fsel.runtime.jit import inline, kernel
from fsel.spec.dataset import is_binary


def representatives(x: sp.csr_array, rows: np.ndarray | None = None) -> np.ndarray:
    """For each column, the lowest column that equals it on `rows` (a mask or weights)."""
    _, first, group = np.unique(fingerprints(x, rows), return_index=True, return_inverse=True)
    return first[group]


def fingerprints(x: sp.csr_array, rows: np.ndarray | None = None) -> np.ndarray:
    """64 bits for each column: the sum of a hash of each of its cells' row and value."""
    x = sp.csr_array(x)
    if not x.has_canonical_format:
        x = x.copy()
        x.sum_duplicates()
    keys = np.random.default_rng(0).integers(0, 2**64, x.shape[0], dtype=np.uint64)
    values = np.empty(0) if is_binary(x) else x.data.astype(np.float64) + 0.0  # no -0.0
    used = np.arange(x.shape[0]) if rows is None else np.flatnonzero(rows)
    prints = np.zeros(x.shape[1], np.uint64)
    _add_hashes(prints, used, keys, x.indptr, x.indices, values.view(np.uint64))
    return prints


@kernel
def _add_hashes(
    prints: np.ndarray,
    rows: np.ndarray,
    keys: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
) -> None:
    for i in rows:
        for cell in range(np.uint64(indptr[i]), np.uint64(indptr[i + 1])):
            if not len(values):
                prints[np.uint32(indices[cell])] += keys[i]
            elif values[cell]:
                prints[np.uint32(indices[cell])] += _mix(keys[i] ^ values[cell])


@inline
def _mix(bits: np.uint64) -> np.uint64:
    for _ in range(2):
        bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return bits ^ (bits >> np.uint64(29))
