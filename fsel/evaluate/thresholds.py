"""For multi-label data: how likely a label must be for a row to get it."""

import math

import numpy as np

from fsel.evaluate import tallies
from fsel.evaluate.metrics import Scorer
from fsel.models.classifier import Cut

# Log odds, nearest to even first, since ties go to the earlier.
ODDS = sorted(np.arange(-5, 1.1, 0.25).tolist(), key=abs)


def untuned(threshold: float | str) -> Cut:
    return Cut(0.5 if isinstance(threshold, str) else threshold, at_least_one=False)


def best(
    scorer: Scorer, gold: np.ndarray, log_proba: np.ndarray, threshold: float | str
) -> tuple[float, Cut]:
    """The score on these rows, and the cut: the one asked for, or else the one that scores best.

    All labels share it, since most have too few rows to tune their own.
    """
    cuts = [untuned(threshold)]
    if isinstance(threshold, str):
        chances = [1 / (1 + math.exp(-odds)) for odds in ODDS]
        cuts = [Cut(chance, at_least_one) for chance in chances for at_least_one in (False, True)]
    likeliest = log_proba.argmax(axis=1)
    # Few cells can matter under any cut, so the rest are passed over.
    matter = gold | (log_proba > math.log(min(cut.probability for cut in cuts)))
    matter[np.arange(len(gold)), likeliest] = True
    row, label = np.nonzero(matter)
    true, chance, first = gold[row, label], log_proba[row, label], label == likeliest[row]
    given = np.array([cut.passes(chance, first) for cut in cuts])
    scores = scorer.of_counts(tallies.of_cells(true, given, row, label, gold.shape))
    return float(scores.max()), cuts[int(scores.argmax())]
