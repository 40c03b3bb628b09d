"""The classifiers `logistic` and `maxent`: L2 logistic regression, with or without averaging."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsel.models.data import Data, logistic_models
from fsel.models.linear import CERTAIN, LinearModel
from fsel.models.logistic import Fit
from fsel.models.registry import UNREGULARISED_C, LogisticOptions, MaxentOptions
from fsel.models.training import Job, Rows, Training

AVERAGED_FROM, AVERAGED = 10, 5


def fit_logistic(
    training: Training, jobs: Sequence[Job], options: LogisticOptions
) -> list[LinearModel]:
    return _fit(training, jobs, options, options.scheme)


def fit_maxent(
    training: Training, jobs: Sequence[Job], options: MaxentOptions
) -> list[LinearModel]:
    return _fit(training, jobs, options, "softmax")


def _fit(
    training: Training, jobs: Sequence[Job], options: MaxentOptions, scheme: str
) -> list[LinearModel]:
    def solve(some: Sequence[Job]) -> list[LinearModel]:
        fits = [
            Fit(
                training.row_weights(job.rows.train, options), job.C or UNREGULARISED_C, job.columns
            )
            for job in some
        ]
        return logistic_models(training.data, fits, "l2", scheme)

    if options.regularisation not in ("averaging", "both"):
        return solve(jobs)
    tenths = [job.rows.split(training.data, AVERAGED_FROM) for job in jobs]
    inner = [
        replace(job, rows=fold) for job, some in zip(jobs, tenths, strict=True) for fold in some
    ]
    fitted = iter(solve(inner))
    return [_averaged(training.data, some, [next(fitted) for _ in some]) for some in tenths]


def _averaged(data: Data, tenths: Sequence[Rows], models: list[LinearModel]) -> LinearModel:
    """Of ten models on nine tenths each, the mean of the five that do best on their tenth."""
    accuracy = [
        (model.predict(data.x[fold.test]) == data.y[fold.test]).mean()
        for model, fold in zip(models, tenths, strict=True)
    ]
    chosen = [models[n] for n in np.argsort(np.negative(accuracy), kind="stable")[:AVERAGED]]
    intercepts = np.array([model.intercept for model in chosen])
    # A model that lacked a class has a stand-in for infinity there, which must not be averaged.
    real = np.abs(intercepts) < CERTAIN
    counted = real | ~real.any(axis=0)
    weights = np.mean([model.weights for model in chosen], axis=0)
    return replace(chosen[0], weights=weights, intercept=intercepts.mean(0, where=counted))
