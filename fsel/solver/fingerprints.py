"""64 bits for each column, equal for equal columns: the sum of a hash of each non-zero cell."""

import numpy as np

from fsel.runtime.jit import kernel
from fsel.solver.matrix import Array, Matrix, cell_hash


def of_rows(x: Matrix, width: int, rows: Array) -> Array:
    """The fingerprints of the columns' cells in these rows."""
    found = np.zeros((width, 1), np.uint64)
    _add_cells(x, x.values.view(np.uint64), rows, found, found.view(np.float64))
    return found[:, 0]


def with_sizes(x: Matrix, width: int) -> tuple[Array, Array]:
    """The fingerprints of whole columns, and from the same pass the sum of each one's cell sizes."""
    found, rows = np.zeros((width, 2), np.uint64), np.arange(len(x.indptr) - 1)
    _add_cells(x, x.values.view(np.uint64), rows, found, found.view(np.float64))
    return found[:, 0], found.view(np.float64)[:, 1]


@kernel
def _add_cells(x: Matrix, bits: Array, rows: Array, prints: Array, sizes: Array) -> None:
    """`prints` and `sizes` are one array, so that a column's two sums share a cache line."""
    sized = prints.shape[1] > 1
    for i in rows:
        of_one = cell_hash(np.uint64(i), np.uint64(0))
        for cell in range(x.indptr[i], x.indptr[i + 1]):
            j = x.indices[cell]
            if not len(bits):
                prints[j, 0] += of_one
            elif x.values[cell]:
                prints[j, 0] += cell_hash(np.uint64(i), bits[cell])
            if sized:
                sizes[j, 1] += abs(x.values[cell]) if len(bits) else 1.0
