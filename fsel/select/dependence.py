"""Rows that are not independent: the tokens of a sentence, a group's rows, copies of one text."""

import numpy as np
import scipy.sparse as sp


def unit_sums(units: np.ndarray | None, rows: np.ndarray) -> sp.csr_array | None:
    """The matrix that sums the `rows` of each unit; None if each of them is a unit by itself."""
    if units is None:
        return None
    distinct, own = np.unique(units[rows], return_inverse=True)
    if len(distinct) == len(own):
        return None
    return sp.csr_array((np.ones(len(own)), (own, np.arange(len(own)))))


def likeness(values: np.ndarray, sums: sp.csr_array) -> np.ndarray:
    """For each column of `values`, the correlation of two rows of one unit, from 0 to 1."""
    centred, sizes = values - values.mean(axis=0), sums.sum(axis=1)
    squares = np.square(centred).sum(axis=0)
    within = (np.square(sums @ centred).sum(axis=0) - squares) / (sizes * (sizes - 1)).sum()
    # Centring takes a unit's own share out of it, which matters where the units are few.
    shrunk = max(1 - np.square(sizes / len(values)).sum(), 0.5)
    return np.clip(within * len(values) / np.maximum(squares, 1e-12) / shrunk, 0, 1)


def design_effects(present: sp.csr_array, labels: np.ndarray, sums: sp.csr_array) -> np.ndarray:
    """(labels, columns): how many rows tell as much about a 2x2 table as one independent row.

    It is Moulton's factor, which exceeds 1 only if both the label and the feature cluster in units.
    """
    sizes, by_unit, totals = sums.sum(axis=1), sums @ present, present.sum(axis=0)
    share = totals / len(labels)
    clustered = by_unit.power(2).sum(axis=0) - share * (
        2 * (sizes @ by_unit) - share * (sizes @ sizes)
    )
    excess = clustered / np.maximum(totals * (1 - share), 1e-12) - 1
    return 1 + np.outer(likeness(labels, sums), np.maximum(excess, 0))


def halves(rows: np.ndarray, units: np.ndarray | None, count: int, seed: int) -> list[np.ndarray]:
    """`count` masks, each of a random half of the `rows`, with whole units.

    The masks 0 and 1 are each other's other half, as are 2 and 3, and so on.
    """
    ids = np.flatnonzero(rows) if units is None else units[rows]
    _, own, sizes = np.unique(ids, return_inverse=True, return_counts=True)
    random = np.random.default_rng([seed, len(ids)])
    masks: list[np.ndarray] = []
    while len(masks) < count:
        order, early = random.permutation(len(sizes)), np.empty(len(sizes), bool)
        early[order] = 2 * np.cumsum(sizes[order]) - sizes[order] < len(ids)
        half = np.zeros_like(rows)
        half[rows] = early[own]
        masks += [half, rows & ~half]
    return masks[:count]
