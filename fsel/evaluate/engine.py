"""Scoring points on folds: tune inside each fold, run the trials, and pool their outcomes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from fsel.evaluate import tuning
from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import Fold
from fsel.evaluate.intervals import Blocks
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Outcome, Point, Trial
from fsel.evaluate.pooled import Pooled
from fsel.evaluate.probes import probes_for
from fsel.evaluate.selections import Selections
from fsel.evaluate.trials import Runner
from fsel.spec.options.learning import CV, Size

C_CANDIDATES = tuple(2.0**power for power in range(-4, 6))  # for the selector's -C cv
SCORING = "Selecting, fitting and scoring"


class Engine:
    def __init__(self, examples: Examples, scorer: Scorer, scheduler: str | None = None) -> None:
        self.examples, self.scorer = examples, scorer
        self.selections = Selections(examples)
        self.runner = Runner(examples, scorer, self.selections, scheduler)
        self._tuned: dict[int, tuple[Fold, dict[Point, Trial]]] = {}  # by the fold's id

    def by_protocol(
        self, folds: Sequence[Fold], points: Sequence[Point]
    ) -> dict[str, list[Pooled]]:
        """For each protocol, in the folds' order, every point pooled over that protocol's folds."""
        return {
            protocol: self.pooled([fold for fold in folds if fold.protocol == protocol], points)
            for protocol in dict.fromkeys(fold.protocol for fold in folds)
        }

    def pooled(self, folds: Sequence[Fold], points: Sequence[Point]) -> list[Pooled]:
        """The same for folds of one protocol."""
        return self.scored(points, self.trials(folds, points))

    def within(self, fold: Fold, points: Sequence[Point]) -> list[Pooled]:
        """The points as `fold` tunes them, on the inner folds that it tunes on: for a choice."""
        [trials], inner = self.trials([fold], points), fold.for_tuning(self.examples.data)
        return self.scored(points, [[t._replace(fold=each) for t in trials] for each in inner])

    def trials(self, folds: Sequence[Fold], points: Sequence[Point]) -> list[list[Trial]]:
        """By fold, then by point, with all that was left to tune chosen on the training rows."""
        if len(folds) > 1 and not any(point.size.C == CV for point in points):
            return tuning.tuned(self.runner, folds, points)
        return [self._trials_alone(fold, points) for fold in folds]

    def _trials_alone(self, fold: Fold, points: Sequence[Point]) -> list[Trial]:
        _, known = self._tuned.setdefault(id(fold), (fold, {}))
        new = [point for point in points if point not in known]
        [trials] = tuning.tuned(self.runner, [fold], [self.sized(fold, point) for point in new])
        known.update(zip(new, trials, strict=True))
        return [known[point] for point in points]

    def scored(self, points: Sequence[Point], trials: list[list[Trial]]) -> list[Pooled]:
        """Run the `trials` of one protocol's folds, and pool each point's."""
        return self.scored_together([(points, trials)])[0]

    def scored_together(
        self, runs: Sequence[tuple[Sequence[Point], list[list[Trial]]]]
    ) -> list[list[Pooled]]:
        """The same for several sets of folds at once, which fills the solver's lanes better."""
        every_probe = [probes_for([own[0].fold for own in trials]) for _, trials in runs]
        wanted: list[Trial] = []
        for (_, trials), probes in zip(runs, every_probe, strict=True):
            wanted += chain(*trials)
            wanted += [
                t._replace(fold=f) for f, own in zip(probes, trials, strict=False) for t in own
            ]
        outcomes = iter(self.runner.run(wanted, SCORING))
        return [
            self._pool(points, [own[0].fold for own in trials], probes, outcomes)
            for (points, trials), probes in zip(runs, every_probe, strict=True)
        ]

    def _pool(
        self,
        points: Sequence[Point],
        folds: list[Fold],
        probes: list[Fold],
        outcomes: Iterator[Outcome],
    ) -> list[Pooled]:
        """Take from `outcomes` one for each point, on each fold and then on each probe."""
        taken, blocks = [*islice(outcomes, len(points) * len(folds + probes))], Blocks.of(folds)
        pooled = []
        for place, point in enumerate(points):
            own = taken[place :: len(points)]
            probed = list(zip(probes, own[len(folds) :], strict=True))
            pooled.append(Pooled(self.scorer, point, folds, own[: len(folds)], blocks, probed))
        return pooled

    def sized(self, fold: Fold, point: Point) -> Point:
        """The point; for `-C cv`, with the C that is best within the fold's training rows."""
        if point.size.C != CV:
            return point
        points = [replace(point, size=Size(C=C)) for C in C_CANDIDATES]
        tried = self.pooled(fold.for_tuning(self.examples.data), points)
        return max(tried, key=lambda each: each.score).point
