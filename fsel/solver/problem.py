"""One optimisation problem, and its answer: what the two algorithms take and return."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

LEFT_OUT = -1

Poll = Callable[[], None]  # called now and then; it raises to stop the work


@dataclass(frozen=True)
class Settings:
    """What all the problems of one call share."""

    l1: bool
    fit_intercept: bool
    tolerance: float


@dataclass(frozen=True)
class Problem:
    """Minimise penalty(w) + C * sum(row weight * log loss), for a binary or a softmax model."""

    y: np.ndarray  # (n,) class codes
    targets: np.ndarray  # per class: 0 or 1 if binary, its output if softmax, or LEFT_OUT
    outputs: int  # weight vectors to find: one if binary, else one per class
    rows: np.ndarray  # (n,) weights
    class_totals: np.ndarray  # the weights summed by class
    C: float
    columns: np.ndarray | None  # sorted ids of the columns it may use

    @cached_property
    def rows_key(self) -> tuple:
        """Equal for the problems of one call that train on the same rows."""
        return id(self.rows), (self.targets == LEFT_OUT).tobytes()

    @property
    def cells_key(self) -> tuple:
        """And that have the same columns too."""
        return *self.rows_key, id(self.columns)

    def row_ids(self) -> np.ndarray:
        return np.flatnonzero(self.target_and_cost()[1])

    def target_and_cost(
        self, rows: np.ndarray | slice = slice(None)
    ) -> tuple[np.ndarray, np.ndarray]:
        """Per row, both 0 where it is held out: no later step can see a held-out label."""
        target = self.targets[self.y[rows]]
        cost = np.multiply(self.rows[rows], self.C, dtype=np.float64)
        cost *= target != LEFT_OUT
        target *= cost > 0
        return target, cost


@dataclass(frozen=True)
class Solution:
    """Weights, with their objective and a lower bound on the optimum."""

    columns: np.ndarray
    weights: np.ndarray  # (len(columns), outputs)
    intercept: np.ndarray  # (outputs,)
    objective: float
    bound: float

    @property
    def gap(self) -> float:
        """How far above the optimum the objective can be, as a fraction of the optimum."""
        if not np.isfinite(self.objective + self.bound):
            return np.inf
        if self.objective <= self.bound:
            return 0.0
        return self.objective / self.bound - 1 if self.bound > 0 else np.inf
