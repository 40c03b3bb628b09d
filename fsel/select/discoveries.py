"""Rules that keep the expected share of false discoveries to a given rate."""

import numpy as np

RAREST = 0.5  # the least share of the splits that must find a column


def benjamini_hochberg(p: np.ndarray, rate: float, tests: int | None = None) -> np.ndarray:
    """The mask of the p-values that pass. `tests` is their number, if not all are tests."""
    small = np.sort(p[p <= rate])
    passing = small[small <= rate * np.arange(1, len(small) + 1) / (tests or len(p))]
    return p <= passing.max(initial=-1)


def by_inclusion_rate(found: list[np.ndarray], rate: float) -> tuple[np.ndarray, np.ndarray]:
    """One set from the discoveries of many splits, and the share of the splits that found each.

    A split hands out a weight of 1 among its discoveries, of which at most `rate` is expected to go
    to false ones. So the columns of least weight are dropped, as far as they add up to `rate`
    (Dai, Lin, Xing and Liu's multiple data splitting). That alone lets luck through where few
    columns matter or none, so one that most splits miss is dropped too.
    """
    columns, own, times = np.unique(np.concatenate(found), return_inverse=True, return_counts=True)
    sizes = np.array([len(each) for each in found])
    weights = np.bincount(own, np.repeat(1 / np.maximum(sizes, 1), sizes)) / len(found)
    rising = np.sort(weights)
    passing = weights >= rising[np.cumsum(rising) > rate].min(initial=np.inf)
    passing &= times >= RAREST * len(found)
    return columns[passing], times[passing] / len(found)
