"""Fitting any classifier on weighted cells, and on rows of several labels."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.evaluate.points import Learner
from fsel.models import weighting
from fsel.models.classifier import AnyOf, FittedClassifier, Weighted
from fsel.models.data import Data
from fsel.models.training import Job, Training
from fsel.models.weighting import Weighting
from fsel.runtime.blas import one_blas_thread
from fsel.runtime.errors import FselError
from fsel.runtime.parallel import map_jobs


def fit(examples: Examples, jobs: Sequence[Job], learner: Learner) -> list[FittedClassifier]:
    """One classifier for each job."""
    if learner.classifier.transition_weight is not None and not examples.sequence:
        raise FselError(
            f"--model {learner.name} is for sentences: the datasets of `features tag` and `chunk`."
        )
    training = Training(examples.data, examples.dataset.features, examples.seed)
    if kind := weighting.kind_for(examples.dataset.recipe.weighting, learner.classifier.sees):
        with one_blas_thread() if len(jobs) > 1 else nullcontext():
            return map_jobs(_weighted, [(training, kind, job, learner) for job in jobs], "Fitting")
    return _unweighted(training, jobs, learner)


def _unweighted(
    training: Training, jobs: Sequence[Job], learner: Learner
) -> list[FittedClassifier]:
    fit_classifier, data = learner.classifier.load(), training.data
    if not data.multi_label:
        return fit_classifier(training, jobs, learner.options)
    by_label = [
        fit_classifier(replace(training, data=data.one_label(label)), jobs, learner.options)
        for label in range(data.n_classes)
    ]
    return [AnyOf(list(members)) for members in zip(*by_label, strict=True)]


def _weighted(training: Training, kind: str, job: Job, learner: Learner) -> Weighted:
    """The weighting is fitted on the kept columns alone, so that a saved model needs no others."""
    data = training.data
    columns = np.arange(data.x.shape[1]) if job.columns is None else np.sort(job.columns)
    x = data.x[:, columns]
    fitted = Weighting.fit(kind, x[job.rows.train])
    weighted = Data(fitted.apply(x), data.y, data.n_classes)
    kept = replace(training, data=weighted, features=training.features[columns])
    [inner] = _unweighted(kept, [Job(job.rows)], learner)
    return Weighted(columns, kind, fitted.factors, inner)
