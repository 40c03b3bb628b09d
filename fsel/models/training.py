"""What a classifier's `fit` is given, and a shortcut for one that fits a single matrix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Protocol, Self

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.models.classifier import FittedClassifier
from fsel.models.data import Data
from fsel.models.linear import CERTAIN, LinearModel
from fsel.models.registry import ClassWeights
from fsel.runtime.parallel import map_jobs
from fsel.spec.options.base import Options


class Rows(Protocol):
    """A fold, as a classifier sees it. To tune a setting, split its training rows."""

    @property
    def train(self) -> np.ndarray: ...

    @property
    def test(self) -> np.ndarray: ...

    def split(self, data: Data, count: int) -> Sequence[Self]: ...


@dataclass(frozen=True)
class Job[SomeRows: Rows]:
    """One classifier to fit: on `rows.train`, with these columns or with all."""

    rows: SomeRows
    columns: np.ndarray | None = None
    C: float | None = None  # for a classifier whose options are `Penalised`: given or tuned
    weights: int | None = None  # for a CRF: the most non-zero weights that it may have


@dataclass(frozen=True)
class Training:
    """What the jobs of one call share. Each row has one class, unless it `takes_label_sets`."""

    data: Data
    features: pl.DataFrame  # a row for each column, as in the dataset
    seed: int

    def row_weights(self, rows: np.ndarray, options: Options) -> np.ndarray:
        """The mask `rows`, or weights with the same sum if the options favour rare classes."""
        if not (isinstance(options, ClassWeights) and options.class_weight):
            return rows
        sizes = np.maximum(self.data.class_sizes(rows), 1.0)
        weights = rows * sizes[self.data.y] ** -options.class_weight
        return weights * (rows.sum() / weights.sum())


@dataclass(frozen=True)
class Sample:
    """One job's training rows. They have two classes or more, and no empty column."""

    x: sp.csr_array
    y: np.ndarray
    weights: np.ndarray  # of the rows
    columns: np.ndarray  # where those of `x` stand in the matrix that the model will be given
    training: Training
    C: float | None

    @property
    def classes(self) -> np.ndarray:
        """The codes of the classes that these rows have."""
        return np.unique(self.y)

    def linear_model(self, coef: np.ndarray, intercept: np.ndarray, scheme: str) -> LinearModel:
        """A model of all classes, from a row of weights for each one here, or one row for two."""
        n_classes = self.training.data.n_classes
        stacked = np.column_stack([coef, intercept])
        if len(stacked) < len(self.classes):
            stacked = np.vstack([-stacked, stacked]) / (2 if n_classes == 2 else 1)
        every = np.zeros((n_classes, len(self.columns) + 1))
        every[:, -1], every[self.classes] = -CERTAIN, stacked
        every = np.diff(every, axis=0) if n_classes == 2 else every
        weights, intercept = every[:, :-1].T, every[:, -1]
        return LinearModel(self.columns, weights, intercept, scheme, n_classes, 0.0, 0.0, True)


def job_by_job[OwnOptions: Options](
    fit: Callable[[Sample, OwnOptions], FittedClassifier],
) -> Callable[[Training, Sequence[Job], OwnOptions], list[FittedClassifier]]:
    """Make a classifier's code out of a function that fits one sample."""

    def fit_one(training: Training, job: Job, options: OwnOptions) -> FittedClassifier:
        sample = _sample(training, job, options)
        if len(sample.classes) > 1 and len(sample.columns):
            return fit(sample, options)
        priors = np.log(np.bincount(sample.y, sample.weights)[sample.classes])
        return sample.linear_model(np.zeros((len(priors), len(sample.columns))), priors, "softmax")

    @wraps(fit)
    def fit_all(
        training: Training, jobs: Sequence[Job], options: OwnOptions
    ) -> list[FittedClassifier]:
        return map_jobs(fit_one, [(training, job, options) for job in jobs], "Fitting")

    return fit_all


def _sample(training: Training, job: Job, options: Options) -> Sample:
    rows = job.rows.train
    x = training.data.x[rows]
    # Columns that are empty in training would only slow things down, and skew smoothing.
    used = np.flatnonzero(np.bincount(x.indices, minlength=x.shape[1]))
    columns = used if job.columns is None else np.intersect1d(used, job.columns)
    weights = training.row_weights(rows, options)[rows].astype(float)
    cells = x[:, columns].astype(np.float64)
    return Sample(cells, training.data.y[rows], weights, columns, training, job.C)
