"""The student: binary logistic models on a few columns, fitted roughly to the teacher's targets.

The models share nothing but their columns, so blocks of them are fitted side by side.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from fsel.runtime.parallel import map_jobs
from fsel.select.stepwise import kernels
from fsel.select.stepwise.kernels import WIDTH, Columns
from fsel.select.stepwise.lesson import Lesson, Pool

SHORTEST = 0.05  # added to a row's squared length before it is made 1, so faint words stay faint
MOST_HALVINGS = 12


class _Block(NamedTuple):
    """`WIDTH` of the models. Arrays by column have the intercept last."""

    weights: np.ndarray
    curvatures: np.ndarray  # by column
    errors: np.ndarray  # by row: the targets minus the probabilities
    variances: np.ndarray  # by row


@dataclass(frozen=True)
class Student:
    places: np.ndarray  # of its columns in the pool
    blocks: list[_Block]
    lengths: np.ndarray | None  # the rows' squared lengths, if it makes them 1

    @property
    def weights(self) -> np.ndarray:
        """(blocks, columns + 1, WIDTH)."""
        return np.array([block.weights for block in self.blocks])


def fitted(
    lesson: Lesson, pool: sp.csc_array, places: np.ndarray, weights: np.ndarray, steps: int
) -> Student:
    """After so many steps from `weights`."""
    x, lengths = _columns(pool[:, places]), None
    if lesson.renormalised:
        squares = np.bincount(x.rows.view(np.int32), np.square(x.values), pool.shape[0])
        lengths = (squares + SHORTEST).astype(np.float32)
        kernels.shorten(x, lengths, False, x.values)
    jobs = [(x, *own, lesson.penalty, steps) for own in zip(lesson.targets, weights, strict=True)]
    return Student(places, map_jobs(_fitted_block, jobs), lengths)


def _fitted_block(
    x: Columns, targets: np.ndarray, weights: np.ndarray, penalty: float, steps: int
) -> _Block:
    """Preconditioned conjugate gradients. Each model has step sizes of its own."""
    weights = np.array(weights, order="C")
    penalties = np.append(np.full(len(weights) - 1, penalty), 1e-6).astype(np.float32)[:, None]
    scores, moved, change, errors, variances = np.empty((5, *targets.shape), np.float32)
    sizes, bends = np.zeros((2, WIDTH), np.float32)

    def losses_after(change: np.ndarray, weights: np.ndarray) -> np.ndarray:
        losses = np.empty(WIDTH)
        kernels.evaluate(scores, change, sizes, targets, moved, errors, variances, losses)
        return losses + (penalties * weights**2).sum(axis=0) / 2

    kernels.multiply(x, weights, scores)
    losses, (means, curvatures) = losses_after(scores, weights), _moments(x, variances)
    direction, before, gain = np.zeros_like(weights), np.zeros_like(weights), np.float32(1)
    for _ in range(steps):
        slope = _slopes(x, errors) - penalties * weights
        # A Newton step for each weight, as if the columns were centred and uncorrelated.
        step = (slope - means * slope[-1]) / (curvatures + penalties)
        step[-1] -= (means * step).sum(axis=0)
        direction = step + np.maximum((step * (slope - before)).sum(axis=0) / gain, 0) * direction
        before, gain = slope, (step * slope).sum(axis=0) + 1e-12
        kernels.multiply(x, direction, change)
        kernels.bend(change, variances, bends)
        bends += (penalties * direction**2).sum(axis=0) + 1e-12
        sizes[:] = (slope * direction).sum(axis=0) / bends
        for halvings in range(MOST_HALVINGS + 1):
            tried = losses_after(change, weights + sizes * direction)
            if not (worse := tried > losses * (1 + 1e-5)).any():
                break
            sizes[worse] *= 0.5 if halvings < MOST_HALVINGS - 1 else 0
        scores, moved, weights, losses = moved, scores, weights + sizes * direction, tried
    return _Block(weights, _moments(x, variances)[1] if steps else curvatures, errors, variances)


def gains(lesson: Lesson, pool: Pool, student: Student) -> np.ndarray:
    """For each member, twice what one damped Newton step on its columns would gain."""
    x, damping = _columns(pool.x), 2 * lesson.penalty
    if student.lengths is not None:
        kernels.shorten(x, student.lengths, True, values := np.empty_like(x.values))
        x = x._replace(values=values)

    def of_block(block: _Block) -> tuple[np.ndarray, np.ndarray]:
        return _slopes(x, block.errors), _moments(x, block.variances)[1]

    slopes, curvatures = map(
        np.hstack, zip(*map_jobs(of_block, [(b,) for b in student.blocks]), strict=True)
    )
    found = np.square(slopes) / (curvatures + damping)
    return np.bincount(pool.members, _by_column(lesson, found, curvatures, damping))


def saliencies(lesson: Lesson, pool: Pool, student: Student) -> np.ndarray:
    """For each member, twice what the loss would rise by without it."""
    weights = np.hstack([block.weights for block in student.blocks])
    curvatures = np.hstack([block.curvatures for block in student.blocks])
    found = _by_column(
        lesson, weights**2 * (curvatures + lesson.penalty), curvatures, lesson.penalty
    )
    return np.bincount(pool.members[student.places], found, pool.n_members)


def _by_column(
    lesson: Lesson, merits: np.ndarray, curvatures: np.ndarray, penalty: float
) -> np.ndarray:
    """Summed over the outputs, and without the intercept. An attribute pays for each weight's
    freedom, as in Akaike's criterion: otherwise one of many values would win by chance."""
    if lesson.by_attribute:
        merits = merits - 2 * curvatures / (curvatures + penalty)
    return merits[:-1, : lesson.n_outputs].sum(axis=1)


def _moments(x: Columns, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    means, curvatures = np.empty((2, len(x.starts), WIDTH), np.float32)
    kernels.moments(x, variances, means, curvatures)
    return means, curvatures


def _slopes(x: Columns, errors: np.ndarray) -> np.ndarray:
    kernels.slopes(x, errors, sums := np.empty((len(x.starts), WIDTH), np.float32))
    return sums


def _columns(x: sp.csc_array) -> Columns:
    """Always in the same types, or the kernels would compile again."""
    starts, rows = (
        np.require(each, np.int32, ["C", "W"]).view(np.uint32) for each in (x.indptr, x.indices)
    )
    return Columns(starts, rows, np.require(x.data, np.float32, ["C", "W"]))
