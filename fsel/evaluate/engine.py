"""Select, refit and predict on each fold. Nothing fitted ever sees a fold's held-out rows.

As many folds and sizes as the budget allows go to the solver together, which is where the speed
comes from. Their models are scored, and let go before the next are fitted.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import Any, NamedTuple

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
from fsel.runtime.memory import hand_back
from fsel.runtime.parallel import map_jobs
from fsel.runtime.progress import progress
from fsel.select.base import Request, Selection
from fsel.spec.options.learning import CV, Size

C_CANDIDATES = tuple(2.0**power for power in range(-4, 6))
FOLDS_PER_BLOCK = 2  # on a cluster
MODEL_BYTES = 300 << 20  # of the weights that are held at once, unless the solver needs more
FULL_SOLVER = 48  # binary models; with fewer at a time the solver's lanes are partly idle
SCORING = "Selecting, fitting and scoring"


class _Trial(NamedTuple):
    """One point on one fold, with its features chosen."""

    fold: int
    point: Point
    kept: Selection | None
    job: Job[Fold]


@dataclass(frozen=True)
class Engine:
    examples: Examples
    scorer: Scorer

    def by_protocol(
        self,
        folds: Sequence[Fold],
        points: Sequence[Point],
        scheduler: str | None = None,
        title: str = SCORING,
    ) -> dict[str, list[Pooled]]:
        """For each protocol, in the folds' order, every point pooled over that protocol's folds."""
        outcomes, pooled = self.run(folds, points, scheduler, title), {}
        for protocol in dict.fromkeys(fold.protocol for fold in folds):
            own = [f for f, fold in enumerate(folds) if fold.protocol == protocol]
            pooled[protocol] = [
                Pooled(self.scorer, point, [folds[f] for f in own], [outcomes[f][p] for f in own])
                for p, point in enumerate(points)
            ]
        return pooled

    def pooled(
        self, folds: Sequence[Fold], points: Sequence[Point], title: str = SCORING
    ) -> list[Pooled]:
        """The same for folds of one protocol."""
        [pooled] = self.by_protocol(folds, points, title=title).values()
        return pooled

    def run(
        self,
        folds: Sequence[Fold],
        points: Sequence[Point],
        scheduler: str | None = None,
        title: str = SCORING,
    ) -> list[list[Outcome]]:
        """Outcomes by fold, then by point."""
        if scheduler:
            blocks = [folds[n : n + FOLDS_PER_BLOCK] for n in range(0, len(folds), FOLDS_PER_BLOCK)]
            done = map_jobs(
                self.run, [(b, points) for b in blocks], "Folds on the cluster", scheduler
            )
            return [outcomes for block in done for outcomes in block]
        batches = np.array_split(np.arange(len(folds)), self._batches(len(folds)))
        methods = len({point.method for point in points if point.method})
        stages = methods + len({bool(point.method) for point in points})
        outcomes = []
        with progress(title, len(batches) * stages) as advance:
            for batch in batches:
                outcomes += self._run_together([folds[f] for f in batch], points, advance)
                if len(batches) > 1:
                    hand_back()
        return outcomes

    @property
    def _outputs(self) -> int:
        data = self.examples.data
        return data.n_classes if data.multi_label or data.n_classes > 2 else 1

    def _batches(self, folds: int) -> int:
        """In how many batches the folds' weights for all features fit in memory."""
        size = 8 * self._outputs * self.examples.data.x.shape[1]
        return math.ceil(folds / max(MODEL_BYTES // size, math.ceil(FULL_SOLVER / self._outputs)))

    def _run_together(
        self, folds: Sequence[Fold], points: Sequence[Point], advance: Callable[[float], None]
    ) -> list[list[Outcome]]:
        """The models on all features come first: they are the largest, and selection may use them."""
        candidates = self.candidates(folds)
        outcomes = {}
        for selects in (False, True):
            own = [point for point in points if bool(point.method) == selects]
            selections = self.select(folds, own, candidates, advance)
            trials = []
            for p, f in product(range(len(own)), range(len(folds))):
                kept = selections[f][p]
                job = Job(folds[f], candidates[f] if kept is None else kept.columns)
                trials.append(_Trial(f, own[p], kept, job))
            if selects:
                self.examples.data.full_models.clear()
            for batch in self._within_budget(trials):
                for trial, outcome in self._scored(batch):
                    outcomes[trial.fold, trial.point] = outcome
                advance(len(batch) / len(trials))
        return [[outcomes[f, point] for point in points] for f in range(len(folds))]

    def _within_budget(self, trials: Sequence[_Trial]) -> Iterator[list[_Trial]]:
        """Batches of one learner's trials, whose weights fit in memory together."""
        for learner in dict.fromkeys(trial.point.learner for trial in trials):
            batch: list[_Trial] = []
            size = 0
            own = [trial for trial in trials if trial.point.learner == learner]
            for trial in sorted(own, key=self._width):
                size += (weights := 8 * self._outputs * self._width(trial))
                if size > MODEL_BYTES and len(batch) * self._outputs >= FULL_SOLVER:
                    yield batch
                    batch, size = [], weights
                batch.append(trial)
            yield batch

    def _width(self, trial: _Trial) -> int:
        columns = trial.job.columns
        return self.examples.data.x.shape[1] if columns is None else len(columns)

    def _scored(self, trials: Sequence[_Trial]) -> Iterator[tuple[_Trial, Outcome]]:
        examples = self.examples
        models = self.fit([trial.job for trial in trials], trials[0].point.learner)
        by_fold: dict[int, list[tuple[_Trial, Any]]] = {}
        for trial, model in zip(trials, models, strict=True):
            by_fold.setdefault(trial.fold, []).append((trial, model))

        def held_out(fitted: list[tuple[_Trial, Any]]) -> list[tuple[_Trial, Outcome]]:
            fold, scored = fitted[0][0].job.rows, []
            x = examples.data.x[fold.test]
            starts = examples.starts(fold.test) if examples.sequence else None
            for trial, model in fitted:
                predicted = model.predict(x) if starts is None else model.decode(x, starts)
                weights = [] if fold.protocol == INNER else heaviest(model, examples.classes)
                outcome = Outcome(
                    trial.kept, self._width(trial), weights, examples.padded(predicted)
                )
                scored.append((trial, outcome))
            return scored

        return chain(*map_jobs(held_out, [(each,) for each in by_fold.values()], "Predicting"))

    def fit(self, jobs: Sequence[Job[Fold]], learner: Learner) -> Sequence[Any]:
        """A classifier or, for sentences, a tagger for each job."""
        with progress("Fitting", 1):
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
        advance: Callable[[float], None] = lambda _: None,
    ) -> list[list[Selection | None]]:
        """Selections by fold, then by point. `advance` hears of each method that is done."""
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
            advance(1)
        return chosen

    def _select(self, method: Method, requests: list[Request]) -> list[list[Selection]]:
        data, select = self.examples.data, method.selector.load()
        kind = weighting.kind_for(self.examples.dataset.recipe.weighting, method.selector.sees)
        selections = []
        with progress(f"Selecting by {method.name}", len(requests) if kind else 1) as advance:
            if kind is None:
                return select(data, requests, method.options)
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
