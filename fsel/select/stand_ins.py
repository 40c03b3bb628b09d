"""The features that could stand in for a selected one: those that go with it most closely."""

import numpy as np
import scipy.sparse as sp

from fsel.select.base import Selection, best

WEAKEST = 0.3  # a correlation
BATCH = 32  # features whose products with all others are held at once


def stand_ins(x: sp.csr_array, chosen: np.ndarray, count: int) -> list[Selection]:
    """For each chosen column, up to `count` of the others, with their correlations with it.

    A negative one counts by its size, since a feature's absence tells as much as its presence.
    """
    x, n = x.astype(np.float64), x.shape[0]
    means = x.sum(axis=0) / n
    deviations = np.sqrt(np.maximum(x.power(2).sum(axis=0) / n - means**2, 0))
    deviations[deviations <= 1e-7 * np.abs(means)] = np.inf  # a constant goes with nothing
    own, found = x[:, chosen].T.tocsr(), []
    for start in range(0, len(chosen), BATCH):
        products = (own[start : start + BATCH] @ x).toarray() / n
        for column, row in zip(chosen[start : start + BATCH], products, strict=True):
            correlations = (row - means[column] * means) / (deviations[column] * deviations)
            correlations = np.round(correlations, 9)  # so that equal columns tie
            correlations[chosen] = 0
            close = np.flatnonzero(np.abs(correlations) >= WEAKEST)
            columns = best(np.abs(correlations[close]), count, close).columns
            found.append(Selection(columns, correlations[columns]))
    return found
