"""Scoring points on folds: tune inside each fold, run the trials, and pool their outcomes."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain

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

# A point's trials on the folds, then those on the probes, and then the folds' for each contender.
type _Plan = list[Sequence[Trial]]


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
        plans = [_plans(trials) for _, trials in runs]
        wanted = {_key(t): t for plan in chain(*plans) for t in chain(*plan)}
        outcomes = dict(zip(wanted, self.runner.run([*wanted.values()], SCORING), strict=True))
        return [
            self._pool(points, own, outcomes) for (points, _), own in zip(runs, plans, strict=True)
        ]

    def _pool(
        self, points: Sequence[Point], plans: list[_Plan], outcomes: dict[Hashable, Outcome]
    ) -> list[Pooled]:
        folds, probes = ([trial.fold for trial in trials] for trials in plans[0][:2])
        blocks, pooled = Blocks.of(folds), []
        for point, plan in zip(points, plans, strict=True):
            own, probed, *contenders = ([outcomes[_key(t)] for t in trials] for trials in plan)
            pairs = list(zip(probes, probed, strict=True))
            pooled.append(Pooled(self.scorer, point, folds, own, blocks, pairs, contenders))
        return pooled

    def sized(self, fold: Fold, point: Point) -> Point:
        """The point; for `-C cv`, with the C that is best within the fold's training rows."""
        if point.size.C != CV:
            return point
        points = [replace(point, size=Size(C=C)) for C in C_CANDIDATES]
        tried = self.pooled(fold.for_tuning(self.examples.data), points)
        return max(tried, key=lambda each: each.score).point


def _plans(by_fold: list[list[Trial]]) -> list[_Plan]:
    """For each point."""
    probes, plans = probes_for([own[0].fold for own in by_fold]), []
    for trials in zip(*by_fold, strict=True):
        # The first folds were tuned on a shared probe's predictions, so their settings would
        # flatter it. The last fold's were tuned on other rows.
        probed = [t._replace(fold=f) for f, t in zip(probes, trials[-len(probes) :], strict=False)]
        others = [[t._replace(C=C, cut=cut) for C, cut in t.contenders] for t in trials if probes]
        plans.append([trials, probed, *zip(*others, strict=True)])
    return plans


def _key(trial: Trial) -> Hashable:
    """A contender is often the fold's own choice, and is then fitted only once."""
    return id(trial.fold), trial.point, trial.C, trial.cut
