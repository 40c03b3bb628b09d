"""Folds on fewer rows than the scored ones, which show how much the training rows matter."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsel.evaluate.folds import FORWARD, GROUPED, INNER, RANDOM, Fold
from fsel.evaluate.halves import half


def probes_for(folds: Sequence[Fold]) -> list[Fold]:
    """For the first folds of a protocol, or for each. Their held-out rows are those folds'.

    A held-out split needs none: its model is the very one that `train` fits.
    """
    if folds[0].protocol not in (RANDOM, GROUPED, FORWARD, INNER):
        return []
    if shared := half(folds[: math.ceil(len(folds) / 2)]):
        return [shared]
    return [_halved(fold) for fold in folds] if all(fold.can_split for fold in folds) else []


def _halved(fold: Fold) -> Fold:
    units = np.random.default_rng(fold.seed).permutation(np.unique(fold.units.ids[fold.train]))
    return replace(fold, protocol=INNER, train=fold.train & np.isin(fold.units.ids, units[::2]))
