"""The things that a run scores: a method at a size, with a classifier, on a fold."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fsel.evaluate.folds import Fold
from fsel.evaluate.weights import Weights
from fsel.models.classifier import Cut
from fsel.models.registry import CLASSIFIERS, Classifier, Penalised
from fsel.select.base import Selection
from fsel.select.registry import ALL, SELECTORS, Selector
from fsel.spec.options.base import Options
from fsel.spec.options.learning import CV, Decoding, Size
from fsel.spec.results.runs import Setting

PRUNING = "pruning"  # stands for the method where only a CRF's number of weights is limited


@dataclass(frozen=True)
class Method:
    """A selection method with its options."""

    name: str
    options: Options

    @property
    def selector(self) -> Selector:
        return SELECTORS[self.name]


@dataclass(frozen=True)
class Learner:
    """A classifier with its options."""

    name: str
    options: Options
    decoding: Decoding
    threshold: float | str | None = None  # for multi-label data alone: a probability, or CV

    @property
    def classifier(self) -> Classifier:
        return CLASSIFIERS[self.name]

    @property
    def C(self) -> float | str | None:
        """A number or CV; None for a classifier that has no C to choose."""
        return self.options.chosen_C if isinstance(self.options, Penalised) else None

    @property
    def needs_tuning(self) -> bool:
        return CV in (self.C, self.threshold)


@dataclass(frozen=True)
class Point:
    method: Method | None  # None keeps every feature
    size: Size
    learner: Learner
    attributes: tuple[int, ...] | None = None  # without a method: use these alone
    weights: int | None = None  # the most that a CRF may keep
    counts_weights: bool = False  # whether its size is reported in weights, and not in features

    @property
    def keeps_all(self) -> bool:
        return not (self.method or self.weights)

    @property
    def setting(self) -> Setting:
        method, size = self.method.name if self.method else ALL, str(self.size)
        if self.weights and self.method:
            size += f" weights={self.weights}"
        elif self.weights:
            method, size = PRUNING, f"weights={self.weights}"
        return Setting(model=self.learner.name, method=method, size=size)


class Trial(NamedTuple):
    """A point on a fold, with nothing left to tune."""

    fold: Fold
    point: Point
    C: float | None = None
    cut: Cut | None = None  # for multi-label data
    # Where tuning was a close call: the Cs that lead over all folds, each with this fold's cut.
    contenders: tuple[tuple[float | None, Cut | None], ...] = ()


@dataclass(frozen=True)
class Outcome:
    """What a trial came to."""

    C: float | None
    selection: Selection | None  # None if every feature is kept
    features: int
    weights: list[Weights]
    predicted: np.ndarray  # for the held-out rows
    log_proba: np.ndarray | None = None  # where the metric or the tuning needs it
    attributes: int | None = None  # how many its features belong to, if k counts those
    n_weights: int | None = None  # of a CRF, that are not zero

    def on(self, rows: np.ndarray) -> Outcome:
        """For those of the held-out rows that are in the mask."""
        log_proba = None if self.log_proba is None else self.log_proba[rows]
        return replace(self, predicted=self.predicted[rows], log_proba=log_proba)
