"""The matrix as the kernels read it, and the passes over one row that they share."""

import math
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from fsel.runtime.jit import inline, kernel
from fsel.solver.simd import Lanes, fma, load, store

Array = np.ndarray

SHORT_COLUMNS = 2**16 - 1  # so many can be numbered in 16 bits, with one number left for "none"


class Matrix(NamedTuple):
    """Compressed rows. The same types for every input, since a kernel compiles for each set."""

    indptr: Array  # uint64
    indices: Array  # uint32; or uint16 in the copy of some columns of a large matrix
    values: Array  # float64; empty if every cell is 1


def _frozen(*arrays: Array) -> Matrix:
    views = [np.ascontiguousarray(array).view() for array in arrays]
    for view in views:
        view.flags.writeable = False
    return Matrix(*views)


def aligned(shape: tuple[int, ...], dtype: type = np.float32, cleared: bool = True) -> Array:
    """An array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = (np.zeros if cleared else np.empty)(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


def from_scipy(x: sp.csr_array) -> Matrix:
    """Share the arrays of `x` wherever their types allow."""
    cells = int(x.indptr[-1])
    data = x.data[: min(cells, 1) if x.data.strides == (0,) else cells]
    low, high = (data.min(), data.max()) if cells else (1, 1)
    values = np.empty(0) if low == high == 1 else x.data[:cells].astype(np.float64, copy=False)
    indices = x.indices[:cells]
    indices = indices.view(np.uint32) if indices.itemsize == 4 else indices.astype(np.uint32)
    return _frozen(x.indptr.astype(np.uint64), indices, values)


def no_columns(x: Matrix) -> Matrix:
    """The same rows, all empty."""
    return _frozen(np.zeros(len(x.indptr), np.uint64), x.indices[:0], x.values[:0])


def keep_columns(x: Matrix, kept: Array, index_type: type = np.uint32) -> Matrix:
    """The columns where the mask `kept` holds, renumbered. Cells stay in their order."""
    if kept.all():
        return x
    count = np.count_nonzero(kept)
    renumbered: Array = np.full(len(kept), count, index_type)
    renumbered[kept] = np.arange(count)
    # Pages that are never written cost no memory.
    indptr, values = np.empty_like(x.indptr), np.empty_like(x.values)
    indices: Array = np.empty(len(x.indices), index_type)
    cells = _copy_cells(x, renumbered, count, indptr, indices, values)
    return _frozen(indptr, indices[:cells], values[:cells])


@kernel
def _copy_cells(
    x: Matrix,
    renumbered: Array,
    count: int,
    new_indptr: Array,
    new_indices: Array,
    new_values: Array,
) -> np.uint64:
    indptr, indices, values = x
    cells = new_indptr[0] = np.uint64(0)
    for i in range(len(indptr) - 1):
        for cell in range(indptr[i], indptr[i + 1]):
            column = renumbered[indices[cell]]
            new_indices[cells] = column
            if len(values):
                new_values[cells] = values[cell]
            cells += np.uint64(column < count)
        new_indptr[i + 1] = cells
    return cells


@inline
def add_row(x: Matrix, i: int, amount: Lanes, sums: Array, stride: int, lanes: tuple) -> None:
    """Add `amount` times row `i` to the vectors of `sums`, which are `stride` vectors apart."""
    indptr, indices, values = x
    if len(values):
        for cell in range(indptr[i], indptr[i + 1]):
            at = stride * np.int64(indices[cell])
            store(sums, at, fma(values[cell], amount, load(sums, at, lanes)))
    else:
        for cell in range(indptr[i], indptr[i + 1]):
            at = stride * np.int64(indices[cell])
            store(sums, at, amount + load(sums, at, lanes))


@inline
def cell_hash(place: np.uint64, bits: np.uint64) -> np.uint64:
    """Of a cell's row or column and its value. Their sum is a hash that ignores their order."""
    mixed = (place + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32) ^ bits) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0x94D049BB133111EB)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ mixed >> np.uint64(32)
