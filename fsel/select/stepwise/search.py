"""The search: climb a ladder of sizes, and at each rung add too many members and prune them.

The rungs are the same whatever sizes are asked for, so a size gives the same set alone as in a sweep.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsel.models.data import Data
from fsel.runtime.blas import one_blas_thread
from fsel.runtime.parallel import map_jobs
from fsel.select.base import Request, Selection, best
from fsel.select.stepwise.kernels import WIDTH
from fsel.select.stepwise.lesson import Lesson, Pool, lesson
from fsel.select.stepwise.student import Student, fitted, gains, saliencies
from fsel.spec.options.base import Options

GROWTH = 2**0.5  # from one rung to the next
STEPS_AFTER_ADDING, STEPS_AFTER_PRUNING = 6, 4  # of the student's fit


@dataclass(frozen=True)
class _Set:
    """Some members, and the student's weights for their columns."""

    members: np.ndarray
    places: np.ndarray  # of those columns in the pool
    weights: np.ndarray


def select(data: Data, requests: Sequence[Request], options: Options) -> list[list[Selection]]:
    with one_blas_thread():
        return map_jobs(_selections, [(data, request) for request in requests])


def _selections(data: Data, request: Request) -> list[Selection]:
    task, rungs = lesson(data, request), request.memo.setdefault("stepwise", [])
    return [_selection(task, rungs, size.k or 0) for size in request.sizes]


def _selection(task: Lesson, rungs: list[_Set], k: int) -> Selection:
    """Where the pool has too few members, the teacher's next ones follow, with a score of 0."""
    pool, merits = task.pool(k), np.full(task.members.max(initial=-1) + 1, -np.inf)
    if usable := min(k, pool.n_members):
        found, student = _step(task, pool, _rung_below(task, rungs, usable), usable)
        merits[found.members] = saliencies(task, pool, student)[found.members]
    ranking = best(merits, k)
    return task.columns_of(Selection(ranking.columns, np.maximum(ranking.scores, 0)))


def _rung_below(task: Lesson, rungs: list[_Set], k: int) -> _Set:
    """It climbs as far as it must, and adds to `rungs`. The first holds the kept members."""
    if not rungs:
        shares = task.targets.mean(axis=1, keepdims=True, dtype=float).clip(1e-6, 1 - 1e-6)
        empty = _Set(np.arange(0), np.arange(0), np.log(shares / (1 - shares)).astype(np.float32))
        kept = np.arange(task.n_kept)
        rungs.append(_refitted(task, task.pool(len(kept)), empty, kept, STEPS_AFTER_ADDING)[0])
    while (size := round(len(rungs[-1].members) * GROWTH + 1)) < k:
        rungs.append(_step(task, task.pool(size), rungs[-1], size)[0])
    return next((rung for rung in rungs[::-1] if len(rung.members) < k), rungs[0])


def _step(task: Lesson, pool: Pool, start: _Set, k: int) -> tuple[_Set, Student]:
    """Add twice what is lacking, and drop the least salient in two rounds."""
    outside = np.setdiff1d(np.arange(pool.n_members), start.members)
    merits = gains(task, pool, fitted(task, pool.x, start.places, start.weights, 0))[outside]
    members = np.append(
        start.members, best(merits, 2 * (k - len(start.members)) + 2, outside).columns
    )
    found, student = _refitted(task, pool, start, members, STEPS_AFTER_ADDING)
    for size in ((len(members) + k) // 2, k):
        merits = saliencies(task, pool, student)
        merits[: task.n_kept] = np.inf
        staying = best(merits[found.members], size, found.members).columns
        found, student = _refitted(task, pool, found, staying, STEPS_AFTER_PRUNING)
    return found, student


def _refitted(
    task: Lesson, pool: Pool, old: _Set, members: np.ndarray, steps: int
) -> tuple[_Set, Student]:
    """The columns that stay start from their weights."""
    places = np.flatnonzero(np.isin(pool.members, members))
    weights = np.zeros((len(old.weights), len(pool.members) + 1, WIDTH), np.float32)
    weights[:, np.append(old.places, -1)] = old.weights
    student = fitted(task, pool.x, places, weights[:, np.append(places, -1)], steps)
    return _Set(np.sort(members), places, student.weights), student
