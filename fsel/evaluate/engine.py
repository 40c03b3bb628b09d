"""Select, refit and predict on each fold. Nothing fitted ever sees a fold's held-out rows.

All folds and sizes go to the solver together, which is where the speed comes from.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fsel.evaluate import folds as folding
from fsel.evaluate import learners, taggers
from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import Fold
from fsel.evaluate.metrics import Scorer
from fsel.models import weighting
from fsel.models.counts import class_counts
from fsel.runtime.parallel import map_jobs
from fsel.runtime.progress import progress
from fsel.select.base import Request, Selection
from fsel.select.filters import FILTERS
from fsel.select.methods import METHODS
from fsel.spec.options import ALL, CV, Learner, Ranking, Size

C_CANDIDATES = tuple(2.0**power for power in range(-4, 6))
FOLDS_PER_BLOCK = 2  # on a cluster


@dataclass(frozen=True)
class Point:
    """One thing to score: a method at a size, with a classifier."""

    method: str
    size: Size
    learner: Learner


@dataclass(frozen=True)
class Outcome:
    """A point on a fold."""

    selection: Selection | None  # None if every feature is kept
    features: int
    model: Any  # a classifier or a tagger
    predicted: np.ndarray
    tally: np.ndarray


@dataclass(frozen=True)
class Engine:
    examples: Examples
    ranking: Ranking
    scorer: Scorer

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
        candidates = self.candidates(folds)
        selections = self.select(folds, points, candidates)
        jobs = {
            (f, p): (fold.train, candidates[f] if kept is None else kept.columns)
            for f, fold in enumerate(folds)
            for p, kept in enumerate(selections[f])
        }
        models: dict[tuple[int, int], Any] = {}
        for learner in dict.fromkeys(point.learner for point in points):
            keys = [key for key in jobs if points[key[1]].learner == learner]
            models.update(zip(keys, self.fit([jobs[key] for key in keys], learner), strict=True))

        def held_out(f: int) -> list[Outcome]:
            fold, outcomes = folds[f], []
            x = self.examples.data.x[fold.test]
            starts = taggers.starts(self.examples, fold.test) if self.examples.sequence else None
            for p, kept in enumerate(selections[f]):
                columns, model = jobs[f, p][1], models[f, p]
                predicted = model.predict(x) if starts is None else model.decode(x, starts)
                predicted = self.examples.padded(predicted)
                width = x.shape[1] if columns is None else len(columns)
                tally = self.scorer.tally(fold, predicted)
                outcomes.append(Outcome(kept, width, model, predicted, tally))
            return outcomes

        return map_jobs(held_out, [(f,) for f in range(len(folds))], "Predicting")

    def fit(self, jobs: Sequence[learners.Job], learner: Learner) -> Sequence[Any]:
        if self.examples.sequence:
            return taggers.fit(self.examples, self.scorer, jobs, learner)
        return learners.fit(self.examples, jobs, learner)

    def candidates(self, folds: Sequence[Fold]) -> list[np.ndarray | None]:
        """For each fold, the columns that pass the dataset's count cut-off on its training rows."""
        least = self.examples.dataset.recipe.get("min_count", 1)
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
        for method in dict.fromkeys(point.method for point in points if point.method != ALL):
            places = [p for p, point in enumerate(points) if point.method == method]
            sizes = zip(*(self._sizes(folds, points[p]) for p in places), strict=True)
            parts = [
                Request(f.train, s, c) for f, s, c in zip(folds, sizes, candidates, strict=True)
            ]
            for f, selections in enumerate(self._select(method, parts)):
                for p, selection in zip(places, selections, strict=True):
                    chosen[f][p] = selection
        return chosen

    def _select(self, method: str, parts: list[Request]) -> list[list[Selection]]:
        data, kind = self.examples.data, self.examples.dataset.recipe.get("weighting")
        by_presence = method in FILTERS and not FILTERS[method].sums
        if not kind or (kind == weighting.TFIDF and by_presence):
            return METHODS[method](data, parts, self.ranking)
        selections = []
        with progress(f"Selecting by {method}", len(parts)) as advance:
            for part in parts:
                how = weighting.MEDIAN if by_presence else kind
                by = weighting.factors(how, data.x[part.rows])
                if part.columns is not None and how == weighting.TFIDF:
                    by *= np.isin(np.arange(len(by)), part.columns)
                x = weighting.weighted(how, data.x, by)
                selections += METHODS[method](replace(data, x=x), [part], self.ranking)
                advance(1)
        return selections

    def _sizes(self, folds: Sequence[Fold], point: Point) -> list[Size]:
        """The point's size on each fold; for `-C cv`, the best within its training rows."""
        if point.size.C != CV:
            return [point.size] * len(folds)
        points = [replace(point, size=Size(C=C)) for C in C_CANDIDATES]
        best = []
        for fold in folds:
            grouped = fold.protocol == folding.GROUPED or folding.is_grouped(self.examples)
            outcomes = self.run(folding.inner(self.examples, fold.train, grouped), points)
            scores = [self.scorer.score(pooled(each)) for each in zip(*outcomes, strict=True)]
            best.append(points[int(np.argmax(scores))].size)
        return best


def pooled(outcomes: Sequence[Outcome]) -> np.ndarray:
    return np.sum([outcome.tally for outcome in outcomes], axis=0)


def mean_features(outcomes: Sequence[Outcome]) -> float:
    mean = sum(outcome.features for outcome in outcomes) / len(outcomes)
    return int(mean) if mean.is_integer() else mean
