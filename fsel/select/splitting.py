"""L1 at a false-discovery rate: it chooses on half of the rows, and the other half tests its choice.

That is repeated on many halves, and their discoveries are joined. docs/selection.md has the
assumptions.
"""

from dataclasses import dataclass

import numpy as np

from fsel.models.columns import take_columns
from fsel.models.data import Data, logistic_models
from fsel.models.linear import LinearModel
from fsel.models.logistic import Fit
from fsel.runtime.blas import one_blas_thread
from fsel.runtime.errors import FselError
from fsel.runtime.parallel import map_jobs
from fsel.select import wald
from fsel.select.base import Request, Selection
from fsel.select.dependence import halves, likeness, unit_sums
from fsel.select.discoveries import benjamini_hochberg, by_inclusion_rate

HALVES = 32
ROWS_PER_WEIGHT = 10  # of a label's rarer side. With fewer, Wald tests are not reliable
UNITS_PER_WEIGHT = 4  # the same, in the independent rows that those of groups are worth
MOST_WEIGHTS = 1000  # since the tests take a Hessian's inverse


@dataclass(frozen=True)
class Tests:
    """What one split came to: a p-value for each column that its first half chose."""

    columns: np.ndarray
    p: np.ndarray


def tests(data: Data, request: Request, first_C: float, largest_C: float) -> list[Tests]:
    masks = halves(request.rows, request.units, HALVES, request.seed)
    if not all(mask.any() for mask in masks):
        raise FselError("--fdr with l1 splits the rows, so it needs two groups or more.")
    room = _room(data, request)
    C = _pilot_C(data, Fit(masks[0], first_C, request.columns), room, largest_C)
    fits = [Fit(mask, C, request.columns) for mask in masks]
    models = logistic_models(data, fits, "l1", "softmax")
    used = np.unique(np.concatenate([model.columns for model in models]))
    narrow = Data(take_columns(data.x, used), data.y, data.n_classes)
    jobs = [
        (narrow, used, model, room, request.rows & ~mask, request.units)
        for model, mask in zip(models, masks, strict=True)
    ]
    with one_blas_thread():
        return map_jobs(_on_other_half, jobs, "Testing on the other halves")


def _on_other_half(
    data: Data,
    used: np.ndarray,
    model: LinearModel,
    room: np.ndarray,
    rows: np.ndarray,
    units: np.ndarray | None,
) -> Tests:
    """`data` has only the `used` columns. A column's p-value allows for its number of weights."""
    x = data.x[rows].tocsc()[:, np.searchsorted(used, model.columns)]
    sums, has = unit_sums(units, rows), data.memberships()[rows].toarray()
    # Where there is no room for all, the weights that move the scores most are tested.
    merits = np.abs(model.weights) * np.sqrt(x.power(2).sum(axis=0))[:, None]
    ranks = np.argsort(np.argsort(-merits, axis=0, kind="stable"), axis=0)
    places, outputs = np.nonzero((merits > 0) & (ranks < room))
    guess, p = model.weights[places, outputs], np.ones(len(places))
    if data.multi_label:
        for label in np.unique(outputs):
            own, targets = outputs == label, has[:, [label]] == [False, True]
            classes = np.ones(own.sum(), np.intp)
            p[own] = wald.p_values(x[:, places[own]].tocsr(), classes, guess[own], targets, sums)
    elif len(places):
        p = wald.p_values(x[:, places].tocsr(), outputs + (data.n_classes == 2), guess, has, sums)
    chosen, firsts, tried = np.unique(places, return_index=True, return_counts=True)
    return Tests(model.columns[chosen], np.minimum(np.minimum.reduceat(p, firsts) * tried, 1))


def discoveries(splits: list[Tests], rate: float) -> Selection:
    """A column's score is the share of the splits that found it. Ties go by its mean p-value."""
    passing = [benjamini_hochberg(each.p, rate) for each in splits]
    found = [each.columns[own] for each, own in zip(splits, passing, strict=True)]
    columns, shares = by_inclusion_rate(found, rate)
    log_p = np.zeros(len(columns))
    for each in splits:
        own = np.isin(each.columns, columns)
        log_p[np.searchsorted(columns, each.columns[own])] += np.log(each.p[own] + 1e-300)
    order = np.lexsort((log_p, -shares))
    return Selection(columns[order], shares[order])


def _room(data: Data, request: Request) -> np.ndarray:
    """How many weights half of the rows can test, for each output of the model."""
    labels = data.memberships()[request.rows].toarray()
    labels = labels[:, 1:] if data.n_classes == 2 and not data.multi_label else labels
    rarer = np.minimum(labels.sum(axis=0), (~labels).sum(axis=0)) / 2
    weights = rarer / ROWS_PER_WEIGHT
    if (sums := unit_sums(request.units, request.rows)) is not None:
        sizes = sums.sum(axis=1)
        units = rarer / (1 + likeness(labels, sums) * (sizes @ sizes / len(labels) - 1))
        weights = np.minimum(weights, units / UNITS_PER_WEIGHT)
    return np.ceil(weights * min(MOST_WEIGHTS / max(weights.sum(), 1), 1)).astype(int)


def _pilot_C(data: Data, fit: Fit, room: np.ndarray, largest: float) -> float:
    """About the smallest C at which L1 fills the room, on one half."""
    C = fit.C
    while largest > C:
        [model] = logistic_models(data, [Fit(fit.rows, C, fit.columns)], "l1", "softmax")
        if (filled := np.count_nonzero(model.weights) / max(room.sum(), 1)) >= 0.7:
            break
        C *= 2 if filled < 0.35 else 2**0.5
    return min(C, largest)
