"""Further sizes for a sweep, around those where its curves come within the tolerance."""

from dataclasses import replace

from fsel.evaluate.losses import Losses
from fsel.evaluate.points import Point
from fsel.evaluate.pooled import Pooled

ROUND_NUMBERS = (1, 1.5, 2, 3, 5, 7)  # in each power of ten; about one and a half times the last
NEAR_ALL = 0.8  # a larger share of the features is not worth a size of its own


def further_points(losses: Losses, tolerance: float, least: int) -> list[Point]:
    """Those just below the smallest set that seems to be within the tolerance, and below the
    smallest that is shown to be. In the end no round number is left there. None has a
    k below `least`."""
    selecting = [each for each in losses.points if each.point.size.k or each.point.weights]
    crossings = (losses.likely(tolerance), losses.smallest(losses.bounds, tolerance))
    found = []
    for above in (losses.points[place] for place in crossings if place is not None):
        below = [each for each in selecting if each.count < above.count]
        lower = max((each.count for each in below), default=0)
        leader = _leader(above, [each for each in below if each.count == lower] or selecting)
        upper = NEAR_ALL * above.count if above.point.keeps_all else above.count
        between = _round_numbers(lower, upper)
        if len(between) > 2:
            between = [between[len(between) // 2]]
        found += [_resized(leader, k) for k in between if k >= least]
    tried = {each.point for each in losses.points}
    return [point for point in dict.fromkeys(found) if point not in tried]


def _leader(above: Pooled, below: list[Pooled]) -> Point:
    """The point whose method gets the further sizes."""
    return max(below, key=lambda each: each.score).point if above.point.keeps_all else above.point


def _resized(point: Point, size: int) -> Point:
    if point.weights:
        return replace(point, weights=size)
    return replace(point, size=replace(point.size, k=size))


def _round_numbers(lower: float, upper: float) -> list[int]:
    every = {int(step * 10**power) for power in range(9) for step in ROUND_NUMBERS}
    return sorted(k for k in every if lower < k < upper)
