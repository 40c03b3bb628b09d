"""The area under the ROC curve, from sums that can be pooled and resampled as a tally's counts are.

A row's *placement* is the share of its fold's rows of the other side that it is ranked rightly
against (DeLong). Rows of different folds are never compared: their models' scores differ.
"""

import numpy as np

from fsel.models.linear import CERTAIN


def placements(
    gold: np.ndarray, log_proba: np.ndarray, block: np.ndarray, blocks: int
) -> np.ndarray:
    """(blocks, classes, 4), for each class against the rest. `gold` has a column for each.

    The four are the sum and the number of the class's own placements, and the same for the other
    rows. Theirs are less the fold's area: they add to its uncertainty and not to its value.
    """
    sums = np.zeros((blocks, gold.shape[1], 4))
    for label, (own, scores) in enumerate(zip(gold.T, log_proba.T, strict=True)):
        trained = scores.max() > -CERTAIN / 2  # like a label that only the test split has, if not
        if trained and own.any() and not own.all():
            above = _share_below(scores[own], scores[~own])
            below = 1 - _share_below(scores[~own], scores[own]) - above.mean()
            for place, (rows, values) in enumerate(((own, above), (~own, below))):
                sums[:, label, 2 * place] = np.bincount(block[rows], values, blocks)
                sums[:, label, 2 * place + 1] = np.bincount(block[rows], minlength=blocks)
    return sums


def area(sums: np.ndarray) -> np.ndarray:
    """In percent: the mean over the classes that have rows on both sides; 50 if none has."""
    above, own, below, others = np.moveaxis(sums, -1, 0)
    areas = above / np.maximum(own, 1) + below / np.maximum(others, 1)
    met = own > 0
    return 50 + 100 * ((areas - 0.5) * met).sum(-1) / np.maximum(met.sum(-1), 1)


def _share_below(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """A tie counts as half."""
    others = np.sort(others)
    below = np.searchsorted(others, scores, "left") + np.searchsorted(others, scores, "right")
    return below / (2 * len(others))
