"""The Hessian at a point: as a map on weights, and formed as far as that pays."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fsel.solver.newton.design import Array, Cells, Design, column_sums, scores, squared
from fsel.solver.newton.gram import gram, seconds_to_factor, seconds_to_form, seconds_to_pass
from fsel.solver.newton.objective import Objective, Point
from fsel.solver.problem import Poll

WHOLE_PASSES, PARTS_PASSES = 8, 60  # what the whole, and the outputs' own parts, are always worth
MOST_FORMED = 40_000_000  # entries
MOST_IN_WHOLE = 5000  # weights
SAMPLED_ROWS = 400  # for each column, where a dense design has rows to spare
NEGLIGIBLE = 1e-4  # a row with this share of the mean variance, or less, is left out


class Formed(NamedTuple):
    """The Hessian in some weights. `ids` count along the rows of the weights."""

    ids: Array
    matrix: Array


class Hessian:
    """Only the `free` weights ever move.

    `spent` counts the passes of the steps so far. The more, the more a better Hessian may cost.
    `reused`, unless it is empty, was formed at a point nearby.
    """

    def __init__(
        self,
        objective: Objective,
        point: Point,
        free: Array,
        may_sample: bool,
        spent: int,
        reused: list[Formed],
        poll: Poll,
    ) -> None:
        self.settings, self.outputs = objective.settings, objective.outputs
        self.objective = objective
        self.design, self.cost, self.proba = objective.design, objective.cost, point.wrong
        self.free, self.poll, self.passes = free, poll, 0
        if self.outputs == 1:
            self.variance = self.cost * point.wrong * point.right
        else:
            own = objective.own(slice(0, len(self.cost)))
            self.proba, self.variance = point.wrong.copy(), point.wrong * (1 - point.wrong)
            self.proba[own], self.variance[own] = point.right, point.right * point.wrong.sum(axis=0)
            self.variance *= self.cost
        self.ridge = np.full((len(free), 1), float(not self.settings.l1))
        self.ridge[-1] = 0
        self.sampled = False  # whether a part was formed from only some of the rows
        self.formed = reused or self._form(may_sample, spent)
        if not self.exact:
            self._drop_flat_rows()
        if not self.formed:
            self.means, self.diagonal = self._centred_diagonal()

    @property
    def exact(self) -> bool:
        """Whether it is formed whole, so that a step needs no pass over the rows."""
        return len(self.formed) == 1

    def _form(self, may_sample: bool, spent: int) -> list[Formed]:
        """The whole, or each output's own part, or nothing."""
        n, widths = len(self.cost), self.free.sum(axis=0)
        if self.outputs > 1 and widths.sum() <= MOST_IN_WHOLE:
            pairs = [a + b for a, b in combinations(widths, 2)]
            if _passes_to_form(self.design, self.outputs, n, pairs, [widths.sum()]) <= max(
                WHOLE_PASSES, spent / 4
            ):
                return [self._whole()]
        # Only a Hessian of all rows gives duals that meet the constraints, and they save steps.
        if self.outputs == 1 and may_sample and self.design.dense:
            may_sample = _passes_to_form(self.design, 1, n, widths, widths) > WHOLE_PASSES
        rows = SAMPLED_ROWS * len(self.free) // self.outputs
        rows = rows if may_sample and self.design.dense and n > 2 * rows else n
        cost = _passes_to_form(self.design, self.outputs, rows, widths, widths)
        if np.square(widths).sum() <= MOST_FORMED and cost <= max(PARTS_PASSES, spent):
            return [self._of_output(k, rows) for k in range(self.outputs)]
        return []

    def _of_output(self, output: int, rows: int) -> Formed:
        """From about so many rows, drawn in proportion to their variance."""
        design, variance, free = self.design, self.variance[output], self.free[:, output]
        if sampled := rows < len(variance):
            quantum = variance.sum() / rows + 1e-300
            kept = np.diff(np.floor(variance.cumsum() / quantum), prepend=-1) > 0
            design, variance = design.on_rows(kept), np.maximum(variance[kept], quantum)
        matrix = self._gram(design, variance, free)
        if sampled and not matrix.diagonal().all():  # the sample has missed a rare column
            return self._of_output(output, len(self.cost))
        self.sampled |= sampled
        matrix[np.diag_indices(len(matrix))] += self.ridge[free, 0]
        return Formed(np.flatnonzero(free) * self.outputs + output, matrix)

    def _whole(self) -> Formed:
        ids = np.flatnonzero(self.free)
        places = [np.flatnonzero(ids % self.outputs == k) for k in range(self.outputs)]
        matrix = np.empty((len(ids), len(ids)))
        for k, own in enumerate(places):
            matrix[np.ix_(own, own)] = self._of_output(k, len(self.cost)).matrix
        for a, b in combinations(range(self.outputs), 2):
            either = self.free[:, a] | self.free[:, b]
            across = self._gram(self.design, self.cost * self.proba[a] * self.proba[b], either)
            across = across[np.ix_(self.free[either, a], self.free[either, b])]
            matrix[np.ix_(places[a], places[b])] = -across
            matrix[np.ix_(places[b], places[a])] = -across.T
        return Formed(ids, matrix)

    def _gram(self, design: Design, variance: Array, free: Array) -> Array:
        self.poll()
        matrix = gram(design.on_columns(np.flatnonzero(free[:-1])), variance)
        return matrix if free[-1] else matrix[:-1, :-1]

    def _drop_flat_rows(self) -> None:
        """At a large C most rows are classified so surely that they bend nothing."""
        variance = self.variance.max(axis=0)
        kept = variance >= NEGLIGIBLE * variance.mean()
        if kept.mean() < 0.7:
            self.design, self.cost = self.design.on_rows(kept), self.cost[kept]
            self.proba, self.variance = self.proba[:, kept], self.variance[:, kept]

    def _centred_diagonal(self) -> tuple[Array, Array]:
        """The columns' means, and the diagonal as it would be if they had been subtracted."""

        def sums(slab: Cells, span: slice) -> Array:
            return np.array([column_sums(x, self.variance[:, span]) for x in (slab, squared(slab))])

        plain, diagonal = self.design.summed(sums)
        means = plain[:-1] / (plain[-1] + 1e-100) * self.settings.fit_intercept
        diagonal[:-1] = np.maximum(diagonal[:-1] - means * plain[:-1], 1e-6 * diagonal[:-1])
        return means, diagonal + self.ridge + 1e-100

    def times(self, w: Array, damping: float) -> Array:
        """The damped Hessian times `w`."""
        self.poll()
        self.passes += 1

        def sums(slab: Cells, span: slice) -> Array:
            moved = scores(slab, w)
            if self.outputs == 1:
                return column_sums(slab, moved * self.variance[:, span])
            proba = self.proba[:, span]
            moved -= np.einsum("ki,ki->i", proba, moved)
            moved *= proba
            moved *= self.cost[span]
            return column_sums(slab, moved)

        return self.design.summed(sums) + (self.ridge + self.drag(damping)) * w

    def drag(self, damping: float) -> Array | float:
        """What the damping adds to the diagonal. It does not fade where a column has no curvature."""
        return damping * self.objective.column_squares if damping else 0.0

    def damped(self, damping: float) -> list[Formed]:
        if not damping:
            return self.formed
        drag = np.broadcast_to(self.drag(damping), self.free.shape)
        return [Formed(ids, matrix + np.diag(drag.flat[ids])) for ids, matrix in self.formed]


def _passes_to_form(
    design: Design, outputs: int, rows: int, summed: Iterable[int], factored: Iterable[int]
) -> float:
    """To sum matrices of some widths over so many rows, and to factor matrices of others."""
    n, width = design.shape
    products = float(width) ** 2
    if not design.dense:
        products = sum(np.square(np.diff(s.indptr), dtype=float).sum() for s in design.slabs) / n
    seconds = sum(
        seconds_to_form(rows, products * (own / (width + 1)) ** 2, design.dense) for own in summed
    )
    seconds += sum(map(seconds_to_factor, factored))
    return seconds / seconds_to_pass(n, design.cells, outputs, design.dense)
