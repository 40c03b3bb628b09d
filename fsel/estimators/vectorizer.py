"""`features text` as a scikit-learn transformer."""

from collections.abc import Iterable
from typing import Any, Self
from unicodedata import normalize

import numpy as np
import polars as pl
import scipy.sparse as sp
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from fsel.estimators.inputs import coded
from fsel.features.text import recipe_for, with_min_count
from fsel.features.text_ngrams import ngram_matrix
from fsel.models.data import Data
from fsel.models.weighting_fit import fit_weighting
from fsel.runtime.errors import FselError
from fsel.spec.dataset import Dataset
from fsel.spec.options.texts import Lengths, TextOptions


class TextVectorizer(TransformerMixin, BaseEstimator):
    """Texts to a sparse matrix of n-grams. The parameters are those of `Store.features_text`.

    The default weighting also goes by the classes, if `fit` is given any. In a pipeline, those are
    only the training rows'.
    """

    def __init__(
        self,
        words: Lengths = None,
        *,
        chars: Lengths = None,
        values: str = "weighted",
        min_count: int | None = None,
        keep_case: bool = False,
        word_rule: str = "unicode",
    ) -> None:
        self.words, self.chars, self.values = words, chars, values
        self.min_count, self.keep_case, self.word_rule = min_count, keep_case, word_rule

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> sp.csr_array:
        texts, options = _texts(X), TextOptions(**self.get_params())
        check_consistent_length(texts, y)
        x, names = ngram_matrix(texts, recipe := recipe_for(options))
        self.recipe_ = with_min_count(recipe, options, len(names))
        if not (
            kept := np.bincount(x.indices, minlength=len(names)) >= self.recipe_.min_count
        ).any():
            raise FselError("No n-gram is left. Lower min_count, or try chars='1:3'.")
        x, self.names_ = x if kept.all() else x[:, kept], names.filter(kept)
        self.weighting_ = None
        if recipe.weighting:
            has_classes = y is not None and not type_of_target(y).startswith("continuous")
            classes, codes = coded(y) if has_classes else ([0], np.zeros(len(texts), np.intp))
            labels = Data(x, codes, len(classes)).memberships()
            self.weighting_ = fit_weighting(recipe.weighting, x, labels)
        return self._weighted(x)

    def transform(self, X: Iterable[str]) -> sp.csr_array:
        check_is_fitted(self)
        x, names = ngram_matrix(_texts(X), self.recipe_)
        found = Dataset(x, pl.DataFrame(), names.to_frame("name"), self.recipe_)
        return self._weighted(found.aligned(self.names_))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return self.names_.to_numpy()

    def _weighted(self, x: sp.csr_array) -> sp.csr_array:
        """With cells of its own, which the next step may change."""
        return self.weighting_.apply(x) if self.weighting_ else x.astype(np.float64)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _texts(given: Iterable[str]) -> list[str]:
    if isinstance(given, str) or hasattr(given, "columns"):
        raise FselError("Give a list or a column of texts, not one text or a whole data frame.")
    texts = list(given)
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise FselError(f"Text {number} is {text!r:.40}, and not a string.")
    return [normalize("NFC", text) for text in texts]
