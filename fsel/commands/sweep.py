"""`sweep`: score against feature count, and the answer to "how many do I need?"."""

from dataclasses import replace
from itertools import chain, combinations

from fsel.commands import grid
from fsel.commands.experiment import Experiment
from fsel.commands.options import SweepOptions
from fsel.evaluate import folds
from fsel.evaluate.folds import Fold
from fsel.evaluate.points import Point
from fsel.evaluate.pooled import Pooled, point_scores
from fsel.report import plots
from fsel.spec.options.learning import Size
from fsel.spec.results.runs import Answer, MethodDifference, SweepPoint, Swept
from fsel.store.catalog import Catalog

SET_ASIDE = 5  # one part in so many confirms the answer


def sweep(store: Catalog, options: SweepOptions) -> Swept:
    if options.plot:
        plots.check_path(options.plot)
    experiment = Experiment(store, options)
    examples, learner = experiment.examples, experiment.learner(options.model)
    options = grid.with_defaults(options, experiment.width)
    points = [Point(None, Size(), learner), *grid.points_of(experiment, options, learner)]
    outer = folds.outer(examples, options.folds, options)
    confirming = None if options.tolerance is None else _confirming_fold(experiment, outer[0])
    choosing = confirming.for_tuning(examples.data) if confirming and confirming.can_split else []
    by_protocol = experiment.engine.by_protocol([*outer, *choosing], points, options.scheduler)
    inner = by_protocol.pop(folds.INNER, None)
    full, *main = by_protocol[outer[0].protocol]
    full_score, *scores = point_scores(by_protocol)
    answer = None
    if inner and confirming and options.tolerance is not None:
        answer = _answer(experiment, inner, confirming, [full, *main], options.tolerance)
    result = Swept(
        **experiment.scored_heading(full),
        full=full_score,
        curve=[
            SweepPoint(
                **vars(score),
                k=each.point.size.k or round(each.features),
                versus_full=each.versus(full),
            )
            for score, each in zip(scores, main, strict=True)
        ],
        comparisons=_comparisons(main),
        answer=answer,
    )
    if options.plot:
        plots.save(plots.sweep_chart(result), options.plot)
    return experiment.record("sweep", result, options, list(chain(*by_protocol.values())))


def _comparisons(main: list[Pooled]) -> list[MethodDifference]:
    return [
        MethodDifference(
            **a.versus(b),
            size=str(a.point.size),
            method=a.point.setting.method,
            other=b.point.setting.method,
        )
        for a, b in combinations(main, 2)
        if a.point.size == b.point.size
    ]


def _confirming_fold(experiment: Experiment, main: Fold) -> Fold | None:
    """The rows that take no part in choosing the answer: the held-out split, or else a fifth."""
    if main.protocol == folds.SAMPLES:
        return None
    if main.protocol == experiment.examples.held_out:
        return main
    first, *_ = folds.whole(experiment.examples).split(experiment.examples.data, SET_ASIDE)
    return replace(first, protocol=main.protocol)


def _answer(
    experiment: Experiment,
    inner: list[Pooled],
    confirming: Fold,
    main: list[Pooled],
    tolerance: float,
) -> Answer:
    good = [n for n, each in enumerate(inner) if each.score >= inner[0].score - tolerance - 1e-9]
    place = min(good, key=lambda n: (inner[n].features, n > 0, -inner[n].score))
    full, chosen = main[0], main[place]
    if confirming.protocol != experiment.examples.held_out:
        points = list(dict.fromkeys([full.point, chosen.point]))
        both = experiment.engine.pooled([confirming], points, "Confirming the answer")
        full, chosen = both[0], both[-1]
    return Answer(
        **chosen.point.setting,
        **vars(chosen.estimate()),
        k=round(chosen.features),
        tolerance=tolerance,
        held_out=int(confirming.test.sum()),
        score=chosen.score,
        full_score=full.score,
        versus_full=chosen.versus(full),
    )
