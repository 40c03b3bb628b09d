"""Leaving out the columns that some problems cannot use. That changes no bit of their solutions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsel.runtime.jit import kernel
from fsel.solver import fingerprints, tuning
from fsel.solver.matrix import Array, Matrix, keep_columns
from fsel.solver.problem import Problem

# Looking for copies costs a few passes, so it pays only with so many lanes and columns.
WORTH_LANES, WORTH_COLUMNS = 8, 20_000


@dataclass(frozen=True)
class Narrowed:
    """Some columns of the caller's matrix."""

    x: Matrix
    ids: Array
    # Under L1: each column's summed cell sizes, or 0 for a copy of a lower one.
    reach: Array | None = None

    @classmethod
    def of(cls, x: Matrix, width: int, problems: Sequence[Problem], l1: bool) -> Narrowed:
        reach = None
        if l1 and width >= WORTH_COLUMNS and sum(p.outputs for p in problems) >= WORTH_LANES:
            prints, reach = fingerprints.with_sizes(x, width)
            table = np.zeros(1 << (3 * width // 2).bit_length(), np.uint64)
            _clear_copies(prints, reach, table)
        return cls(x, np.arange(width), reach).for_problems(problems)

    def for_problems(self, problems: Sequence[Problem]) -> Narrowed:
        used = np.zeros(len(self.ids), bool)
        for columns in {id(p.columns): p.columns for p in problems}.values():
            used[slice(None) if columns is None else self.places(columns)] = True
        if self.reach is not None and all(p.columns is None for p in problems):
            # A pull is at most the column's reach times the highest cost.
            cost = max(p.C * float(p.rows.max()) for p in problems)
            used = self.reach * cost > 0.99 * tuning.L1.threshold
        if used.all():
            return self
        reach = None if self.reach is None else self.reach[used]
        return Narrowed(keep_columns(self.x, used), self.ids[used], reach)

    def places(self, columns: Array) -> Array:
        return np.searchsorted(self.ids, columns)


@kernel
def _clear_copies(prints: Array, reach: Array, table: Array) -> None:
    mask = np.uint64(len(table) - 1)
    for j in range(len(prints)):
        key = prints[j]
        slot = key & mask
        while table[slot] != 0 and table[slot] != key:
            slot = (slot + np.uint64(1)) & mask
        if table[slot] == key:
            reach[j] = 0
        table[slot] = key
