"""Cell values that depend on the training rows: tf-idf, and two treatments of numeric columns."""

import numpy as np
import scipy.sparse as sp

TFIDF, SCALE, MEDIAN = "tfidf", "scale", "median"


def factors(kind: str, x: sp.csr_array) -> np.ndarray:
    """What `weighted` needs to know of each column, given the training rows `x`."""
    n, width = x.shape
    if kind == TFIDF:  # scikit-learn's smoothed idf; a term that training lacks does not exist
        documents = np.bincount(x.indices, minlength=width)
        return (documents > 0) * (np.log((1 + n) / (1 + documents)) + 1)
    found = np.zeros((2, width))
    found[1] = 1
    measured = np.flatnonzero(numeric(x))
    for column, values in zip(measured, x[:, measured].toarray().T.astype(np.float64), strict=True):
        found[:, column] = _scaling(values) if kind == SCALE else _halving(values)
    return found


def weighted(kind: str, x: sp.csr_array, by: np.ndarray) -> sp.csr_array:
    """Empty cells stay empty."""
    if kind == TFIDF:  # rows of length 1
        values = x.data * by[x.indices]
        rows = np.repeat(np.arange(x.shape[0]), np.diff(x.indptr))
        lengths = np.sqrt(np.bincount(rows, values**2, x.shape[0]))
        values /= np.where(lengths > 0, lengths, 1)[rows]
    else:
        values = (x.data - by[0, x.indices]) * by[1, x.indices] * (x.data != 0)
        values = (values > 0) * 1.0 if kind == MEDIAN else values
    return sp.csr_array((values, x.indices, x.indptr), x.shape)


def numeric(x: sp.csr_array) -> np.ndarray:
    """Which columns hold anything but 0 and 1."""
    return np.bincount(x.indices[(x.data != 1) & (x.data != 0)], minlength=x.shape[1]) > 0


def _scaling(values: np.ndarray) -> tuple[float, float]:
    """A shift and a factor that give a standard deviation of 1. Values far from zero, such as
    years, are moved to start one deviation from it."""
    filled = values[values != 0]
    spread = filled.std()
    shift = max(filled.min() - spread, 0) + min(filled.max() + spread, 0) if spread else 0
    deviation = np.where(values != 0, values - shift, 0).std()
    return shift, 1 / (deviation if deviation > 1e-12 * abs(filled[0]) else abs(filled[0]))


def _halving(values: np.ndarray) -> tuple[float, float]:
    """A measurement is never absent, so it counts as present beyond its median, away from zero."""
    median = np.median(values)
    side = -1 if median < 0 or values.max() <= 0 else 1
    if (side * values).max() == side * median:  # nothing lies beyond it
        median = np.nextafter(median, 0)
    return median, side
