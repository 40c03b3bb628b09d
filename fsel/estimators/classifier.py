"""The solver as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from fsel.estimators.inputs import coded, widened
from fsel.models.linear import MULTI_LABEL
from fsel.models.logistic import Fit, fit_many
from fsel.runtime.errors import FselError


class LogisticClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression with an L1 or L2 penalty and an unpenalised intercept.

    For multi-label data, `y` is a matrix of 0 and 1 with a column for each label, and so is what
    `predict` gives.

    Parameters
    ----------
    penalty : "l2" or "l1"
    C : float
        The weight of the summed loss against the penalty.
    fit_intercept : bool
    scheme : "ovr", "ovo" or "softmax"
        How to handle more than two classes.
    class_weight : dict from label to weight, "balanced" or None
    tolerance : float
        How far above its optimum the objective may be, as a fraction.
    threads : int or None
        By default one per core. The model does not depend on it.

    Attributes
    ----------
    coef_, intercept_ : one row and one value per model
    objective_, gap_, converged_ : the objective, its certified relative distance from the
        optimum, and whether that is within `tolerance`
    """

    def __init__(
        self,
        penalty: str = "l2",
        *,
        C: float = 1.0,
        fit_intercept: bool = True,
        scheme: str = "ovr",
        class_weight: dict[Any, float] | str | None = None,
        tolerance: float = 1e-3,
        threads: int | None = None,
    ) -> None:
        self.penalty = penalty
        self.C = C
        self.fit_intercept = fit_intercept
        self.scheme = scheme
        self.class_weight = class_weight
        self.tolerance = tolerance
        self.threads = threads

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        x, labels = validate_data(self, X, y, accept_sparse="csr", multi_output=True)
        self.classes_, codes = coded(labels)
        (self.model_,) = fit_many(
            x,
            codes,
            [Fit(self._row_weights(codes, sample_weight), self.C)],
            penalty=self.penalty,
            scheme=self.scheme,
            fit_intercept=self.fit_intercept,
            tolerance=self.tolerance,
            threads=self.threads,
        )
        self.coef_ = np.zeros((len(self.model_.intercept), x.shape[1]))
        self.coef_[:, self.model_.columns] = self.model_.weights.T
        self.intercept_ = self.model_.intercept
        self.objective_ = self.model_.objective
        self.gap_ = self.model_.gap
        self.converged_ = self.model_.converged
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """One score a row for two classes; else one per class, the highest for `predict`'s.

        Under "ovo" a class scores its votes, plus less than a third for its summed margins, as in
        scikit-learn's `OneVsOneClassifier`. The pairs' own margins are `X @ coef_.T + intercept_`.
        """
        x = self._checked(X)
        scores = self.model_.decision(x)
        if scores.shape[1] == 1:
            return scores[:, 0]
        if self.model_.scheme != "ovo":
            return scores
        votes, margins = self.model_.votes(scores)
        return votes + margins / (3 * (np.abs(margins) + 1))

    def predict(self, X: ArrayLike) -> np.ndarray:
        x = self._checked(X)
        found = self.model_.predict(x)
        return found.astype(int) if self.model_.scheme == MULTI_LABEL else self.classes_[found]

    def predict_log_proba(self, X: ArrayLike) -> np.ndarray:
        x = self._checked(X)
        return self.model_.log_proba(x)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return np.exp(self.predict_log_proba(X))

    def _checked(self, X: ArrayLike) -> Any:
        check_is_fitted(self)
        return widened(validate_data(self, X, accept_sparse="csr", reset=False))

    def _row_weights(self, codes: np.ndarray, sample_weight: ArrayLike | None) -> np.ndarray:
        weights = np.asarray(1.0 if sample_weight is None else sample_weight, np.float64)
        if weights.ndim == 0:
            weights = np.full(len(codes), weights)
        if weights.shape != (len(codes),):
            raise FselError(f"sample_weight has shape {weights.shape}; expected {(len(codes),)}.")
        if self.class_weight is None:
            return weights
        if codes.ndim == 2:
            raise FselError("class_weight is for one label a row. Give sample_weight instead.")
        with np.errstate(divide="ignore"):  # "balanced", and a class whose rows all weigh 0
            by_class = compute_class_weight(
                self.class_weight,
                classes=self.classes_,
                y=self.classes_[codes],
                sample_weight=weights,
            )
        return weights * np.where(weights == 0, 0, by_class[codes])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.classifier_tags.multi_label = True
        return tags
