"""What every fitted classifier can do, and the two that wrap others."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import scipy.sparse as sp

from fsel.models.weighting import weighted


class Classifier(Protocol):
    """A frozen dataclass of arrays and numbers, so that a model file needs no pickle."""

    def predict(self, x: sp.csr_array) -> np.ndarray: ...

    def log_proba(self, x: sp.csr_array) -> np.ndarray: ...


@dataclass(frozen=True)
class AnyOf:
    """One two-class model per label."""

    members: list[Classifier]

    def predict(self, x: sp.csr_array) -> np.ndarray:
        return np.column_stack([member.predict(x) == 1 for member in self.members])

    def log_proba(self, x: sp.csr_array) -> np.ndarray:
        return np.column_stack([member.log_proba(x)[:, 1] for member in self.members])


@dataclass(frozen=True)
class Weighted:
    """A model on the columns `columns` alone, weighted as its training rows were."""

    columns: np.ndarray
    kind: str
    factors: np.ndarray
    inner: Classifier

    def predict(self, x: sp.csr_array) -> np.ndarray:
        return self.inner.predict(self.cells(x))

    def log_proba(self, x: sp.csr_array) -> np.ndarray:
        return self.inner.log_proba(self.cells(x))

    def cells(self, x: sp.csr_array) -> sp.csr_array:
        return weighted(self.kind, x[:, self.columns], self.factors)
