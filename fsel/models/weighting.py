"""Weighting: the one step that changes cells by what the training rows hold.

A dataset's recipe asks for tf-idf or for scaling. What a method looks at in a cell then decides
whether that happens, or whether a measurement is split at its median instead.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from fsel.models.registry import Sees

TFIDF, SCALE, MEDIAN = "tfidf", "scale", "median"

# Where a method needs something else than the recipe's weighting; None for the raw cells.
_INSTEAD = {(TFIDF, Sees.PRESENCE): None, (SCALE, Sees.PRESENCE): MEDIAN, (SCALE, Sees.ORDER): None}


def kind_for(asked: str | None, sees: Sees) -> str | None:
    """The weighting for a method, on a dataset whose recipe has `asked`."""
    return None if asked is None else _INSTEAD.get((asked, sees), asked)


@dataclass(frozen=True)
class Weighting:
    kind: str
    factors: np.ndarray  # tf-idf: each column's idf. Otherwise two rows: a shift and a factor

    @classmethod
    def fit(cls, kind: str, x: sp.csr_array, columns: np.ndarray | None = None) -> "Weighting":
        """Learn from the training rows `x`. Only `columns`, if given, add to a row's length."""
        n, width = x.shape
        if kind == TFIDF:  # scikit-learn's smoothed idf; a term that training lacks does not exist
            documents = np.bincount(x.indices, minlength=width)
            idf = (documents > 0) * (np.log((1 + n) / (1 + documents)) + 1)
            return cls(kind, idf if columns is None else idf * np.isin(np.arange(width), columns))
        factors = np.zeros((2, width))
        factors[1] = 1
        measured = np.flatnonzero(numeric(x))
        by_column = x[:, measured].toarray().T.astype(np.float64)
        for column, values in zip(measured, by_column, strict=True):
            factors[:, column] = _scaling(values) if kind == SCALE else _halving(values)
        return cls(kind, factors)

    def apply(self, x: sp.csr_array) -> sp.csr_array:
        """Empty cells stay empty."""
        if self.kind == TFIDF:  # rows of length 1
            values = x.data * self.factors[x.indices]
            rows = np.repeat(np.arange(x.shape[0]), np.diff(x.indptr))
            lengths = np.sqrt(np.bincount(rows, values**2, x.shape[0]))
            values /= np.where(lengths > 0, lengths, 1)[rows]
        else:
            shift, factor = self.factors[:, x.indices]
            values = (x.data - shift) * factor * (x.data != 0)
            values = (values > 0).astype(np.float64) if self.kind == MEDIAN else values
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
