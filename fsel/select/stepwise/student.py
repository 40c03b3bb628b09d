"""The student: binary logistic models on a few columns, fitted roughly to the teacher's targets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from fsel.select.stepwise.lesson import Lesson, Pool

SHORTEST = 0.05  # added to a row's squared length before it is made 1, so faint words stay faint
MOST_HALVINGS = 12


@dataclass(frozen=True)
class Student:
    places: np.ndarray  # of its columns in the pool
    weights: np.ndarray  # (columns + 1, outputs), with the intercepts last
    errors: np.ndarray  # (rows, outputs): the targets minus its probabilities
    variances: np.ndarray  # (rows, outputs)
    lengths: np.ndarray | None  # the rows' squared lengths, if it makes them 1
    x: sp.csc_array  # its cells, with a last column of ones


def fitted(
    lesson: Lesson, pool: sp.csc_array, places: np.ndarray, weights: np.ndarray, steps: int
) -> Student:
    """After so many steps of preconditioned conjugate gradients from `weights`."""
    x, lengths = pool[:, places], None
    if lesson.renormalised:
        lengths = (np.bincount(x.indices, np.square(x.data), x.shape[0]) + SHORTEST).astype("f4")
        x.data /= np.sqrt(lengths)[x.indices]
    x = sp.hstack([x, sp.csc_array(np.ones((x.shape[0], 1), np.float32))], format="csc")
    penalties = np.append(np.full(len(places), lesson.penalty), 1e-6).astype(np.float32)[:, None]

    def objective(scores: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = np.minimum(scores, 60)  # or single precision would overflow
        odds = np.exp(scores)
        sums = odds + 1
        odds /= sums
        loss = np.log(sums, out=sums).sum() - np.vdot(lesson.targets, scores)
        return loss + np.vdot(penalties * weights, weights) / 2, odds

    scores = x @ weights
    loss, chances = objective(scores, weights)
    newton = _newton_steps(x, chances * (1 - chances), penalties) if steps else np.zeros_like
    direction, before, gain = np.zeros_like(weights), np.zeros_like(weights), 1.0
    for _ in range(steps):
        slope = x.T @ (lesson.targets - chances) - penalties * weights
        step = newton(slope)
        direction = step + max(np.vdot(step, slope - before) / gain, 0) * direction
        before, gain = slope, np.vdot(step, slope) or 1.0
        change = x @ direction
        bend = np.vdot(chances * (1 - chances) * change, change)
        size = np.vdot(slope, direction) / ((bend + (penalties * direction**2).sum()) or 1)
        for _ in range(MOST_HALVINGS):
            moved = (scores + size * change, weights + size * direction)
            if (tried := objective(*moved))[0] <= loss * (1 + 1e-6):
                (scores, weights), (loss, chances) = moved, tried
                break
            size /= 2
    variances = chances * (1 - chances)
    return Student(places, weights, lesson.targets - chances, variances, lengths, x)


def _newton_steps(
    x: sp.csc_array, variances: np.ndarray, penalties: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """From the slopes to a step for each weight, as if the columns were centred and uncorrelated."""
    totals = variances.sum(axis=0) + 1e-6
    means, curvatures = (
        (x.T @ variances)[:-1] / totals,
        (_curvatures(x, variances) + penalties)[:-1],
    )

    def steps(slopes: np.ndarray) -> np.ndarray:
        own = (slopes[:-1] - means * slopes[-1]) / curvatures
        return np.vstack([own, slopes[-1] / totals - (means * own).sum(axis=0)])

    return steps


def gains(lesson: Lesson, pool: Pool, student: Student) -> np.ndarray:
    """For each member, twice what one damped Newton step on its columns would gain."""
    x = pool.x
    if student.lengths is not None:
        x = _with_values(x, x.data / np.sqrt(student.lengths[x.indices] + np.square(x.data)))
    curvatures, damping = _curvatures(x, student.variances), 2 * lesson.penalty
    found = np.square(x.T @ student.errors) / (curvatures + damping)
    return np.bincount(pool.members, _less_chance(lesson, found, curvatures, damping))


def saliencies(lesson: Lesson, pool: Pool, student: Student) -> np.ndarray:
    """For each member, twice what the loss would rise by without it."""
    curvatures = _curvatures(student.x, student.variances)
    found = student.weights**2 * (curvatures + lesson.penalty)
    by_column = _less_chance(lesson, found, curvatures, lesson.penalty)[:-1]
    return np.bincount(pool.members[student.places], by_column, pool.n_members)


def _less_chance(
    lesson: Lesson, merits: np.ndarray, curvatures: np.ndarray, penalty: float
) -> np.ndarray:
    """Summed over the outputs. An attribute pays for each weight's freedom, as in Akaike's
    criterion: otherwise one of many values would win by chance."""
    if lesson.by_attribute:
        merits = merits - 2 * curvatures / (curvatures + penalty)
    return merits.sum(axis=1)


def _curvatures(x: sp.csc_array, variances: np.ndarray) -> np.ndarray:
    """The loss's second derivative in each weight, if the intercept follows it."""
    shared = np.square(x.T @ variances) / (variances.sum(axis=0) + 1e-9)
    return np.maximum(_squared(x).T @ variances - shared, 0)


def _squared(x: sp.csc_array) -> sp.csc_array:
    return _with_values(x, np.square(x.data))


def _with_values(x: sp.csc_array, values: np.ndarray) -> sp.csc_array:
    return sp.csc_array((values, x.indices, x.indptr), x.shape)
