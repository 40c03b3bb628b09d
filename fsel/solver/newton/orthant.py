"""A Newton step under L1: which weights may move, and how those that reach zero stop there."""

import numpy as np

from fsel.solver.newton import conjugate
from fsel.solver.newton.design import Array
from fsel.solver.newton.hessian import Hessian
from fsel.solver.newton.objective import Objective
lazy from fsel.solver.newton.lasso import minimise

MAX_PINNINGS = 6
LEAST_DAMPING = 1e-11
# An output takes in at most so many new weights at a step, or one for so many rows if that is
# more; and half as many as it has.
FEWEST_ENTERING, ROWS_PER_ENTERING = 10, 10


def signs(objective: Objective, w: Array, pull: Array) -> Array:
    """The sign that each weight may take: its own, or that of the pull on the strongest zeros."""
    found = np.sign(w)
    found[-1] = 0
    waiting = (np.abs(pull[:-1]) > 1) & (w[:-1] == 0) & objective.design.originals[:, None]
    least = max(FEWEST_ENTERING, len(objective.cost) // ROWS_PER_ENTERING // objective.outputs)
    for own, pulls, wanted in zip(found.T, pull.T, waiting.T, strict=True):
        entering, most = np.flatnonzero(wanted), least + np.count_nonzero(own) // 2
        if len(entering) > most:
            entering = entering[np.argpartition(-np.abs(pulls[entering]), most)[:most]]
        own[entering] = np.sign(pulls[entering])
    if objective.outputs > 1:  # a column that moves alike in all classes changes no score
        full = np.flatnonzero(found.all(axis=1))
        found[full, np.where(w[full] == 0, np.abs(pull[full]), np.inf).argmin(axis=1)] = 0
    return found


def less_medians(w: Array) -> Array:
    """The same softmax model with the least penalty. It has a zero in every column."""
    if (outputs := w.shape[1]) > 1:
        crowded = np.flatnonzero(np.count_nonzero(w[:-1], axis=1) > outputs / 2)
        ranked = np.sort(w[crowded], axis=1)
        low, high = ranked[:, (outputs - 1) // 2], ranked[:, outputs // 2]
        w[crowded] -= np.where(np.abs(low) <= np.abs(high), low, high)[:, None]
    return w


def step(hessian: Hessian, w: Array, pull: Array, orthant: Array, damping: float) -> Array:
    if hessian.exact:
        return _by_parts(hessian, w, pull, damping)
    if hessian.formed:
        return _blockwise(hessian, w, pull, damping)
    return _pinned(hessian, w, pull, orthant, damping)


def _blockwise(hessian: Hessian, w: Array, pull: Array, damping: float) -> Array:
    """Each class's own step finds the zeros. The other weights then move together."""
    first = _by_parts(hessian, w, pull, damping)
    whole = hessian.times(first, damping)
    gain = np.vdot(pull, first) - np.abs(w + first)[:-1].sum() + np.abs(w[:-1]).sum()
    if gain < 0.5 * np.vdot(first, whole):  # two classes can each make the same correction
        first, whole = first / 2, whole / 2
    start = less_medians(w + first)
    orthant = np.sign(start)
    orthant[-1] = 0
    return start - w + _pinned(hessian, start, pull - whole, orthant, damping)


def _by_parts(hessian: Hessian, w: Array, pull: Array, damping: float) -> Array:
    """The exact step in each formed part of the Hessian, as if the others stood still."""
    found = np.zeros(w.shape)
    for ids, matrix in hessian.damped(damping):
        damped, reached = matrix.copy(), w.take(ids)
        np.fill_diagonal(damped, matrix.diagonal() * (1 + LEAST_DAMPING) + 1e-100)
        minimise(damped, pull.take(ids), reached, int(np.count_nonzero(ids < w[:-1].size)))
        found.put(ids, reached - w.take(ids))
    return found


def _pinned(hessian: Hessian, w: Array, pull: Array, orthant: Array, damping: float) -> Array:
    """Weights that would change sign are pinned at 0, and the rest solved for again.

    That can go uphill. Then the best point along the first direction serves instead.
    """

    def gain(step: Array, image: Array) -> float:
        return np.vdot(pull - image / 2, step) - (np.abs(w + step) - np.abs(w))[:-1].sum()

    moving = (orthant != 0) & hessian.free
    moving[-1] = hessian.free[-1]
    step, image, best = np.zeros_like(w), np.zeros_like(w), (0.0, np.zeros_like(w))
    for turn in range(MAX_PINNINGS):
        step = step + conjugate.solve(hessian, pull - orthant - image, moving, damping)
        crossing = (w + step) * orthant < 0
        if not crossing.any():
            if turn == 0 or gain(step, hessian.times(step, damping)) > best[0]:
                return step
            break
        if turn == 0:
            along = np.where(crossing & (w == 0), 0, step)
            image = hessian.times(along, damping)
            length = _best_length(w[:-1], along[:-1], np.vdot(pull, along), np.vdot(image, along))
            along = np.where(np.abs(w + length * along) < 1e-12 * np.abs(w), -w, length * along)
            best = gain(along, length * image), along
        moving = moving & ~crossing
        step = np.where(crossing, -w, step)
        image = hessian.times(step, damping)
        best = max(best, (gain(step, image), step), key=lambda each: each[0])
    return best[1]


def _best_length(w: Array, step: Array, fall: float, bend: float) -> float:
    """The minimum of bend * t² / 2 - fall * t + sum(abs(w + t * step))."""
    back = w * step < 0
    kinks = -w[back] / step[back]
    order = np.argsort(kinks)
    fall += 2 * np.abs(step[back]).sum() - np.abs(step).sum()
    lengths = (fall - 2 * np.append(0, np.abs(step[back])[order].cumsum())) / (bend + 1e-300)
    return float(np.minimum(lengths, np.append(kinks[order], np.inf)).max(initial=0))
