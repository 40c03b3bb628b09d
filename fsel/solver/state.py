"""The layout of a block's arrays. Each ends in an axis of lanes.

A lane is a binary problem, or one class of a softmax problem. The intercept is the last column.
"""

from typing import NamedTuple

from fsel.runtime.jit import inline
from fsel.solver.matrix import Array
from fsel.solver.simd import double, load, total, where

# rows[i]
COST = 0  # C times the row's weight; positive if the row is of the lane's class, else negative
DUAL = 1  # how wrong the row is taken to be, from 0 to 1; its residual is COST * DUAL
CHANCE = 2  # the share of the epochs in which the lane visits the row

# columns[j]
PULL = 0  # the column's summed residuals, plus the share of its proximal centre
STEP = 1  # the weight is STEP * PULL, soft-thresholded by 1 under L1; 0 shuts the column

# control
RUNNING = 0  # 1 until the lane's estimated gap falls below its GOAL, then 0
GOAL = 1
HOLDING = 2  # 1 while proximal centres may only move away from zero
LEVER = 3  # what an imbalance at the intercept does to the columns' pull, once it is removed
EAGERNESS = 4  # a row's chance of a visit, per unit of how wrong it is

DRAW_BITS = 24


class Round(NamedTuple):
    """What the epochs of one round work on."""

    rows: Array  # (n, 3, lanes)
    urgency: Array  # (n,) each row's highest chance in any running lane, in units of a draw
    queue: Array  # (n,) the rows of the current epoch, each with its draw in the low bits
    columns: Array  # (m + 1, 2, lanes)
    weights: Array  # (m + 1, lanes)
    centres: Array  # (m + 1, lanes)
    control: Array  # (5, lanes)


@inline
def scaled_dual(rows: Array, i: int, classes: Array, factors: Array, lanes: tuple) -> tuple:
    """A row's cost, and its dual times the factor of its side, in float64.

    For softmax, `classes` gives each row's side, and the dual in the row's own lane is the sum
    of the others. For binary problems it is empty.
    """
    cost = double(load(rows, 3 * i + COST, lanes))
    dual = double(load(rows, 3 * i + DUAL, lanes))
    if len(classes):
        dual = where(cost < 0.0, dual, 0.0) * load(factors, classes[i], lanes)
        return cost, where(cost > 0.0, total(dual), dual)
    return cost, dual * where(cost > 0.0, load(factors, 1, lanes), load(factors, 0, lanes))
