"""What `select --by attribute` says of each attribute that it keeps."""

from dataclasses import replace

import numpy as np

from fsel.commands.experiment import Experiment
from fsel.evaluate.folds import Fold
from fsel.evaluate.points import Point
from fsel.evaluate.scope import attribute_names
from fsel.select.base import Selection
from fsel.spec.options.learning import Size
from fsel.spec.results.runs import KeptAttribute
from fsel.spec.results.scores import Difference


def kept_attributes(
    experiment: Experiment,
    fold: Fold,
    point: Point,
    kept: Selection,
    frequencies: np.ndarray | None,
) -> list[KeptAttribute]:
    """`frequencies` are by attribute."""
    examples = experiment.examples
    assert examples.scope.attributes is not None
    own = examples.scope.attributes[kept.columns]
    firsts = np.sort(np.unique(own, return_index=True)[1])
    names = attribute_names(examples.dataset.features).gather(kept.columns[firsts])
    attributes, sizes = own[firsts].tolist(), np.bincount(own)
    losses = _losses(experiment, fold, Point(None, Size(), point.learner, tuple(attributes)))
    return [
        KeptAttribute(
            name=name,
            score=score,
            features=int(sizes[attribute]),
            loss=loss.difference if loss else None,
            low=loss.low if loss else None,
            high=loss.high if loss else None,
            frequency=None if frequencies is None else float(frequencies[attribute]),
        )
        for name, score, attribute, loss in zip(
            names, kept.scores[firsts].tolist(), attributes, losses, strict=True
        )
    ]


def _losses(experiment: Experiment, fold: Fold, together: Point) -> list[Difference | None]:
    """From dropping each attribute, on folds of the training rows. All models share one tuning."""
    engine, attributes = experiment.engine, together.attributes or ()
    if not fold.can_split:
        return [None] * len(attributes)
    points = [
        replace(together, attributes=tuple(other for other in attributes if other != dropped))
        for dropped in (None, *attributes)
    ]
    [[tuned]] = engine.trials([fold], [together])
    inner = fold.for_tuning(experiment.examples.data)
    trials = [[tuned._replace(fold=each, point=point) for point in points] for each in inner]
    with_all, *without = engine.scored(points, trials)
    return [with_all.versus(each) for each in without]
