"""How often a method chooses each feature, when it is given a random half of the rows."""

from dataclasses import replace

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import Fold
from fsel.evaluate.points import Point
from fsel.evaluate.selections import Selections
from fsel.runtime.errors import FselError
from fsel.runtime.progress import progress
from fsel.select.dependence import halves

BATCH = 16  # halves that are selected on at once


def frequencies(examples: Examples, fold: Fold, point: Point, count: int) -> np.ndarray:
    """The share of `count` halves, by column; or by attribute, if the point counts those."""
    if not fold.can_split:
        raise FselError("--resamples splits the rows, so it needs two groups or more.")
    masks, attributes = (
        halves(fold.train, fold.units.ids, count, fold.seed),
        examples.scope.attributes,
    )
    times = np.zeros(examples.data.x.shape[1])
    with progress("Selecting on halves of the rows", count) as advance:
        for start in range(0, count, BATCH):
            wanted = [(replace(fold, train=mask), point) for mask in masks[start : start + BATCH]]
            for kept in filter(None, Selections(examples).of(wanted, advance)):
                times[kept.columns if attributes is None else attributes[kept.columns]] += 1
    return times / count
