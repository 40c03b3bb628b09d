"""Pairs of rows with equal or mostly equal cells, and how likely each pair is by chance.

A cell that a share p of the rows have weighs -log(p), so what nearly all rows have counts for little.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp

from fsel.evaluate.copies import minhash
from fsel.runtime.jit import kernel
from fsel.spec.dataset import is_binary

ALIKE = 0.7  # the least share of two rows' weight that is in the cells that both have
OWN_CELLS = 8  # equal rows with so many cells that no other row has do not repeat by nature
# About four digits of a double, so that rounding hides no copy.
_LEADING_BITS = np.uint64(2**64 - 2**40)


@dataclass(frozen=True)
class Items:
    """Some rows of a matrix, as sets of cells."""

    x: sp.csr_array
    rows: np.ndarray
    column_counts: np.ndarray  # how many of the rows have each column
    values: np.ndarray  # the bits of each cell's value; empty if only its column matters

    @classmethod
    def of(cls, x: sp.csr_array, rows: np.ndarray) -> Items:
        counts = np.zeros(x.shape[1], np.int32)
        _count_columns(counts, rows, x.indptr, x.indices)
        return cls(x, rows, counts, np.empty(0, np.uint64))

    def with_values(self) -> Items:
        """Cells are then equal only if their values are, to about four digits."""
        if is_binary(self.x) or (self.x.data[self.cell_mask()] == 1).all():
            return self
        bits = np.require(self.x.data, np.float64, ["C"]).view(np.uint64)
        return replace(self, values=bits & _LEADING_BITS)

    def cell_mask(self) -> np.ndarray:
        """Which of the matrix's cells are in these rows."""
        is_used = np.zeros(self.x.shape[0], bool)
        is_used[self.rows] = True
        return np.repeat(is_used, np.diff(self.x.indptr))

    def cell_counts(self) -> np.ndarray:
        """For each cell, how many of the rows have it. Empty if only its column matters."""
        counts = np.zeros(len(self.values), np.int32)
        if len(counts):
            mask = self.cell_mask()
            cells = pl.DataFrame({"column": self.x.indices[mask], "value": self.values[mask]})
            counts[mask] = cells.select(pl.len().over("column", "value")).to_series().to_numpy()
        return counts


class Matches(NamedTuple):
    """Pairs of items, by their places in `Items.rows`."""

    first: np.ndarray
    second: np.ndarray
    likeness: np.ndarray  # from ALIKE to 1
    is_exact: np.ndarray  # such a pair starts with the first of all the equal rows
    # The log of how many rows would match as well as this if the columns were independent.
    log_chance: np.ndarray
    is_distinctive: np.ndarray  # whether the pair is exact, with `OWN_CELLS` cells of its own


def matches(items: Items, zeros_tell: np.ndarray | None = None) -> Matches:
    """`zeros_tell` marks the columns in which it is a further coincidence that two rows have 0."""
    x, rows, count = items.x, items.rows, len(items.rows)
    # Other rows may add columns, so a column goes by its place among those that these rows have.
    places = np.cumsum(items.column_counts > 0, dtype=np.int32)
    prints, signatures = minhash.sketches(x, rows, places, items.values)
    filled = np.flatnonzero(np.diff(x.indptr)[rows])  # an empty row is a copy of nothing
    _, distinct, own = np.unique(prints[filled], return_index=True, return_inverse=True)
    originals = filled[distinct][own]
    repeats = originals != filled
    distinct = filled[~repeats]
    near = distinct[minhash.likely_pairs(signatures[distinct])]
    first, second = np.append(originals[repeats], near[0]), np.append(filled[repeats], near[1])
    is_exact = np.arange(len(first)) < repeats.sum()
    likeness, surprise = np.zeros(len(first)), np.zeros(len(first))
    is_distinctive = np.zeros_like(is_exact)
    if len(first):
        with np.errstate(divide="ignore"):
            weights = np.log(count) - np.log(np.arange(count + 1))
        zeros = np.zeros(x.shape[1])
        if zeros_tell is not None:
            has_both = zeros_tell & (items.column_counts < count)
            zeros[has_both] = weights[count - items.column_counts[has_both]]
        cells = x.indptr, x.indices, items.values, items.column_counts, items.cell_counts()
        _compare(likeness, surprise, rows[first], rows[second], *cells, weights, zeros)
        surprise[is_exact] += zeros[items.column_counts > 0].sum()
        likeness[is_exact] = 1
        is_distinctive[is_exact] = _own_cells(items, first[is_exact], cells[-1]) >= OWN_CELLS
    found = Matches(first, second, likeness, is_exact, math.log(count) - surprise, is_distinctive)
    return Matches(*(each[likeness >= ALIKE] for each in found))


def _own_cells(items: Items, originals: np.ndarray, cell_counts: np.ndarray) -> np.ndarray:
    """For each repeat's original: how many of its cells only it and its repeats have."""
    distinct, own, repeats = np.unique(originals, return_inverse=True, return_counts=True)
    x = items.x
    counts = cell_counts if len(cell_counts) else items.column_counts[x.indices]
    cells = sp.csr_array((counts, x.indices, x.indptr), x.shape)[items.rows[distinct]].tocoo()
    return np.bincount(cells.row, cells.data == repeats[cells.row] + 1, len(distinct))[own]


@kernel
def _count_columns(
    counts: np.ndarray, rows: np.ndarray, indptr: np.ndarray, indices: np.ndarray
) -> None:
    for row in rows:
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            counts[np.uint32(indices[cell])] += 1


@kernel
def _compare(
    likeness: np.ndarray,
    surprise: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    column_counts: np.ndarray,
    cell_counts: np.ndarray,
    weights: np.ndarray,
    zero_weights: np.ndarray,
) -> None:
    """Fill in each pair's likeness, and minus the log of the chance of sharing so much.

    For equal rows, the caller adds the weight of a row of zeros. What it has too much is taken off.
    """
    valued = len(values) > 0
    for pair in range(len(first)):
        a, a_end = indptr[first[pair]], indptr[first[pair] + 1]
        b, b_end = indptr[second[pair]], indptr[second[pair] + 1]
        longer = max(a_end - a, b_end - b)
        shared, shared_weight, other_weight, not_zeros = 0, 0.0, 0.0, 0.0
        while a < a_end or b < b_end:
            in_a = b == b_end or (a < a_end and indices[a] <= indices[b])
            in_b = a == a_end or (b < b_end and indices[b] <= indices[a])
            cell = a if in_a else b
            weight = weights[cell_counts[cell] if valued else column_counts[indices[cell]]]
            if in_a and in_b and (not valued or values[a] == values[b]):
                shared += 1
                shared_weight += weight
                not_zeros += zero_weights[indices[cell]]
            else:
                other_weight += weight
                if in_a and in_b:
                    other_weight += weights[cell_counts[b]]
            a, b = a + in_a, b + in_b
        if shared_weight > 0:
            likeness[pair] = 2 * shared_weight / (2 * shared_weight + other_weight)
        if shared == longer:
            surprise[pair] = shared_weight - not_zeros
        else:  # any other choice of as many cells would have matched as well
            choices = math.lgamma(longer + 1.0) - math.lgamma(shared + 1.0)
            surprise[pair] = shared_weight - choices + math.lgamma(longer - shared + 1.0)
