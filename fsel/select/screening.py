"""Choosing, on half of the rows, the weights that the other half is to test.

A feature that matters and is left out spoils the others' tests, since they then stand in for it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from fsel.models.columns import take_columns
from fsel.models.counts import class_counts
from fsel.models.data import Data, logistic_models
from fsel.models.linear import LinearModel
from fsel.models.logistic import Fit
from fsel.runtime.blas import one_blas_thread
from fsel.runtime.errors import FselError
from fsel.select.base import Request, best
from fsel.select.dependence import likeness, unit_sums

# How many weights there is room for, by the rows on a label's rarer side. The first cost fewer rows.
ROWS_PER_WEIGHT, ROWS_PER_EARLY_WEIGHT, EARLY_WEIGHTS = 10, 5, 40
ROWS_PER_WEIGHT_OF_SEVERAL = 18  # where there are several outputs, whose weights add up
UNITS_PER_WEIGHT = 3  # the same, in the independent rows that those of groups are worth
MOST_WEIGHTS = 1000  # since the tests take a Hessian's inverse
# L1 takes a summary, such as a total, in place of its parts. So some weights join by their
# association alone, from among the columns that this share of the rows have.
ASSOCIATES, COMMON = 20, 0.1
LEAST_NEW = 0.05  # the share of its variance that the others must leave unexplained
FAINT = 1e-9  # the size of such a weight: only its sign is known


class Weights(NamedTuple):
    """An entry for each weight, in the order of their columns."""

    columns: np.ndarray
    outputs: np.ndarray
    values: np.ndarray


def output_labels(data: Data) -> np.ndarray:
    """(rows, outputs): the model has an output for each label; of two classes, for the second."""
    labels = data.memberships().toarray()
    return labels[:, 1:] if data.n_classes == 2 and not data.multi_label else labels


def screened(
    data: Data, request: Request, masks: Sequence[np.ndarray], first_C: float, largest_C: float
) -> list[Weights]:
    """For each mask of rows. A kept column has a weight for every output."""
    labels = output_labels(data)
    room = _room(labels[request.rows], request)
    if len(request.kept) * len(room) > MOST_WEIGHTS:
        raise FselError(
            f"--fdr with l1 can test features given at most {MOST_WEIGHTS // len(room):,} kept "
            "ones here. Shorten the list of --keep, or give --k."
        )
    C = _pilot_C(data, Fit(masks[0], first_C, request.columns), room.sum(), largest_C)
    fits = [Fit(mask, C, request.columns) for mask in masks]
    models = logistic_models(data, fits, "l1", "softmax")
    [counts] = class_counts(data.unlabelled(), [request.rows], sums=False)
    candidates = request.candidates(data.x.shape[1])
    common = candidates[counts[-1, candidates] >= COMMON * request.rows.sum()]
    used = np.unique(np.concatenate([request.kept, common, *(each.columns for each in models)]))
    x, chosen = take_columns(data.x, used), []
    for model, mask in zip(models, masks, strict=True):
        with one_blas_thread():
            values = _of_half(x[mask], labels[mask], used, model, np.isin(used, common), room)
        values[np.isin(used, request.kept)] = FAINT
        places, outputs = np.nonzero(values)
        chosen.append(Weights(used[places], outputs, values[places, outputs]))
    return chosen


def _of_half(
    x: sp.csr_array,
    labels: np.ndarray,
    used: np.ndarray,
    model: LinearModel,
    common: np.ndarray,
    room: np.ndarray,
) -> np.ndarray:
    """(used, outputs): L1's weights that move the scores most, and those of the associates."""
    sums, squares = (np.bincount(x.indices, x.data**power, len(used)) for power in (1, 2))
    spreads = np.sqrt(np.maximum(squares - sums**2 / x.shape[0], 0))[:, None]
    values = np.zeros((len(used), len(room)))
    values[np.searchsorted(used, model.columns)] = model.weights
    order = np.argsort(-np.abs(values) * spreads, axis=0, kind="stable")
    values *= np.argsort(order, axis=0) < room
    slopes = x.T @ (labels - labels.mean(axis=0)) * common[:, None]
    merits = np.abs(slopes).max(axis=1) / np.where(spreads > 0, spreads, np.inf)[:, 0]
    associates = best(merits, min(ASSOCIATES, room.sum())).columns
    chosen = values.any(axis=1)
    associates = associates[common[associates] & ~chosen[associates]]
    associates = _not_implied(x, np.flatnonzero(chosen & common), associates)
    outputs = np.abs(slopes[associates]).argmax(axis=1)
    values[associates, outputs] = FAINT * np.sign(slopes[associates, outputs])
    return values


def _not_implied(x: sp.csr_array, earlier: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Those of `columns` that the ones before them do not determine. With every value of a
    category in the model, none of them could be tested."""
    cells = x[:, np.append(earlier, columns)].toarray()
    cells = cells - cells.mean(axis=0)
    products = (cells.T @ cells).astype(np.float64)
    own = products.diagonal()
    left = np.linalg.cholesky(products + np.diag(1e-3 * own + 1e-9)).diagonal() ** 2
    return columns[(left > LEAST_NEW * own)[len(earlier) :]]


def _room(labels: np.ndarray, request: Request) -> np.ndarray:
    """How many of L1's weights half of the rows can test, for each output."""
    rarer = np.minimum(labels.sum(axis=0), (~labels).sum(axis=0)) / 2
    early = np.minimum(rarer / ROWS_PER_EARLY_WEIGHT, EARLY_WEIGHTS / len(rarer))
    rows = ROWS_PER_WEIGHT if len(rarer) == 1 else ROWS_PER_WEIGHT_OF_SEVERAL
    weights = np.maximum(rarer / rows, early)
    if (sums := unit_sums(request.units, request.rows)) is not None:
        sizes = sums.sum(axis=1)
        units = rarer / (1 + likeness(labels, sums) * (sizes @ sizes / len(labels) - 1))
        weights = np.minimum(weights, units / UNITS_PER_WEIGHT)
    return np.ceil(weights * min(MOST_WEIGHTS / max(weights.sum(), 1), 1)).astype(int)


def _pilot_C(data: Data, fit: Fit, room: int, largest: float) -> float:
    """About the smallest C at which L1 fills the room, on one half."""
    C = fit.C
    while largest > C:
        [model] = logistic_models(data, [Fit(fit.rows, C, fit.columns)], "l1", "softmax")
        if (filled := np.count_nonzero(model.weights) / max(room, 1)) >= 0.7:
            break
        C *= 2 if filled < 0.35 else 2**0.5
    return min(C, largest)
