"""The student's passes over the cells and the rows, for a block of outputs at a time.

An array of scores or weights has a row of `WIDTH` numbers for each row or column of the matrix.
"""

from typing import NamedTuple

import numpy as np

from fsel.runtime.jit import inline, kernel
from fsel.solver.simd import (
    Lanes,
    double,
    exp,
    fma,
    load,
    log,
    maximum,
    minimum,
    single,
    store,
    zeros,
)

WIDTH = 8
LANES = (0,) * WIDTH
SURE = 30.0  # a score beyond this is as good as certain
RUN = 16  # rows whose 1 + e^score can be multiplied without overflow, to share one logarithm

Array = np.ndarray


class Columns(NamedTuple):
    """A matrix in compressed columns."""

    starts: Array
    rows: Array
    values: Array


@kernel
def multiply(x: Columns, weights: Array, scores: Array) -> None:
    """The last row of `weights` has the intercepts."""
    intercepts = load(weights, len(x.starts) - 1, LANES)
    for row in range(len(scores)):
        store(scores, row, intercepts)
    for column in range(len(x.starts) - 1):
        own = load(weights, column, LANES)
        for cell in range(x.starts[column], x.starts[column + 1]):
            row = x.rows[cell]
            store(scores, row, fma(x.values[cell], own, load(scores, row, LANES)))


@kernel
def slopes(x: Columns, errors: Array, sums: Array) -> None:
    """For each column, the sum of its cells times the errors. The last is the intercept's."""
    for column in range(len(x.starts) - 1):
        found = zeros(LANES)
        for cell in range(x.starts[column], x.starts[column + 1]):
            found = fma(x.values[cell], load(errors, x.rows[cell], LANES), found)
        store(sums, column, found)
    store(sums, len(x.starts) - 1, _total(errors))


@kernel
def moments(x: Columns, variances: Array, means: Array, curvatures: Array) -> None:
    """The columns' weighted means, and the loss's second derivative in each weight if the
    intercept follows it. For the intercept itself they are 0 and its own."""
    total = _total(variances) + 1e-9
    for column in range(len(x.starts) - 1):
        sums, squares = zeros(LANES), zeros(LANES)
        for cell in range(x.starts[column], x.starts[column + 1]):
            own = x.values[cell] * load(variances, x.rows[cell], LANES)
            sums, squares = sums + own, fma(x.values[cell], own, squares)
        store(means, column, sums / total)
        store(curvatures, column, maximum(squares - sums * sums / total, 0))
    store(means, len(x.starts) - 1, zeros(LANES))
    store(curvatures, len(x.starts) - 1, total)


@inline
def _total(by_row: Array) -> Lanes:
    found = double(zeros(LANES))
    for row in range(len(by_row)):
        found = found + double(load(by_row, row, LANES))
    return single(found)


@kernel
def evaluate(
    scores: Array,
    change: Array,
    sizes: Array,
    targets: Array,
    moved: Array,
    errors: Array,
    variances: Array,
    losses: Array,
) -> None:
    """Move the scores by `sizes` times `change`, and work out the last four arrays there."""
    size, loss = load(sizes, 0, LANES), double(zeros(LANES))
    for first in range(0, len(scores), RUN):
        product, gained = double(zeros(LANES)) + 1, zeros(LANES)
        for row in range(first, min(first + RUN, len(scores))):
            score = fma(size, load(change, row, LANES), load(scores, row, LANES))
            store(moved, row, score)
            score, target = minimum(maximum(score, -SURE), SURE), load(targets, row, LANES)
            odds = exp(score)
            against = 1 / (odds + 1)
            store(errors, row, target - odds * against)
            store(variances, row, odds * against * against)
            product, gained = product * (double(odds) + 1), fma(target, score, gained)
        loss = loss + log(product) - double(gained)
    store(losses, 0, loss)


@kernel
def bend(change: Array, variances: Array, bends: Array) -> None:
    """The loss's second derivative along `change`."""
    found = zeros(LANES)
    for row in range(len(change)):
        own = load(change, row, LANES)
        found = fma(own * own, load(variances, row, LANES), found)
    store(bends, 0, found)


@kernel
def shorten(x: Columns, lengths: Array, is_new: bool, values: Array) -> None:
    """Divide the cells by their rows' lengths, which are given squared and without a new cell."""
    for cell in range(len(values)):
        value = x.values[cell]
        values[cell] = value / np.sqrt(lengths[x.rows[cell]] + np.float32(is_new) * value * value)
