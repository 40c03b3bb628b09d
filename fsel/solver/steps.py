"""What a round starts from: the rows' state, and a step size for each column in each lane."""

import numpy as np

from fsel.runtime.jit import inline, kernel
from fsel.solver.ascent import urgency_of
from fsel.solver.matrix import Array, Matrix, add_row, cell_hash
from fsel.solver.simd import (
    Lanes,
    absolute,
    fma,
    load,
    maximum,
    minimum,
    single,
    sqrt,
    store,
    where,
    zeros,
)
from fsel.solver.state import CHANCE, COST, DUAL, LEVER, PULL, RUNNING, STEP, Round, scaled_dual
from fsel.solver.tuning import Tuning

# Until the steps are set, a column's two slots hold its sums of row curvature times x**2 and |x|.
CURVATURE, MASS = 0, 1
TINY = 1e-20
LEAST_BEND = 0.25


@kernel
def fill_rows(
    rows: Array, y: Array, weights: Array, sources: Array, costs: Array, prior: Array, lanes: tuple
) -> None:
    """A row's cost is its weight, `weights[sources[lane]]`, times its class's signed cost.

    Its dual starts from the `prior`. Without the jitter, any two columns with the same class counts
    would look like copies.
    """
    share = load(prior, 0, lanes)
    for i in range(len(rows)):
        for lane in range(len(lanes)):
            rows[i, COST, lane] = weights[sources[lane], i]
    for i in range(len(rows)):
        cost = load(rows, 3 * i + COST, lanes) * load(costs, y[i], lanes)
        jitter = 1 - (cell_hash(np.uint64(i), np.uint64(0)) >> np.uint64(40)) / 2**34
        store(rows, 3 * i + COST, cost)
        store(rows, 3 * i + DUAL, where(cost > 0.0, 1.0 - share, share) * jitter)
        store(rows, 3 * i + CHANCE, where(cost != 0.0, 1.0, zeros(lanes)))


@kernel
def start_round(
    x: Matrix,
    state: Round,
    classes: Array,
    factors: Array,
    pull: Array,
    boost: Array,
    first: bool,
    l1: bool,
    tuning: Tuning,
    lanes: tuple,
) -> None:
    """Set the steps from the curvature, and the pulls from the check's `pull`.

    The centres come in as 1 where a lane works on a column and 0 where not, and go out as the
    weights. The first round takes its curvature from the duals, and then clears them.
    """
    columns, weights, last = state.columns, state.weights, len(state.weights) - 1
    mass_slot = MASS if len(x.values) else CURVATURE
    whole, row_curvature = _sum_curvature(x, state, classes, factors, first, lanes)
    store(columns, 2 * last + CURVATURE, whole)
    store(columns, 2 * last + MASS, whole)

    # The crowd is the squared norm of a typical row, over the weights that are likely to move.
    # Under L1, `moving` counts those weights.
    crowd = moving = zeros(lanes) + 1.0
    lever = zeros(lanes)
    for j in range(last):
        scale = load(state.centres, j, lanes) / whole
        mean = load(columns, 2 * j + mass_slot, lanes) * scale
        if l1:
            excess = maximum(absolute(load(pull, j, lanes)) - 1.0, 0.0)
            idle = minimum(
                fma(excess, tuning.entering, tuning.idle), tuning.first_idle if first else 1.0
            )
            likely = where(load(weights, j, lanes) != 0.0, 1.0, idle)
            crowd, moving = crowd + likely * mean, moving + likely * load(state.centres, j, lanes)
            lever = maximum(mean, lever)
        else:
            crowd = fma(load(columns, 2 * j + CURVATURE, lanes), scale, crowd)
            lever = fma(mean, mean, lever)
    store(state.control, LEVER, lever)

    unit = 1.0 / sqrt(crowd * row_curvature)
    if l1:  # with many rows to a weight, small steps are enough for the centres and help the duals
        rows_per_weight = whole / row_curvature * crowd / moving
        unit = unit * sqrt(minimum(tuning.ample_rows / rows_per_weight, 1.0))
    for j in range(last + 1):
        curvature = load(columns, 2 * j + CURVATURE, lanes) + TINY
        mass = load(columns, 2 * j + mass_slot, lanes) + TINY
        inverse = 1.0 / ((mass if l1 else curvature) + tuning.least_curvature)
        step = (
            unit * fma(tuning.rare_step, sqrt(inverse), tuning.step) + tuning.newton_step * inverse
        )
        step = step * (tuning.first_round if first else 1.0) * load(boost, 0, lanes)
        if l1:
            step = step * (mass / curvature)
        if j == last:
            factor = fma(tuning.intercept_crowd, crowd, tuning.intercept_step)
            step = step * (factor + tuning.intercept_lever * lever)
        weight = load(weights, j, lanes)
        start = weight / step
        if j < last and not first:
            start = start + load(pull, j, lanes)
        if j < last and not l1:
            step = step / (1.0 + step)
        is_open = load(state.centres, j, lanes) > 0.0
        store(columns, 2 * j + PULL, where(is_open, start, 0.0))
        store(columns, 2 * j + STEP, where(is_open, step, 0.0))
        store(state.centres, j, weight)


@inline
def _sum_curvature(
    x: Matrix, state: Round, classes: Array, factors: Array, first: bool, lanes: tuple
) -> tuple[Lanes, Lanes]:
    """Adopt the check's duals and sum the columns. Return the rows' total and typical curvature."""
    indptr, indices, values = x
    rows, columns = state.rows, state.columns
    running = load(state.control, RUNNING, lanes)
    whole = square = zeros(lanes) + TINY
    for i in range(len(rows)):
        dual = single(scaled_dual(rows, i, classes, factors, lanes)[1])
        store(rows, 3 * i + DUAL, zeros(lanes) if first else dual)
        state.urgency[i] = urgency_of(load(rows, 3 * i + CHANCE, lanes) * running)
        # A very wrong row is flat now, but will bend as it is mended.
        bend = absolute(load(rows, 3 * i + COST, lanes) * dual * maximum(1.0 - dual, LEAST_BEND))
        whole, square = whole + bend, fma(bend, bend, square)
        if not len(values):
            add_row(x, i, bend, columns, 2, lanes)
            continue
        for cell in range(indptr[i], indptr[i + 1]):
            at, size = 2 * np.int64(indices[cell]), abs(values[cell])
            store(columns, at + CURVATURE, fma(size * size, bend, load(columns, at, lanes)))
            store(columns, at + MASS, fma(size, bend, load(columns, at + MASS, lanes)))
    return whole, square / whole
