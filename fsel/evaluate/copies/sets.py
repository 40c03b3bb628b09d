"""From matching pairs to sets of copies, leaving out the rows that repeat by nature."""

import numpy as np

from fsel.evaluate.copies.matches import Matches
from fsel.runtime.jit import inline, kernel

FALSE_SHARE = 0.25  # of the rows that are taken for copies, the most that chance may account for
FEW = 20  # with fewer matching rows than this, that share is lowered
LARGEST_SHARE, LARGEST_ROWS = 0.02, 10  # a set may be as large as the larger of these


def joined(
    count: int, found: list[Matches], all_exact: bool = False, further: np.ndarray | None = None
) -> np.ndarray:
    """For each of `count` items, the first of its set.

    With `all_exact`, equal items are one set however many they are, and however few their cells.
    Without it, that holds only for distinctive ones. `further` are pairs that were judged
    already, as two rows of items.
    """
    pairs = Matches(*map(np.concatenate, zip(*found, strict=True)))
    largest = max(LARGEST_ROWS, int(LARGEST_SHARE * count))
    is_copy = pairs.log_chance <= _highest_log_chance(count, pairs)
    # Columns that depend on each other make a common row look like a great coincidence.
    is_common = np.bincount(pairs.first[pairs.is_exact], minlength=count) >= largest
    is_copy &= ~is_common[pairs.first] & ~is_common[pairs.second]
    firsts = np.arange(count)
    certain = pairs.is_exact if all_exact else pairs.is_distinctive
    np.minimum.at(firsts, pairs.second[certain], pairs.first[certain])
    order = np.flatnonzero(is_copy)[np.argsort(-pairs.likeness[is_copy], kind="stable")]
    sizes = np.bincount(firsts, minlength=count)
    _join(firsts, sizes, pairs.first[order], pairs.second[order], largest)
    if further is not None:
        _join(firsts, sizes, *np.ascontiguousarray(further), largest)
    return firsts


def _highest_log_chance(count: int, pairs: Matches) -> float:
    """Benjamini and Hochberg's rule, on each item's least likely match."""
    best = np.full(count, np.inf)
    for side in (pairs.first, pairs.second):
        np.minimum.at(best, side, pairs.log_chance)
    best.sort()
    taken = np.arange(1.0, count + 1)
    allowed = FALSE_SHARE * taken * taken / (taken + FEW)
    return float(best[best <= np.log(allowed / count)].max(initial=-np.inf))


@kernel
def _join(
    firsts: np.ndarray, sizes: np.ndarray, first: np.ndarray, second: np.ndarray, largest: int
) -> None:
    """Join the pairs in order. A chain of near copies is cut where it would grow too long."""
    for pair in range(len(first)):
        a, b = _first_of(firsts, first[pair]), _first_of(firsts, second[pair])
        if a != b and sizes[a] + sizes[b] <= largest:
            firsts[max(a, b)] = min(a, b)
            sizes[min(a, b)] = sizes[a] + sizes[b]
    for item in range(len(firsts)):
        firsts[item] = firsts[firsts[item]]


@inline
def _first_of(firsts: np.ndarray, item: int) -> int:
    while firsts[item] != item:
        firsts[item] = firsts[firsts[item]]
        item = firsts[item]
    return item
