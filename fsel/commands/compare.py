"""`compare`: several classifiers on the same folds and features."""

from dataclasses import replace
from typing import Any

from fsel.commands.experiment import Experiment, describe, with_grouped
from fsel.evaluate.pooled import by_protocol
from fsel.evaluate.tables import Result
from fsel.spec.options import listed
from fsel.store.catalog import Catalog

COMPARED = ("logistic", "nb-bernoulli", "svm", "rocchio", "knn", "perceptron", "tree")


def compare(store: Catalog, dataset: str, models: object = None, **options: Any) -> Result:
    """Score several classifiers on the same folds and features, each against the best."""
    experiment = Experiment(store, dataset, options)
    point, folds = experiment.point(), experiment.outer_folds()
    usual = ("logistic", "maxent", "hmm") if experiment.examples.sequence else COMPARED
    names = listed(models, "--models", str) or usual
    points = [replace(point, learner=replace(point.learner, model=name)) for name in names]
    scored = by_protocol(experiment.scorer, folds, points, experiment.engine.run(folds, points))
    main = next(iter(scored.values()))
    best = max(main, key=lambda each: each.score)
    summary = experiment.heading(best) | describe(point) | {"best": best.point.learner.model}
    del summary["model"]
    summary["models"] = [
        with_grouped(scored, place) | each.details() | {"versus_best": each.versus(best)}
        for place, each in enumerate(main)
    ]
    experiment.options["models"] = list(names)
    return experiment.finish("compare", summary, [e for some in scored.values() for e in some])
