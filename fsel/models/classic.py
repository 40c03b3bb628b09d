"""The lecture's other classifiers: fitted by scikit-learn, and kept as plain arrays."""

import numpy as np
import polars as pl
import scipy.sparse as sp
from sklearn.linear_model import Perceptron
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.svm import SVC, LinearSVC

from fsel.models.classifier import Classifier
from fsel.models.data import Data
from fsel.models.growing import grow
from fsel.models.linear import CERTAIN, LinearModel
from fsel.models.scorers import Bayes, Kernel, Neighbours
from fsel.runtime.errors import FselError
from fsel.spec.options import Learner

MAX_KERNEL_ROWS = 20_000  # the kernel matrix is held in memory


def fit_classic(
    data: Data,
    row_weights: np.ndarray,
    columns: np.ndarray | None,
    features: pl.DataFrame,
    learner: Learner,
    seed: int,
) -> Classifier:
    rows = row_weights != 0
    x = data.x[rows]
    # Columns that are empty in training would only slow things down, and skew smoothing.
    used = np.flatnonzero(np.bincount(x.indices, minlength=x.shape[1]))
    columns = used if columns is None else np.intersect1d(used, columns)
    x, y, weights = x[:, columns].astype(np.float64), data.y[rows], row_weights[rows].astype(float)
    present = np.unique(y)

    def linear(
        coef: np.ndarray, intercept: np.ndarray, scheme: str, on: np.ndarray = columns
    ) -> LinearModel:
        return _linear(on, coef, intercept, present, data.n_classes, scheme)

    if len(present) < 2 or not len(columns):
        return linear(
            np.zeros((len(present), len(columns))),
            np.log(np.bincount(y, weights)[present]),
            "softmax",
        )
    alpha = max(learner.alpha, 1e-10)
    match learner.model:
        case "nb-bernoulli":
            bayes = BernoulliNB(alpha=alpha, binarize=None).fit((x != 0).astype(float), y, weights)
            absent = np.log(-np.expm1(np.minimum(bayes.feature_log_prob_, -1e-15)))
            return Bayes(
                linear(
                    bayes.feature_log_prob_ - absent,
                    bayes.class_log_prior_ + absent.sum(axis=1),
                    "softmax",
                )
            )
        case "nb-multinomial":
            if x.data.min() < 0:
                raise FselError("nb-multinomial is for counts, but some cells are negative.")
            bayes = MultinomialNB(alpha=alpha).fit(x, y, weights)
            return linear(bayes.feature_log_prob_, bayes.class_log_prior_, "softmax")
        case "rocchio":  # scikit-learn's NearestCentroid would make the matrix dense
            centres = np.array([x[y == label].mean(axis=0) for label in present])
            return linear(centres, -(centres**2).sum(axis=1) / 2, "softmax")
        case "knn":
            metric = "euclidean" if "attribute" in features else "cosine"
            return Neighbours(
                columns, x, y, data.n_classes, min(learner.neighbours, len(y)), metric
            )
        case "tree":
            attributes = features["attribute"][columns] if "attribute" in features else None
            return grow(Data(x, y, data.n_classes), weights, columns, attributes, learner, seed)
        case "svm-rbf":
            support, gamma, coef, intercept = _kernel_svm(x, y, weights, learner.refit_C)
            return Kernel(
                columns, x[support], gamma, linear(coef, intercept, "ovr", np.arange(len(support)))
            )
        case "svm":
            fitted = LinearSVC(C=learner.refit_C, random_state=seed, max_iter=10_000).fit(
                x, y, weights
            )
        case _:
            fitted = Perceptron(random_state=seed).fit(x, y, sample_weight=weights)
    return linear(fitted.coef_, fitted.intercept_, "ovr")


def _linear(
    columns: np.ndarray,
    coef: np.ndarray,
    intercept: np.ndarray,
    present: np.ndarray,
    n_classes: int,
    scheme: str,
) -> LinearModel:
    """From a row of weights for each class `present`, or one row for two, to a model of all."""
    stacked = np.column_stack([coef, intercept])
    if len(stacked) < len(present):
        stacked = np.vstack([-stacked, stacked]) / (2 if n_classes == 2 else 1)
    every = np.zeros((n_classes, len(columns) + 1))
    every[:, -1], every[present] = -CERTAIN, stacked
    every = np.diff(every, axis=0) if n_classes == 2 else every
    return LinearModel(columns, every[:, :-1].T, every[:, -1], scheme, n_classes, 0.0, 0.0, True)


def _kernel_svm(
    x: sp.csr_array, y: np.ndarray, weights: np.ndarray, C: float
) -> tuple[np.ndarray, float, np.ndarray, np.ndarray]:
    """One-vs-rest machines on one kernel matrix, with scikit-learn's gamma="scale"."""
    if len(y) > MAX_KERNEL_ROWS:
        raise FselError(
            f"svm-rbf takes up to {MAX_KERNEL_ROWS:,} rows. Use svm, or --max-per-class."
        )
    gamma = 1 / (x.shape[1] * (x.multiply(x).mean() - x.mean() ** 2) or 1)
    kernel, present = rbf_kernel(x, gamma=gamma), np.unique(y)
    machines = [
        SVC(C=C, kernel="precomputed").fit(kernel, y == label, weights)
        for label in present[len(present) == 2 :]
    ]
    coef = np.zeros((len(machines), len(y)))
    for row, machine in zip(coef, machines, strict=True):
        row[machine.support_] = machine.dual_coef_[0]
    support = np.flatnonzero(coef.any(axis=0))
    return support, float(gamma), coef[:, support], np.concatenate([m.intercept_ for m in machines])
