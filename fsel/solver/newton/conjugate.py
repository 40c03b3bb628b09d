"""Solving the Newton system: conjugate gradients, preconditioned by each output's own Hessian.

Where the Hessian is formed whole, that is the answer itself. Where no part is, its diagonal serves.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from fsel.solver.newton.design import Array
from fsel.solver.newton.hessian import Hessian

Inverse = Callable[[Array], Array]

MAX_STEPS = 500
SLACK = 1e-2  # the share of the squared error that may remain
LEAST_GROWTH = 1e-13


def solve(hessian: Hessian, right: Array, moving: Array, damping: float) -> Array:
    """Solve the damped Hessian times step = right in the `moving` weights; the rest stay 0."""
    inverse, residual = _preconditioner(hessian, moving, damping), right * moving
    direction = inverse(residual)
    if hessian.exact:
        return direction
    step = np.zeros_like(right)
    size = first = np.vdot(residual, direction)
    for _ in range(MAX_STEPS):
        image = hessian.times(direction, damping) * moving
        if not (bend := np.vdot(direction, image)) > 0:
            break
        step += size / bend * direction
        residual -= size / bend * image
        scaled = inverse(residual)
        size, before = np.vdot(residual, scaled), size
        if size <= SLACK * first:
            break
        direction = scaled + size / before * direction
    return step


def _preconditioner(hessian: Hessian, moving: Array, damping: float) -> Inverse:
    """Adding the same to a softmax column in every class changes no score.

    No single output's Hessian knows that. So a step is found for all the classes and then shifted:
    under L2 to a sum of 0, and under L1 so that the one class that stands still does.
    """
    outputs = moving.shape[1]
    if outputs == 1 or hessian.exact:
        return _by_parts(hessian, moving, damping)
    if not hessian.settings.l1:
        inverse, mean = _by_parts(hessian, moving, damping), np.full((outputs, 1), 1 / outputs)

        def centred(residual: Array) -> Array:
            scaled = inverse(residual - residual @ mean)
            return scaled - scaled @ mean

        return centred
    all_but_one = (moving.sum(axis=1) == outputs - 1) & hessian.free.all(axis=1)
    columns, still = np.nonzero(all_but_one[:, None] & ~moving)
    inverse = _by_parts(hessian, moving | all_but_one[:, None], damping)

    def shifted(residual: Array) -> Array:
        residual = residual.copy()
        residual[columns, still] = -residual[columns].sum(axis=1)
        scaled = inverse(residual)
        scaled[columns] -= scaled[columns, still][:, None]
        return scaled

    return shifted


def _by_parts(hessian: Hessian, moving: Array, damping: float) -> Inverse:
    if not hessian.formed:
        return _by_diagonal(hessian, moving, damping)
    factors = []
    for ids, matrix in hessian.damped(damping):
        if (own := moving.flat[ids]).any():
            part = matrix if own.all() else matrix[own].compress(own, axis=1)
            factors.append((ids[own], cholesky(part)))

    def inverse(residual: Array) -> Array:
        scaled = np.zeros(residual.shape)
        for ids, factor in factors:
            scaled.put(ids, dpotrs(factor, residual.take(ids), lower=True)[0])
        return scaled

    return inverse


def _by_diagonal(hessian: Hessian, moving: Array, damping: float) -> Inverse:
    """As if the columns were centred, which frees them from the intercept."""
    factors = moving / (hessian.diagonal + hessian.drag(damping))

    def inverse(residual: Array) -> Array:
        scaled = residual.copy()
        scaled[:-1] -= hessian.means * residual[-1]
        scaled *= factors
        scaled[-1] -= np.einsum("jk,jk->k", hessian.means, scaled[:-1])
        return scaled

    return inverse


def cholesky(matrix: Array) -> Array:
    """The lower factor. The diagonal grows a little, and more if rounding has made that necessary."""
    growth = LEAST_GROWTH
    while True:
        grown = matrix.copy().T
        np.fill_diagonal(grown, matrix.diagonal() * (1 + growth) + 1e-100)
        factor, failed = dpotrf(grown, lower=True, clean=False, overwrite_a=True)
        if not failed or growth > 1e3:
            return factor
        growth *= 100
