"""The dual constraint that a free intercept adds: each class gives as much as it gets."""

import numpy as np


def balance(flow: np.ndarray) -> np.ndarray:
    """Factors in [0, 1], one per class, that make the scaled flow out of each class equal that in.

    `flow[k, l]` is the probability mass that the rows of class k give to class l. The factors
    are the stationary vector of that chain, found by eliminating classes without a subtraction.
    A third axis holds separate problems.
    """
    flow = flow + 1e-150
    for last in range(len(flow) - 1, 0, -1):
        flow[:last, last] /= flow[last, :last].sum(axis=0)
        flow[:last, :last] += flow[:last, last, None] * flow[last, :last]
    factors = np.ones(flow.shape[1:])
    for k in range(1, len(flow)):
        factors[k] = (factors[:k] * flow[:k, k]).sum(axis=0)
    return factors / factors.max(axis=0)
