"""How often each feature meets each class, for many overlapping sets of rows."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from fsel.models.data import Data
from fsel.runtime.jit import allocating
from fsel.runtime.memory import check_room
from fsel.spec.dataset import is_binary

_SMALL_A, _SMALL_B = 64, 1024


def class_counts(data: Data, masks: Sequence[np.ndarray], sums: bool) -> Iterator[np.ndarray]:
    """For each mask (n_classes + 1, columns): non-zero cells by class, then in any class.

    With `sums`, their values instead. A fold's counts are the total minus its held-out rows'.
    """
    x, classes = data.x, data.memberships()
    values = np.empty(0) if is_binary(x) else x.data if sums else x.data != 0

    def count(start: np.ndarray, rows: np.ndarray, sign: int) -> np.ndarray:
        arrays = (x.indptr, x.indices, values.astype(start.dtype, copy=False))
        _add(
            start,
            np.flatnonzero(rows),
            *arrays,
            classes.indptr,
            classes.indices,
            sign,
            data.multi_label,
        )
        if not data.multi_label:
            start[-1] = start[:-1].sum(axis=0)
        return start

    shape = (data.n_classes + 1, x.shape[1])
    check_room(
        8 * math.prod(shape), f"Counting {x.shape[1]:,} features in {data.n_classes:,} classes"
    )
    used = np.logical_or.reduce(masks)
    total = None
    for mask in masks:
        # Sums of floats are not subtracted: rounding would let held-out values leave a trace.
        if sums or len(masks) == 1 or 2 * mask.sum() < used.sum():
            yield count(np.zeros(shape, np.float64 if sums else np.int32), mask, 1)
        else:
            total = count(np.zeros(shape, np.int32), used, 1) if total is None else total
            yield count(total.copy(), used & ~mask, -1)


@allocating
def _add(
    counts: np.ndarray,
    rows: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    class_indptr: np.ndarray,
    classes: np.ndarray,
    sign: int,
    overall: bool,
) -> None:
    for i in rows:
        for place in range(class_indptr[i], class_indptr[i + 1] + overall):
            into = counts[classes[place] if place < class_indptr[i + 1] else len(counts) - 1]
            for cell in range(np.uint64(indptr[i]), np.uint64(indptr[i + 1])):
                into[np.uint32(indices[cell])] += sign * values[cell] if len(values) else sign


@allocating
def distinct(a: np.ndarray, present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Columns that stand for all (a, present) pairs, and each column's place among them.

    Most features are rare, so a million columns have a few thousand different tables.
    """
    seen = np.full((_SMALL_A, _SMALL_B), -1, np.int32)
    kept, places, n = np.empty(len(a), np.int32), np.empty(len(a), np.int32), 0
    for j in range(len(a)):
        i, b = int(a[j]), int(present[j] - a[j])
        small = 0 <= i < _SMALL_A and 0 <= b < _SMALL_B and i == a[j] and i + b == present[j]
        if small and seen[i, b] >= 0:
            places[j] = seen[i, b]
            continue
        if small:
            seen[i, b] = n
        kept[n], places[j] = j, n
        n += 1
    return kept[:n], places
