"""`tune`, the thesis's protocol: hold rows out, tune each method on the rest, score once."""

from dataclasses import replace
from typing import Any

from fsel.commands.experiment import Experiment, describe
from fsel.commands.sweep import default_sizes, points_of, size_lists
from fsel.evaluate import folds as folding
from fsel.evaluate.engine import Point
from fsel.evaluate.folds import Fold
from fsel.evaluate.pooled import Pooled, by_protocol
from fsel.evaluate.tables import Result
from fsel.runtime.errors import FselError
from fsel.spec.options import Size
from fsel.store.catalog import Catalog

HELD_OUT = 4  # one part in so many
DEFAULT_P, DEFAULT_C = (1e-2, 1e-3, 1e-5), (1.0, 4.0, 16.0)


def tune(store: Catalog, dataset: str, *, methods: object = None, **options: Any) -> Result:
    """Choose each method's size by cross-validation, and score it on the test split or a quarter.

    Sizes are lists, as for `sweep`. chi2 goes by p-value and l1 by C, unless only k is given.
    """
    sizes = size_lists(options)
    experiment = Experiment(store, dataset, options)
    examples, points = experiment.examples, [experiment.everything()]
    if methods or any(sizes.values()):
        asked = points_of(experiment, methods, sizes)
        own = {point.method for point in asked if point.size.k is None}
        points += [point for point in asked if point.size.k is None or point.method not in own]
    else:
        points += [Point("chi2", Size(p=p), experiment.learner) for p in DEFAULT_P]
        points += [
            Point("bd", Size(k=k), experiment.learner) for k in default_sizes(experiment.width)[-3:]
        ]
        points += [Point("l1", Size(C=C), experiment.learner) for C in DEFAULT_C]
    if experiment.folds.sample_size:
        raise FselError("--sample-size is for evaluate and sweep.")
    finals = [
        fold
        for fold in folding.outer(examples, replace(experiment.folds, folds=HELD_OUT))
        if not fold.number
    ]
    tables = [_table(experiment, points, final) for final in finals]
    (rows, curve, main), *others = tables
    for other, _, [scored, *_] in others:
        rows = [
            row | {scored.folds[0].protocol: extra} for row, extra in zip(rows, other, strict=True)
        ]
    summary = experiment.heading(main[0]) | {"protocol": "tuned", "folds": experiment.folds.folds}
    summary |= {
        "held_out": int(finals[0].test.sum()),
        "methods": rows,
        "full": curve[0],
        "points": curve[1:],
    }
    return experiment.finish("tune", summary, [each for *_, some in tables for each in some])


def _table(
    experiment: Experiment, points: list[Point], final: Fold
) -> tuple[list[dict[str, Any]], list[dict[str, Any]], list[Pooled]]:
    """A row per method, the development score of every point, and the held-out outcomes."""
    examples, engine, scorer = experiment.examples, experiment.engine, experiment.scorer
    grouped = final.protocol == folding.GROUPED or folding.is_grouped(examples)
    folds = folding.cross(examples, final.train, experiment.folds.folds, grouped, folding.INNER)
    [tried] = by_protocol(scorer, folds, points, engine.run(folds, points)).values()
    best = [
        max(
            (each for each in tried if each.point.method == method),
            key=lambda e: (e.score, -e.features),
        )
        for method in dict.fromkeys(point.method for point in points)
    ]
    chosen = [each.point for each in best]
    [scored] = by_protocol(scorer, [final], chosen, engine.run([final], chosen)).values()
    rows = [
        describe(held.point) | held.summary() | {"development": tuned.score}
        for tuned, held in zip(best, scored, strict=True)
    ]
    return rows, [describe(each.point) | each.summary() for each in tried], scored
