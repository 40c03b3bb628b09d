"""`evaluate`: the score of one method, size and classifier."""

from fsel.commands.experiment import Experiment, pruned, spelt_out
from fsel.commands.options import EvaluateOptions
from fsel.evaluate import folds
from fsel.evaluate.pooled import point_scores
from fsel.spec.results.runs import Evaluated
from fsel.store.catalog import Catalog


def evaluate(store: Catalog, options: EvaluateOptions) -> Evaluated:
    experiment = Experiment(store, options)
    point = pruned(experiment.point(options, experiment.learner(options.model)), options.weights)
    outer = folds.outer(experiment.examples, options.folds, options)
    by_protocol = experiment.engine.by_protocol(outer, [point])
    pooled = [each for [each] in by_protocol.values()]
    [score] = point_scores(by_protocol)
    heading = experiment.scored_heading(pooled[0])
    result = Evaluated(**heading, **vars(score), **pooled[0].details())
    return experiment.record("evaluate", result, spelt_out(options, point), pooled)
