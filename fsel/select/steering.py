"""Running any method so that it keeps what the user insists on, and counts whole attributes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsel.models.data import Data
from fsel.select.base import Request, Selection, best
from fsel.select.registry import Selector
from fsel.spec.options.base import Options
from fsel.spec.options.learning import Size


def select(
    selector: Selector, data: Data, requests: Sequence[Request], options: Options
) -> list[list[Selection]]:
    """As the method's own code. Under attributes, each column has its attribute's score."""
    if requests[0].attributes is None or selector.takes_attributes:
        found = selector.load()(data, requests, options)
    else:
        found = _by_summed_scores(selector, data, requests, options)
    return [
        [_with_kept(each, request, size) for size, each in zip(request.sizes, some, strict=True)]
        for request, some in zip(requests, found, strict=True)
    ]


def whole_attributes(
    ranked: Selection, attributes: np.ndarray, candidates: np.ndarray
) -> Selection:
    """From a selection of attributes, that of their columns among the `candidates`."""
    ranks = np.full(attributes.max() + 1, -1)
    ranks[ranked.columns] = np.arange(len(ranked.columns))
    columns = candidates[ranks[attributes[candidates]] >= 0]
    columns = columns[np.argsort(ranks[attributes[columns]], kind="stable")]
    return Selection(columns, ranked.scores[ranks[attributes[columns]]])


def _by_summed_scores(
    selector: Selector, data: Data, requests: Sequence[Request], options: Options
) -> list[list[Selection]]:
    """For each size, all attributes: ranked by the sum of their features' scores, less chance."""
    width = data.x.shape[1]
    scoring = [
        replace(each, sizes=tuple(selector.size(replace(s, k=None), width) for s in each.sizes))
        for each in requests
    ]
    found = []
    for request, some in zip(requests, selector.load()(data, scoring, options), strict=True):
        attributes, candidates = request.attributes, request.candidates(width)
        assert attributes is not None
        present = np.unique(attributes[candidates])
        sums = [np.bincount(attributes[s.columns], s.scores, attributes.max() + 1) for s in some]
        shares = _real_shares(data, request.rows, attributes, candidates)
        rankings = [best((each * shares)[present], len(present), present) for each in sums]
        found.append([whole_attributes(each, attributes, candidates) for each in rankings])
    return found


def _real_shares(
    data: Data, rows: np.ndarray, attributes: np.ndarray, candidates: np.ndarray
) -> np.ndarray:
    """For each attribute, the share of its features' association with the labels that exceeds twice
    what chance gives. One with no more than that counts as much as its average feature."""
    x, labels = data.x[rows].astype(np.float64), data.memberships()[rows].astype(np.float64)
    means, shares = x.sum(axis=0) / x.shape[0], labels.sum(axis=0) / x.shape[0]
    spreads = x.power(2).sum(axis=0) - x.shape[0] * means**2
    statistics = np.zeros(x.shape[1])
    for label in (varying := np.flatnonzero(shares * (1 - shares))):
        centred = labels[:, [label]].toarray()[:, 0] - shares[label]
        statistics += np.square(x.T @ centred) / (shares[label] * (1 - shares[label]))
    filled = candidates[spreads[candidates] > 1e-9]
    sizes = np.bincount(attributes[filled], minlength=attributes.max() + 1)
    observed = np.bincount(attributes[filled], statistics[filled] / spreads[filled], len(sizes))
    return np.maximum(1 - 2 * sizes * len(varying) / (observed + 1e-9), 1 / np.maximum(sizes, 1))


def _with_kept(found: Selection, request: Request, size: Size) -> Selection:
    """The kept columns come first and count towards k. Those that the method passed over score 0."""
    if request.attributes is None and not len(request.kept):
        return found
    missing = np.setdiff1d(request.kept, found.columns)
    columns = np.append(found.columns, missing)
    scores = np.append(found.scores, np.zeros(len(missing)))
    order = np.argsort(~np.isin(columns, request.kept), kind="stable")
    found = replace(found, columns=columns[order], scores=scores[order])
    if size.k is None:
        return found
    counted = found.columns if request.attributes is None else request.attributes[found.columns]
    starts = np.sort(np.unique(counted, return_index=True)[1])
    return found.first(int(starts[size.k])) if size.k < len(starts) else found
