"""Filters: a statistic of each feature's counts, computed by the SQL in `fsel/sql`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl
import scipy.sparse as sp
lazy from duckdb import DuckDBPyConnection

from fsel import sql
from fsel.models.columns import take_columns
from fsel.models.counts import class_counts, distinct
from fsel.models.data import Data
from fsel.runtime.errors import FselError
from fsel.select.base import Request, Selection, best
from fsel.select.dependence import design_effects, unit_sums
from fsel.select.discoveries import benjamini_hochberg
from fsel.spec.options.base import Options
from fsel.spec.options.learning import Size


@dataclass(frozen=True)
class Filter:
    """A selection method that scores each feature by its 2x2 table with each label."""

    per_label: str  # SQL over a, b, c and d
    combine: Callable[..., np.ndarray] = np.maximum  # over the labels
    sums: bool = False  # a and b sum the cells' values, where the others count them
    multi_label: Filter | None = None  # what to use instead where a row has several labels

    def __call__(
        self, data: Data, requests: Sequence[Request], options: Options
    ) -> list[list[Selection]]:
        statistic = self.multi_label if self.multi_label and data.multi_label else self
        return _select(statistic, data, requests)


CHI2 = Filter("chi2(a, b, c, d)")
G2 = Filter("g2(a, b, c, d)")
GAIN = Filter("gain_term(a, b, c, d)", np.add, multi_label=Filter("gain(a, b, c, d)"))
CHI2_SKLEARN = Filter(
    "chi2_sklearn_term(a, (a + b) * (a + c) / (a + b + c + d))", np.add, sums=True
)
# Negated, so that the maximum over labels is the smallest p-value.
_SURPRISE = Filter("-exact_log10_p(a, b, c, d)")


def _select(statistic: Filter, data: Data, requests: Sequence[Request]) -> list[list[Selection]]:
    if statistic.sums and data.x.nnz and data.x.data.min() < 0:
        raise FselError("chi2-sklearn is for counts, but some cells are negative. Use chi2.")
    counted = class_counts(data, [request.rows for request in requests], statistic.sums)
    selections = []
    with _connection().cursor() as cursor:
        for request, counts in zip(requests, counted, strict=True):
            counts = counts if request.columns is None else counts[:, request.columns]
            selections.append(_selections(cursor, statistic, data, request, counts))
    return selections


def _selections(
    cursor: DuckDBPyConnection,
    statistic: Filter,
    data: Data,
    request: Request,
    counts: np.ndarray,
) -> list[Selection]:
    """One selection for each of the request's sizes."""
    scores = _scores(cursor, statistic, data, request.rows, counts)
    kept: dict[Size, Selection] = {}
    if lengths := {size: _how_many(scores, size) for size in request.sizes if not _p_limit(size)}:
        ranked = best(scores, max(lengths.values()), request.columns)
        kept |= {size: ranked.first(k) for size, k in lengths.items()}
    # A rare feature can have a high statistic and a poor p-value, so a p-value does not cut
    # the ranking at one place.
    if limits := {size: limit for size in request.sizes if (limit := _p_limit(size))}:
        log10_p = _log10_p(cursor, data, request, counts, max(limits.values()))
        for size, limit in limits.items():
            passing = log10_p <= math.log10(limit)
            if size.fdr:
                passing = benjamini_hochberg(10**log10_p, limit, int((counts[-1] > 0).sum()))
            kept[size] = _among(passing, scores, request.columns)
    every_score = scores if request.every_score else None
    return [replace(kept[size], every_score=every_score) for size in request.sizes]


@cache
def _connection() -> DuckDBPyConnection:
    return sql.connect()


def _scores(
    cursor: DuckDBPyConnection,
    statistic: Filter,
    data: Data,
    rows: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    sizes, n, present = data.class_sizes(rows), int(rows.sum()), counts[-1]
    mirrored = data.n_classes == 2 and not data.multi_label and statistic.combine is np.maximum
    tables, places, offset = [], [], 0
    for label in range(int(mirrored), data.n_classes):
        kept, place = distinct(counts[label], present)
        a = counts[label, kept].astype(np.float64 if statistic.sums else np.int64)
        b = present[kept] - a
        tables.append(np.stack([a, b, sizes[label] - a, n - sizes[label] - b]))
        places.append((offset, place))
        offset += len(kept)
    values = _evaluate(
        cursor, statistic.per_label, **dict(zip("abcd", np.hstack(tables), strict=True))
    )
    scores = np.zeros(len(present))
    for offset, place in places:
        statistic.combine(scores, values[offset:][place], out=scores)
    return np.maximum(scores, 0, out=scores)


def _p_limit(size: Size) -> float | None:
    """The largest p-value that can pass, if the size goes by p-values."""
    return size.p or size.fdr


def _log10_p(
    cursor: DuckDBPyConnection, data: Data, request: Request, counts: np.ndarray, limit: float
) -> np.ndarray:
    """Each feature's smallest exact p-value over the labels, corrected for their number.

    Those up to `limit` allow for rows that are not independent.
    """
    n_labels = np.count_nonzero(data.class_sizes(request.rows))
    corrected = f"_corrected_log10_p(-surprise, {n_labels}, {sql.literal(data.multi_label)})"
    surprise = _scores(cursor, _SURPRISE, data, request.rows, counts)
    sums = unit_sums(request.units, request.rows)
    if sums is not None and len(small := np.flatnonzero(surprise >= -math.log10(limit))):
        deflated = _deflated_surprise(cursor, data, request, sums, small, counts[:, small])
        surprise[small] = np.minimum(surprise[small], deflated)
    return _evaluate(cursor, corrected, surprise=surprise)


def _deflated_surprise(
    cursor: DuckDBPyConnection,
    data: Data,
    request: Request,
    sums: sp.csr_array,
    places: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    """From tables that count only as many rows as the units are worth (Rao and Scott)."""
    present = take_columns(data.x, request.candidates(data.x.shape[1])[places])[request.rows] != 0
    labels = data.memberships()[request.rows].toarray()
    factors = design_effects(present.astype(np.float64), labels, sums)
    surprise = np.zeros(len(places))
    for own, size, factor in zip(counts, labels.sum(axis=0), factors, strict=False):
        others = counts[-1] - own
        tables = np.round([own, others, size - own, len(labels) - size - others] / factor)
        tables, place = np.unique(tables.astype(np.int64), axis=1, return_inverse=True)
        values = _evaluate(cursor, _SURPRISE.per_label, **dict(zip("abcd", tables, strict=True)))
        np.maximum(surprise, values[place], out=surprise)
    return surprise


def _how_many(scores: np.ndarray, size: Size) -> int:
    return size.k if size.k is not None else int((scores >= size.critical).sum())


def _among(passing: np.ndarray, scores: np.ndarray, columns: np.ndarray | None) -> Selection:
    """The candidates in the mask `passing`, best first."""
    places = np.flatnonzero(passing)
    return best(scores[places], len(places), places if columns is None else columns[places])


def _evaluate(cursor: DuckDBPyConnection, expression: str, **columns: np.ndarray) -> np.ndarray:
    # Through the Arrow C stream both ways: the other routes import PyArrow's datasets and pandas.
    cursor.register("counts", pl.DataFrame(columns).__arrow_c_stream__())
    return cursor.execute(f"select {expression} as value from counts").fetchnumpy()["value"]
