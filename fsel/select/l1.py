"""L1: keep the features with a non-zero weight in any binary model."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fsel.models.counts import class_counts
from fsel.models.data import Data, logistic_models
from fsel.models.logistic import Fit
from fsel.runtime.progress import log
from fsel.select import brain_damage, splitting
from fsel.select.base import Request, Selection, best
from fsel.select.registry import Ranking
from fsel.spec.dataset import is_binary
from fsel.spec.options.learning import Size

LARGEST_C = 64  # for cells of about 1
LEVELLED = 1.2  # a support that grows by less when C doubles will not grow much more
SEPARATED = 0.7  # nor will one whose penalty is this share of the objective: few rows are wrong
SAMPLE = 100_000  # cells


def select(data: Data, requests: Sequence[Request], ranking: Ranking) -> list[list[Selection]]:
    untested = [replace(r, sizes=tuple(s for s in r.sizes if s.fdr is None)) for r in requests]
    return [
        [_discoveries(data, request, s.fdr) if s.fdr else next(found) for s in request.sizes]
        for request, found in zip(requests, map(iter, _by_C(data, untested, ranking)), strict=True)
    ]


def _discoveries(data: Data, request: Request, rate: float) -> Selection:
    if "splits" not in request.memo:
        # C starts where the first feature gets a weight, which on half the rows takes twice as much.
        [by_k] = _bounds(data, [replace(request, sizes=(Size(k=1),))])
        first, unit, _ = by_k[1]
        request.memo["splits"] = splitting.tests(data, request, 2 * first, largest_C=4 * unit)
    return splitting.discoveries(request.memo["splits"], rate)


def _by_C(data: Data, requests: Sequence[Request], ranking: Ranking) -> list[list[Selection]]:
    """For a size k, C climbs by powers of two until k features have a weight; the heaviest stay.

    Each size climbs on its own, so that it gives the same whatever other sizes are asked for.
    """
    searches = [
        [
            _Search(size, *bounds.get(size.k or 0, 3 * (float(size.C or 1),)))
            for size in request.sizes
        ]
        for request, bounds in zip(requests, _bounds(data, requests), strict=True)
    ]
    paths: list[dict[float, _Rung]] = [
        request.memo.setdefault(("l1", ranking.rank_scheme), {}) for request in requests
    ]
    while waiting := [(p, s) for p, some in enumerate(searches) for s in some if not s.done]:
        wanted = sorted({(p, search.C) for p, search in waiting if search.C not in paths[p]})
        fits = [Fit(requests[p].rows, C, requests[p].columns) for p, C in wanted]
        models = logistic_models(data, fits, "l1", ranking.rank_scheme)
        for (p, C), model in zip(wanted, models, strict=True):
            scores = np.abs(model.weights).max(axis=1, initial=0)
            support = replace(best(scores, len(scores), model.columns), C=C)
            separated = np.abs(model.weights).sum() > SEPARATED * model.objective
            paths[p][C] = _Rung(support, separated)
        for p, search in waiting:
            while not search.done and search.C in paths[p]:
                search.climb(paths[p][search.C])
    found = [[paths[p][search.C].support for search in some] for p, some in enumerate(searches)]
    _fill_up(data, requests, found, ranking)
    return [
        [
            kept.first(size.k) if size.k else kept
            for size, kept in zip(request.sizes, some, strict=True)
        ]
        for request, some in zip(requests, found, strict=True)
    ]


class _Rung(NamedTuple):
    """What L1 came to at one C."""

    support: Selection
    separated: bool


@dataclass
class _Search:
    size: Size
    C: float
    unit: float  # the C that is for these cells what 1 is for cells of 0 and 1
    largest: float
    before: tuple[float, int] = (0, 0)  # the last C, and its support
    done: bool = False

    def climb(self, rung: _Rung) -> None:
        """Raise C if it keeps too few. Doubling C roughly doubles the support, at most."""
        k, (last_C, last_support) = self.size.k or 0, self.before
        support, levelled = len(rung.support.columns), False
        if last_support and self.unit <= last_C:
            growth = (support / last_support) ** (1 / math.log2(self.C / last_C))
            levelled = growth < LEVELLED and support * growth < k
        self.done = support >= k or self.largest <= self.C or levelled or rung.separated
        if not self.done:
            rungs = max(math.ceil(math.log2(k / max(support, 1))), 1)
            # Past the unit, fits get dear and supports level off, so go one rung at a time.
            limit = max(self.unit, 2 * self.C)
            self.before, self.C = (self.C, support), min(self.C * 2**rungs, limit, self.largest)


def _bounds(
    data: Data, requests: Sequence[Request]
) -> Iterator[dict[int, tuple[float, float, float]]]:
    """For each request, and each k that it asks for: the first, the unit and the largest C."""
    if not any(size.k for request in requests for size in request.sizes):
        yield from ({} for _ in requests)
        return
    binary = is_binary(data.x)
    counted = class_counts(data, [request.rows for request in requests], sums=not binary)
    for request, sums in zip(requests, counted, strict=True):
        # With only an intercept, a feature gets a weight once C times its slope passes 1.
        slopes = np.zeros(sums.shape[1])
        for own, size in zip(sums, data.class_sizes(request.rows), strict=False):
            np.maximum(slopes, np.abs(own - size / request.rows.sum() * sums[-1]), out=slopes)
        slopes = np.sort(slopes[slopes > 1e-12])[::-1]
        # Where cells differ in size, the large ones get their weights first and the usual ones last.
        usual, large = (1.0, 1.0) if binary else _cell_sizes(data, request.rows)
        unit, last = round(-math.log2(large)), round(math.log2(LARGEST_C / usual))
        firsts = {
            k: math.floor(-math.log2(slopes[k - 1])) + 1 if k <= len(slopes) else unit
            for size in request.sizes
            if (k := size.k)
        }
        yield {k: (2.0 ** min(first, unit), 2.0**unit, 2.0**last) for k, first in firsts.items()}


def _cell_sizes(data: Data, rows: np.ndarray) -> tuple[float, float]:
    """The median and the ninth decile."""
    cells = data.x.data[np.repeat(rows, np.diff(data.x.indptr))]
    cells = np.abs(
        cells[np.random.default_rng(0).integers(len(cells), size=SAMPLE)]
        if len(cells) > SAMPLE
        else cells
    )
    median, decile = np.quantile(cells[cells > 0], [0.5, 0.9]) if cells.any() else (1, 1)
    return float(median), float(decile)


def _fill_up(
    data: Data, requests: Sequence[Request], found: list[list[Selection]], ranking: Ranking
) -> None:
    """Where L1 never keeps k features, brain damage's best others follow, with a score of 0."""
    short = [
        (p, place, size.k)
        for p, request in enumerate(requests)
        for place, size in enumerate(request.sizes)
        if size.k and len(found[p][place].columns) < size.k
    ]
    if not short:
        return
    places = sorted({p for p, _, _ in short})
    everything = Size(k=data.x.shape[1])
    ranked = brain_damage.select(
        data, [replace(requests[p], sizes=(everything,)) for p in places], ranking
    )
    for p, place, k in short:
        kept, [others] = found[p][place], ranked[places.index(p)]
        # Equal columns weigh the same to the last bit, and add nothing: they come last.
        repeats = np.append(False, np.diff(others.scores) == 0)
        order = np.append(others.columns[~repeats], others.columns[repeats])
        extra = order[~np.isin(order, kept.columns)][: k - len(kept.columns)]
        scores = np.append(kept.scores, np.zeros(len(extra)))
        found[p][place] = Selection(np.append(kept.columns, extra), scores, kept.C)
    log.info("L1 keeps fewer features than the larger sizes ask for, so bd fills those sets up.")
