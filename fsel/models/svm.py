"""Support vector machines, fitted by scikit-learn and kept as plain arrays."""

from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp
lazy from sklearn.metrics.pairwise import rbf_kernel
lazy from sklearn.svm import SVC, LinearSVC

from fsel.models.linear import LinearModel
from fsel.models.registry import Penalised
from fsel.models.training import Sample, job_by_job
from fsel.runtime.errors import FselError

MAX_KERNEL_ROWS = 20_000  # the kernel matrix is held in memory
BLOCK = 2000  # rows whose kernel values are held at once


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
        x = x[:, self.columns].astype(np.float64)
        blocks = (x[start : start + BLOCK] for start in range(0, x.shape[0], BLOCK))
        return np.vstack(
            [self.on_kernel.log_proba(rbf_kernel(b, self.vectors, self.gamma)) for b in blocks]
        )


@job_by_job
def fit_linear(sample: Sample, options: Penalised) -> LinearModel:
    machine = LinearSVC(C=sample.C, random_state=sample.training.seed, max_iter=10_000)
    machine.fit(sample.x, sample.y, sample.weights)
    return sample.linear_model(machine.coef_, machine.intercept_, "ovr")


@job_by_job
def fit_rbf(sample: Sample, options: Penalised) -> Kernel:
    """One-vs-rest machines on one kernel matrix, with scikit-learn's gamma="scale"."""
    x, y, classes = sample.x, sample.y, sample.classes
    if len(y) > MAX_KERNEL_ROWS:
        raise FselError(
            f"svm-rbf takes up to {MAX_KERNEL_ROWS:,} rows. Use svm, or --max-per-class."
        )
    gamma = 1 / (x.shape[1] * (x.multiply(x).mean() - x.mean() ** 2) or 1)
    kernel = rbf_kernel(x, gamma=gamma)
    machines = [
        SVC(C=sample.C, kernel="precomputed").fit(kernel, y == label, sample.weights)
        for label in (classes[1:] if len(classes) == 2 else classes)
    ]
    coef = np.zeros((len(machines), len(y)))
    for row, machine in zip(coef, machines, strict=True):
        row[machine.support_] = machine.dual_coef_[0]
    support = np.flatnonzero(coef.any(axis=0))
    intercept = np.concatenate([machine.intercept_ for machine in machines])
    by_vector = replace(sample, columns=np.arange(len(support)))
    on_kernel = by_vector.linear_model(coef[:, support], intercept, "ovr")
    return Kernel(sample.columns, x[support], float(gamma), on_kernel)
