"""`tune`, the thesis's protocol: hold rows out, tune each method on the rest, score once."""

from dataclasses import replace
from typing import NamedTuple

from fsel.commands import grid
from fsel.commands.experiment import Experiment
from fsel.commands.options import TuneOptions
from fsel.evaluate import folds
from fsel.evaluate.folds import Fold
from fsel.evaluate.points import Point
from fsel.evaluate.pooled import Pooled
from fsel.select.registry import DEFAULTS, SELECTORS
from fsel.spec.options.learning import FEATURE, Size
from fsel.spec.results.runs import BestSize, Tuned, TunedMethod
from fsel.store.catalog import Catalog

HELD_OUT = 4  # one part in so many
LARGEST_SIZES = 3  # of the default numbers of features, for a method with no sizes of its own


class _Tuning(NamedTuple):
    tried: list[Pooled]  # every point, on folds of the training rows
    held_out: list[Pooled]  # each method's best point
    best: list[BestSize]


def tune(store: Catalog, options: TuneOptions) -> Tuned:
    experiment = Experiment(store, options)
    learner, options = experiment.learner(options.model), _with_defaults(options, experiment)
    asked = grid.points_of(experiment, options, learner)
    own = {point.method for point in asked if point.size.k is None}  # these need no k
    points = [Point(None, Size(), learner)]
    points += [point for point in asked if point.size.k is None or point.method not in own]
    finals = [fold for fold in folds.outer(experiment.examples, HELD_OUT) if fold.number == 0]
    main, *second = (_tuned(experiment, points, final, options.folds) for final in finals)
    full, *curve = (each.point_score() for each in main.tried)
    result = Tuned(
        **replace(experiment.scored_heading(main.tried[0]), protocol="tuned", folds=options.folds),
        held_out=int(finals[0].test.sum()),
        methods=[
            TunedMethod(**vars(best), grouped=second[0].best[place] if second else None)
            for place, best in enumerate(main.best)
        ],
        full=full,
        curve=curve,
    )
    pooled = [each for tuning in (main, *second) for each in tuning.held_out]
    return experiment.record("tune", result, options, pooled)


def _with_defaults(options: TuneOptions, experiment: Experiment) -> TuneOptions:
    if not (options.methods or grid.has_sizes(options)):
        options = replace(options, k=grid.default_sizes(experiment)[-LARGEST_SIZES:])
        own = [SELECTORS[name].tuned_over for name in DEFAULTS if options.by == FEATURE]
        for sizes in filter(None, own):
            options = replace(options, **{k: v for k, v in sizes.as_keywords().items() if v})
    return grid.with_defaults(options, experiment)


def _tuned(experiment: Experiment, points: list[Point], final: Fold, count: int) -> _Tuning:
    engine = experiment.engine
    tried = engine.pooled(final.split(experiment.examples.data, count), points)
    winners = [
        max(
            (each for each in tried if each.point.method == method),
            key=lambda each: (each.score, -each.features),
        )
        for method in dict.fromkeys(point.method for point in points)
    ]
    held_out = engine.pooled([final], [each.point for each in winners])
    best = [
        BestSize(**held.point.setting, **vars(held.estimate()), development=winner.score)
        for winner, held in zip(winners, held_out, strict=True)
    ]
    return _Tuning(tried, held_out, best)
