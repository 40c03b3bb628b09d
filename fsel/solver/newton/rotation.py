"""A wide L2 problem, solved in the space of its rows.

The weights are a sum of the rows, and the penalty does not change under a rotation. So a square
matrix whose rows have the same products can stand in for the design.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpotrf

from fsel.solver.newton.descent import descend
from fsel.solver.newton.design import Array, Design, column_sums
from fsel.solver.newton.objective import Objective
from fsel.solver.problem import Poll

Rotated = tuple[Array, Callable[[Array], Array]]  # the square, and the way back for its weights

MOST_ROWS, MOST_FILLED_IN = 2000, 5_000_000  # the latter of a sparse design's cells
BAND = 2048  # columns
EVEN = 1e3  # single precision will do if no column's square is so many times the median one's
ROUNDING = 2e-5  # added to each row's square, so that the rounded products can be factored


def suits(design: Design) -> bool:
    n, width = design.shape
    return n <= min(MOST_ROWS, width / 2) and (design.dense or n * width <= MOST_FILLED_IN)


def solution(objective: Objective, poll: Poll) -> Array:
    """Weights that are nearly always good enough to be certified on the design itself."""
    square, back = _by_products(objective.design) or _by_reflections(objective.design)
    rotated = replace(objective, design=Design([square], np.zeros(len(square))))
    tolerance = objective.settings.tolerance / 2
    found = descend(rotated, rotated.at(rotated.prior()), tolerance, poll)[0].w
    return np.vstack([back(found[:-1]), found[-1]])


def _by_products(design: Design) -> Rotated | None:
    """The quick way, for dense columns of like sizes."""
    if not design.dense:
        return None
    squares = np.square(design.slabs[0][:16]).sum(axis=0)
    if not squares.max() < EVEN * np.median(squares):
        return None

    def of_band(start: int) -> Array:
        band = np.vstack([slab[:, start : start + BAND] for slab in design.slabs], dtype=np.float32)
        return band @ band.T

    products = sum(design.mapper(of_band, range(0, design.shape[1], BAND)), np.zeros(1))
    square, failed = dpotrf(products + np.diag(ROUNDING * products.diagonal() + 1e-100), lower=True)

    def back(w: Array) -> Array:
        shares = solve_triangular(square, w, lower=True, trans="T").T
        return design.summed(lambda slab, span: column_sums(slab, shares[:, span]))[:-1]

    return None if failed or not np.isfinite(square).all() else (square, back)


def _by_reflections(design: Design) -> Rotated:
    """The precise way."""
    x = np.vstack([slab if design.dense else slab.toarray() for slab in design.slabs])
    basis, triangle = np.linalg.qr(x.T)
    return np.ascontiguousarray(triangle.T), basis.dot
