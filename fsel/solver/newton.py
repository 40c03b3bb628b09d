"""Damped Newton in float64, for the problems that coordinate ascent does not finish.

It costs more per problem, but badly scaled columns and a huge C hardly slow it. Under L1 each
step stays in one orthant, where the objective is smooth. The intercept is the last column.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from fsel.solver.duality import balance
from fsel.solver.problem import Problem, Settings, Solution
from fsel.solver.working_set import strongest

MAX_STEPS = 500
MAX_IDLE_STEPS = 8  # in a row, that narrow the gap by no more than rounding does
MAX_CG_STEPS = 400
DENSE_UNKNOWNS = 400  # up to here the Hessian is formed and solved directly
MAX_PINNINGS = 8


class _Objective:
    """A problem on its own rows and columns. A binary model's class 0 has the fixed score 0."""

    def __init__(self, x: sp.csr_array, problem: Problem, settings: Settings) -> None:
        target, cost = problem.target_and_cost()
        rows = np.flatnonzero(cost)
        x = (x if problem.columns is None else x[:, problem.columns])[rows]
        ones = sp.csr_array(np.full((len(rows), 1), float(settings.fit_intercept)))
        self.x = sp.hstack([x, ones], format="csr", dtype=np.float64).tocsc()
        self.cost = cost[rows, None]
        self.outputs = problem.outputs
        self.own = target[rows, None] == np.arange(max(self.outputs, 2))
        self.settings = settings

    def log_proba(self, scores: np.ndarray) -> np.ndarray:
        if self.outputs == 1:
            return -np.logaddexp(0, np.hstack([scores, -scores]))
        shifted = scores - scores.max(axis=1, keepdims=True)
        return shifted - np.logaddexp.reduce(shifted, axis=1, keepdims=True)

    def value(self, w: np.ndarray) -> float:
        penalty = np.abs(w[:-1]).sum() if self.settings.l1 else np.square(w[:-1]).sum() / 2
        return float(penalty - (self.cost[:, 0] * self.log_proba(self.x @ w)[self.own]).sum())

    def pull(self, wrong: np.ndarray) -> np.ndarray:
        """Minus the gradient of the loss, given each row's probabilities of the wrong classes."""
        residual = self.own * wrong.sum(axis=1, keepdims=True) - wrong
        return self.x.T @ (self.cost * residual[:, -self.outputs :])

    def bound(self, wrong: np.ndarray) -> float:
        """The dual objective at `wrong`, once scaled to be feasible."""
        if self.settings.fit_intercept:
            wrong = wrong * (self.own @ balance(self.own.T @ (self.cost * wrong)))[:, None]
        pull = self.pull(wrong)[:-1]
        if self.settings.l1:
            wrong = wrong / np.abs(pull).max(initial=1)
        missed = np.minimum(wrong.sum(axis=1, keepdims=True), 1 - 1e-16)
        entropy = -(self.cost * wrong * np.log(np.maximum(wrong, 1e-300))).sum()
        entropy -= (self.cost * (1 - missed) * np.log1p(-missed)).sum()
        return float(entropy if self.settings.l1 else entropy - np.square(pull).sum() / 2)


class _Hessian:
    """The Hessian in the `free` weights, as a map on vectors of those weights."""

    def __init__(self, objective: _Objective, proba: np.ndarray, free: np.ndarray) -> None:
        used = free.any(axis=1)
        self.x, self.free = objective.x[:, used], free[used]
        self.xt = self.x.T
        self.proba = proba[:, -objective.outputs :]
        self.mass = objective.cost * self.proba
        self.variance = self.mass * (proba[:, :1] if objective.outputs == 1 else 1 - proba)
        column, output = np.nonzero(free)
        self.ridge = (column < len(free) - 1) * float(not objective.settings.l1)
        self.diagonal = (self.xt.power(2) @ self.variance)[self.free] + self.ridge + 1e-100
        self.dense = None
        if len(column) <= DENSE_UNKNOWNS:
            self.dense = self._form(objective.x[:, column], output)

    def _form(self, x: sp.csc_array, output: np.ndarray) -> np.ndarray:
        cell_output = np.repeat(output, np.diff(x.indptr))

        def weighted(by: np.ndarray) -> sp.csc_array:
            return sp.csc_array((x.data * by[x.indices, cell_output], x.indices, x.indptr), x.shape)

        dense = (x.T @ weighted(self.variance)).toarray()
        if output.any():
            across = (weighted(self.mass).T @ weighted(self.proba)).toarray()
            dense = np.where(output[:, None] == output, dense, -across)
        return dense + np.diag(self.ridge)

    def times(self, vector: np.ndarray) -> np.ndarray:
        if self.dense is not None:
            return self.dense @ vector
        w = np.zeros_like(self.free, np.float64)
        w[self.free] = vector
        scores = self.x @ w
        if self.proba.shape[1] == 1:
            scores *= self.variance
        else:
            scores = self.mass * (scores - (self.proba * scores).sum(axis=1, keepdims=True))
        return (self.xt @ scores)[self.free] + self.ridge * vector

    def solve(
        self, right: np.ndarray, moving: np.ndarray, damping: float, poll: Callable[[], None]
    ) -> np.ndarray:
        """Solve (H + damping * diag(H)) step = right in the `moving` weights; the rest stay 0."""
        step = np.zeros(len(right))
        if self.dense is not None:
            scale = self.diagonal[moving] ** -0.5
            system = self.dense[np.ix_(moving, moving)] * scale * scale[:, None]
            np.fill_diagonal(system, 1 + damping)
            step[moving] = scale * np.linalg.solve(system, scale * right[moving])
            return step
        residual = right * moving
        direction = residual / self.diagonal
        size = first = residual @ direction
        for _ in range(MAX_CG_STEPS):
            if size <= 1e-3 * first:
                break
            poll()
            image = (self.times(direction) + damping * self.diagonal * direction) * moving
            length = size / (direction @ image)
            step += length * direction
            residual -= length * image
            scaled = residual / self.diagonal
            size, before = residual @ scaled, size
            direction = scaled + size / before * direction
        return step


