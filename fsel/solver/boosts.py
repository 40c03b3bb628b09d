"""Correcting each lane's steps from round to round, by how its objective and its gap have moved."""

import numpy as np

from fsel.solver.matrix import Array

# An L2 round that leaves this share of the gap has stalled, and the next tries other step sizes.
L2_STALLED, L2_BOOSTS = 0.7, (1.0, 4.0, 1.0, 16.0, 1.0, 0.25)
# From some epoch on, an L1 lane that stalls takes larger steps, and one that swings up smaller ones.
L1_STALLED, L1_LATE, UP, DOWN, SMALLEST, LARGEST = 0.5, 24, 2.0, 0.25, 1 / 64, 16.0


class Boosts:
    def __init__(self, width: int, l1: bool, tolerance: float) -> None:
        self.l1, self.tolerance = l1, tolerance
        self.objective = self.gap = np.full(width, np.inf)
        self.stalls, self.boost = np.zeros(width, np.intp), np.ones(width)

    def after(self, objective: Array, bound: Array, epochs: int) -> Array:
        """The factor on each lane's steps in the next round."""
        gap = objective - bound
        if self.l1:
            stalled = (gap > L1_STALLED * self.gap) & (objective <= self.objective)
            change = np.where(stalled & (epochs >= L1_LATE), UP, 1)
            change[objective > self.objective * (1 + self.tolerance)] = DOWN
            self.boost = np.clip(self.boost * change, SMALLEST, LARGEST)
        else:
            self.stalls += gap > L2_STALLED * self.gap
            self.boost = np.take(L2_BOOSTS, self.stalls, mode="wrap")
        self.objective, self.gap = objective, gap
        return self.boost
