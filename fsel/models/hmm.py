"""The emissions of a bigram hidden Markov model. A tagger adds the transitions."""

from collections.abc import Sequence

import numpy as np

from fsel.models.counts import class_counts
from fsel.models.data import Data
from fsel.models.linear import LinearModel
from fsel.models.training import Job, Training
from fsel.spec.options.base import Options


def fit(training: Training, jobs: Sequence[Job], options: Options) -> list[LinearModel]:
    forms = np.flatnonzero(training.features["name"].str.starts_with("form[0]=").to_numpy())
    return [
        _emissions(
            training.data,
            job.rows.train,
            forms if job.columns is None else np.intersect1d(forms, job.columns),
        )
        for job in jobs
    ]


def _emissions(data: Data, rows: np.ndarray, words: np.ndarray) -> LinearModel:
    """P(label | word) by counting. An unseen word is taken to be like the words seen once."""
    [counts] = class_counts(Data(data.x[:, words], data.y, data.n_classes), [rows], sums=False)
    by_label, totals = counts[:-1].T, counts[-1]
    unseen = by_label[totals == 1].sum(axis=0) + data.class_sizes(rows) / rows.sum() + 1e-9
    unseen /= unseen.sum()
    weights, intercept = np.log(by_label / unseen + 0.1), np.log(unseen)
    if len(unseen) == 2:
        weights, intercept = np.diff(weights), np.diff(intercept)
    return LinearModel(words, weights, intercept, "softmax", len(unseen), 0.0, 0.0, True)
