"""The objective on a design: its value, its pull, and the lower bound that certifies it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsel.solver.duality import balance
from fsel.solver.newton.design import Array, Cells, Design, column_sums, scores, squared
from fsel.solver.problem import Settings


@dataclass(frozen=True)
class Point:
    """Weights, and what they come to."""

    w: Array
    value: float
    wrong: Array  # (outputs, n): the probability of each other class; 0 at a softmax row's own
    right: Array  # (n,)


@dataclass(frozen=True)
class Objective:
    design: Design
    target: Array  # (n,) 0 or 1 if binary, else the row's output
    cost: Array  # (n,) all positive
    outputs: int
    settings: Settings

    def on_columns(self, columns: Array) -> Objective:
        return replace(self, design=self.design.on_columns(columns))

    def on_rows(self, kept: Array, cost: Array) -> Objective:
        design = self.design.on_rows(kept)
        return replace(self, design=design, target=self.target[kept], cost=cost[kept])

    @cached_property
    def signs(self) -> Array:
        """In a binary problem."""
        return 2.0 * self.target - 1

    @cached_property
    def column_squares(self) -> Array:
        """(weights, 1): four times the most that the Hessian's diagonal can be."""
        return self.design.summed(lambda x, span: column_sums(squared(x), self.cost[None, span]))

    def own(self, span: slice) -> tuple[Array, Array]:
        """In a softmax problem: the index of each row's own class in (outputs, rows)."""
        return self.target[span], np.arange(span.stop - span.start)

    def prior(self) -> Array:
        """The best weights that use no column."""
        w = np.zeros((self.design.shape[1] + 1, self.outputs))
        if self.settings.fit_intercept:
            logs = np.log(np.bincount(self.target, self.cost))
            w[-1] = logs - logs.mean() if self.outputs > 1 else logs[1] - logs[0]
        return w

    def at(self, w: Array) -> Point:
        wrong, right = np.empty((self.outputs, len(self.cost))), np.empty(len(self.cost))

        def loss(slab: Cells, span: slice) -> float:
            leads = scores(slab, w)  # of each other class over the row's own
            if self.outputs == 1:
                leads *= -self.signs[span]
            else:
                leads -= leads[own := self.own(span)]
                leads[own] = -700
            top = leads.max(axis=0, initial=0)
            leads -= top
            odds, own_odds = np.exp(leads, out=leads), np.exp(-top)
            others = odds.sum(axis=0)
            np.divide(odds, others + own_odds, out=wrong[:, span])
            np.divide(own_odds, others + own_odds, out=right[span])
            return (top + np.log1p(others + (own_odds - 1))) @ self.cost[span]

        penalty = np.abs(w[:-1]).sum() if self.settings.l1 else np.square(w[:-1]).sum() / 2
        return Point(w, float(penalty + self.design.summed(loss)), wrong, right)

    def pull(self, wrong: Array) -> Array:
        """Minus the gradient of the loss, given each row's probabilities of the other classes."""

        def sums(slab: Cells, span: slice) -> Array:
            residual = wrong[:, span] * -self.cost[span]
            if self.outputs == 1:
                residual *= -self.signs[span]
            else:
                residual[self.own(span)] = -residual.sum(axis=0)
            return column_sums(slab, residual)

        return self.design.summed(sums)

    def linear_duals(self, point: Point, step: Array) -> Array:
        """In a binary problem: `point.wrong` after the step, to first order.

        After an exact Newton step these meet the dual's constraints, unless some had to be clipped.
        The true probabilities miss them by a little times each column's scale, which can be huge.
        """
        wrong = np.empty_like(point.wrong)

        def move(slab: Cells, span: slice) -> None:
            growth = 1 - scores(slab, step) * self.signs[span] * point.right[span]
            np.clip(point.wrong[:, span] * growth, 0, 1, out=wrong[:, span])

        self.design.each(move)
        return wrong

    def bound(self, wrong: Array) -> float:
        """The dual objective at `wrong`, once scaled to be feasible."""
        if self.settings.fit_intercept:
            sides = max(self.outputs, 2)
            flow = np.array([np.bincount(self.target, self.cost * row, sides) for row in wrong])
            wrong = wrong * balance(np.broadcast_to(flow.T, (sides, sides)))[self.target]
        pull = self.pull(wrong)[:-1]
        scale = 1 / np.abs(pull).max(initial=1) if self.settings.l1 else 1.0

        def entropy(_: Cells, span: slice) -> float:
            duals = np.maximum(wrong[:, span] * scale, 1e-300)
            missed = np.minimum(duals.sum(axis=0), 1 - 1e-16)
            terms = (duals * np.log(duals)).sum(axis=0) + (1 - missed) * np.log1p(-missed)
            return -terms @ self.cost[span]

        total = self.design.summed(entropy)
        return float(total if self.settings.l1 else total - np.square(pull).sum() / 2)
