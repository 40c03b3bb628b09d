"""Inner folds that the folds of a cross-validation share.

Take half of the folds, and train on the rows that none of them holds out. Each of those folds can
tune a setting on what that model predicts for the others, since all of that lies within its own
training rows. So two models on half the rows do the work of a nested cross-validation.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsel.evaluate.folds import INNER, Fold
from fsel.models.data import Data


def inner_folds(folds: Sequence[Fold], data: Data) -> list[list[Fold]]:
    """For each of one protocol's folds, those that it tunes on.

    It may score only those of their held-out rows that are among its own training rows.
    """
    size = math.ceil(len(folds) / 2)
    halves = [half(folds[:size]), half(folds[-size:])]
    shared = [halves[n >= size] for n in range(len(folds))]
    return [
        [inner] if inner else fold.for_tuning(data) if fold.can_split else []
        for fold, inner in zip(folds, shared, strict=True)
    ]


def half(folds: Sequence[Fold]) -> Fold | None:
    """The fold that holds out what all these do; None if that leaves one of them nothing to use."""
    train = np.logical_and.reduce([fold.train for fold in folds])
    test = np.logical_or.reduce([fold.test for fold in folds])
    if not (train.any() and all((test & fold.train).any() for fold in folds)):
        return None
    return replace(folds[0], protocol=INNER, train=train, test=test)
