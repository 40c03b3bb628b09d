"""Rows of measurements that are copies but for a little noise in every cell.

Some rows are first compared with all others. Most data has no such copies, and that ends the
search. Otherwise, rounds of random cuts bring near rows together in small parts.
"""

import math
from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp
lazy from scipy.sparse.csgraph import connected_components

from fsel.evaluate.copies.gaps import CELLS, FURTHER, Gaps, gaps
from fsel.evaluate.copies.matches import Items
from fsel.evaluate.copies.sets import FALSE_SHARE, LARGEST_SHARE

SAMPLE = 1000  # rows that show each column's spread
LEVELS = 10  # a column of measurements has at least so many values
COLUMNS = (32, 256)  # the most that are compared: for very many rows, and for few
LARGEST = (5, 64)  # rows in a set: among few rows, and among very many
ASKED = 256  # the fewest rows that are compared with all others
PART = 512  # rows
ROUNDS = 30
TRIES = 10  # the independent ones that the rounds amount to, since they meet the same neighbours
LITTLE = 0.002  # of the copies so far: a round that adds no more is the last
LOG_CHANCES = np.arange(-40, 0, 0.25)  # the limits that are tried
NO_PAIRS = np.empty((2, 0), np.intp)


def noisy_pairs(items: Items) -> np.ndarray:
    """Two rows of places in `items.rows`. The clearest copies come first."""
    count, rng = len(items.rows), np.random.default_rng(0)
    if count < 2 * FURTHER or (points := _points(items, rng)) is None:
        return NO_PAIRS
    largest = int(np.clip(LARGEST_SHARE * count, *LARGEST))
    asked = rng.permutation(count)[: max(ASKED, CELLS // count)]
    found = gaps(points, asked, largest)
    if (limit := _limit(found, count)) is not None:
        # Columns of a few values or modes leave gaps by themselves, which shuffling them keeps.
        limit = _limit(found, count, gaps(rng.permuted(points, axis=0), asked, largest))
    if limit is None:
        return NO_PAIRS
    if len(asked) < count:
        return _by_parts(points, largest, limit, rng)
    copies = found.within(limit)
    return np.array([asked[copies], found.partner[copies]])


def sets_of(pairs: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` rows, a number from 0 that it shares with those that it is linked to."""
    links = sp.coo_array((np.ones(pairs.shape[1]), tuple(pairs)), (count, count))
    return connected_components(links, directed=False)[1]


def _points(items: Items, rng: np.random.Generator) -> np.ndarray | None:
    """The columns of measurements, scaled so that two random rows are about 1 apart."""
    x, rows, count = items.x, items.rows, len(items.rows)
    most, drawn = int(np.clip(CELLS // count, *COLUMNS)), rng.permutation(count)[:SAMPLE]
    filled = rng.permutation(np.flatnonzero(2 * items.column_counts > count))[: CELLS // SAMPLE]
    if len(filled) < 2:
        return None
    sample = np.sort(x[rows[drawn]][:, filled].toarray(), axis=0)
    unit = np.maximum(np.abs(sample).max(axis=0), 1e-300)  # squares of the values may overflow
    steps = np.diff(sample := sample / unit, axis=0)
    if len(kept := np.flatnonzero(np.count_nonzero(steps, axis=0) + 1 >= LEVELS)[:most]) < 2:
        return None
    middle, spread = sample[len(sample) // 2, kept], sample[:, kept].std(axis=0)
    step = steps.min(axis=0, where=steps > 0, initial=1)[kept]
    points = np.empty((count, len(kept)), np.float32)
    for part in np.array_split(np.arange(count), min(1 + 16 * int(x.nnz) // CELLS, count)):
        cells = x[rows[part]][:, filled[kept]].toarray()
        with np.errstate(over="ignore"):  # of a value far beyond the sample's, which is clipped
            # Rounding, as of counts, leaves gaps between rows. This much noise fills them in.
            cells = cells / unit[kept] + step * rng.random(cells.shape, np.float32)
            points[part] = np.clip((cells - middle) / spread, -1e6, 1e6)
    np.arcsinh(points, out=points)  # or a few far values would be all that counts
    points /= np.sqrt(2 * points[drawn].var(axis=0).sum())
    return points


def _limit(found: Gaps, count: int, shuffled: Gaps | None = None) -> float | None:
    """The highest log of a chance at which few of the gaps would be false, if there is one."""
    asked = len(found.log_chance)
    # At least one may be false; or two, if both rows of a pair are likely to have been asked.
    false = 1 + asked / count + asked * np.exp(LOG_CHANCES)
    if shuffled:
        false += np.sort(shuffled.log_chance).searchsorted(LOG_CHANCES)
    allowed = false <= FALSE_SHARE * np.sort(found.log_chance).searchsorted(LOG_CHANCES)
    return float(LOG_CHANCES[allowed][-1]) if allowed.any() else None


def _by_parts(
    points: np.ndarray, largest: int, limit: float, rng: np.random.Generator
) -> np.ndarray:
    """Each row keeps the clearest gap of all rounds, so chance has several tries."""
    best, joins = _within_parts(points, largest, rng), 0
    for _ in range(ROUNDS):
        best = best.or_clearer(_within_parts(points, largest, rng))
        copies = best.within(limit - math.log(TRIES))
        pairs = np.array([copies, best.partner[copies]])
        before, joins = joins, len(points) - 1 - sets_of(pairs, len(points)).max()
        if abs(joins - before) <= LITTLE * joins:
            break
    return pairs


def _within_parts(points: np.ndarray, largest: int, rng: np.random.Generator) -> Gaps:
    """Each row's gap among the rows of its part."""
    parts, found = list(_parts(points, rng)), []
    for rows in parts:
        own = gaps(points[rows], np.arange(len(rows)), largest)
        found.append(own._replace(partner=rows[own.partner]))
    order = np.argsort(np.concatenate(parts))
    return Gaps(*(np.concatenate(each)[order] for each in zip(*found, strict=True)))


def _parts(points: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Halve the rows along a random direction, again and again. Near rows are seldom parted."""
    parts = [np.arange(len(points))]
    while len(parts[0]) > PART:
        along = points @ rng.standard_normal(points.shape[1], np.float32)
        parts = [half for rows in parts for half in np.array_split(rows[along[rows].argsort()], 2)]
    return map(np.sort, parts)
