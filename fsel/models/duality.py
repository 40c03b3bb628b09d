"""The dual constraint that a free intercept adds: each class gives as much as it gets."""

import numpy as np


def balance(flow: np.ndarray) -> np.ndarray:
    """Factors in [0, 1], one per class, that make the scaled flow out of each class equal that in.

    `flow[k, l]` is the probability mass that the rows of class k give to class l. The factors
    are the stationary vector of that chain, found by eliminating classes without a subtraction.
    """
    flow = flow + 1e-150
    for last in range(len(flow) - 1, 0, -1):
        flow[:last, last] /= flow[last, :last].sum()
        flow[:last, :last] += np.outer(flow[:last, last], flow[last, :last])
    factors = np.ones(len(flow))
    for k in range(1, len(flow)):
        factors[k] = (factors[:k] * flow[:k, k]).sum()
    return factors / factors.max()