def solve(
    x: sp.csr_array,
    problem: Problem,
    settings: Settings,
    start: Solution | None,
    poll: Callable[[], None],
) -> Solution:
    """Step until the gap is within tolerance or nothing improves. `poll` may raise to stop."""
    objective = _Objective(x, problem, settings)
    columns = np.arange(x.shape[1]) if problem.columns is None else problem.columns
    starts = [np.zeros((len(columns) + 1, problem.outputs))]
    if start is not None and start.objective < objective.value(starts[0]):
        # Zero stays in reserve: a start with saturated scores has no curvature to go by.
        starts.insert(0, starts[0].copy())
        starts[0][np.searchsorted(columns, start.columns)] = start.weights
        starts[0][-1] = start.intercept
    found, best = [], 0.0
    for w in starts:
        spread, idle = np.inf, 0
        for point, value, bound in _descend(objective, w, poll):
            best = max(best, bound)
            kept = point[:-1].any(axis=1)
            solution = Solution(columns[kept], point[:-1][kept], point[-1], value, best)
            if solution.gap <= settings.tolerance:
                return solution
            idle = 0 if value - best < spread - 1e-14 * value else idle + 1
            spread = value - best
            if idle == MAX_IDLE_STEPS:
                break
        found.append(solution)
    return replace(min(found, key=lambda solution: solution.objective), bound=best)


def _descend(
    objective: _Objective, w: np.ndarray, poll: Callable[[], None]
) -> Iterator[tuple[np.ndarray, float, float]]:
    """Yield each iterate, its objective and a lower bound."""
    value, damping = objective.value(w), 1e-3
    for _ in range(MAX_STEPS):
        proba = np.exp(objective.log_proba(objective.x @ w))
        wrong = proba * ~objective.own
        yield w, value, objective.bound(wrong)
        pull = objective.pull(wrong)
        if objective.settings.l1:
            orthant = _orthant(w, pull)
            free, slope = orthant != 0, pull - orthant
        else:
            orthant, slope = np.zeros_like(w), pull - w
            free = slope != 0
        free[-1], slope[-1] = objective.settings.fit_intercept, pull[-1]
        hessian = _Hessian(objective, proba, free)
        while True:
            poll()
            step = np.zeros_like(w)
            step[free] = _step(hessian, w[free], slope[free], orthant[free], damping, poll)
            for length in (1.0, 0.5, 0.25, 0.1):
                trial = w + length * step
                trial[trial * orthant < 0] = 0
                # Close to the optimum a step still sharpens the bound, though the objective
                # moves by less than its rounding error.
                if (reached := objective.value(trial)) <= value * (1 + 1e-14):
                    break
            else:
                if damping > 1e20:
                    return
                damping *= 30
                continue
            break
        w, value = trial, reached
        damping = max(damping / 8, 1e-14) if length == 1 else damping * 2


def _orthant(w: np.ndarray, pull: np.ndarray) -> np.ndarray:
    """The sign that each weight may take: its own, or that of the pull on the strongest zeros."""
    orthant = np.sign(w)
    orthant[-1] = 0
    for signs, pulls in zip(orthant.T, pull.T, strict=True):
        violating = np.flatnonzero(np.abs(pulls[:-1]) > 1)
        held = np.isin(pulls[violating], pulls[signs != 0])
        violating = violating[~held]
        entering = strongest(violating, pulls[violating], 10 + int(np.count_nonzero(signs)) // 2)
        signs[entering] = np.sign(pulls[entering])
    return orthant


def _step(
    hessian: _Hessian,
    w: np.ndarray,
    slope: np.ndarray,
    orthant: np.ndarray,
    damping: float,
    poll: Callable[[], None],
) -> np.ndarray:
    """A Newton step. Weights that would change sign are pinned at 0, and the rest re-solved."""
    moving = np.ones(len(w), bool)
    step = np.zeros(len(w))
    for _ in range(MAX_PINNINGS):
        right = slope - hessian.times(step) - damping * hessian.diagonal * step
        step += hessian.solve(right, moving, damping, poll)
        crossing = (w + step) * orthant < 0
        if not crossing.any():
            break
        moving &= ~crossing
        step[crossing] = -w[crossing]
    return step
