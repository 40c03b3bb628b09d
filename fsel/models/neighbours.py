"""k nearest neighbours."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
lazy from sklearn.neighbors import NearestNeighbors

from fsel.models.registry import NeighboursOptions
from fsel.models.training import Sample, job_by_job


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
        search = NearestNeighbors(n_neighbors=self.k, metric=self.metric).fit(self.rows)
        nearest = search.kneighbors(x[:, self.columns].astype(np.float64), return_distance=False)
        with np.errstate(divide="ignore"):
            return np.log(np.eye(self.n_classes)[self.labels[nearest]].mean(axis=1))


@job_by_job
def fit(sample: Sample, options: NeighboursOptions) -> Neighbours:
    is_table = "attribute" in sample.training.features
    return Neighbours(
        sample.columns,
        sample.x,
        sample.y,
        sample.training.data.n_classes,
        min(options.neighbours, len(sample.y)),
        "euclidean" if is_table else "cosine",
    )
