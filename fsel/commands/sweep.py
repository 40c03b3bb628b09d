"""`sweep`: score against feature count, and the answer to "how many do I need?"."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, combinations

from fsel.commands import grid
from fsel.commands.experiment import Experiment
from fsel.commands.options import SweepOptions
from fsel.commands.refining import further_points
from fsel.commands.train_command import train_command
from fsel.evaluate import folds
from fsel.evaluate.folds import Fold
from fsel.evaluate.losses import Losses
from fsel.evaluate.points import Point
from fsel.evaluate.pooled import Pooled, point_scores
from fsel.models.registry import DEFAULT
from fsel.report import plots
from fsel.runtime.progress import progress
from fsel.spec.options.learning import Size
from fsel.spec.results.runs import Answer, MethodDifference, Rival, SweepPoint, Swept
from fsel.store.catalog import Catalog


def sweep(store: Catalog, given: SweepOptions) -> Swept:
    if given.plot:
        plots.check_path(given.plot)
    experiment = Experiment(store, given, given.scheduler)
    options, learner = given, experiment.learner(given.model)
    if grid.counts_weights(given, learner):
        points = grid.weight_points(experiment, given.weights, learner)
    else:
        options = grid.with_defaults(given, experiment)
        points = [Point(None, Size(), learner), *grid.points_of(experiment, options, learner)]
    outer = folds.outer(experiment.examples, options.folds, options)
    tolerance = None if outer[0].protocol == folds.SAMPLES else options.tolerance
    refining = None if grid.has_sizes(given) or given.weights else tolerance
    if outer[0].protocol == experiment.examples.held_out:
        by_protocol, losses, pick = _on_held_out(experiment, outer[0], points, tolerance, refining)
    else:
        by_protocol, losses, pick = _on_folds(experiment, outer, points, tolerance, refining)
    full, *main = losses.points
    full_score, *scores = point_scores(by_protocol)
    answer = None
    if pick is not None and tolerance is not None:
        # For sentences the default model depends on other options, so the command names it.
        is_usual = learner.name == DEFAULT and not experiment.examples.sequence
        named = replace(given, model=None if is_usual else learner.name)
        answer = _answer(losses, pick, tolerance, train_command(store, named, _at(losses, pick)))
    result = Swept(
        **experiment.scored_heading(full),
        full=full_score,
        full_loss=float(losses.estimates[0]),
        full_loss_bound=float(losses.bounds[0]),
        curve=[
            SweepPoint(
                **vars(score),
                k=each.point.size.k or round(each.count),
                versus_full=each.versus(full),
                loss=float(losses.estimates[place]),
                loss_bound=float(losses.bounds[place]),
            )
            for place, (score, each) in enumerate(zip(scores, main, strict=True), 1)
        ],
        comparisons=_comparisons(main),
        answer=answer,
    )
    if options.plot:
        plots.save(plots.sweep_chart(result), options.plot)
    if refining is not None:  # with its first sizes spelt out, a repeat would add no further ones
        options = replace(options, k=())
    return experiment.record("sweep", result, options, list(chain(*by_protocol.values())))


_Swept = tuple[dict[str, list[Pooled]], Losses, int | None]  # the last is the answer's place


def _on_folds(
    experiment: Experiment,
    outer: list[Fold],
    points: list[Point],
    tolerance: float | None,
    refining: float | None,
) -> _Swept:
    """The answer is picked from the scores that are shown, and their bounds allow for that."""
    engine, protocol = experiment.engine, outer[0].protocol
    own = [fold for fold in outer if fold.protocol == protocol]
    main = _refined(experiment, lambda some: engine.pooled(own, some), points, refining)
    others = engine.by_protocol(outer[len(own) :], [each.point for each in main])
    losses = Losses.of(main, tolerance)
    return {protocol: main, **others}, losses, None if tolerance is None else losses.pick(tolerance)


def _on_held_out(
    experiment: Experiment,
    fold: Fold,
    points: list[Point],
    tolerance: float | None,
    refining: float | None,
) -> _Swept:
    """Folds of the training rows pick the sizes and the answer. The held-out split only checks."""
    engine, pick = experiment.engine, None
    if tolerance is not None and fold.can_split:
        inner = _refined(experiment, lambda some: engine.within(fold, some), points, refining)
        points, pick = [each.point for each in inner], Losses.of(inner, tolerance).pick(tolerance)
    main = engine.pooled([fold], points)
    return {fold.protocol: main}, Losses.of(main, None), pick


def _refined(
    experiment: Experiment,
    score: Callable[[list[Point]], list[Pooled]],
    points: list[Point],
    tolerance: float | None,
) -> list[Pooled]:
    """The scores of `points`; with a tolerance, of further sizes too. All features come first."""
    pooled = score(points)
    if tolerance is None:
        return pooled
    while further := further_points(Losses.of(pooled, tolerance), tolerance, experiment.least):
        with progress(f"Trying {', '.join(p.setting.size for p in further)}", 1) as advance:
            pooled += score(further)
            advance(1)
    methods = list(dict.fromkeys(point.setting.method for point in points))
    return sorted(pooled, key=lambda each: (methods.index(each.point.setting.method), each.count))


def _at(losses: Losses, place: int) -> Point:
    return losses.points[place].point


def _answer(losses: Losses, place: int, tolerance: float, command: str) -> Answer:
    full, chosen = losses.points[0], losses.points[place]
    return Answer(
        **chosen.point.setting,
        **vars(chosen.estimate()),
        k=round(chosen.count),
        tolerance=tolerance,
        held_out=sum(int(fold.test.sum()) for fold in chosen.folds),
        score=chosen.score,
        full_score=full.score,
        versus_full=chosen.versus(full),
        confirmed=bool(losses.bounds[place] <= tolerance + 1e-9),
        loss=float(losses.estimates[place]),
        loss_bound=float(losses.bounds[place]),
        best=_rival(losses.points[losses.best]),
        command=command,
    )


def _rival(each: Pooled) -> Rival:
    return Rival(**each.point.setting, k=round(each.count), score=each.score)


def _comparisons(main: list[Pooled]) -> list[MethodDifference]:
    return [
        MethodDifference(
            **a.versus(b),
            size=str(a.point.size),
            method=a.point.setting.method,
            other=b.point.setting.method,
        )
        for a, b in combinations(main, 2)
        if a.point.setting.size == b.point.setting.size
    ]
