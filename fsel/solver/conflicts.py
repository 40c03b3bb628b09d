"""Equal rows with different labels. No weights can tell them apart, so their loss has a floor.

Give each such row its group's shares of the classes as its duals, and the pulls cancel on every
column. That is where the lanes start, and what an L1 dual shrinks towards to become feasible.
"""

from dataclasses import dataclass

import numpy as np

from fsel.runtime.jit import kernel
from fsel.solver.matrix import Array, Matrix, cell_hash
from fsel.solver.problem import Problem

FROM_COST = 2  # with lower costs the lanes soon settle conflicts by themselves


@dataclass(frozen=True)
class Conflicts:
    rows: Array
    groups: Array  # of those rows, numbered from 0

    @classmethod
    def of(cls, x: Matrix, y: Array) -> Conflicts:
        hashes = np.empty(len(y), np.uint64)
        _hash_rows(x, x.values.view(np.uint64), hashes)
        _, first, groups = np.unique(hashes, return_index=True, return_inverse=True)
        mixed = np.zeros(len(first), bool)
        mixed[groups[y != y[first][groups]]] = True
        rows = np.flatnonzero(mixed[groups])
        return cls(rows, (mixed.cumsum() - 1)[groups[rows]])

    def duals(self, problem: Problem) -> tuple[Array, float]:
        """For each of the rows and each output, the dual; and the loss that no model avoids."""
        target, cost = problem.target_and_cost(self.rows)
        sides, count = max(problem.outputs, 2), self.groups.max(initial=0) + 1
        totals = np.bincount(self.groups * sides + target, cost, count * sides).reshape(-1, sides)
        shares = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-300)
        duals, own = shares[self.groups], (np.arange(len(target)), target)
        right = np.where(cost > 0, duals[own], 1)
        duals[own] = 1 - right
        duals = duals * (cost > 0)[:, None] if problem.outputs > 1 else 1 - right[:, None]
        # Rows at zero must not change the order of the sum: held-out labels decide which they are.
        return duals, float(-(cost * np.log(right))[right < 1].sum())


def matter(problem: Problem) -> bool:
    """Whether the problem's mean cost is high enough for the search to pay."""
    return problem.C * problem.class_totals.sum() >= FROM_COST * np.count_nonzero(problem.rows)


@kernel
def _hash_rows(x: Matrix, bits: Array, hashes: Array) -> None:
    for i in range(len(hashes)):
        total = np.uint64(0)
        for cell in range(x.indptr[i], x.indptr[i + 1]):
            total += cell_hash(
                np.uint64(x.indices[cell]), bits[cell] if len(bits) else np.uint64(0)
            )
        hashes[i] = total
