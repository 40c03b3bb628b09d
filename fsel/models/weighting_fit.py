"""Working out a weighting's factors from the training rows."""

import numpy as np
import scipy.sparse as sp

from fsel.models.weighting import MEDIAN, PRESENCE, SCALE, TFIDF, Weighting
from fsel.runtime.jit import kernel

PRIOR_ROWS = 2  # a word's class shares are smoothed by so many average rows


def fit_weighting(kind: str, x: sp.csr_array, classes: sp.csr_array) -> Weighting:
    """Learn from the training rows `x`. `classes` says which of them has which class."""
    if kind == PRESENCE:  # no column is split
        return Weighting(MEDIAN, np.zeros((2, x.shape[1])))
    if kind in (SCALE, MEDIAN):
        return Weighting(kind, _scaling(x) if kind == SCALE else _halvings(x))
    # scikit-learn's smoothed idf; a term that training lacks does not exist
    documents = np.bincount(x.indices, minlength=x.shape[1])
    idf = (documents > 0) * (np.log((1 + x.shape[0]) / (1 + documents)) + 1)
    if kind == TFIDF:
        return Weighting(kind, idf)
    # A word that every document has still tells something by its count, so none weighs nothing.
    return Weighting(kind, idf * (_divergence(x, classes) + 1 / x.shape[0]) ** 0.25)


def numeric(x: sp.csr_array) -> np.ndarray:
    """Which columns hold anything but 0 and 1."""
    return np.bincount(x.indices[(x.data != 1) & (x.data != 0)], minlength=x.shape[1]) > 0


def measurements(x: sp.csr_array) -> np.ndarray:
    """Which numeric columns are filled in most rows, so that being filled says little."""
    filled = np.bincount(x.indices[x.data != 0], minlength=x.shape[1])
    return numeric(x) & (2 * filled > x.shape[0])


def mostly_measurements(x: sp.csr_array) -> bool:
    """Whether the matrix needs scaling, as a table's numbers do. One of counts does not."""
    return bool(2 * measurements(x).sum() > numeric(x).sum())


def _divergence(x: sp.csr_array, classes: sp.csr_array) -> np.ndarray:
    """For each column, how far the classes of its rows are from those of all rows.

    This is the Kullback-Leibler divergence of the smoothed shares from the overall ones.
    """
    present = sp.csr_array((np.ones(x.nnz), x.indices, x.indptr), x.shape)
    counts = sp.csr_array(classes.T, dtype=np.float64) @ present
    overall = classes.sum(axis=0) / max(classes.nnz, 1)
    prior = PRIOR_ROWS * np.repeat(overall, np.diff(counts.indptr))
    totals = counts.sum(axis=0) + PRIOR_ROWS
    # Written so that the classes which a column never meets need no term of their own.
    terms = (counts.data + prior) * np.log1p(counts.data / prior)
    divergence = np.bincount(counts.indices, terms, x.shape[1]) / totals
    return divergence + np.log(PRIOR_ROWS / totals)


def _scaling(x: sp.csr_array) -> np.ndarray:
    """For each numeric column, a shift and a factor that give a standard deviation of 1.

    Values far from zero, such as years, are moved to start one deviation from it.
    """
    summary = np.zeros((x.shape[1], 6))
    _summarise(x.indices, np.ascontiguousarray(x.data, np.float64), summary)
    filled, first, total, squares, least, most = summary.T
    rise = total / np.maximum(filled, 1)  # of the mean over the first value
    variance = np.maximum(squares / np.maximum(filled, 1) - rise**2, 0)
    spread = np.sqrt(variance)
    shift = (np.maximum(least - spread, 0) + np.minimum(most + spread, 0)) * (spread > 0)
    share = filled / x.shape[0]  # the empty cells count as zeros
    deviation = np.sqrt(share * (variance + (1 - share) * (first - shift + rise) ** 2))
    deviation = np.where(deviation > 1e-12 * np.abs(first), deviation, np.abs(first))
    is_numeric = (filled > 0) & ((least != 1) | (most != 1))
    return np.array([shift, 1 / np.where(is_numeric, deviation, 1)])


@kernel
def _summarise(columns: np.ndarray, values: np.ndarray, summary: np.ndarray) -> None:
    """The sums are taken from each column's first value, so that large values lose no digits."""
    for cell in range(len(values)):
        j, value = columns[cell], values[cell]
        if value != 0:
            if summary[j, 0] == 0:
                summary[j, 1] = summary[j, 4] = summary[j, 5] = value
            summary[j, 0] += 1
            summary[j, 2] += value - summary[j, 1]
            summary[j, 3] += (value - summary[j, 1]) ** 2
            summary[j, 4], summary[j, 5] = min(summary[j, 4], value), max(summary[j, 5], value)


def _halvings(x: sp.csr_array) -> np.ndarray:
    factors, measured = np.zeros((2, x.shape[1])), np.flatnonzero(measurements(x))
    by_column = x[:, measured].toarray(order="F").T.astype(np.float64)
    for column, values in zip(measured, by_column, strict=True):
        factors[:, column] = _halving(values)
    return factors


def _halving(values: np.ndarray) -> tuple[float, float]:
    """A measurement counts as present beyond its median, away from zero; unless being filled
    splits the rows as evenly."""
    median = np.median(values)
    side = -1 if median < 0 or values.max() <= 0 else 1
    if (side * values).max() == side * median:  # nothing lies beyond it
        median = np.nextafter(median, 0)
    beyond, filled = np.count_nonzero(side * values > side * median), np.count_nonzero(values)
    evener = abs(2 * beyond - len(values)) < abs(2 * filled - len(values))
    return (median, side) if evener else (0, 0)
