"""The search: climb a ladder of sizes, and at each rung add too many features and prune them.

The rungs are the same whatever sizes are asked for, so a size gives the same set alone as in a
sweep. A *member* of the set is a column; or, where k counts attributes, all columns of one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import scipy.sparse as sp

from fsel.models.data import Data
from fsel.runtime.blas import one_blas_thread
from fsel.runtime.parallel import map_jobs
from fsel.select.base import Request, Selection, best
from fsel.select.steering import whole_attributes
from fsel.select.stepwise.lesson import Lesson, lesson
from fsel.select.stepwise.student import Student, fitted, gains
from fsel.spec.options.base import Options

GROWTH = 2**0.5  # from one rung to the next
STEPS = 6  # of a fit after adding members. One after pruning takes half as many
# The search looks only at a pool of the columns that mean most to the teacher.
SMALLEST_POOL, POOL_PER_FEATURE, POOL_OF_ATTRIBUTES = 2000, 4, 30_000


@dataclass(frozen=True)
class _Set:
    members: np.ndarray
    places: np.ndarray  # of the student's columns in the pool
    weights: np.ndarray


def select(data: Data, requests: Sequence[Request], options: Options) -> list[list[Selection]]:
    with one_blas_thread():
        return map_jobs(_selections, [(data, request) for request in requests])


def _selections(data: Data, request: Request) -> list[Selection]:
    search = _Search(lesson(data, request), request)
    return [search.selection(size.k or 0) for size in request.sizes]


@dataclass
class _Search:
    lesson: Lesson
    request: Request
    pools: dict[int, sp.csc_array] = field(default_factory=dict)  # the latest, by its width

    def selection(self, k: int) -> Selection:
        """Members that the search cannot use follow the others, with a score of 0."""
        attributes, ranked = self.request.attributes, self.lesson.ranked
        members = self._members(len(ranked))
        usable = min(k, len(np.unique(members[: self._width(k)])))
        found = np.zeros(members.max(initial=-1) + 1)
        if usable:
            kept, student = self._step(self._rung_below(usable), usable)
            found[kept.members] = self._saliencies(student)[kept.members] + 1e-12
        in_order = members[np.sort(np.unique(members, return_index=True)[1])]
        chosen = best(found[in_order], k, in_order)
        if attributes is None:
            return Selection(ranked[chosen.columns], chosen.scores)
        return whole_attributes(chosen, attributes, np.sort(ranked))

    def _rung_below(self, k: int) -> _Set:
        rungs = self.request.memo.setdefault("stepwise", [])
        if not rungs:
            shares = self.lesson.targets.mean(axis=0, keepdims=True).clip(1e-6, 1 - 1e-6)
            nothing = np.empty(0, np.intp)
            empty = _Set(nothing, nothing, np.log(shares / (1 - shares)))
            rungs.append(self._refitted(empty, self._forced, len(self._forced), STEPS)[0])
        while (size := round(len(rungs[-1].members) * GROWTH + 1)) < k:
            rungs.append(self._step(rungs[-1], size)[0])
        return next((rung for rung in rungs[::-1] if len(rung.members) < k), rungs[0])

    def _step(self, start: _Set, k: int) -> tuple[_Set, Student]:
        """Add twice what is lacking, and drop the least salient in two rounds."""
        pool = self._pool(k)
        student = fitted(self.lesson, pool, start.places, start.weights, 0)
        members = self._members(pool.shape[1])
        outside = np.setdiff1d(members, start.members)
        merits = np.bincount(members, gains(self.lesson, pool, student))[outside]
        added = best(merits, 2 * (k - len(start.members)) + 2, outside).columns
        found, student = self._refitted(start, np.append(start.members, added), k, STEPS)
        for size in ((len(found.members) + k) // 2, k):
            saliencies = self._saliencies(student)
            saliencies[self._forced] = np.inf
            staying = best(saliencies[found.members], size, found.members).columns
            found, student = self._refitted(found, staying, k, STEPS // 2 + 1)
        return found, student

    def _refitted(self, old: _Set, members: np.ndarray, k: int, steps: int) -> tuple[_Set, Student]:
        """The columns that stay start from their weights."""
        pool = self._pool(k)
        places = np.flatnonzero(np.isin(self._members(pool.shape[1]), members))
        weights = np.zeros((pool.shape[1] + 1, old.weights.shape[1]), np.float32)
        weights[np.append(old.places, -1)] = old.weights
        student = fitted(self.lesson, pool, places, weights[np.append(places, -1)], steps)
        return _Set(np.sort(members), places, student.weights), student

    def _saliencies(self, student: Student) -> np.ndarray:
        """By member."""
        members, own = (
            self._members(len(self.lesson.ranked)),
            student.saliencies(self.lesson.penalty),
        )
        return np.bincount(members[student.places], own, members.max() + 1)

    def _members(self, width: int) -> np.ndarray:
        """The member that each of the first ranked columns belongs to."""
        attributes = self.request.attributes
        return np.arange(width) if attributes is None else attributes[self.lesson.ranked[:width]]

    @property
    def _forced(self) -> np.ndarray:
        """The ranking starts with the kept columns."""
        return np.unique(self._members(len(self.request.kept)))

    def _width(self, k: int) -> int:
        width = SMALLEST_POOL if self.request.attributes is None else POOL_OF_ATTRIBUTES
        while width < POOL_PER_FEATURE * max(k, len(self.request.kept)):
            width *= 2
        return min(width, self.lesson.useful)

    def _pool(self, k: int) -> sp.csc_array:
        if (width := self._width(k)) not in self.pools:
            self.pools = {width: self.lesson.x[:, self.lesson.ranked[:width]].tocsc()}
        return self.pools[width]
