"""The kernel behind the Hessian of a sparse design."""

import numpy as np

from fsel.runtime.jit import kernel


@kernel
def add_products(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    weights: np.ndarray,
    half: np.ndarray,
) -> None:
    """Add each row's weighted products, such that the Hessian is `half` plus its transpose.

    The last column is the intercept's.
    """
    last = len(half) - 1
    for i in range(len(weights)):
        half[last, last] += 0.5 * weights[i]
        for first in range(indptr[i], indptr[i + 1]):
            scaled, into = weights[i] * values[first], half[indices[first]]
            half[last, indices[first]] += scaled
            into[indices[first]] += 0.5 * scaled * values[first]
            for second in range(indptr[i], first):
                into[indices[second]] += scaled * values[second]
