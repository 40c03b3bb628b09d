"""The log odds ratio of 2x2 tables, and its confidence limits. `tables` has the rows a, b, c, d."""

import numpy as np
from scipy.special import ndtri, xlogy

HALVINGS = 60


def log_odds_ratios(tables: np.ndarray) -> np.ndarray:
    """To keep it finite, each side gets one more row, shared out as the labels are overall."""
    a, b, c, d = tables
    share = np.clip((a + c) / tables.sum(axis=0), 1e-9, 1 - 1e-9)
    return np.log((a + share) / (b + 1 - share)) - np.log((c + share) / (d + 1 - share))


def limits(tables: np.ndarray, miss: float) -> tuple[np.ndarray, np.ndarray]:
    """The interval that misses with the chance `miss`. An empty cell leaves one side open.

    These are the limits of Fisher's exact test, by Skovgaard's saddlepoint approximation. The usual
    interval from a standard error is far off where a cell is small and `miss` is tiny.
    """
    z = -ndtri(miss / 2)
    return _lower(tables, z), -_lower(tables[[1, 0, 3, 2]], z)


def _lower(tables: np.ndarray, z: float) -> np.ndarray:
    """Search the tables with the same margins for the one whose `a` is `z` deviations lower."""
    step = np.array([1, -1, -1, 1])[:, None]
    bounded = np.minimum(tables[0], tables[3]) > 0.5
    seen = np.where(bounded, tables - step / 2, 1)  # the correction for continuity
    # The search is over the logarithm of the smaller of a and d, which may have to be tiny.
    smaller = np.minimum(seen[0], seen[3])
    low, high = np.log(smaller) - 200, np.log(smaller)
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        expected = seen - step * smaller + step * np.exp(middle)
        too_far = _deviations(seen, expected) > z
        low, high = np.where(too_far, middle, low), np.where(too_far, high, middle)
    return np.where(bounded, _log_ratio(expected), -np.inf)


def _deviations(seen: np.ndarray, expected: np.ndarray) -> np.ndarray:
    root = np.sqrt(np.maximum(2 * xlogy(seen, seen / expected).sum(axis=0), 1e-12))
    information = _variances(seen).prod(axis=0) / _variances(expected).sum(axis=0)
    wald = 2 * np.sinh((_log_ratio(seen) - _log_ratio(expected)) / 2) * np.sqrt(information)
    # The correction has no value at the table itself, which is far from any limit.
    return np.where(root > 0.01, root + np.log(np.maximum(wald, 1e-12) / root) / root, 0)


def _variances(tables: np.ndarray) -> np.ndarray:
    """Of `a` and of `c`, as binomial counts."""
    return tables[::2] * tables[1::2] / (tables[::2] + tables[1::2])


def _log_ratio(tables: np.ndarray) -> np.ndarray:
    return np.log(tables[0] / tables[1]) - np.log(tables[2] / tables[3])
