"""Naive Bayes, fitted by scikit-learn and kept as a linear model."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
lazy from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from fsel.models.linear import LinearModel
from fsel.models.registry import BayesOptions
from fsel.models.training import Sample, job_by_job
from fsel.runtime.errors import FselError

LEAST_ALPHA = 1e-10  # keeps the logarithms finite


@dataclass(frozen=True)
class Bayes:
    """Bernoulli Naive Bayes: linear in whether each feature is present."""

    inner: LinearModel

    def predict(self, x: sp.csr_array) -> np.ndarray:
        return self.inner.predict(x != 0)

    def log_proba(self, x: sp.csr_array) -> np.ndarray:
        return self.inner.log_proba(x != 0)


@job_by_job
def fit_bernoulli(sample: Sample, options: BayesOptions) -> Bayes:
    bayes = BernoulliNB(alpha=max(options.alpha, LEAST_ALPHA), binarize=None)
    bayes.fit((sample.x != 0).astype(float), sample.y, sample.weights)
    absent = np.log(-np.expm1(np.minimum(bayes.feature_log_prob_, -1e-15)))
    intercept = bayes.class_log_prior_ + absent.sum(axis=1)
    return Bayes(sample.linear_model(bayes.feature_log_prob_ - absent, intercept, "softmax"))


@job_by_job
def fit_multinomial(sample: Sample, options: BayesOptions) -> LinearModel:
    if sample.x.data.min() < 0:
        raise FselError("nb-multinomial is for counts, but some cells are negative.")
    bayes = MultinomialNB(alpha=max(options.alpha, LEAST_ALPHA))
    bayes.fit(sample.x, sample.y, sample.weights)
    return sample.linear_model(bayes.feature_log_prob_, bayes.class_log_prior_, "softmax")
