"""Fitting any classifier on weighted cells, and on rows of several labels."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.evaluate.points import Learner
from fsel.models.classifier import AnyOf, FittedClassifier, Weighted
from fsel.models.training import Job, Training
from fsel.models.weighted_data import weighted
from fsel.models.weighting import kind_for
from fsel.runtime.blas import one_blas_thread
from fsel.runtime.errors import FselError
from fsel.runtime.parallel import map_jobs


def fit(examples: Examples, jobs: Sequence[Job], learner: Learner) -> list[FittedClassifier]:
    """One classifier for each job."""
    if learner.classifier.transition_weight is not None and not examples.sequence:
        raise FselError(
            f"--model {learner.name} is for sentences: the datasets of `features tag` and `chunk`."
        )
    dataset = examples.dataset
    # A classifier takes an attribute for a column of a table.
    features = dataset.features if dataset.recipe.has_categories else dataset.features[["name"]]
    training = Training(examples.data, features, examples.seed)
    if not (kind := kind_for(dataset.recipe, dataset.x, learner.classifier.sees)):
        return _unweighted(training, jobs, learner)
    alike: dict[tuple[int, int], list[Job]] = {}  # jobs that differ only in C
    for job in jobs:
        alike.setdefault((id(job.rows), id(job.columns)), []).append(job)
    with one_blas_thread() if len(alike) > 1 else nullcontext():
        groups = [(training, kind, some, learner) for some in alike.values()]
        fitted = dict(zip(alike, map(iter, map_jobs(_weighted, groups, "Fitting")), strict=True))
    return [next(fitted[id(job.rows), id(job.columns)]) for job in jobs]


def _unweighted(
    training: Training, jobs: Sequence[Job], learner: Learner
) -> list[FittedClassifier]:
    fit_classifier, data = learner.classifier.load(), training.data
    if not data.multi_label or learner.classifier.takes_label_sets(learner.options):
        return fit_classifier(training, jobs, learner.options)
    by_label = [
        fit_classifier(replace(training, data=data.one_label(label)), jobs, learner.options)
        for label in range(data.n_classes)
    ]
    return [AnyOf(list(members)) for members in zip(*by_label, strict=True)]


def _weighted(
    training: Training, kind: str, jobs: Sequence[Job], learner: Learner
) -> list[Weighted]:
    """The weighting is fitted on the kept columns alone, so that a saved model needs no others."""
    data, first = training.data, jobs[0]
    columns = np.arange(data.x.shape[1]) if first.columns is None else np.sort(first.columns)
    data, weighting = weighted(data, kind, first.rows.train, columns)
    kept = replace(training, data=data, features=training.features[columns])
    inner = _unweighted(kept, [replace(job, columns=None) for job in jobs], learner)
    return [Weighted(columns, kind, weighting.factors, each) for each in inner]
