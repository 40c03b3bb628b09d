"""The selection methods as scikit-learn transformers."""

from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from fsel.estimators.inputs import coded, widened
from fsel.models.data import Data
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


class _Selector(SelectorMixin, BaseEstimator):
    """After `fit`: `ranking_` has the kept columns, best first; `scores_` a score for each column.

    Under L1 and stepwise, a column that is not kept scores 0. For multi-label data, `y` is a matrix
    of 0 and 1 with a column for each label.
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
        X, y = validate_data(self, X, y, accept_sparse="csr", multi_output=True)
        self.classes_, codes = coded(y)
        x = sp.csr_array(widened(X))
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
