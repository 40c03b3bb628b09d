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
    for fold in folds:
        commonest = np.full(int(fold.test.sum()), data.class_sizes(fold.train).argmax())
        chosen = commonest[:, None] == np.arange(data.n_classes)
        predicted = examples.padded(chosen) if data.multi_label else commonest
        parts.append((fold.test, Outcome(None, None, 0, [], predicted, np.zeros(chosen.shape))))
    return scorer.score_of(parts)
