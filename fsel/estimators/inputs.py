"""From scikit-learn's kinds of `X` and `y` to fsel's."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import column_or_1d

from fsel.runtime.errors import FselError


def widened(x: Any) -> Any:
    """SciPy's sparse matrices and the kernels have no half-precision or extended floats."""
    if x.dtype.kind != "f" or x.dtype in (np.float32, np.float64):
        return x
    return x.astype(np.float32 if x.dtype == np.float16 else np.float64)


def coded(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The classes, and each row's code; or, for a matrix of 0 and 1 with a column for each label,
    those columns' numbers and the matrix as booleans."""
    check_classification_targets(y)
    if type_of_target(y) == "multilabel-indicator":
        cells = y.toarray() if sp.issparse(y) else np.asarray(y)
        if not np.isin(cells, (0, 1)).all():
            raise FselError("Multi-label targets are a matrix of 0 and 1, with no other value.")
        return np.arange(cells.shape[1]), cells == 1
    classes, codes = np.unique(column_or_1d(y, warn=True), return_inverse=True)
    if len(classes) < 2:
        raise FselError("The labels hold only one class, and it takes two to tell any apart.")
    return classes, codes
