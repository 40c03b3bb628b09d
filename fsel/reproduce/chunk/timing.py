"""The CPU time that a chunker takes from the tokens to their labels."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from fsel.evaluate.points import Point
from fsel.features import templates, windows
from fsel.reproduce.chunk.taggers import Chunkers
from fsel.spec.recipes import SequenceRecipe

ROUNDS = 5


def seconds(
    chunkers: Chunkers, tokens: pl.DataFrame, points: Mapping[str, Point]
) -> dict[str, list[float]]:
    """For the held-out sentences among the corpus's `tokens`, in each round.

    The chunkers take turns, so that a busy spell of the machine falls on them alike.
    """
    jobs = {name: tagging(chunkers, tokens, point) for name, point in points.items()}
    found: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(1 + ROUNDS):
        for name, job in jobs.items():
            start = time.process_time()
            job()
            found[name].append(time.process_time() - start)
    return {name: times[1:] for name, times in found.items()}  # the first may compile kernels


def tagging(chunkers: Chunkers, tokens: pl.DataFrame, point: Point) -> Callable[[], np.ndarray]:
    """As `predict` does it: build only the features that the model has, and decode."""
    examples, held_out = chunkers.experiment.examples, chunkers.folds[0].test
    recipe = SequenceRecipe.from_json(examples.dataset.recipe)
    parsed = templates.parse(recipe.templates, recipe.needs)
    tagger = chunkers.fitted[0][point].tagger
    names = examples.dataset.names.gather(tagger.inner.columns)
    alone = replace(tagger, inner=replace(tagger.inner, columns=np.arange(len(names))))
    alone = replace(alone, weight=chunkers.lambdas[0])
    own, starts = tokens.filter(held_out), examples.starts(held_out)
    return lambda: alone.decode(windows.build(own, parsed, known=names)[0], starts)
