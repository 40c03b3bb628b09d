"""Taking some columns of a dataset's matrix."""

import numpy as np
import scipy.sparse as sp

from fsel.solver.matrix import from_scipy, keep_columns
from fsel.spec.dataset import matrix


def take_columns(x: sp.csr_array, columns: np.ndarray) -> sp.csr_array:
    """`x[:, columns]` for rising ids. If the ones of `x` take no memory, nor do the result's."""
    if x.data.strides != (0,):
        return x[:, columns]
    kept = np.zeros(x.shape[1], bool)
    kept[columns] = True
    part = keep_columns(from_scipy(x), kept)
    part.indices.flags.writeable = True  # as in any dataset, or kernels would compile again
    # SciPy copies a small view of a large array, but not an array on the view's bytes.
    return matrix(part.indptr, np.frombuffer(part.indices.data, np.int32), len(columns))
