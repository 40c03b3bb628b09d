"""The selection methods and the logistic classifier as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fsel.models.data import Data
from fsel.models.logistic import Fit, fit_many
from fsel.models.registry import Sees
from fsel.models.weighted_data import weighted
from fsel.models.weighting import MEDIAN, SCALE
from fsel.models.weighting_fit import mostly_measurements
from fsel.runtime.errors import FselError
from fsel.select.base import Request
from fsel.select.registry import SELECTORS, Ranking
from fsel.spec.dataset import is_binary
from fsel.spec.options.base import Options
from fsel.spec.options.learning import CV, Size

DEFAULT_K = 10


def _widened(x: Any) -> Any:
    """SciPy's sparse matrices and the kernels have no half-precision or extended floats."""
    if x.dtype.kind != "f" or x.dtype in (np.float32, np.float64):
        return x
    return x.astype(np.float32 if x.dtype == np.float16 else np.float64)


class _Selector(SelectorMixin, BaseEstimator):
    """After `fit`: `ranking_` has the kept columns, best first; `scores_` a score for each column.

    Under L1 and stepwise, a column that is not kept scores 0.
    """

    def _options(self) -> tuple[str, Size, Options]:
        """The method, its size and its options."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        method, size, options = self._options()
        if size.C == CV:
            raise FselError("C must be a number here. Tune it with GridSearchCV.")
        selector = SELECTORS[method]
        size = selector.size(size, DEFAULT_K)
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise FselError("There is only one class, so no feature can tell classes apart.")
        x = sp.csr_array(_widened(X))
        if not x.has_canonical_format:
            x = x.copy()
            x.sum_duplicates()
        request = Request(np.ones(len(codes), bool), (size,), every_score=True)
        data = Data(x, codes, len(self.classes_))
        if selector.sees is Sees.PRESENCE and not is_binary(x):
            data, _ = weighted(data, MEDIAN, request.rows, np.arange(x.shape[1]))
        elif (method == "stepwise" or size.fdr) and mostly_measurements(x):  # no C to adjust
            data, _ = weighted(data, SCALE, request.rows, np.arange(x.shape[1]))
        [[kept]] = selector.load()(data, [request], options)
        self.ranking_, self.C_ = kept.columns, kept.C
        self.scores_ = np.zeros(x.shape[1]) if kept.every_score is None else kept.every_score
        self.scores_[kept.columns] = kept.scores
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        mask = np.zeros(self.n_features_in_, bool)
        mask[self.ranking_] = True
        return mask

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class Chi2Selector(_Selector):
    """Keep the `k` features (10 by default) whose presence depends most on the class.

    Instead of `k`, give a p-value `p`, a false-discovery rate `fdr` or a `critical` value.
    `statistic` is chi2, g2, gain or chi2-sklearn. A measurement that most rows have counts as
    present beyond its median.
    """

    def __init__(
        self,
        k: int | None = None,
        *,
        p: float | None = None,
        fdr: float | None = None,
        critical: float | None = None,
        statistic: str = "chi2",
    ) -> None:
        self.k, self.p, self.fdr, self.critical, self.statistic = k, p, fdr, critical, statistic

    def _options(self) -> tuple[str, Size, Options]:
        return (
            self.statistic,
            Size(k=self.k, p=self.p, fdr=self.fdr, critical=self.critical),
            SELECTORS[self.statistic].options(),
        )


class BrainDamageSelector(_Selector):
    """Keep the `k` features (10 by default) with the largest weights in an L2 logistic model."""

    def __init__(
        self,
        k: int | None = None,
        *,
        C: float = 1.0,
        rule: str = "max",
        votes: int = 2,
        scheme: str = "ovr",
    ) -> None:
        self.k, self.C, self.rule, self.votes, self.scheme = k, C, rule, votes, scheme

    def _options(self) -> tuple[str, Size, Options]:
        ranking = Ranking(rule=self.rule, votes=self.votes, rank_scheme=self.scheme)
        return "bd", Size(k=self.k, C=self.C), ranking


class L1Selector(_Selector):
    """Keep the features with a non-zero L1 weight at `C` (1 by default), or exactly `k` of them.

    With `fdr`, keep those that matter given the others, at that false-discovery rate.
    """

    def __init__(
        self,
        k: int | None = None,
        *,
        C: float | None = None,
        fdr: float | None = None,
        scheme: str = "ovr",
    ) -> None:
        self.k, self.C, self.fdr, self.scheme = k, C, fdr, scheme

    def _options(self) -> tuple[str, Size, Options]:
        return "l1", Size(k=self.k, C=self.C, fdr=self.fdr), Ranking(rank_scheme=self.scheme)


class StepwiseSelector(_Selector):
    """Keep `k` features (10 by default) that do well together, found by growing and pruning."""

    def __init__(self, k: int | None = None) -> None:
        self.k = k

    def _options(self) -> tuple[str, Size, Options]:
        return "stepwise", Size(k=self.k), Options()


class LogisticClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression with an L1 or L2 penalty and an unpenalised intercept.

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
        x, labels = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise FselError("The labels hold only one class; a classifier needs at least two.")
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
        if len(self.classes_) == 2:
            return scores[:, 0]
        if self.model_.scheme != "ovo":
            return scores
        votes, margins = self.model_.votes(scores)
        return votes + margins / (3 * (np.abs(margins) + 1))

    def predict(self, X: ArrayLike) -> np.ndarray:
        x = self._checked(X)
        return self.classes_[self.model_.predict(x)]

    def predict_log_proba(self, X: ArrayLike) -> np.ndarray:
        x = self._checked(X)
        return self.model_.log_proba(x)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return np.exp(self.predict_log_proba(X))

    def _checked(self, X: ArrayLike) -> Any:
        check_is_fitted(self)
        return _widened(validate_data(self, X, accept_sparse="csr", reset=False))

    def _row_weights(self, codes: np.ndarray, sample_weight: ArrayLike | None) -> np.ndarray:
        weights = np.asarray(1.0 if sample_weight is None else sample_weight, np.float64)
        if weights.ndim == 0:
            weights = np.full(len(codes), weights)
        if weights.shape != codes.shape:
            raise FselError(f"sample_weight has shape {weights.shape}; expected {codes.shape}.")
        if self.class_weight is None:
            return weights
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
        tags.input_tags.sparse = True
        return tags
