"""A block's own copy of the columns that it works on. How it is held changes no bit of a model."""

import math

import numpy as np

from fsel.solver.matrix import SHORT_COLUMNS, Array, Matrix, keep_columns

LARGE_CELLS = 16_000_000  # from here on, a smaller copy is worth compiling the kernels again
MOST_CELLS = 0.75  # a copy with a larger share of the cells saves the epochs little
SAMPLED_CELLS = 10_000
COLUMN_BYTES = 20  # what a round holds for each column and lane


def is_large(x: Matrix) -> bool:
    return len(x.indices) >= LARGE_CELLS


def compacted(x: Matrix, working: Array, columns: int) -> Matrix:
    """The `working` ones of so many columns."""
    kept = np.zeros(columns, bool)
    kept[working] = True
    return keep_columns(x, kept, _index_type(x, working))


def is_wasteful(x: Matrix, working: Array, columns: int, lanes: int) -> bool:
    """Whether it takes less memory, and little more time, to run on all columns of `x` itself."""
    if not is_large(x):
        return False
    sample = x.indices[:: math.ceil(len(x.indices) / SAMPLED_CELLS)]
    share = np.isin(sample, working, kind="table").mean()
    size = share * (len(x.indices) * np.dtype(_index_type(x, working)).itemsize + x.values.nbytes)
    return bool(share > MOST_CELLS and size > COLUMN_BYTES * lanes * columns)


def _index_type(x: Matrix, working: Array) -> type:
    return np.uint16 if is_large(x) and len(working) <= SHORT_COLUMNS else np.uint32
