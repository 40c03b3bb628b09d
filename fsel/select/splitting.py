"""L1 at a false-discovery rate: it chooses on half of the rows, and the other half tests its choice.

That is repeated on many halves, and their discoveries are joined. docs/selection.md has the
assumptions.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from fsel.models.columns import take_columns
from fsel.models.data import Data
from fsel.runtime.blas import one_blas_thread
from fsel.runtime.errors import FselError
from fsel.runtime.parallel import map_jobs
from fsel.select import wald
from fsel.select.base import Request, Selection
from fsel.select.dependence import halves, unit_sums
from fsel.select.discoveries import benjamini_hochberg, by_inclusion_rate
from fsel.select.screening import Weights, output_labels, screened

HALVES = 32


@dataclass(frozen=True)
class Tests:
    """What one split came to: a p-value for each column that its first half chose."""

    columns: np.ndarray
    p: np.ndarray


def tests(data: Data, request: Request, first_C: float, largest_C: float) -> list[Tests]:
    masks = halves(request.rows, request.units, HALVES, request.seed)
    if not all(mask.any() for mask in masks):
        raise FselError("--fdr with l1 splits the rows, so it needs two groups or more.")
    chosen = screened(data, request, masks, first_C, largest_C)
    used = np.unique(np.concatenate([each.columns for each in chosen]))
    narrow = Data(take_columns(data.x, used), data.y, data.n_classes)
    jobs = [
        (narrow, used, weights, replace(request, rows=request.rows & ~mask))
        for weights, mask in zip(chosen, masks, strict=True)
    ]
    with one_blas_thread():
        return map_jobs(_on_other_half, jobs, "Testing on the other halves")


def _on_other_half(data: Data, used: np.ndarray, weights: Weights, half: Request) -> Tests:
    """`data` has only the `used` columns. A column's p-value allows for its number of weights.

    The kept columns are in the model, but are not tested.
    """
    x = data.x[half.rows].tocsc()[:, np.searchsorted(used, weights.columns)]
    tested = ~np.isin(weights.columns, half.kept)
    p = _p_values(data, x, weights, half)[tested]
    columns, firsts, tried = np.unique(
        weights.columns[tested], return_index=True, return_counts=True
    )
    return Tests(columns, np.minimum(np.minimum.reduceat(p, firsts) * tried, 1))


def _p_values(data: Data, x: sp.csc_array, weights: Weights, half: Request) -> np.ndarray:
    """`x` has a column for each weight."""
    sums, labels = unit_sums(half.units, half.rows), output_labels(data)[half.rows]
    if data.n_classes > 2 and not data.multi_label:
        return wald.p_values(x.tocsr(), weights.outputs, weights.values, labels, sums)
    p = np.ones(x.shape[1])
    for output in np.unique(weights.outputs):  # each is a model of two classes
        own, positive = weights.outputs == output, labels[:, output]
        targets, classes = np.column_stack([~positive, positive]), np.ones(own.sum(), np.intp)
        p[own] = wald.p_values(x[:, own].tocsr(), classes, weights.values[own], targets, sums)
    return p


def discoveries(splits: list[Tests], rate: float) -> Selection:
    """A column's score is the share of the splits that found it. Ties go by its p-values."""
    passing = [benjamini_hochberg(each.p, rate) for each in splits]
    found = [each.columns[own] for each, own in zip(splits, passing, strict=True)]
    columns, shares = by_inclusion_rate(found, rate)
    log_p = np.zeros(len(columns))
    for each in splits:
        own = np.isin(each.columns, columns)
        log_p[np.searchsorted(columns, each.columns[own])] += np.log(each.p[own] + 1e-300)
    order = np.lexsort((log_p, -shares))
    return Selection(columns[order], shares[order])
