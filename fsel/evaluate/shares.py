"""A score as a mean of shares of rows, which gives its interval the right skew.

A recall of 0 in 60 rows leaves much room above, though resampling shows no variance at all. That
room is lost if the score is treated as one share: a balanced accuracy of 50 is far from its bounds.
"""

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Shares:
    """For each class that a metric averages over, or for all rows together."""

    shares: np.ndarray
    sizes: np.ndarray
    # F is 2 J / (1 + J) for the share J of hits among the hits, the misses and the false alarms.
    is_f: bool = False

    def reach(self, variance: float, quantile: float) -> tuple[float, float]:
        """How far the interval of a score with this variance goes down and up, in points.

        Each share gets Wilson's interval, and their reaches add as squares (Zou and Donner's MOVER).
        """
        shares, sizes = self.shares, self.sizes / self._design_effect(variance)
        pull = quantile**2 / sizes
        half = np.sqrt(pull * shares * (1 - shares) + pull**2 / 4)
        down, up = (
            math.hypot(
                *self._scores((shares + pull / 2 + side) / (1 + pull)) - self._scores(shares)
            )
            for side in (-half, half)
        )
        return down, up

    def _scores(self, shares: np.ndarray) -> np.ndarray:
        """What each adds to the score."""
        return 100 * (2 * shares / (1 + shares) if self.is_f else shares) / len(shares)

    def _design_effect(self, variance: float) -> float:
        """`variance` over that of independent rows. Half a row in both keeps it from being 0 / 0."""
        slopes = 100 * (2 / (1 + self.shares) ** 2 if self.is_f else 1) / len(self.shares)
        of_a_row = np.square(slopes / self.sizes)
        independent = (of_a_row * self.sizes * self.shares * (1 - self.shares)).sum()
        return float((variance + of_a_row.sum() / 2) / (independent + of_a_row.sum() / 2))
