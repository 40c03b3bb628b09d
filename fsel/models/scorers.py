"""Fitted classifiers that are more than one linear model, as plain arrays."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from fsel.models.linear import LinearModel

BLOCK = 2000  # rows whose kernel values are held at once


@dataclass(frozen=True)
class Bayes:
    """Bernoulli Naive Bayes: linear in whether each feature is present."""

    inner: LinearModel

    def predict(self, x: sp.csr_array) -> np.ndarray:
        return self.inner.predict(x != 0)

    def log_proba(self, x: sp.csr_array) -> np.ndarray:
        return self.inner.log_proba(x != 0)


@dataclass(frozen=True)
class Kernel:
    """A support vector machine: linear in a row's RBF kernel values with the support vectors."""

    columns: np.ndarray
    vectors: sp.csr_array
    gamma: float
    on_kernel: LinearModel

    def predict(self, x: sp.csr_array) -> np.ndarray:
        return self.log_proba(x).argmax(axis=1)

    def log_proba(self, x: sp.csr_array) -> np.ndarray:
        from sklearn.metrics.pairwise import rbf_kernel

        x = x[:, self.columns].astype(np.float64)
        blocks = (x[start : start + BLOCK] for start in range(0, x.shape[0], BLOCK))
        return np.vstack(
            [self.on_kernel.log_proba(rbf_kernel(b, self.vectors, self.gamma)) for b in blocks]
        )


@dataclass(frozen=True)
class Neighbours:
    """The training rows themselves. A probability is a class's share of the votes."""

    columns: np.ndarray
    rows: sp.csr_array
    labels: np.ndarray
    n_classes: int
    k: int
    metric: str

    def predict(self, x: sp.csr_array) -> np.ndarray:
        return self.log_proba(x).argmax(axis=1)

    def log_proba(self, x: sp.csr_array) -> np.ndarray:
        from sklearn.neighbors import NearestNeighbors

        search = NearestNeighbors(n_neighbors=self.k, metric=self.metric).fit(self.rows)
        nearest = search.kneighbors(x[:, self.columns].astype(np.float64), return_distance=False)
        with np.errstate(divide="ignore"):
            return np.log(np.eye(self.n_classes)[self.labels[nearest]].mean(axis=1))
