"""Whether a row's nearest neighbours are far nearer than its further ones would suggest.

Among rows drawn independently, j * log(distance j+1 / distance j) is about exponential, with the
same mean for every j: one over the number of dimensions that the rows fill (Hill's estimator).
So the further neighbours say how wide a gap after the j nearest can be by chance.
"""

from typing import NamedTuple

import numpy as np

FURTHER = 12  # the neighbours beyond a gap that it is judged by
WIDE = 1.2  # the least ratio of the distances on the two sides of a gap
NEAR = 0.8  # the most that a copy's distance may be, where that of two random rows is about 1
SAME = 0.002  # smaller distances are lost in rounding
CELLS = 1 << 22  # distances that are held at once


class Gaps(NamedTuple):
    """For each row, the gap among its neighbours that chance explains least."""

    partner: np.ndarray  # the first of the other rows within the gap
    log_chance: np.ndarray  # infinite if there is no gap
    radius: np.ndarray  # the middle of the gap
    crowd: np.ndarray  # the distance within which there are too many rows for a set of copies

    def within(self, limit: float) -> np.ndarray:
        """The places of the rows whose `log_chance` is below the limit, with the lowest first."""
        places = np.flatnonzero(self.log_chance < limit)
        return places[np.argsort(self.log_chance[places], kind="stable")]

    def or_clearer(self, other: Gaps) -> Gaps:
        """From the same rows' gaps among two different parts of the data.

        A few rows that were cut off from a large cluster look like a set, until it is seen whole.
        """
        crowd = np.minimum(self.crowd, other.crowd)
        own, theirs = (np.where(g.radius < crowd, g.log_chance, np.inf) for g in (self, other))
        return Gaps(
            np.where(own <= theirs, self.partner, other.partner),
            np.minimum(own, theirs),
            np.where(own <= theirs, self.radius, other.radius),
            crowd,
        )


def gaps(points: np.ndarray, asked: np.ndarray, largest: int) -> Gaps:
    """For the rows `asked` of `points`. A gap has up to `largest` rows within it, with the row."""
    lengths, step = np.einsum("ij,ij->i", points, points), max(CELLS // len(points), 16)
    largest = min(largest, len(points) - FURTHER - 1)
    parts = []
    for start in range(0, len(asked), step):
        rows = asked[start : start + step]
        squares = (-2 * points[rows]) @ points.T
        squares += lengths
        squares[np.arange(len(rows)), rows] = np.inf
        parts.append(_widest(squares, lengths[rows], largest))
    return Gaps(*map(np.concatenate, zip(*parts, strict=True)))


def _widest(squares: np.ndarray, own: np.ndarray, largest: int) -> Gaps:
    """`squares` are squared distances, less the row's `own` squared length."""
    count, each = largest + FURTHER, np.arange(len(own))
    nearest = np.sort(np.partition(squares, count - 1)[:, :count])
    distances = np.sqrt(np.maximum(nearest + own[:, None], SAME**2))
    ratios = distances[:, 1:] / distances[:, :-1]
    j = np.arange(1, count, dtype=np.float32)
    steps = j * np.log(ratios)
    totals, inner = steps.cumsum(axis=1), np.s_[: largest - 1]
    further = np.maximum(totals[:, FURTHER:] - totals[:, inner], 1e-6)
    # Any j could have had the gap. Their shares 1 / (j (j + 1)) of the chance add up to 1.
    log_chance = np.log(j * (j + 1))[inner] - FURTHER * np.log1p(steps[:, inner] / further)
    log_chance[(ratios[:, inner] < WIDE) | (distances[:, inner] > NEAR)] = np.inf
    last = log_chance.argmin(axis=1)
    partner = (squares <= nearest[each, last, None]).argmax(axis=1)
    radius = np.sqrt(distances[each, last] * distances[each, last + 1])
    return Gaps(partner, log_chance[each, last], radius, distances[:, largest - 1])
