"""`evaluate`: the score of one method, size and classifier."""

from typing import Any

from fsel.commands.experiment import Experiment, with_grouped
from fsel.evaluate.pooled import by_protocol
from fsel.evaluate.tables import Result
from fsel.store.catalog import Catalog


def evaluate(store: Catalog, dataset: str, **options: Any) -> Result:
    """Score a classifier on the test split, or by cross-validation, selecting within each fold."""
    experiment = Experiment(store, dataset, options)
    points, folds = [experiment.point()], experiment.outer_folds()
    scored = by_protocol(experiment.scorer, folds, points, experiment.engine.run(folds, points))
    every = [each for [each] in scored.values()]
    summary = experiment.heading(every[0]) | with_grouped(scored, 0) | every[0].details()
    return experiment.finish("evaluate", summary, every)
