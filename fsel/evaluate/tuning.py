"""Choosing a classifier's C, and its threshold for labels, within each fold's training rows.

The inner folds select their own features. With the outer fold's, the rows that judge a C would
have helped to choose them, and too large a C would win.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fsel.evaluate import thresholds
from fsel.evaluate.folds import Fold
from fsel.evaluate.halves import inner_folds
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Outcome, Point, Trial
from fsel.evaluate.trials import Runner
from fsel.models.classifier import Cut
from fsel.models.weighted_data import squared_row_length
from fsel.models.weighting import kind_for
from fsel.runtime.progress import progress
from fsel.spec.options.learning import CV

MOST_STEPS = 2  # powers of ten from the first C
STEP_COST = 0.05  # points that each of those must gain: a smaller gain is mostly luck
CLOSE = 1.0  # standard errors of a share of the rows: a C that is no further behind could have won
TUNING = "Tuning the classifier"

_Outcomes = dict[tuple[int, Point, float | None], Outcome]  # by inner fold, point and C


@dataclass
class _Search:
    """For one point on one fold: try three powers of ten, and go on while the score rises."""

    fold: Fold
    point: Point
    inner: list[Fold]
    first: float | None  # the C to start from, which also wins ties
    tried: dict[int, tuple[float, Cut | None]] = field(default_factory=dict)  # by step from it

    def C(self, step: int) -> float | None:
        return float(f"{self.first * 10.0**step:.12g}") if self.first and step else self.first

    @property
    def best(self) -> int:
        return max(
            self.tried, key=lambda step: (self.tried[step][0] - STEP_COST * abs(step), -step)
        )

    def close_Cs(self) -> list[float | None]:
        """The best C and those that nearly won, best first."""
        if not self.tried:
            return []
        score = self.tried[self.best][0]
        rows = sum(int((fold.test & self.fold.train).sum()) for fold in self.inner)
        least = score - CLOSE * math.sqrt(score * max(100 - score, 0) / rows)
        steps = sorted(self.tried, key=lambda step: -self.tried[step][0])
        return [self.C(step) for step in steps if self.tried[step][0] >= least]

    def next_steps(self) -> list[int]:
        if not (self.inner and self.point.learner.needs_tuning):
            return []
        around = self.best if self.tried else 0
        steps = [around - 1, around, around + 1] if self.point.learner.C == CV else [0]
        return [step for step in steps if step not in self.tried and abs(step) <= MOST_STEPS]


def tuned(runner: Runner, folds: Sequence[Fold], points: Sequence[Point]) -> list[list[Trial]]:
    """Trials by fold, then by point. The folds are those of one protocol."""
    inner: list[list[Fold]] = [[] for _ in folds]
    if any(point.learner.needs_tuning for point in points):
        inner = inner_folds(folds, runner.examples.data)
    starts = [own[0] if own else fold for fold, own in zip(folds, inner, strict=True)]
    # Its steps are the selection, and then each round of the search.
    with progress(TUNING, 1 + MOST_STEPS) as advance:
        first_Cs = _first_Cs(runner, starts, points)
        searches = [
            [_Search(fold, point, own, C) for point, C in zip(points, firsts, strict=True)]
            for fold, own, firsts in zip(folds, inner, first_Cs, strict=True)
        ]
        outcomes: _Outcomes = {}
        for _ in range(MOST_STEPS):
            advance(1)
            _take_steps(runner, [search for some in searches for search in some], outcomes)
        advance(1)
    leading = [_leading_Cs(own) for own in zip(*searches, strict=True)]
    return [list(map(_trial, some, leading, strict=True)) for some in searches]


def _leading_Cs(searches: Sequence[_Search]) -> list[float | None]:
    """For one point: the two that are close to the best on most folds, unless one is on all alone."""
    votes = Counter(C for search in searches for C in search.close_Cs())
    return [C for C, _ in votes.most_common(2)] if len(votes) > 1 < len(searches) else []


def _take_steps(runner: Runner, searches: list[_Search], outcomes: _Outcomes) -> None:
    """One round of all searches. Those that share an inner fold share its `outcomes`."""
    wanted = [(search, step) for search in searches for step in search.next_steps()]
    trials = {
        (id(fold), search.point, search.C(step)): Trial(fold, search.point, search.C(step))
        for search, step in wanted
        for fold in search.inner
    }
    if new := {key: trial for key, trial in trials.items() if key not in outcomes}:
        outcomes.update(zip(new, runner.run([*new.values()], TUNING), strict=True))
    for search, step in wanted:
        found = [outcomes[id(fold), search.point, search.C(step)] for fold in search.inner]
        search.tried[step] = _score(runner.scorer, search, found)


def _score(scorer: Scorer, search: _Search, outcomes: list[Outcome]) -> tuple[float, Cut | None]:
    """The score on the inner folds' held-out rows that the search's own fold trains on."""
    rows = [fold.test & search.fold.train for fold in search.inner]
    own = [
        outcome.on(search.fold.train[fold.test])
        for fold, outcome in zip(search.inner, outcomes, strict=True)
    ]
    pairs, cut = list(zip(rows, own, strict=True)), None
    if (threshold := search.point.learner.threshold) is not None:
        gold = np.concatenate([scorer.examples.data.y[each] for each in rows])
        log_proba = np.concatenate([each.log_proba for each in own if each.log_proba is not None])
        score, cut = thresholds.best(scorer, gold, log_proba, threshold)
        if not scorer.needs_probabilities:
            return score, cut
    return scorer.score_of(pairs), cut


def _trial(search: _Search, leading: list[float | None]) -> Trial:
    cuts = {search.C(step): cut for step, (_, cut) in search.tried.items()}
    C = search.C(search.best) if cuts else search.first
    threshold = search.point.learner.threshold
    cut = cuts.get(C, None if threshold is None else thresholds.untuned(threshold))
    contenders = tuple((each, cuts.get(each, cut)) for each in leading)
    return Trial(search.fold, search.point, C, cut, contenders)


def _first_Cs(
    runner: Runner, folds: Sequence[Fold], points: Sequence[Point]
) -> list[list[float | None]]:
    """By fold and point: the C that is asked for, or the power of ten that suits the cells' size."""
    examples = runner.examples
    distinct = {id(fold): fold for fold in folds}.values()
    wanted = [(fold, point) for fold in distinct for point in points if point.learner.C == CV]
    found = {}
    for (fold, point), columns in zip(wanted, runner.selections.columns(wanted), strict=True):
        classifier = point.learner.classifier
        kind = kind_for(examples.dataset.recipe, examples.data.x, classifier.sees)
        length = squared_row_length(examples.data, kind, fold.train, columns)
        found[id(fold), point] = 10.0 ** round(math.log10(classifier.usual_C(length or 1)))
    return [
        [found[id(fold), p] if isinstance(C := p.learner.C, str) else C for p in points]
        for fold in folds
    ]
