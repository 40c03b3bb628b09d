"""Cell weights that depend on the training rows: tf-idf, and scaling for numeric columns."""

import numpy as np
import scipy.sparse as sp

TFIDF, SCALE = "tfidf", "scale"


def factors(kind: str, x: sp.csr_array) -> np.ndarray:
    """What each column is multiplied by, given the training rows `x`."""
    n, width = x.shape
    if kind == TFIDF:  # scikit-learn's smoothed idf; a term that training lacks does not exist
        documents = np.bincount(x.indices, minlength=width)
        return (documents > 0) * (np.log((1 + n) / (1 + documents)) + 1)
    values = x.data.astype(np.float64)
    mean = np.bincount(x.indices, values, width) / n
    squares = np.bincount(x.indices, (values - mean[x.indices]) ** 2, width)
    deviation = np.sqrt((squares + (n - np.bincount(x.indices, minlength=width)) * mean**2) / n)
    scalable = numeric(x) & (deviation > 1e-9 * np.abs(mean))
    return 1 / np.where(scalable, deviation, 1)


def weighted(kind: str, x: sp.csr_array, by: np.ndarray) -> sp.csr_array:
    values = x.data * by[x.indices]
    if kind == TFIDF:  # rows of length 1
        rows = np.repeat(np.arange(x.shape[0]), np.diff(x.indptr))
        lengths = np.sqrt(np.bincount(rows, values**2, x.shape[0]))
        values /= np.where(lengths > 0, lengths, 1)[rows]
    return sp.csr_array((values, x.indices, x.indptr), x.shape)


def numeric(x: sp.csr_array) -> np.ndarray:
    """Which columns hold anything but 0 and 1."""
    return np.bincount(x.indices[(x.data != 1) & (x.data != 0)], minlength=x.shape[1]) > 0


def above_median(x: sp.csr_array, rows: np.ndarray) -> sp.csr_array:
    """0/1 cells for the filters: a measurement is never absent, so it is high or low instead."""
    is_numeric = numeric(x[rows])
    values = x[:, is_numeric].toarray()
    median = np.median(values[rows], axis=0)
    # Where the median is also the maximum, "above" would be empty.
    high = np.where(median < values[rows].max(axis=0), values > median, values >= median)
    joined = sp.hstack([x[:, ~is_numeric] != 0, sp.csr_array(high)], format="csr", dtype=np.float32)
    order = np.argsort(np.argsort(is_numeric, kind="stable"))
    return joined[:, order]
