"""Select, refit and predict on each fold. Nothing fitted ever sees a fold's held-out rows.

All sizes of as many folds as memory allows go to the solver together, which is where the speed
comes from. Their models are scored, and let go before the next folds are fitted.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fsel.evaluate import learners, taggers
from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import INNER, Fold
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Learner, Method, Point
from fsel.evaluate.pooled import Outcome, Pooled
from fsel.evaluate.weights import heaviest
from fsel.models import weighting
from fsel.models.counts import class_counts
from fsel.models.training import Job
from fsel.models.weighting import Weighting
from fsel.runtime.parallel import map_jobs
from fsel.runtime.progress import progress
from fsel.select.base import Request, Selection
from fsel.spec.options.learning import CV, Size

C_CANDIDATES = tuple(2.0**power for power in range(-4, 6))
FOLDS_PER_BLOCK = 2  # on a cluster
MODEL_BYTES = 600 << 20  # of the weights that are held at once, unless the solver needs more
FULL_SOLVER = 48  # binary models; with fewer at a time the solver's lanes are partly idle


@dataclass(frozen=True)
class Engine:
    examples: Examples
    scorer: Scorer

    def by_protocol(
        self, folds: Sequence[Fold], points: Sequence[Point], scheduler: str | None = None
    ) -> dict[str, list[Pooled]]:
        """For each protocol, in the folds' order, every point pooled over that protocol's folds."""
        outcomes, pooled = self.run(folds, points, scheduler), {}
        for protocol in dict.fromkeys(fold.protocol for fold in folds):
            own = [f for f, fold in enumerate(folds) if fold.protocol == protocol]
            pooled[protocol] = [
                Pooled(self.scorer, point, [folds[f] for f in own], [outcomes[f][p] for f in own])
                for p, point in enumerate(points)
            ]
        return pooled

    def pooled(self, folds: Sequence[Fold], points: Sequence[Point]) -> list[Pooled]:
        """The same for folds of one protocol."""
        [pooled] = self.by_protocol(folds, points).values()
        return pooled

    def run(
        self, folds: Sequence[Fold], points: Sequence[Point], scheduler: str | None = None
    ) -> list[list[Outcome]]:
        """Outcomes by fold, then by point."""
        if scheduler:
            blocks = [folds[n : n + FOLDS_PER_BLOCK] for n in range(0, len(folds), FOLDS_PER_BLOCK)]
            done = map_jobs(
                self.run, [(b, points) for b in blocks], "Folds on the cluster", scheduler
            )
            return [outcomes for block in done for outcomes in block]
        batches = np.array_split(np.arange(len(folds)), self._batches(len(folds), points))
        if len(batches) == 1:
            return self._run_together(folds, points)
        outcomes = []
        with progress("Fitting and scoring the folds", len(folds)) as advance:
            for batch in batches:
                outcomes += self._run_together([folds[f] for f in batch], points)
                self.examples.data.full_models.clear()
                advance(len(batch))
        return outcomes

    def _batches(self, folds: int, points: Sequence[Point]) -> int:
        """In how many batches the folds' weights fit in memory."""
        data = self.examples.data
        outputs = data.n_classes if data.multi_label or data.n_classes > 2 else 1
        columns = data.x.shape[1] + sum(point.size.k or 0 for point in points)
        at_once = max(MODEL_BYTES // (8 * outputs * columns), math.ceil(FULL_SOLVER / outputs))
        return math.ceil(folds / at_once)

    def _run_together(self, folds: Sequence[Fold], points: Sequence[Point]) -> list[list[Outcome]]:
        examples, candidates = self.examples, self.candidates(folds)
        selections = self.select(folds, points, candidates)
        jobs = {
            (f, p): Job(fold, candidates[f] if kept is None else kept.columns)
            for f, fold in enumerate(folds)
            for p, kept in enumerate(selections[f])
        }
        models: dict[tuple[int, int], Any] = {}
        for learner in dict.fromkeys(point.learner for point in points):
            keys = [key for key in jobs if points[key[1]].learner == learner]
            models.update(zip(keys, self.fit([jobs[key] for key in keys], learner), strict=True))

        def held_out(f: int) -> list[Outcome]:
            fold, outcomes = folds[f], []
            x = examples.data.x[fold.test]
            starts = examples.starts(fold.test) if examples.sequence else None
            for p, kept in enumerate(selections[f]):
                columns, model = jobs[f, p].columns, models[f, p]
                predicted = model.predict(x) if starts is None else model.decode(x, starts)
                predicted = examples.padded(predicted)
                width = x.shape[1] if columns is None else len(columns)
                tally = self.scorer.tally(fold, predicted)
                weights = [] if fold.protocol == INNER else heaviest(model, examples.classes)
                outcomes.append(Outcome(kept, width, weights, predicted, tally))
            return outcomes

        return map_jobs(held_out, [(f,) for f in range(len(folds))], "Predicting")

    def fit(self, jobs: Sequence[Job[Fold]], learner: Learner) -> Sequence[Any]:
        """A classifier or, for sentences, a tagger for each job."""
        if self.examples.sequence:
            return taggers.fit(self.examples, self.scorer, jobs, learner)
        return learners.fit(self.examples, jobs, learner)

    def candidates(self, folds: Sequence[Fold]) -> list[np.ndarray | None]:
        """For each fold, the columns that pass the dataset's count cut-off on its training rows."""
        least = self.examples.dataset.recipe.min_count
        if least <= 1:
            return [None] * len(folds)
        counted = class_counts(self.examples.data, [fold.train for fold in folds], sums=False)
        return [np.flatnonzero(counts[-1] >= least) for counts in counted]

    def select(
        self,
        folds: Sequence[Fold],
        points: Sequence[Point],
        candidates: Sequence[np.ndarray | None],
    ) -> list[list[Selection | None]]:
        """Selections by fold, then by point."""
        chosen: list[list[Selection | None]] = [[None] * len(points) for _ in folds]
        for method in dict.fromkeys(point.method for point in points if point.method):
            places = [p for p, point in enumerate(points) if point.method == method]
            requests = [
                Request(fold.train, tuple(self._size(fold, points[p]) for p in places), columns)
                for fold, columns in zip(folds, candidates, strict=True)
            ]
            for f, selections in enumerate(self._select(method, requests)):
                for p, selection in zip(places, selections, strict=True):
                    chosen[f][p] = selection
        return chosen

    def _select(self, method: Method, requests: list[Request]) -> list[list[Selection]]:
        data, select = self.examples.data, method.selector.load()
        kind = weighting.kind_for(self.examples.dataset.recipe.weighting, method.selector.sees)
        if kind is None:
            return select(data, requests, method.options)
        selections = []
        with progress(f"Selecting by {method.name}", len(requests)) as advance:
            for request in requests:
                x = Weighting.fit(kind, data.x[request.rows], request.columns).apply(data.x)
                selections += select(replace(data, x=x), [request], method.options)
                advance(1)
        return selections

    def _size(self, fold: Fold, point: Point) -> Size:
        """The point's size; for `-C cv`, the best within the fold's training rows."""
        if point.size.C != CV:
            return point.size
        points = [replace(point, size=Size(C=C)) for C in C_CANDIDATES]
        tried = self.pooled(fold.for_tuning(self.examples.data), points)
        return max(tried, key=lambda each: each.score).point.size
