"""A matrix with its labels, and logistic fits on it for one-of and any-of tasks alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from fsel.models.linear import LinearModel
from fsel.models.logistic import Fit, fit_many


@dataclass(frozen=True)
class Data:
    x: sp.csr_array
    y: np.ndarray  # (n,) class codes; or, in an any-of task, (n, n_classes) booleans
    n_classes: int

    @property
    def any_of(self) -> bool:
        return self.y.ndim == 2

    def memberships(self) -> sp.csr_array:
        """(n, n_classes): which row has which class."""
        if self.any_of:
            return sp.csr_array(self.y)
        n = len(self.y)
        return sp.csr_array((np.ones(n, bool), self.y, np.arange(n + 1)), (n, self.n_classes))

    def class_sizes(self, rows: np.ndarray) -> np.ndarray:
        if self.any_of:
            return self.y[rows].sum(axis=0)
        return np.bincount(self.y[rows], minlength=self.n_classes)

    def one_label(self, label: int) -> "Data":
        return Data(self.x, self.y[:, label].astype(np.intp), 2)


def fit_logistic(data: Data, fits: Sequence[Fit], penalty: str, scheme: str) -> list[LinearModel]:
    """One model per fit. For an any-of task it has a column of weights for each label."""
    if not data.any_of:
        return fit_many(
            data.x, data.y, fits, penalty=penalty, scheme=scheme, n_classes=data.n_classes
        )
    by_label = [
        fit_logistic(data.one_label(c), fits, penalty, "ovr") for c in range(data.n_classes)
    ]
    return [_side_by_side(models) for models in zip(*by_label, strict=True)]


def _side_by_side(models: Sequence[LinearModel]) -> LinearModel:
    columns = np.unique(np.concatenate([model.columns for model in models]))
    weights = np.zeros((len(columns), len(models)))
    for label, model in enumerate(models):
        weights[np.searchsorted(columns, model.columns), label] = model.weights[:, 0]
    intercept = np.concatenate([model.intercept for model in models])
    return replace(
        models[0], columns=columns, weights=weights, intercept=intercept, n_classes=len(models)
    )
