"""A problem's own rows and columns, cut into slabs of rows that threads can share."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import scipy.sparse as sp

Array = np.ndarray
Cells = Any  # an array, or a SciPy matrix of compressed rows
Mapper = Callable[..., Iterable[Any]]

SLAB_CELLS = 1 << 20
FEWEST_SAMPLED, SAMPLED_CELLS = 16, 20_000  # rows and cells, from which offsets are judged
FAR = 2.0  # a column is centred if its mean is so many deviations from zero


@dataclass(frozen=True)
class Design:
    """The slabs depend on the data alone, and are summed in order: threads change no bit."""

    slabs: list[Cells]
    shift: Array  # what has been subtracted from each column; the intercept makes up for it
    mapper: Mapper = map

    @classmethod
    def of(
        cls, x: Cells, rows: Array, columns: Array | None, dense: bool, centre: bool, mapper: Mapper
    ) -> Design:
        """`rows` and `columns` are rising ids. With `centre`, columns such as years move to 0."""

        def take(some: Array) -> Cells:
            unbroken = some[-1] - some[0] == len(some) - 1
            part = _row_range(x, some[0], some[-1] + 1) if unbroken else x[some]
            return _stored(part if columns is None else part[:, columns], dense)

        sample = take(evenly(rows, max(FEWEST_SAMPLED, SAMPLED_CELLS // (x.shape[1] + 1))))
        width, cells = sample.shape[1], sample.size * len(rows) / sample.shape[0]
        # Each slab has a sum for every column, so it should have many more cells than that.
        count = 2 * math.ceil(cells / max(SLAB_CELLS, 32 * width) / 2) if cells > SLAB_CELLS else 1
        slabs = list(mapper(take, np.array_split(rows, min(count, len(rows)))))
        shift = _offsets(sample, slabs) if centre else np.zeros(width)
        if shift.any():
            slabs = list(mapper(lambda slab: _shifted(slab, shift), slabs))
        return cls(slabs, shift, mapper)

    @cached_property
    def spans(self) -> list[slice]:
        ends = np.cumsum([0, *(slab.shape[0] for slab in self.slabs)]).tolist()
        return [slice(start, end) for start, end in pairwise(ends)]

    @property
    def shape(self) -> tuple[int, int]:
        return self.spans[-1].stop, len(self.shift)

    @property
    def dense(self) -> bool:
        return isinstance(self.slabs[0], np.ndarray)

    @property
    def cells(self) -> int:
        return sum(slab.size for slab in self.slabs)

    def each(self, work: Callable[[Cells, slice], Any]) -> list[Any]:
        """`work` on each slab and the span of its rows."""
        mapper = self.mapper if self.cells > SLAB_CELLS / 4 and len(self.slabs) > 1 else map
        return list(mapper(work, self.slabs, self.spans))

    def summed(self, work: Callable[[Cells, slice], Any]) -> Any:
        total, *others = self.each(work)
        for other in others:
            total += other
        return total

    def on_columns(self, columns: Array) -> Design:
        if len(columns) == self.shape[1]:
            return self
        slabs = self.each(lambda x, _: x.take(columns, axis=1) if self.dense else x[:, columns])
        return replace(self, slabs=slabs, shift=self.shift[columns])._joined_if_small()

    def on_rows(self, kept: Array) -> Design:
        """The rows where the mask holds."""
        slabs = self.each(
            lambda x, span: x.compress(kept[span], axis=0) if self.dense else x[kept[span]]
        )
        return replace(self, slabs=slabs)._joined_if_small()

    def _joined_if_small(self) -> Design:
        if len(self.slabs) == 1 or self.cells > SLAB_CELLS / 4:
            return self
        whole = np.vstack(self.slabs) if self.dense else sp.vstack(self.slabs, format="csr")
        return replace(self, slabs=[whole])

    @cached_property
    def originals(self) -> Array:
        """Which columns equal no lower one. BLAS could round equal columns' sums differently."""
        # `solver/fingerprints.py` cannot read dense slabs, and most designs need only 8 rows.
        keys = np.random.default_rng(0).random(self.shape[0]) + 1

        def prints(slab: Cells, span: slice) -> Array:
            return (slab * keys[span, None]).sum(axis=0) if self.dense else slab.T @ keys[span]

        head = self.slabs[0][:8]
        found = prints(head, slice(head.shape[0]))
        if np.diff(np.sort(found)).all():
            return np.ones(len(found), bool)
        first = np.zeros(len(found), bool)
        first[np.unique(self.summed(prints), return_index=True)[1]] = True
        return first


