"""Columns that are equal on the training rows. L1 counts them once, under the lowest id."""

import numpy as np
import scipy.sparse as sp

from fsel.solver.fingerprints import of_rows
from fsel.solver.matrix import from_scipy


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
    used = np.arange(x.shape[0]) if rows is None else np.flatnonzero(rows)
    return of_rows(from_scipy(x), x.shape[1], used)
