"""A fold's training cells, cut out of the matrix and weighted."""

import math

import numpy as np
import scipy.sparse as sp

from fsel.models.columns import take_cells
from fsel.models.data import Data
from fsel.models.weighting import RELEVANCE, TFIDF, Weighting
from fsel.models.weighting_fit import fit_weighting

SAMPLE = 500  # rows


def weighted(
    data: Data, kind: str, rows: np.ndarray, columns: np.ndarray, known: Weighting | None = None
) -> tuple[Data, Weighting]:
    """`data` with the rising `columns` alone, weighted by what its `rows` hold.

    The other rows keep their places, but are empty. `known` is the weighting from an earlier call.
    """
    part = take_cells(data.x, rows, columns)
    values, indices, indptr = part.data, part.indices, part.indptr
    starts = np.append(indptr[:-1][rows], indptr[-1])
    training = sp.csr_array((values, indices, starts), (len(starts) - 1, len(columns)))
    weighting = known or fit_weighting(kind, training, data.memberships()[rows])
    x = sp.csr_array((weighting.apply(training).data, indices, indptr), (len(rows), len(columns)))
    x.has_canonical_format = True
    return Data(x, data.y, data.n_classes), weighting


def squared_row_length(
    data: Data, kind: str | None, rows: np.ndarray, columns: np.ndarray | None
) -> float:
    """The mean over a sample of `rows`, as a classifier on `columns` would see them."""
    if kind in (TFIDF, RELEVANCE):
        return 1.0
    ids = np.flatnonzero(rows)
    ids = ids[:: math.ceil(len(ids) / SAMPLE)]
    x = data.x[ids] if columns is None else data.x[ids][:, columns]
    if kind:
        x = fit_weighting(kind, x, data.memberships()[ids]).apply(x)
    return float(np.square(x.data, dtype=np.float64).sum() / len(ids))
