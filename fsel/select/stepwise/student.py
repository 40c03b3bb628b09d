"""The student: binary logistic models on a few columns, fitted roughly to the teacher's targets."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from fsel.select.stepwise.lesson import Lesson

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

    def saliencies(self, penalty: float) -> np.ndarray:
        """For each column, what the loss would rise by without it, doubled."""
        curvatures = _curvatures(self.x, self.variances) + penalty
        return (self.weights**2 * curvatures).sum(axis=1)[:-1]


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
    scales = 1 / (_squared(x).T @ (chances * (1 - chances)) + penalties)
    direction, before = np.zeros_like(weights), np.zeros_like(weights)
    for _ in range(steps):
        slope = x.T @ (lesson.targets - chances) - penalties * weights
        share = np.vdot(scales * slope, slope - before) / (np.vdot(scales * before, before) or 1)
        direction, before = scales * slope + max(share, 0) * direction, slope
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


def gains(lesson: Lesson, pool: sp.csc_array, student: Student) -> np.ndarray:
    """For each column of the pool, what one damped Newton step on it would gain, doubled."""
    x = pool
    if student.lengths is not None:
        x = _with_values(x, x.data / np.sqrt(student.lengths[x.indices] + np.square(x.data)))
    curvatures = _curvatures(x, student.variances) + 2 * lesson.penalty
    return (np.square(x.T @ student.errors) / curvatures).sum(axis=1)


def _curvatures(x: sp.csc_array, variances: np.ndarray) -> np.ndarray:
    """The loss's second derivative in each weight, if the intercept follows it."""
    shared = np.square(x.T @ variances) / (variances.sum(axis=0) + 1e-9)
    return np.maximum(_squared(x).T @ variances - shared, 0)


def _squared(x: sp.csc_array) -> sp.csc_array:
    return _with_values(x, np.square(x.data))


def _with_values(x: sp.csc_array, values: np.ndarray) -> sp.csc_array:
    return sp.csc_array((values, x.indices, x.indptr), x.shape)
