"""The inner loop: dual coordinate ascent by rows, inside a proximal-point iteration."""

import math

import numpy as np

from fsel.runtime.jit import inline, kernel
from fsel.solver.matrix import Array, Matrix, add_row
from fsel.solver.simd import (
    Lanes,
    absolute,
    anywhere,
    exp,
    fma,
    largest,
    load,
    maximum,
    minimum,
    prefetch,
    rough_log,
    store,
    total,
    where,
    zeros,
)
from fsel.solver.state import (
    CHANCE,
    COST,
    DRAW_BITS,
    DUAL,
    EAGERNESS,
    GOAL,
    HOLDING,
    LEVER,
    PULL,
    RUNNING,
    STEP,
    Round,
)
from fsel.solver.tuning import Tuning

GOLDEN = 0x9E3779B9  # 2**32 over the golden ratio
CACHED_WEIGHTS = 400_000  # with more than this, a row's columns are fetched ahead
LONG_ROW = 200
CELLS_PER_CALL = 30_000_000  # then back to Python, which may have been interrupted


@kernel
def run_epochs(
    x: Matrix,
    state: Round,
    epoch: int,
    end: int,
    l1: bool,
    softmax: bool,
    tuning: Tuning,
    lanes: tuple,
) -> int:
    """Work from `epoch` towards `end`. Return the epoch reached, or `end` once no lane runs."""
    cells, n = 0, len(state.rows)
    while epoch < end and cells < CELLS_PER_CALL:
        count = _choose_rows(state.urgency, epoch, state.queue)
        lag = _visit_rows(x, state, count, l1, softmax, tuning, lanes)
        size, slack, unrest, peak = _recentre(state, l1, tuning, lanes)
        slack, unrest = lag + slack, lag + unrest
        if softmax:
            zero = zeros(lanes)
            size, slack, unrest = zero + total(size), zero + total(slack), zero + total(unrest)
            peak = zero + largest(peak)
        goal = load(state.control, GOAL, lanes)
        running = where(
            slack + size * (peak - 1.0) > goal, load(state.control, RUNNING, lanes), 0.0
        )
        store(state.control, RUNNING, running)
        store(state.control, HOLDING, where(unrest < tuning.hold * goal, running, 0.0))
        if not anywhere(running > 0.0):
            return end
        epoch += 1
        cells += count * (len(x.indices) // n + 16) + n + len(state.columns)
    return epoch


@inline
def _choose_rows(urgency: Array, epoch: int, queue: Array) -> int:
    """Queue the rows that some lane wants in this epoch, and count them.

    The order and the draws depend on the epoch alone. A row's draws are evenly spread over the
    epochs, so it is visited at regular intervals.
    """
    n = len(urgency)
    stride = ((epoch + 1) * (epoch + 1) * GOLDEN & 0xFFFFFFFF) * n >> 32
    while math.gcd(stride, n) != 1:
        stride += 1
    count, i = 0, epoch * GOLDEN % n
    for _ in range(n):
        mixed = (i * 0x2545F491) & 0xFFFFFFFF
        mixed = (mixed ^ (mixed >> 15)) * 0x2C1B3C6D + epoch * GOLDEN
        draw = (mixed & 0xFFFFFFFF) >> (32 - DRAW_BITS)
        queue[np.uint64(count)] = i << DRAW_BITS | draw
        count += draw <= urgency[np.uint64(i)]
        i += stride
        i -= n * (i >= n)
    return count


@inline
def urgency_of(chance: Lanes) -> np.int32:
    return np.int32(largest(chance) * np.float32(1 << DRAW_BITS))


@inline
def _excess(pull: Lanes) -> Lanes:
    return pull - minimum(maximum(pull, -1.0), 1.0)


@inline
def _read_row(x: Matrix, i: int, columns: Array, l1: bool, lanes: tuple) -> tuple:
    """The row's score, and its squared norm in steps: over non-zero weights, and over all."""
    indptr, indices, values = x
    score = live = norm = zeros(lanes)
    # The compiler makes one loop of each case.
    for cell in range(indptr[i], indptr[i + 1]):
        at = 2 * np.int64(indices[cell])
        pull, step = load(columns, at + PULL, lanes), load(columns, at + STEP, lanes)
        square = step
        if len(values):
            step = step * values[cell]
            square = step * values[cell]
        norm = norm + square
        if l1:
            pull = _excess(pull)
            live = live + where(pull != 0.0, square, 0.0)
        score = score + step * pull
    return score, live if l1 else norm, norm


@inline
def _binary_bend(lead: Lanes, dual: Lanes) -> tuple:
    """The probability of the wrong class, from its `lead`; and the slope from the dual to that.

    Away from one half the slope is the secant of the sigmoid, so that one visit undoes any excess.
    Towards one half it is steeper, since the dual will stop where the curve is.
    """
    wrong = 1.0 / (1.0 + exp(0.0 - lead))
    start = rough_log(dual / (1.0 - dual))
    start = minimum(maximum(start, minimum(lead, 0.0) - 2.0), maximum(lead, 0.0) + 2.0)
    secant = absolute(wrong - dual) / (absolute(lead - start) + 0.1)
    return wrong, maximum(wrong * (1.0 - wrong), secant)


@inline
def _softmax_bend(score: Lanes, held: Lanes, used: Lanes, lanes: tuple) -> tuple:
    """The same for each class, along the exponential. `held` are the duals as probabilities."""
    score = score - largest(score)
    odds = where(used, exp(score), 0.0)
    whole = zeros(lanes) + total(odds)
    proba, fall = odds / whole, rough_log(held * whole) - score
    return proba, maximum(proba, absolute(proba - held) / maximum(fall + 0.1, 1.0))


@inline
def _visit_rows(
    x: Matrix, state: Round, count: int, l1: bool, softmax: bool, tuning: Tuning, lanes: tuple
) -> Lanes:
    """Raise the dual in each queued row, in the lanes whose chance for it exceeds its draw.

    Return an estimate of the rows' share of the duality gap.
    """
    rows, columns, queue = state.rows, state.columns, state.queue
    last = 2 * (len(columns) - 1)
    bias_pull, bias_step = load(columns, last + PULL, lanes), load(columns, last + STEP, lanes)
    running = load(state.control, RUNNING, lanes)
    eagerness = load(state.control, EAGERNESS, lanes)
    # Within a long row the processor overlaps the cache misses by itself.
    distant = len(columns) * len(lanes) > CACHED_WEIGHTS and len(x.indices) < LONG_ROW * len(rows)
    lag = zeros(lanes)
    for turn in range(count):
        if turn + 8 < count:
            ahead = queue[turn + 8] >> DRAW_BITS
            prefetch(x.indptr, ahead)
            start = np.int64(x.indptr[queue[turn + 4] >> DRAW_BITS])
            for part in range(3):
                prefetch(rows, (3 * ahead + part) * len(lanes))
                prefetch(x.indices, start + 16 * part)
            if distant:
                row = queue[turn + 1] >> DRAW_BITS
                for cell in range(x.indptr[row], x.indptr[row + 1]):
                    prefetch(columns, 2 * len(lanes) * np.int64(x.indices[cell]))
        i = queue[turn] >> DRAW_BITS
        draw = (queue[turn] - (i << DRAW_BITS)) / (1 << DRAW_BITS)
        score, live, norm = _read_row(x, i, columns, l1, lanes)
        score = fma(bias_step, bias_pull, score)

        cost, dual = load(rows, 3 * i + COST, lanes), load(rows, 3 * i + DUAL, lanes)
        size, own = absolute(cost), cost > 0.0
        proba = held = dual
        if softmax:
            held = where(own, maximum(1.0 - dual, 0.0), dual)
            proba, bend = _softmax_bend(where(size > 0.0, score, -1e30), held, size > 0.0, lanes)
            wrong = where(own, total(where(own, 0.0, proba)), proba)
        else:
            wrong, bend = _binary_bend(where(own, 0.0 - score, score), dual)
        error = absolute(wrong - dual)
        # A long move wakes weights that are now zero, so it has to allow for them.
        waking = minimum(fma(error, size * tuning.waking_slope, tuning.waking), 1.0)
        reach = fma(waking, norm - live, live + bias_step)
        share = 1.0 / fma(size * bend, reach, 1.0)
        if softmax:
            rescale = total(share * held) / total(share * proba)
            new = where(own, 0.0, fma(share, rescale * proba - held, held))
            new = where(own, total(new), new)
        else:
            new = fma(share, wrong - dual, dual)

        chance = load(rows, 3 * i + CHANCE, lanes)
        taken = chance * running > draw
        new = where(taken, minimum(maximum(new, 0.0), 1.0), dual)
        move = cost * (new - dual)
        store(rows, 3 * i + DUAL, new)
        bias_pull = bias_pull + move
        add_row(x, i, move, columns, 2, lanes)

        lag = lag + where(taken, size * error * error / fma(2.0 * bend, chance, 1e-20), 0.0)
        need = maximum(wrong, new) * fma(tuning.stiff_eagerness * size, reach, eagerness)
        if softmax:  # the classes of a row move together
            need = zeros(lanes) + largest(need)
        least = maximum(chance * tuning.chance_decay, tuning.least_chance)
        chance = where(taken, minimum(maximum(need, least), 1.0), chance)
        store(rows, 3 * i + CHANCE, chance)
        state.urgency[i] = urgency_of(chance * running)
    store(columns, last + PULL, bias_pull)
    return lag


@inline
def _recentre(state: Round, l1: bool, tuning: Tuning, lanes: tuple) -> tuple:
    """Record the weights, move the proximal centres to them, and size up the columns' gap.

    Return the weights' 1-norm; the columns' share of the gap, signed and in absolute terms;
    and the largest pull, by which an L1 dual has to be divided.
    """
    columns, weights, centres = state.columns, state.weights, state.centres
    running = load(state.control, RUNNING, lanes) > 0.0
    holding = load(state.control, HOLDING, lanes) > 0.0
    lever = tuning.lever * load(state.control, LEVER, lanes)
    size = slack = unrest = zeros(lanes)
    peak = size + 1.0
    for j in range(len(columns)):
        pull, step = load(columns, 2 * j + PULL, lanes), load(columns, 2 * j + STEP, lanes)
        old = load(centres, j, lanes)
        penalised = j < len(columns) - 1
        weight = step * (_excess(pull) if l1 and penalised else pull)
        centre = weight
        grip = where(step > 0.0, 1.0 / step - (1.0 if penalised and not l1 else 0.0), 0.0)
        net = where(step > 0.0, pull - grip * old, 0.0)
        if penalised and l1:
            loose = absolute(weight) - weight * net
            size, slack, unrest = size + absolute(weight), slack + loose, unrest + absolute(loose)
            peak = maximum(absolute(net), peak)
            centre = where(holding, where(weight * (old - weight) > 0.0, old, weight), centre)
        elif penalised:
            slack = fma(0.5 * (weight - net), weight - net, slack)
        elif l1:
            peak = fma(lever, absolute(net), peak)
        else:
            slack = fma(lever * net, net, slack)
        store(columns, 2 * j + PULL, fma(grip, centre - old, pull))
        store(weights, j, where(running, weight, load(weights, j, lanes)))
        store(centres, j, centre)
    return size, slack, unrest, peak
