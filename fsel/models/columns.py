"""Taking some columns of a dataset's matrix."""

import numpy as np
import scipy.sparse as sp

from fsel.runtime.jit import kernel
from fsel.solver.matrix import from_scipy, keep_columns
from fsel.spec.dataset import matrix


def take_columns(x: sp.csr_array, columns: np.ndarray) -> sp.csr_array:
    """`x[:, columns]` for rising ids. If the ones of `x` take no memory, nor do the result's."""
    if x.data.strides != (0,):
        return take_cells(x, np.ones(x.shape[0], bool), columns)
    kept = np.zeros(x.shape[1], bool)
    kept[columns] = True
    part = keep_columns(from_scipy(x), kept)
    part.indices.flags.writeable = True  # as in any dataset, or kernels would compile again
    # SciPy copies a small view of a large array, but not an array on the view's bytes.
    return matrix(part.indptr, np.frombuffer(part.indices.data, np.int32), len(columns))


def take_cells(x: sp.csr_array, rows: np.ndarray, columns: np.ndarray) -> sp.csr_array:
    """`x[:, columns]` for rising ids, with the rows outside the mask `rows` left empty."""
    wanted, places = np.zeros(x.shape[1], bool), np.empty(x.shape[1], np.int32)
    wanted[columns], places[columns] = True, np.arange(len(columns))
    indptr = np.zeros(len(rows) + 1, np.int32)
    cells = np.empty(x.nnz + 1, np.int32)  # untouched memory costs nothing
    _find_cells(x.indptr, x.indices, rows, np.packbits(wanted), indptr, cells)
    values, indices = np.empty(indptr[-1]), np.empty(indptr[-1], np.int32)
    _copy_cells(x.indices, x.data, cells, places, indices, values)
    return matrix(indptr, indices, len(columns), values)


@kernel
def _find_cells(
    old_indptr: np.ndarray,
    columns: np.ndarray,
    rows: np.ndarray,
    wanted: np.ndarray,
    indptr: np.ndarray,
    cells: np.ndarray,
) -> None:
    """`wanted` has a bit for each column, so that a million of them fit in the cache."""
    n = np.uint64(0)
    for i in range(len(rows)):
        if rows[i]:
            for cell in range(np.uint64(old_indptr[i]), np.uint64(old_indptr[i + 1])):
                cells[n], j = cell, np.uint32(columns[cell])
                n += np.uint64(wanted[j >> 3] >> (7 - (j & 7)) & 1)
        indptr[i + 1] = n


@kernel
def _copy_cells(
    old_columns: np.ndarray,
    old_values: np.ndarray,
    cells: np.ndarray,
    places: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    for n in range(len(values)):
        columns[n], values[n] = places[old_columns[cells[n]]], old_values[cells[n]]
