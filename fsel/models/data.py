"""A matrix with its labels, and logistic fits on it for one label a row and for several alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import scipy.sparse as sp

from fsel.models.linear import LinearModel
from fsel.models.logistic import Fit, fit_many


@dataclass(frozen=True)
class Data:
    x: sp.csr_array
    y: np.ndarray  # (n,) class codes; or, in a multi-label task, (n, n_classes) booleans
    n_classes: int
    # The latest L2 fits on all columns: brain damage and the baseline both need them.
    full_models: dict[tuple | None, LinearModel] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def multi_label(self) -> bool:
        return self.y.ndim == 2

    def memberships(self) -> sp.csr_array:
        """(n, n_classes): which row has which class."""
        if self.multi_label:
            return sp.csr_array(self.y)
        n = len(self.y)
        return sp.csr_array((np.ones(n, bool), self.y, np.arange(n + 1)), (n, self.n_classes))

    def class_sizes(self, rows: np.ndarray) -> np.ndarray:
        if self.multi_label:
            return self.y[rows].sum(axis=0)
        return np.bincount(self.y[rows], minlength=self.n_classes)

    def unlabelled(self) -> Data:
        """With every row in one class, for counting columns."""
        return Data(self.x, np.zeros(len(self.y), np.intp), 1)

    def one_label(self, label: int) -> Data:
        return Data(self.x, self.y[:, label].astype(np.intp), 2)


def logistic_models(
    data: Data, fits: Sequence[Fit], penalty: str, scheme: str
) -> list[LinearModel]:
    """One model per fit. For a multi-label task it has a column of weights for each label."""
    if not fits:
        return []
    keys = [_key(fit, scheme) if penalty == "l2" else None for fit in fits]
    known = {key: data.full_models[key] for key in keys if key in data.full_models}
    new = [fit for fit, key in zip(fits, keys, strict=True) if key not in known]
    fitted = iter(
        fit_many(
            data.x,
            data.y,
            new,
            penalty=penalty,
            scheme=scheme,
            n_classes=data.n_classes,
            must_converge=True,
        )
    )
    models = [known[key] if key in known else next(fitted) for key in keys]
    if any(keys):
        data.full_models.clear()
        data.full_models.update((k, m) for k, m in zip(keys, models, strict=True) if k)
    return models


def _key(fit: Fit, scheme: str) -> tuple | None:
    if fit.columns is not None or fit.rows is None or fit.rows.dtype != bool:
        return None
    return np.packbits(fit.rows).tobytes(), fit.C, scheme
