"""Scoring predictions, with bootstrap intervals and paired tests."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import Fold
from fsel.evaluate.tallies import BLOCKS, averaged, measures, of_chunks, of_labels
from fsel.linguistics.chunks import ChunkLabels
from fsel.spec.results.scores import Difference

RESAMPLES = 2000


@dataclass(frozen=True)
class Scorer:
    """How the predictions for some examples are scored."""

    examples: Examples
    metric: str

    @property
    def average(self) -> str:
        if self._chunks:
            return "micro"
        return "positive" if self.examples.binary else "macro"

    @property
    def names(self) -> list[str]:
        return self._chunks.kinds if self._chunks else self.examples.labels

    def tally(self, fold: Fold, predicted: np.ndarray) -> np.ndarray:
        examples, gold = self.examples, self.examples.y[fold.test]
        block = fold.resampled_units % BLOCKS
        if self._chunks:
            return of_chunks(self._chunks, gold, predicted, examples.starts(fold.test), block)
        return of_labels(gold, predicted, len(examples.labels), block)

    def score(self, tally: np.ndarray) -> float:
        return averaged(tally.sum(axis=0), self.average)[self.metric]

    def resampled(self, tally: np.ndarray) -> np.ndarray:
        """The metric on bootstrap samples. They are the same for every tally of the same rows."""
        used = tally[tally[:, -1].any(axis=1)]
        weights = _bootstrap(len(used)) @ used.reshape(len(used), -1)
        return measures(weights.reshape(RESAMPLES, -1, 3), self.average)[self.metric]

    @cached_property
    def _chunks(self) -> ChunkLabels | None:
        if not self.examples.dataset.recipe.has_chunks:
            return None
        return ChunkLabels(self.examples.labels, merge_np_kinds=True)


def interval(samples: np.ndarray) -> tuple[float, float]:
    """The 95% interval, from bootstrap samples."""
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def paired(difference: float, samples: np.ndarray) -> Difference:
    """A difference with its 95% interval and two-sided p-value, from its bootstrap samples."""
    beyond = min((samples <= 0).sum(), (samples >= 0).sum())
    p = min(1.0, float(2 * (beyond + 1) / (len(samples) + 1)))
    low, high = interval(samples)
    return Difference(difference=difference, low=low, high=high, p=p)


@lru_cache(maxsize=4)
def _bootstrap(blocks: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    return rng.multinomial(blocks, np.full(blocks, 1 / blocks), RESAMPLES).astype(np.float64)
