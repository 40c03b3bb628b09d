"""Fitting the classifier on kept features, with everything that must be learned beside it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsel.evaluate import folds
from fsel.evaluate.examples import Examples
from fsel.models import weighting
from fsel.models.classifier import AnyOf, Classifier, Weighted
from fsel.models.data import fit_logistic
from fsel.models.linear import CERTAIN, LinearModel
from fsel.models.logistic import Fit
from fsel.runtime.errors import FselError
from fsel.runtime.parallel import map_jobs
from fsel.spec.options import Learner

UNREGULARISED_C = 1e4  # separable data has no optimum without some penalty
AVERAGED_FROM, AVERAGED = 10, 5

Job = tuple[np.ndarray, np.ndarray | None]  # training rows; columns, or None for all


def fit(examples: Examples, jobs: Sequence[Job], learner: Learner) -> list[Classifier]:
    """One classifier for each job."""
    kind = examples.dataset.recipe.get("weighting")
    if (kind, learner.model) == (weighting.SCALE, "nb-bernoulli"):
        kind = weighting.MEDIAN
    if kind and (kind, learner.model) != (weighting.SCALE, "tree"):  # a tree shows raw thresholds
        return map_jobs(_weighted, [(examples, kind, job, learner) for job in jobs], "Fitting")
    if examples.data.multi_label:
        labels = [
            replace(examples, y=y.astype(np.intp), classes=["no", "yes"], unseen=())
            for y in examples.data.y.T
        ]
        by_label = [fit(label, jobs, learner) for label in labels]
        return [AnyOf(list(members)) for members in zip(*by_label, strict=True)]
    if learner.model == "hmm":
        raise FselError("--model hmm is for sentences: the datasets of `features tag` and `chunk`.")
    if learner.model in ("logistic", "maxent"):
        averaging = learner.regularisation in ("averaging", "both")
        return list(
            _averaged(examples, jobs, learner) if averaging else logistic(examples, jobs, learner)
        )
    from fsel.models.classic import fit_classic  # scikit-learn is slow to import

    arguments = [
        (
            examples.data,
            _row_weights(examples, rows, learner),
            columns,
            examples.dataset.features,
            learner,
            examples.seed,
        )
        for rows, columns in jobs
    ]
    return map_jobs(fit_classic, arguments, f"Fitting {learner.model}")


def logistic(examples: Examples, jobs: Sequence[Job], learner: Learner) -> list[LinearModel]:
    C = UNREGULARISED_C if learner.regularisation in ("none", "averaging") else learner.refit_C
    fits = [Fit(_row_weights(examples, rows, learner), C, columns) for rows, columns in jobs]
    return fit_logistic(
        examples.data, fits, "l2", "softmax" if learner.model == "maxent" else learner.scheme
    )


def _row_weights(examples: Examples, rows: np.ndarray, learner: Learner) -> np.ndarray:
    if not learner.class_weight:
        return rows
    weights = (
        rows
        * np.maximum(examples.data.class_sizes(rows), 1.0)[examples.data.y] ** -learner.class_weight
    )
    return weights * (rows.sum() / weights.sum())


def _averaged(examples: Examples, jobs: Sequence[Job], learner: Learner) -> list[LinearModel]:
    """Of ten models on nine tenths each, the mean of the five that do best on their tenth."""
    grouped = folds.is_grouped(examples)
    tenths = [folds.cross(examples, rows, AVERAGED_FROM, grouped, folds.INNER) for rows, _ in jobs]
    inner = [
        (f.train, columns) for (_, columns), some in zip(jobs, tenths, strict=True) for f in some
    ]
    fitted, averaged = iter(logistic(examples, inner, learner)), []
    for some in tenths:
        models = [next(fitted) for _ in some]
        accuracy = [
            (model.predict(examples.data.x[fold.test]) == examples.y[fold.test]).mean()
            for model, fold in zip(models, some, strict=True)
        ]
        chosen = [models[n] for n in np.argsort(np.negative(accuracy), kind="stable")[:AVERAGED]]
        intercepts = np.array([model.intercept for model in chosen])
        # A model that lacked a class has a stand-in for infinity there, which must not be averaged.
        real = np.abs(intercepts) < CERTAIN
        counted = real | ~real.any(axis=0)
        weights = np.mean([model.weights for model in chosen], axis=0)
        averaged.append(
            replace(chosen[0], weights=weights, intercept=intercepts.mean(0, where=counted))
        )
    return averaged


def _weighted(examples: Examples, kind: str, job: Job, learner: Learner) -> Classifier:
    """Weights come from the kept columns alone, so that a saved model needs no others."""
    rows, columns = job
    columns = np.arange(examples.data.x.shape[1]) if columns is None else np.sort(columns)
    kept = examples.with_columns(columns).dataset
    by = weighting.factors(kind, kept.x[rows])
    plain = replace(
        kept, x=weighting.weighted(kind, kept.x, by), recipe={**kept.recipe, "weighting": None}
    )
    [inner] = fit(replace(examples, dataset=plain), [(rows, None)], learner)
    return Weighted(columns, kind, by, inner)
