"""Scoring a task's predictions, with bootstrap intervals and paired tests."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fsel.evaluate.examples import Examples
from fsel.evaluate.folds import GROUPED, SAMPLES, Fold
from fsel.evaluate.tallies import BLOCKS, measures, of_chunks, of_labels, scalars
from fsel.linguistics.chunks import ChunkLabels, sentence_starts

RESAMPLES = 2000


@dataclass(frozen=True)
class Scorer:
    """How a task's predictions are scored."""

    examples: Examples
    metric: str

    @property
    def average(self) -> str:
        if self.examples.sequence == "chunk":
            return "micro"
        return "positive" if self.examples.binary else "macro"

    @property
    def names(self) -> list[str]:
        return self._scheme().kinds if self.examples.sequence == "chunk" else self.examples.labels

    def tally(self, fold: Fold, predicted: np.ndarray) -> np.ndarray:
        examples, gold = self.examples, self.examples.y[fold.test]
        if fold.protocol == SAMPLES:  # they share their test rows, so the sample is the unit
            block = np.full(len(gold), fold.number % BLOCKS)
        else:
            block = examples.units(fold.protocol == GROUPED)[fold.test].astype(np.int64) % BLOCKS
        if examples.sequence == "chunk" and examples.sentences is not None:
            starts = sentence_starts(examples.sentences[fold.test])
            return of_chunks(self._scheme(), gold, predicted, starts, block)
        return of_labels(gold, predicted, len(examples.labels), block)

    def score(self, tally: np.ndarray) -> float:
        return scalars(tally.sum(axis=0), self.average)[self.metric]

    def resampled(self, tally: np.ndarray) -> np.ndarray:
        """The metric on bootstrap samples. They are the same for every tally of the same rows."""
        used = tally[tally[:, -1].any(axis=1)]
        weights = _bootstrap(len(used)) @ used.reshape(len(used), -1)
        return measures(weights.reshape(RESAMPLES, -1, 3), self.average)[self.metric]

    def _scheme(self) -> ChunkLabels:
        return ChunkLabels(self.examples.labels, merge_np_kinds=True)


def interval(samples: np.ndarray) -> dict[str, float]:
    low, high = np.percentile(samples, [2.5, 97.5])
    return {"low": float(low), "high": float(high)}


def paired(difference: float, samples: np.ndarray) -> dict[str, float]:
    """A difference with its 95% interval and two-sided p-value, from its bootstrap samples."""
    beyond = min((samples <= 0).sum(), (samples >= 0).sum())
    p = min(1.0, float(2 * (beyond + 1) / (len(samples) + 1)))
    return {"difference": difference, **interval(samples), "p": p}


@lru_cache(maxsize=4)
def _bootstrap(blocks: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    return rng.multinomial(blocks, np.full(blocks, 1 / blocks), RESAMPLES).astype(np.float64)
