"""What each point of a sweep loses against the best, and the most that it may lose.

A bound holds against every other point, since the best on these rows may not be the best in truth.
Where the answer is picked from the same scores, the bounds also widen until they hold for all the
points that could be picked at once: Hsu's multiple comparisons with the best.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsel.evaluate.pooled import Pooled

CONFIDENCE = 0.9
HOPELESS = 2  # standard errors beyond the tolerance: such a point will not be picked


@dataclass(frozen=True)
class Losses:
    """For each point, in percentage points."""

    points: Sequence[Pooled]
    estimates: np.ndarray
    bounds: np.ndarray
    best: int

    @classmethod
    def of(cls, points: Sequence[Pooled], picking_within: float | None) -> Losses:
        """`picking_within` is the tolerance, if the answer is to be picked by these losses."""
        scores = np.array([each.score for each in points])
        best, own = int(scores.argmax()), [each.uncertainty for each in points]
        behind = scores[:, None] - scores  # [rival, point]
        deviations = np.array([[(rival - point).deviation for point in own] for rival in own])
        reach = own[best].quantile(CONFIDENCE)
        if picking_within is not None:
            open_ = np.flatnonzero(behind[best] <= picking_within + HOPELESS * deviations[best])
            errors = np.array([own[n].errors for n in open_])
            worst = [
                ((own[rival].errors - errors) / deviations[rival, open_, None]).max(axis=0)
                for rival in open_
            ]
            widened = np.quantile(worst, CONFIDENCE, axis=1).max()
            reach = max(reach, own[best].like_students(widened))
        # More training rows help a large set more than a small one.
        gains = np.array([each.gain for each in own])
        bounds = behind + reach * deviations + np.maximum(gains[:, None] - gains, 0)
        np.fill_diagonal(bounds, 0)
        return cls(points, behind[best], np.minimum(bounds.max(axis=0), 100), best)

    def smallest(self, losses: np.ndarray, tolerance: float) -> int | None:
        """The place of the point with the fewest features among those within the tolerance."""
        within = np.flatnonzero(losses <= tolerance + 1e-9).tolist()
        return min(within, key=self._order, default=None)

    def likely(self, tolerance: float) -> int:
        """The smallest set whose estimated loss is within the tolerance."""
        place = self.smallest(self.estimates, tolerance)
        assert place is not None  # the best point loses nothing
        return place

    def pick(self, tolerance: float) -> int:
        """The smallest set that is shown to be within the tolerance, if that drops any feature;
        or else the smallest that seems to be."""
        shown = self.smallest(self.bounds, tolerance)
        if shown is None or self.points[shown].point.keeps_all:
            return self.likely(tolerance)
        return shown

    def _order(self, place: int) -> tuple[float, bool, float]:
        each = self.points[place]
        return each.count, not each.point.keeps_all, -each.score
