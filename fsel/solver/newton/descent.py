"""The iteration: step, search along the step, and ask for the bound once it may suffice."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from fsel.solver.newton import conjugate, orthant
from fsel.solver.newton.design import Array
from fsel.solver.newton.hessian import Formed, Hessian
from fsel.solver.newton.objective import Objective, Point
from fsel.solver.problem import Poll

MAX_STEPS = 500
MAX_IDLE_STEPS = 8  # in a row, that lower neither the objective nor the gap
SAMPLED_STEPS = 8  # so many may take their Hessian from a sample of the rows, if none overshoots
FIRST_DAMPING = 1e-6  # once a step fails
SHORT_STEP = 3e-3  # the share of the objective that it gains
LENGTHS = (1.0, 0.5, 0.25, 0.1)
FINE_TOLERANCE = 1e-10  # below this, the weights are wanted to more digits than a bound can show


class Iterate(NamedTuple):
    point: Point
    pull: Array
    # If an exact Newton step led here: a function that gives the duals at its model's minimum.
    model_duals: Callable[[], Array] | None = None


def descend(
    objective: Objective, start: Point, tolerance: float, poll: Poll
) -> tuple[Point, float]:
    """Step until the gap is within `tolerance` or nothing improves. Return the point and a bound."""
    bound, lowest, idle, last = 0.0, np.full(2, np.inf), 0, np.inf
    for point, pull, model_duals in _iterates(objective, start, poll):
        # A Newton step leaves a few times the square of the share that it gained.
        near = last - point.value <= point.value * tolerance**0.5 / 2
        if model_duals and near and tolerance >= FINE_TOLERANCE:
            bound = max(bound, objective.bound(model_duals()))
            if point.value <= bound * (1 + tolerance):
                return point, bound
        last = point.value
        guess = _guessed_gap(objective, point, pull)
        if guess <= 3 * max(tolerance, 1e-3) * point.value:
            bound = max(bound, objective.bound(point.wrong))
            # Below the objective's own rounding, only the guess can tell points apart.
            certified = point.value <= bound * (1 + max(tolerance, 1e-14))
            if certified and guess <= 3 * tolerance * point.value:
                return point, bound
        reached = np.array([point.value, guess])
        idle = 0 if (reached < lowest - 1e-13 * point.value).any() else idle + 1
        lowest = np.minimum(reached, lowest)
        if idle == MAX_IDLE_STEPS:
            break
    return point, max(bound, objective.bound(point.wrong))


def approach(objective: Objective, start: Point, gain: float, poll: Poll) -> Point:
    """Step until a step gains less than this share of the objective. Nothing is certified."""
    last = np.inf
    for point, *_ in _iterates(objective, start, poll):
        if last - point.value < gain * point.value:
            break
        last = point.value
    return point


def _guessed_gap(objective: Objective, point: Point, pull: Array) -> float:
    """About what the bound would leave, without the pass that it costs."""
    w, pull = point.w[:-1], pull[:-1]
    if not objective.settings.l1:
        return float(np.square(pull - w).sum() / 2)
    peak = np.abs(pull).max(initial=1)
    shrunk = (1 - 1 / peak) ** 2 * (objective.cost @ (1 - point.right)) / 2
    return float(np.abs(w).sum() - np.vdot(w, pull) / peak + shrunk)


def _iterates(objective: Objective, point: Point, poll: Poll) -> Iterator[Iterate]:
    """Each point, from the first on."""
    l1, damping, sampled_steps, spent = objective.settings.l1, 0.0, SAMPLED_STEPS, 0
    spare: list[Formed] = []
    spare_for, model_duals = np.empty(0), None
    for _ in range(MAX_STEPS):
        pull = objective.pull(point.wrong)
        yield Iterate(point, pull, model_duals)
        signs = orthant.signs(objective, point.w, pull) if l1 else np.ones_like(pull)
        free = signs != 0
        if objective.outputs > 1:  # the preconditioner needs the class that stands still too
            free[free.sum(axis=1) == objective.outputs - 1] = True
        free[-1] = objective.settings.fit_intercept
        used = np.append(np.flatnonzero(free[:-1].any(axis=1)), len(free) - 1)
        if objective.design.dense and len(used) > len(free) / 4:  # a copy would cost more
            used = np.arange(len(free))
        narrow = objective.on_columns(used[:-1])
        w, signs, pull, free = (each[used] for each in (point.w, signs, pull, free))
        reused = spare if np.array_equal(free, spare_for) else []
        hessian = Hessian(narrow, point, free, sampled_steps > 0, spent, reused, poll)
        while True:
            poll()
            if l1:
                step = orthant.step(hessian, w, pull, signs, damping)
            else:
                step = conjugate.solve(hessian, pull - hessian.ridge * w, free, damping)
            if found := _line_search(narrow, point.value, w, step):
                break
            if damping > 1e6:
                return
            damping = max(damping * 30, FIRST_DAMPING)
        length, trial = found
        exact = hessian.exact and not (hessian.sampled or reused or damping) and length == 1
        binary = objective.outputs == 1
        model_duals = partial(narrow.linear_duals, point, step) if exact and binary else None
        spent += hessian.passes
        # After a short step the Hessian is good for one more, if no column comes or goes.
        short = length == 1 and trial.value > (1 - SHORT_STEP) * point.value
        spare = hessian.formed if short and not reused and len(used) == len(point.w) else []
        spare_for = free
        whole = np.zeros_like(point.w)
        whole[used] = trial.w
        point = replace(trial, w=whole)
        damping = damping / 8 if length == 1 else damping * 2
        damping = damping if damping > 1e-15 else 0.0
        sampled_steps = sampled_steps - 1 if length == 1 else 0
    yield Iterate(point, objective.pull(point.wrong))


def _line_search(
    objective: Objective, value: float, w: Array, step: Array
) -> tuple[float, Point] | None:
    for length in LENGTHS:
        moved = w + length * step
        trial = objective.at(orthant.less_medians(moved) if objective.settings.l1 else moved)
        # Close to the optimum a step still sharpens the bound, though the objective moves by less
        # than its rounding error.
        if trial.value <= value * (1 + 1e-14):
            return length, trial
    return None
