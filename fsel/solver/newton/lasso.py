"""The exact minimum of a quadratic plus the L1 penalty, by an active set.

The non-zero weights' Hessian is kept as a Cholesky factor, which gains or loses one weight at a
time. Unlike coordinate descent, this is not slowed by columns that depend on each other, as the
one-hot columns of a category do.
"""

import math

import numpy as np

from fsel.runtime.jit import kernel
from fsel.solver.newton.conjugate import cholesky
from fsel.solver.newton.design import Array

SWEEPS = 2  # of coordinate descent, which bring most of the weights in at once
MOST_CHANGES = 20  # for each weight


def minimise(hessian: Array, pull: Array, w: Array, penalised: int) -> None:
    """Move `w` to the minimum, and `pull` with it. The first `penalised` weights bear the penalty."""
    size = len(w)
    _sweep(hessian, pull, w, penalised)
    signs = np.sign(w)
    signs[penalised:] = 0
    first = np.append(np.flatnonzero(signs), np.arange(penalised, size))
    factor, active, count = np.empty((size, size)), np.empty(size, np.intp), len(first)
    active[:count] = first
    if count:
        factor[:count, :count] = cholesky(hessian[first].take(first, axis=1)).T
    _exchange(hessian, pull, w, penalised, signs, factor, active, count, *np.empty((2, size)))


@kernel
def _sweep(hessian: Array, pull: Array, w: Array, penalised: int) -> None:
    for _ in range(SWEEPS):
        for j in range(len(w)):
            free = pull[j] + hessian[j, j] * w[j]
            if j < penalised:
                free -= min(max(free, -1.0), 1.0)
            _move(hessian, pull, w, j, free / hessian[j, j])


@kernel
def _exchange(
    hessian: Array,
    pull: Array,
    w: Array,
    penalised: int,
    signs: Array,
    factor: Array,
    active: Array,
    count: int,
    slope: Array,
    step: Array,
) -> None:
    """Step in the first `count` of the `active` weights; drop one that stops at 0, or add one."""
    for _ in range(MOST_CHANGES * len(w)):
        for a in range(count):
            slope[a] = step[a] = pull[active[a]] - signs[active[a]]
        _forwards(factor, step, count)
        _backwards(factor, step, count)
        length, stopper, crossed = _line_search(w, signs, active, count, slope, step)
        for a in range(count):
            j = active[a]
            _move(hessian, pull, w, j, 0.0 if a == stopper else w[j] + length * step[a])
        if stopper >= 0:
            signs[active[stopper]] = 0
            count = _remove(factor, active, count, stopper)
        elif not crossed:
            entering = _most_wanted(hessian, pull, signs, penalised)
            if entering < 0:
                break
            signs[entering] = np.sign(pull[entering])
            count = _append(hessian, factor, active, count, entering, step)


@kernel
def _move(hessian: Array, pull: Array, w: Array, j: int, to: float) -> None:
    change, w[j] = to - w[j], to
    if change != 0:
        _add(pull, -change, hessian[j])


@kernel
def _add(to: Array, factor: float, row: Array) -> None:
    for k in range(len(to)):
        to[k] += factor * row[k]


@kernel
def _most_wanted(hessian: Array, pull: Array, signs: Array, penalised: int) -> int:
    """The zero weight that would gain most by itself, or -1."""
    best, most = -1, 0.0
    for j in range(penalised):
        excess = abs(pull[j]) - 1
        if signs[j] == 0 and excess > 1e-9 and excess**2 > most * hessian[j, j]:
            best, most = j, excess**2 / hessian[j, j]
    return best


@kernel
def _line_search(
    w: Array, signs: Array, active: Array, count: int, slope: Array, step: Array
) -> tuple[float, int, bool]:
    """The best length, the place of a weight that it leaves at 0 or -1, and whether signs flipped.

    Each weight that passes through zero turns its penalty's slope round.
    """
    bend = 0.0
    for a in range(count):
        bend += slope[a] * step[a]
    fall, crossed = bend, False
    while bend > 0:
        first, at = -1, fall / bend
        for a in range(count):
            if signs[active[a]] * step[a] < 0 and -w[active[a]] / step[a] < at:
                first, at = a, -w[active[a]] / step[a]
        if first < 0:
            return at, -1, crossed
        fall -= 2 * abs(step[first])
        if fall <= at * bend:
            return at, first, crossed
        signs[active[first]], crossed = -signs[active[first]], True
    return 0.0, -1, False


@kernel
def _forwards(factor: Array, vector: Array, count: int) -> None:
    """Divide by the transpose of the upper triangular factor."""
    for a in range(count):
        vector[a] /= factor[a, a]
        _add(vector[a + 1 : count], -vector[a], factor[a, a + 1 : count])


@kernel
def _backwards(factor: Array, vector: Array, count: int) -> None:
    for a in range(count - 1, -1, -1):
        known = _dot(factor[a, a + 1 : count], vector[a + 1 : count])
        vector[a] = (vector[a] - known) / factor[a, a]


def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


_dot = kernel(_dot, fastmath={"reassoc", "contract"})


@kernel
def _append(hessian: Array, factor: Array, active: Array, count: int, j: int, spare: Array) -> int:
    for a in range(count):
        spare[a] = hessian[j, active[a]]
    _forwards(factor, spare, count)
    for a in range(count):
        factor[a, count] = spare[a]
    left = hessian[j, j] - _dot(spare[:count], spare[:count])
    factor[count, count], active[count] = math.sqrt(max(left, 1e-13 * hessian[j, j])), j
    return count + 1


@kernel
def _remove(factor: Array, active: Array, count: int, place: int) -> int:
    """Close the gap, and rotate pairs of rows until the factor is triangular again."""
    for a in range(count):
        row = factor[a, max(place, a - 1) : count]
        for b in range(len(row) - 1):
            row[b] = row[b + 1]
    for a in range(place, count - 1):
        active[a] = active[a + 1]
        upper, lower = factor[a, a : count - 1], factor[a + 1, a : count - 1]
        radius = math.hypot(upper[0], lower[0])
        cosine, sine = upper[0] / radius, lower[0] / radius
        for b in range(len(upper)):
            upper[b], lower[b] = (
                cosine * upper[b] + sine * lower[b],
                cosine * lower[b] - sine * upper[b],
            )
    return count - 1
