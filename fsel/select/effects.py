"""What a feature says by itself: for or against which class, how strongly, and in which rows."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.special import xlogy

from fsel.models.data import Data
from fsel.select import odds_ratios
from fsel.select.base import Request
from fsel.select.dependence import design_effects, unit_sums

MISS = 0.05  # the share of the intervals that may miss


@dataclass(frozen=True)
class Effects:
    """An entry for each feature, about the label whose 2x2 table with it is the least likely."""

    labels: np.ndarray
    rows: np.ndarray  # that have the feature
    log_odds: np.ndarray  # ln of the odds ratio
    low: np.ndarray  # the ends of its interval, which may be infinite
    high: np.ndarray
    examples: np.ndarray  # a row that has the feature and bears its direction out; or -1


def effects(present: sp.csr_array, data: Data, request: Request, share: float) -> Effects:
    """`present` has the selected columns of the request's rows, and `share` of all were selected.

    The intervals are widened so that they keep their level among the selected: each is at
    1 - MISS * share, over the labels tried (Benjamini and Yekutieli's false coverage rate).
    """
    has = data.memberships()[request.rows].toarray()
    tried = np.arange(data.n_classes)[0 if data.multi_label or data.n_classes > 2 else 1 :]
    a, rows = (present.T @ has[:, tried].astype(float)).T, present.sum(axis=0)
    sizes = has[:, tried].sum(axis=0)[:, None]
    tables = np.array([a, rows - a, sizes - a, len(has) - sizes - rows + a])
    # G², without the terms that are the same for each label of a feature.
    surprise = xlogy(tables, tables).sum(axis=0) - xlogy(sizes, sizes)
    surprise -= xlogy(len(has) - sizes, len(has) - sizes)
    best, each = surprise.argmax(axis=0), np.arange(present.shape[1])
    tables = tables[:, best, each]
    log_odds = odds_ratios.log_odds_ratios(tables)
    if (sums := unit_sums(request.units, request.rows)) is not None:
        tables /= design_effects(present, has[:, tried], sums)[best, each]
    low, high = odds_ratios.limits(tables, MISS * share / len(tried))
    examples = _examples(present, has, tried[best], log_odds > 0, data, request)
    return Effects(tried[best], rows.astype(int), log_odds, low, high, examples)


def _examples(
    present: sp.csr_array,
    has: np.ndarray,
    labels: np.ndarray,
    is_for: np.ndarray,
    data: Data,
    request: Request,
) -> np.ndarray:
    """Of the rows that would do, the one with the fewest cells: it is the quickest to read."""
    ids = np.flatnonzero(request.rows)
    order = np.argsort(np.diff(data.x.indptr)[ids], kind="stable")
    cells = present[order].tocoo()
    fits = has[order[cells.row], labels[cells.col]] == is_for[cells.col]
    firsts = np.full(len(labels), len(ids))
    np.minimum.at(firsts, cells.col[fits], cells.row[fits].astype(firsts.dtype))
    return np.append(ids[order], -1)[firsts]
