"""`compare`: several classifiers on the same folds and features."""

from dataclasses import replace
from itertools import chain

from fsel.commands.experiment import Experiment, spelt_out
from fsel.commands.options import CompareOptions
from fsel.evaluate import folds
from fsel.evaluate.pooled import point_scores
from fsel.models.registry import COMPARED, COMPARED_ON_SENTENCES
from fsel.spec.results.runs import Compared, ComparedModel
from fsel.store.catalog import Catalog


def compare(store: Catalog, options: CompareOptions) -> Compared:
    experiment = Experiment(store, options)
    names = options.models or (COMPARED_ON_SENTENCES if experiment.examples.sequence else COMPARED)
    learners = [experiment.learner(name) for name in names]
    point = experiment.point(options, learners[0])
    outer = folds.outer(experiment.examples, options.folds, options)
    points = [replace(point, learner=learner) for learner in learners]
    by_protocol = experiment.engine.by_protocol(outer, points)
    main = by_protocol[outer[0].protocol]
    best = max(main, key=lambda each: each.score)
    result = Compared(
        **experiment.scored_heading(best),
        method=point.setting.method,
        size=point.setting.size,
        best=best.point.learner.name,
        models=[
            ComparedModel(**vars(score), **each.details(), versus_best=each.versus(best))
            for score, each in zip(point_scores(by_protocol), main, strict=True)
        ],
    )
    resolved = spelt_out(replace(options, models=names), point)
    return experiment.record("compare", result, resolved, list(chain(*by_protocol.values())))
