"""The Hessian of one output, formed whole."""

import numpy as np

from fsel.solver.newton.design import Array, Cells, Design, column_sums
lazy from fsel.solver.newton.products import add_products

COMPILED_FROM = 5000  # cells; a smaller sparse slab is made dense rather than compile for it

# Nanoseconds, roughly. They decide between ways to the same answer.
DENSE_PRODUCT, SPARSE_PRODUCT = 0.04, 1.0  # one multiplication and addition in a Hessian
DENSE_CELL, SPARSE_CELL = 0.6, 2.0  # a cell, in a pass there and back


def seconds_to_form(n: float, products: float, dense: bool) -> float:
    """`products` is the mean square of the number of cells in a row."""
    return 1e-9 * n * (products / 2 * (DENSE_PRODUCT if dense else SPARSE_PRODUCT) + 10) + 1e-4


def seconds_to_factor(width: float) -> float:
    return 1e-9 * (float(width) ** 3 / 6 * DENSE_PRODUCT + 4 * width**2)


def seconds_to_pass(n: float, cells: float, outputs: int, dense: bool) -> float:
    per_cell = (DENSE_CELL if dense else SPARSE_CELL) * (0.75 + outputs / 4)
    return 1e-9 * (cells * per_cell + 8 * n * outputs) + 1e-4


def gram(design: Design, variance: Array) -> Array:
    """The sum over the rows of variance * x xᵀ, with a last column of ones for the intercept."""

    def of_slab(slab: Cells, span: slice) -> Array:
        if design.dense or slab.size < COMPILED_FROM:
            return _of_dense(slab if design.dense else slab.toarray(), variance[span])
        return _of_sparse(slab, variance[span])

    return design.summed(of_slab)


def _of_dense(slab: Array, weights: Array) -> Array:
    found, rooted = np.zeros((slab.shape[1] + 1,) * 2), slab * np.sqrt(weights)[:, None]
    found[:-1, :-1] = rooted.T @ rooted
    found[-1] = found[:, -1] = column_sums(slab, weights[None])[:, 0]
    return found


def _of_sparse(slab: Cells, weights: Array) -> Array:
    half = np.zeros((slab.shape[1] + 1,) * 2)
    places = slab.indices.astype(np.int32, copy=False).view(np.uint32)
    add_products(slab.indptr.astype(np.uint64), places, slab.data, weights, half)
    return half + half.T
