"""From a problem to its solution: choose where to start, descend, and undo the centring."""

from dataclasses import replace

import numpy as np

from fsel.solver.newton import rotation
from fsel.solver.newton.descent import approach, descend
from fsel.solver.newton.design import Array, Design
from fsel.solver.newton.objective import Objective, Point
from fsel.solver.problem import Poll, Problem, Settings, Solution

THINNING = 8  # a tall problem starts from the solution on one row in so many
TALL = 40  # if that leaves so many rows for each weight, and a thousand


def solve(
    design: Design, problem: Problem, settings: Settings, start: Solution | None, poll: Poll
) -> Solution:
    """`design` has the problem's rows and columns. `poll` may raise to stop."""
    target, cost = problem.target_and_cost()
    objective = Objective(design, target[cost > 0], cost[cost > 0], problem.outputs, settings)
    columns = np.arange(design.shape[1]) if problem.columns is None else problem.columns
    found, best = [], start.bound if start else 0.0
    # The lanes' weights come first. If their scores are saturated, they leave no curvature to go by.
    for given in (start, None) if start and np.isfinite(start.objective) else (None,):
        if given:
            w = np.zeros((len(columns) + 1, problem.outputs))
            w[np.searchsorted(columns, given.columns)] = given.weights
            w[-1] = given.intercept + design.shift @ w[:-1]
            point = objective.at(w)
        else:
            point = _first_point(objective, poll)
        point, bound = descend(objective, point, settings.tolerance, poll)
        w, best = point.w[:-1], max(best, bound)
        kept = np.flatnonzero(w.any(axis=1)) if settings.l1 else slice(None)
        intercept = point.w[-1] - design.shift @ w
        if problem.outputs > 1 and settings.fit_intercept:  # only their differences matter
            intercept -= intercept.mean()
        found.append(Solution(columns[kept], w[kept], intercept, point.value, best))
        if found[-1].gap <= settings.tolerance:
            return found[-1]
    return replace(min(found, key=lambda solution: solution.objective), bound=best)


def _first_point(objective: Objective, poll: Poll) -> Point:
    """The answer to a smaller problem, where there is one like it."""
    n, width = objective.design.shape
    if n > THINNING * max(1000, TALL * (width + 1)):
        kept, cost = _thinned(objective)
        fewer = objective.on_rows(kept, cost)
        point = objective.at(approach(fewer, _first_point(fewer, poll), 3e-3, poll).w)
        if point.value < 1.5 * fewer.at(point.w).value:
            return point
    if not objective.settings.l1 and rotation.suits(objective.design):
        return objective.at(rotation.solution(objective, poll))
    return objective.at(objective.prior())


def _thinned(objective: Objective) -> tuple[Array, Array]:
    """Rows at even steps through each class, more of a rare one; and costs that make up for it."""
    sizes = np.bincount(objective.target)
    steps = np.clip(sizes * len(sizes) * THINNING // len(objective.target), 1, THINNING)
    kept = np.zeros(len(objective.target), bool)
    for target, step in enumerate(steps):
        kept[np.flatnonzero(objective.target == target)[::step]] = True
    return kept, objective.cost * steps[objective.target]