def scores(slab: Cells, w: Array) -> Array:
    """(outputs, rows)."""
    found = w[:-1].T @ slab.T if isinstance(slab, np.ndarray) else (slab @ w[:-1]).T.copy()
    found += w[-1][:, None]
    return found


def column_sums(slab: Cells, by_row: Array) -> Array:
    """The transpose of `scores`: from (outputs, rows) to the shape of the weights."""
    sums = (by_row @ slab).T if isinstance(slab, np.ndarray) else slab.T @ by_row.T
    return np.vstack([sums, by_row.sum(axis=1)])


def squared(slab: Cells) -> Cells:
    return slab * slab if isinstance(slab, np.ndarray) else _with_values(slab, slab.data**2)


def _with_values(slab: sp.csr_array, values: Array) -> sp.csr_array:
    return sp.csr_array((values, slab.indices, slab.indptr), slab.shape)


def evenly(ids: Array, most: int) -> Array:
    return ids[:: math.ceil(len(ids) / most)]


def _row_range(x: Cells, start: int, end: int) -> Cells:
    """Without a copy, which SciPy's own slices make."""
    if isinstance(x, np.ndarray):
        return x[start:end]
    span = slice(x.indptr[start], x.indptr[end])
    part = sp.csr_array((end - start, x.shape[1]), dtype=x.dtype)
    part.data, part.indices = x.data[span], x.indices[span]
    part.indptr = x.indptr[start : end + 1] - span.start
    return part


def _stored(part: Cells, dense: bool) -> Cells:
    if not dense:
        part = _compressed(part) if isinstance(part, np.ndarray) else sp.csr_array(part)
        return _with_values(part, np.ascontiguousarray(part.data, np.float64))
    if sp.issparse(part):
        full = part.nnz == math.prod(part.shape) and part.has_canonical_format
        part = part.data.reshape(part.shape) if full else part.toarray()
    return np.ascontiguousarray(part, np.float64)


def _compressed(part: Array) -> sp.csr_array:
    """As `sp.csr_array`, which takes several times as long to find the cells."""
    n, width = part.shape
    places: Array = np.flatnonzero(part != 0).astype(np.int32 if part.size < 2**31 else np.int64)
    indptr = np.searchsorted(places, np.arange(n + 1, dtype=places.dtype) * width)
    cells = part.take(places), places % max(width, 1), indptr.astype(places.dtype)
    return sp.csr_array(cells, part.shape)


def _offsets(sample: Cells, slabs: list[Cells]) -> Array:
    """The means of the columns that lie far from zero. A sparse design must stay as sparse."""
    n, dense = sample.shape[0], isinstance(sample, np.ndarray)
    means = sample.sum(axis=0) / n
    variances = np.maximum((sample * sample).sum(axis=0) / n - means**2, 0)
    far = means**2 > FAR**2 * variances
    if far.any() and not dense:
        for slab in slabs:
            far &= np.bincount(slab.indices, minlength=len(far)) == slab.shape[0]
            far &= slab.has_canonical_format
    return means * far


def _shifted(slab: Cells, shift: Array) -> Cells:
    if isinstance(slab, np.ndarray):
        return slab - shift
    return _with_values(slab, slab.data - shift[slab.indices])
