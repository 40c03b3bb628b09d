"""The passes, all in float64, that give a block's objectives and lower bounds on their optima."""

from fsel.runtime.jit import kernel
from fsel.solver.matrix import Array, Matrix, add_row
from fsel.solver.simd import (
    absolute,
    anywhere,
    double,
    exp,
    fma,
    largest,
    load,
    log,
    maximum,
    minimum,
    single,
    store,
    total,
    where,
    zeros,
)
from fsel.solver.state import CHANCE, COST, DUAL, scaled_dual


@kernel
def sum_objective(
    x: Matrix,
    rows: Array,
    classes: Array,
    weights: Array,
    l1: bool,
    eagerness: Array,
    objective: Array,
    flow: Array,
    lanes: tuple,
) -> None:
    """Each lane's objective, and by side the sum of the residuals' sizes, as `flow`.

    A row found to be more wrong than its chance of a visit reflects has that chance raised.
    """
    indptr, indices, values = x
    value = negative = positive = zero = double(zeros(lanes))
    for j in range(len(weights) - 1):
        weight = double(load(weights, j, lanes))
        value = value + (absolute(weight) if l1 else 0.5 * weight * weight)
    for i in range(len(rows)):
        score = double(load(weights, len(weights) - 1, lanes))
        for cell in range(indptr[i], indptr[i + 1]):
            weight = double(load(weights, indices[cell], lanes))
            score = score + (weight * values[cell] if len(values) else weight)
        cost = double(load(rows, 3 * i + COST, lanes))
        residual = cost * double(load(rows, 3 * i + DUAL, lanes))
        if len(classes):
            score = where(cost != 0.0, score, -1e300)
            score = score - largest(score)
            odds = zero + total(exp(score))
            loss = where(cost > 0.0, log(odds) - score, 0.0)
            need = zero + total(loss)
            store(flow, classes[i], load(flow, classes[i], lanes) - minimum(residual, 0.0))
        else:
            score = where(cost > 0.0, score, 0.0 - score)
            need = loss = log(1.0 + exp(0.0 - absolute(score))) - minimum(score, 0.0)
            negative = negative - minimum(residual, 0.0)
            positive = positive + maximum(residual, 0.0)
        value = value + where(cost != 0.0, absolute(cost) * loss, 0.0)
        chance = load(rows, 3 * i + CHANCE, lanes)
        raised = minimum(maximum(single(need) * load(eagerness, 0, lanes), chance), 1.0)
        store(rows, 3 * i + CHANCE, where(chance > 0.0, raised, 0.0))
    store(objective, 0, value)
    if not len(classes):
        store(flow, 0, negative)
        store(flow, 1, positive)


@kernel
def sum_pull(
    x: Matrix,
    rows: Array,
    classes: Array,
    factors: Array,
    allowed: Array,
    l1: bool,
    pull: Array,
    peaks: Array,
    norm: Array,
    lanes: tuple,
) -> None:
    """Sum the scaled residuals by column into `pull`, masked by `allowed` unless that is empty.

    `peaks` gets each column's largest pull in any lane. `norm` gets each lane's largest pull
    under L1, and half its sum of squares under L2.
    """
    value = double(zeros(lanes))
    for j in range(len(pull)):
        store(pull, j, value)
    for i in range(len(rows)):
        cost, dual = scaled_dual(rows, i, classes, factors, lanes)
        if anywhere(cost * dual != 0.0):
            add_row(x, i, cost * dual, pull, 1, lanes)
    for j in range(len(pull)):
        own = load(pull, j, lanes)
        if len(allowed):
            own = own * double(load(allowed, j, lanes))
            store(pull, j, own)
        value = maximum(absolute(own), value) if l1 else fma(0.5 * own, own, value)
        peaks[j] = largest(maximum(absolute(own), 0.0))
    store(norm, 0, value)


@kernel
def sum_entropy(rows: Array, classes: Array, factors: Array, entropy: Array, lanes: tuple) -> None:
    """The cost-weighted entropy of the scaled duals."""
    value = double(zeros(lanes))
    for i in range(len(rows)):
        cost, dual = scaled_dual(rows, i, classes, factors, lanes)
        rest = maximum(1.0 - dual, 0.0)
        wrong, right = dual * log(dual), rest * log(rest)
        terms = where(cost > 0.0, right, wrong) if len(classes) else wrong + right
        value = value - absolute(cost) * terms
    store(entropy, 0, value)
