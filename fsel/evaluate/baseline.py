"""The score of always giving the commonest answer of the training rows."""

from collections.abc import Sequence

import numpy as np

from fsel.evaluate.folds import Fold
from fsel.evaluate.metrics import Scorer
from fsel.evaluate.points import Outcome


def majority(scorer: Scorer, folds: Sequence[Fold]) -> float:
    """For multi-label data that is the commonest label, alone."""
    examples, parts = scorer.examples, []
    data = examples.data
    # One label for all folds: on its own rows, a fold would take the one that it holds out least.
    label = data.class_sizes(np.logical_or.reduce([fold.train for fold in folds])).argmax()
    for fold in folds:
        commonest = np.full(int(fold.test.sum()), label)
        chosen = commonest[:, None] == np.arange(data.n_classes)
        predicted = examples.padded(chosen) if data.multi_label else commonest
        parts.append((fold.test, Outcome(None, None, 0, [], predicted, np.zeros(chosen.shape))))
    return scorer.score_of(parts)
