"""The selection methods as scikit-learn transformers."""

from numbers import Integral
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fsel.models.data import Data
from fsel.runtime.errors import FselError
from fsel.select.base import Part
from fsel.select.methods import METHODS
from fsel.spec.options import CV, Choice, Ranking

DEFAULT_K = 10


class _Selector(SelectorMixin, BaseEstimator):
    """After `fit`: `ranking_` has the kept columns, best first; `scores_` a score for each column.

    Under L1, a column that is not kept scores 0.
    """

    def _options(self) -> tuple[Choice, Ranking]:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        choice, ranking = self._options()
        if not isinstance(choice.k, Integral | None) or choice.C == CV:
            raise FselError("k is a whole number and C a number. Tune either with GridSearchCV.")
        method, size = choice.resolved(DEFAULT_K)
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise FselError("There is only one class, so no feature can tell classes apart.")
        x = sp.csr_array(X)
        if not x.has_canonical_format:
            x = x.copy()
            x.sum_duplicates()
        part = Part(np.ones(len(codes), bool), (size,), every_score=True)
        [[kept]] = METHODS[method](Data(x, codes, len(self.classes_)), [part], ranking)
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

    Instead of `k`, give a p-value `p` or a `critical` value. `statistic` is chi2, g2, gain or
    chi2-sklearn.
    """

    def __init__(
        self,
        k: int | None = None,
        *,
        p: float | None = None,
        critical: float | None = None,
        statistic: str = "chi2",
    ) -> None:
        self.k, self.p, self.critical, self.statistic = k, p, critical, statistic

    def _options(self) -> tuple[Choice, Ranking]:
        return Choice(self.statistic, self.k, self.p, self.critical), Ranking()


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

    def _options(self) -> tuple[Choice, Ranking]:
        return Choice("bd", self.k, C=str(self.C)), Ranking(self.rule, self.votes, self.scheme)


class L1Selector(_Selector):
    """Keep the features with a non-zero L1 weight at `C` (1 by default), or exactly `k` of them."""

    def __init__(
        self, k: int | None = None, *, C: float | None = None, scheme: str = "ovr"
    ) -> None:
        self.k, self.C, self.scheme = k, C, scheme

    def _options(self) -> tuple[Choice, Ranking]:
        C = None if self.C is None else str(self.C)
        return Choice("l1", self.k, C=C), Ranking(rank_scheme=self.scheme)
