"""A classifier that goes by the one column which tells the classes apart best."""

from dataclasses import dataclass

import numpy as np

from fsel.models.registry import Classifier, Sees
from fsel.models.training import job_by_job
from fsel.spec.options.base import Options, option


class StumpOptions(Options):
    smoothing: float = option("Added to each class's count on each side.", default=1.0, above=0)


@dataclass(frozen=True)
class Stump:
    column: int
    counts: np.ndarray  # by class, of the rows without the feature and of those with it

    def log_proba(self, x):
        counts = self.counts[(x[:, [self.column]].toarray()[:, 0] != 0).astype(int)]
        return np.log(counts / counts.sum(axis=1, keepdims=True))

    def predict(self, x):
        return self.log_proba(x).argmax(axis=1)


@job_by_job
def fit(sample, options):
    classes = np.eye(sample.training.data.n_classes)[sample.y]
    having = (sample.x != 0).T @ classes
    counts = np.stack([classes.sum(axis=0) - having, having], axis=1)
    place = counts.max(axis=2).sum(axis=1).argmax()
    return Stump(sample.columns[place], counts[place] + options.smoothing)


CLASSIFIER = Classifier(
    "stump", "one rule", f"{__name__}:fit", StumpOptions, sees=Sees.PRESENCE, saved_as=("Stump",)
)
